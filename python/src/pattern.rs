//! `life.Pattern`: cells with their rule, board and generation.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use life::front_end::{Apply, MAX_SIDE};
use life::{
    Bounds, Budget, ByteBuffer, Configuration, Count, Editor, Flip, Format, Frames, IdentityRow, Keyword, Part, Paste,
    PatternFormat, Rotation, RuleFile, Rules, RunBuilder, TopologyKind,
};
use num_bigint::{BigInt, BigUint, Sign};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple};

use crate::arrays;
use crate::call::{Call, builder, call_with};
use crate::convert::{self, Argument, Optional, Rectangle};
use crate::options::RunOptions;
use crate::rule::GivenRule;
use crate::source::{Reading, Source, widen_not_found};

/// The formats of an animation that a browser plays. The first is the default.
pub const PLAYED_FORMATS: [&str; 5] = ["gif", "apng", "html", "mp4", "webm"];

/// Cells at a place and a generation, with their rule and board. A pattern never changes.
///
/// `source` is a built-in name, an apgcode, RLE, the name or path of a pattern file or a picture, such a file's
/// content, another Pattern, or a two-dimensional array whose top left is (0, 0). `rule` replaces the source's own
/// rule, and may end in a board, as "B3/S23:T40,30" does. The options `read_as`, `marks`, `resize`, `threshold`,
/// `dither` and `invert` are those of `life run`.
///
/// Patterns are equal if they have the same states in the same places. `|`, `^`, `&` and `-` join two where they
/// lie, with the rule, board and generation of the left one.
///
/// >>> glider = life.Pattern("glider")
/// >>> glider.advance(4) == glider.shift(1, 1)
/// True
#[pyclass(frozen, weakref, module = "life")]
pub struct Pattern {
    configuration: Configuration,
    /// The name or path that it was opened by.
    label: Option<String>,
}

impl From<Configuration> for Pattern {
    fn from(configuration: Configuration) -> Self {
        Self { configuration, label: None }
    }
}

impl Pattern {
    pub fn configuration(&self) -> &Configuration {
        &self.configuration
    }

    fn inner(&self) -> &life::Pattern {
        self.configuration.pattern()
    }

    /// A builder that starts from this pattern.
    fn run(&self) -> RunBuilder {
        builder().start(&self.configuration)
    }

    /// The pattern after an edit, which is made without the GIL.
    fn changed(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&Configuration) -> life::Result<Configuration> + Send + 'static,
    ) -> PyResult<Self> {
        let configuration = self.configuration.clone();
        Call::default().run(py, move || change(&configuration)).map(Self::from)
    }

    fn pasted(&self, py: Python<'_>, later: &Self, mode: Paste) -> PyResult<Self> {
        let later = later.configuration.clone();
        self.changed(py, move |earlier| earlier.pasted(&later, mode))
    }

    /// A pattern to find or to put in, from a Pattern or from whatever one is made from.
    fn part(source: &Bound<'_, PyAny>) -> PyResult<Part> {
        if let Ok(pattern) = source.cast::<Self>() {
            return Ok(Part::new(pattern.get().inner().clone()));
        }
        Ok(Part::new(Self::new(source, None, None)?.inner().clone()))
    }

    fn extent(&self, py: Python<'_>) -> Option<Bounds> {
        py.detach(|| self.inner().bounds())
    }

    fn file(&self, py: Python<'_>, format: PatternFormat) -> PyResult<ByteBuffer> {
        let pattern = self.inner().clone();
        Call::default().run(py, move || collect(|out| pattern.write(format, out)))
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (source, rule=None, **options))]
    fn new(source: &Bound<'_, PyAny>, rule: Optional<'_, '_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let py = source.py();
        let source = match source.cast::<Self>() {
            Ok(other) => Source::Cells(other.get().inner().clone().into()),
            Err(_) => Source::new(source, options)?,
        };
        let reading = Reading::new(&source, options)?;
        let label = source.label();
        let is_name = matches!(source, Source::Name(_));
        let run = builder().apply(Argument::given("rule", rule, GivenRule::new)?, GivenRule::set);
        let configuration = call_with(py, run, |run| run.part(source.read(reading)?).configuration())
            .map_err(|error| if is_name { widen_not_found(py, error) } else { error })?;
        Ok(Self { configuration, label })
    }

    /// A random board, with the same cells as `life run` draws from this seed.
    ///
    /// `density` is each cell's chance to live. With the topology "unbounded", the random cells lie in empty space.
    #[staticmethod]
    #[pyo3(signature = (width, height, seed, density=None, topology=None, rule=None, *, symmetry=None))]
    #[pyo3(text_signature = "(width, height, seed, density=0.5, topology='plane', rule='B3/S23', *, symmetry='C1')")]
    fn soup(
        width: &Bound<'_, PyAny>,
        height: &Bound<'_, PyAny>,
        seed: &Bound<'_, PyAny>,
        density: Optional<'_, '_>,
        topology: Optional<'_, '_>,
        rule: Optional<'_, '_>,
        symmetry: Optional<'_, '_>,
    ) -> PyResult<Self> {
        let width = Argument::new("width", width).within(1..=MAX_SIDE)?;
        let height = Argument::new("height", height).within(1..=MAX_SIDE)?;
        let topology = Argument::given("topology", topology, Argument::parsed)?;
        let set_size = if topology == Some(TopologyKind::Unbounded) { RunBuilder::soup_size } else { RunBuilder::size };
        let run = set_size(builder(), width, height)
            .seed(Argument::new("seed", seed).within(0..=u64::MAX)?)
            .apply(Argument::given("density", density, |density| density.real(0.0..=1.0))?, RunBuilder::density)
            .apply(topology, RunBuilder::topology)
            .apply(Argument::given("rule", rule, GivenRule::new)?, GivenRule::set)
            .apply(Argument::given("symmetry", symmetry, Argument::parsed)?, RunBuilder::symmetry);
        call_with(seed.py(), run, |run| run.configuration()).map(Self::from)
    }

    /// The generation that the cells belong to.
    #[getter]
    fn generation(&self) -> BigUint {
        self.inner().generation().clone().into()
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self, py: Python<'_>) -> BigUint {
        py.detach(|| self.inner().population()).into()
    }

    /// The smallest rectangle around the cells as (x, y, width, height), or None if there are none.
    #[getter]
    fn bounds(&self, py: Python<'_>) -> Option<Rectangle> {
        self.extent(py).as_ref().map(convert::rectangle)
    }

    /// The rule, with the board after a colon if it has edges: "B3/S23:T40,30".
    #[getter]
    fn rule(&self) -> &str {
        self.configuration.rule()
    }

    /// The name that the pattern's file gives it, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.inner().name()
    }

    /// The pattern `gens` generations later, which may be as many as 2**100.
    ///
    /// A negative number runs it backwards, if it is made of objects that repeat; its generation stops at 0. With
    /// `until="stable"` the result is the first settled generation, and `gens` is the limit of the search, 100,000 by
    /// default. What cannot be run backwards, or does not settle, is a ValueError.
    ///
    /// >>> life.Pattern("r-pentomino").advance(until="stable").generation
    /// 1103
    #[pyo3(signature = (gens=None, *, until=None))]
    fn advance(&self, py: Python<'_>, gens: Optional<'_, '_>, until: Optional<'_, '_>) -> PyResult<Self> {
        if let Some(until) = until.filter(|until| !until.is_none()) {
            Argument::new("until", until).one_of(&["stable"], |word| word)?;
            let run = self.run().apply(Argument::given("gens", gens, Argument::count)?, RunBuilder::generations);
            return call_with(py, run, |run| run.settled()).map(Self::from);
        }
        let gens = gens.ok_or_else(|| PyTypeError::new_err("advance needs gens, or until='stable'"))?;
        let (sign, generations) = BigInt::from(Argument::new("gens", gens).coordinate()?).into_parts();
        let generations = Count::from(generations);
        if sign == Sign::Minus {
            return call_with(py, self.run(), |run| run.earlier(generations)).map(Self::from);
        }
        let run = self.run().generations(&generations).starting_at(generations);
        call_with(py, run, |run| run.frames()?.next().expect("the last generation is a frame")).map(Self::from)
    }

    /// The objects, as the rows of `life objects`: a list of Patterns, each where it lies and under its name.
    ///
    /// >>> [each.name for each in life.Pattern("bi-block").objects()]
    /// ['block', 'block']
    fn objects(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        let patterns =
            |run: RunBuilder| run.objects()?.iter().map(|object| Ok(object.configuration()?.into())).collect();
        call_with(py, self.run(), patterns)
    }

    /// The places of `life find`, in reading order: a list of Patterns, each of them `part` as it lies here.
    ///
    /// `part` is a Pattern, or whatever a Pattern is made from. It is found in any phase and orientation, unless `exact`.
    #[pyo3(signature = (part, exact=false))]
    fn find(&self, part: &Bound<'_, PyAny>, exact: bool) -> PyResult<Vec<Self>> {
        let py = part.py();
        let part = Self::part(part)?;
        call_with(py, self.run(), move |run| {
            let finds = run.search_for(part, None)?.find(exact)?;
            Ok(finds.configurations()?.into_iter().map(Self::from).collect())
        })
    }

    /// The pattern with `other` in place of each find of `part`: in the same phase, turned and moved in the same way.
    ///
    /// It is a ValueError if two finds overlap, or a replacement would touch other cells.
    #[pyo3(signature = (part, other, exact=false))]
    fn replace(&self, part: &Bound<'_, PyAny>, other: &Bound<'_, PyAny>, exact: bool) -> PyResult<Self> {
        let py = part.py();
        let part = Self::part(part)?;
        let other = Self::part(other)?;
        let replaced = move |run: RunBuilder| {
            let search = run.search_for(part, Some(other))?;
            search.find(exact)?.replaced(search.other().expect("it was given"))
        };
        call_with(py, self.run(), replaced).map(Self::from)
    }

    /// An iterator over this pattern and those `every` generations after it, on one running engine.
    ///
    /// It always ends with the pattern `gens` generations later.
    #[pyo3(signature = (gens, every=None), text_signature = "($self, gens, every=1)")]
    fn frames(&self, gens: &Bound<'_, PyAny>, every: Optional<'_, '_>) -> PyResult<FrameIterator> {
        let run = self.run().generations(Argument::new("gens", gens).count()?);
        let run = run.apply(Argument::given("every", every, Argument::positive)?, RunBuilder::every);
        FrameIterator::new(gens.py(), run)
    }

    /// Turned clockwise by a multiple of 90 degrees. The top left of the bounds stays where it is.
    fn rotate(&self, degrees: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = degrees.py();
        let degrees = Argument::new("degrees", degrees);
        let turn = degrees.within(i64::MIN..=i64::MAX)?.rem_euclid(360);
        let rotation = Rotation::named(&turn.to_string());
        if rotation.is_none() && turn != 0 {
            return Err(degrees.wrong_value("a multiple of 90"));
        }
        self.changed(py, move |own| own.changed(|cells| cells.apply(rotation, Editor::rotate)))
    }

    /// The mirror image: "x" swaps left and right, and "y" top and bottom. The bounds stay where they are.
    fn flip(&self, axis: &Bound<'_, PyAny>) -> PyResult<Self> {
        let flip = Argument::new("axis", axis).keyword::<Flip>()?;
        self.changed(axis.py(), move |own| own.changed(|cells| cells.flip(flip)))
    }

    /// Moved `dx` cells to the right and `dy` cells down. The cells must stay on the board.
    fn shift(&self, dx: &Bound<'_, PyAny>, dy: &Bound<'_, PyAny>) -> PyResult<Self> {
        let right = Argument::new("dx", dx).coordinate()?;
        let down = Argument::new("dy", dy).coordinate()?;
        self.changed(dx.py(), |own| own.shifted(right, down))
    }

    /// Moved so that the top left of the bounds is at (x, y). The cells must stay on the board.
    fn at(&self, x: &Bound<'_, PyAny>, y: &Bound<'_, PyAny>) -> PyResult<Self> {
        let left = Argument::new("x", x).coordinate()?;
        let top = Argument::new("y", y).coordinate()?;
        self.changed(x.py(), |own| own.at(left, top))
    }

    /// Only the cells in this rectangle, where they are.
    fn crop<'py>(
        &self,
        x: &Bound<'py, PyAny>,
        y: &Bound<'py, PyAny>,
        width: &Bound<'py, PyAny>,
        height: &Bound<'py, PyAny>,
    ) -> PyResult<Self> {
        let window = convert::bounds("", [x, y, width, height])?;
        self.changed(x.py(), move |own| own.changed(|cells| cells.crop(&window)))
    }

    /// The states as a new uint8 array, by row and column.
    ///
    /// It covers `window`, which is (x, y, width, height); by default the finite board, or else the bounds.
    #[pyo3(signature = (window=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, window: Optional<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
        let window = Argument::given("window", window, Argument::window)?;
        let area = window.or_else(|| self.configuration.board()).or_else(|| self.extent(py));
        arrays::states(py, self.inner().clone(), area.unwrap_or_else(|| Bounds::new(0, 0, 0, 0)))
    }

    /// An (n, 2) array with the x and y of each cell in any state but 0, in reading order.
    ///
    /// Its dtype is int64, or object if the cells lie beyond that type's reach.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::coordinates(py, self.inner().clone())
    }

    /// The pattern as RLE, with its place, generation, rule and board.
    fn to_rle<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, &self.file(py, PatternFormat::Rle)?)
    }

    /// What the pattern is, as a dict with the fields of `life identify`.
    ///
    /// Its kind is "unknown" if `gens` generations do not tell.
    ///
    /// >>> life.Pattern("pulsar").identify()["period"]
    /// 3
    #[pyo3(signature = (gens=None), text_signature = "($self, gens=100000)")]
    fn identify<'py>(&self, py: Python<'py>, gens: Optional<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
        let run = self.run().apply(Argument::given("gens", gens, Argument::count)?, RunBuilder::generations);
        let identity = Ok(call_with(py, run, |run| run.identify())?);
        convert::rows(py, &IdentityRow::new(self.label.as_deref().or(self.name()).unwrap_or_default(), &identity))
    }

    /// The objects that the pattern leaves on its board, as dicts with the fields of `life census`.
    ///
    /// What neither settles nor grows steadily within `gens` generations is one "unsettled".
    #[pyo3(signature = (gens=None), text_signature = "($self, gens=100000)")]
    fn census<'py>(&self, py: Python<'py>, gens: Optional<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
        let run = self.run().apply(Argument::given("gens", gens, Argument::count)?, RunBuilder::generations);
        convert::rows(py, &call_with(py, run, |run| run.census())?.rows())
    }

    /// Writes a run of `gens` generations to a file, in the format that its extension names.
    ///
    /// The options are those of `life run` for frames, outputs, pictures and figures, with underscores, such as
    /// `scale=8`, `color_by="trail"`, `view=(0, 0, 40, 30)` and `from_=10`. With `loop=True` or `until="stable"`,
    /// `gens` is the limit of the search, and 100,000 by default. The file appears only when it is complete.
    #[pyo3(signature = (path, gens=None, **options), text_signature = "($self, path, gens=0, **options)")]
    fn save(
        &self,
        path: &Bound<'_, PyAny>,
        gens: Optional<'_, '_>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<()> {
        let options = RunOptions::new(self.run().output(Argument::new("path", path).path()?), options)?;
        let mut generations = Argument::given("gens", gens, Argument::count)?;
        // By default a file holds the pattern as it is. A search keeps the library's own limit.
        if !options.is_search {
            generations.get_or_insert(Count::ZERO);
        }
        call_with(path.py(), options.into_builder(generations), |run| run.build()?.execute().map(drop))
    }

    /// An Animation of `gens` generations, which plays in a notebook.
    ///
    /// The options are those of `save`. `format` is "gif", "apng", "mp4", "webm", or "html" for a player.
    #[pyo3(signature = (gens=None, **options), text_signature = "($self, gens=100, **options)")]
    fn animate<'py>(
        &self,
        py: Python<'py>,
        gens: Optional<'_, 'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let options = RunOptions::new(self.run(), options)?;
        if options.needs_file {
            return Err(PyValueError::new_err("checkpoint and resume need a file; use save"));
        }
        let format = options.format.map_or(PLAYED_FORMATS[0], Format::name);
        let run = options.into_builder(Argument::given("gens", gens, Argument::count)?);
        if !PLAYED_FORMATS.contains(&format) {
            let message = format!("format must be one of {}, not {format}", PLAYED_FORMATS.join(", "));
            return Err(PyValueError::new_err(message));
        }
        let title = self.name().unwrap_or(self.rule());
        py.import("life._animation")?.call_method1("Animation", (render(py, run, format)?, format, title))
    }

    /// The picture that a notebook shows.
    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        render(py, self.run().generations(0), "png")
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let name = self.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let population = self.population(py);
        let bounds = self.bounds(py).into_pyobject(py)?;
        let generation = self.generation();
        Ok(format!(
            "<Pattern{name}: population {population}, bounds {bounds}, generation {generation}, rule {}>",
            self.rule()
        ))
    }

    fn __bool__(&self, py: Python<'_>) -> bool {
        !py.detach(|| self.inner().population()).is_zero()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        let own = self.inner().clone();
        let other = other.inner().clone();
        Call::default().run(py, move || own.same_cells(&other))
    }

    fn __hash__(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.inner().cells_hash())
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.pasted(py, other, Paste::Or)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.pasted(py, other, Paste::Xor)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.pasted(py, other, Paste::And)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        self.pasted(py, other, Paste::Subtract)
    }

    /// A pickle holds a macrocell file, the rule's name, and the rule's files by name and content. It may be given to
    /// other people, so it holds no path, and a label that may be one is left out.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let file = convert::bytes(py, &self.file(py, PatternFormat::Macrocell)?)?;
        let rule = self.configuration.resolved_rule();
        let stored = |file: &RuleFile| Ok((file.name().to_owned(), convert::bytes(py, file.content())?));
        let rule_files: Vec<_> = rule.files().iter().map(stored).collect::<PyResult<_>>()?;
        let label = self.label.as_ref().filter(|label| !label.contains(['/', '\\', '.', ':']));
        (py.get_type::<Self>().getattr("_restore")?, (file, rule.name(), rule_files, label)).into_pyobject(py)
    }

    /// Loads a pickle. No folder is searched, since a file there could take the place of the pickle's own rule.
    #[staticmethod]
    fn _restore(
        py: Python<'_>,
        file: PyBackedBytes,
        rule: String,
        rule_files: Vec<(String, PyBackedBytes)>,
        label: Option<String>,
    ) -> PyResult<Self> {
        let configuration = Call::default().run(py, move || {
            let rule_files = rule_files.iter().map(|(name, content)| RuleFile::new(name, &content[..]));
            let rule = Rules::default().with_files(rule_files).find(&rule)?;
            life::Run::builder().pattern(life::Pattern::from_bytes(&file)?).own_rule(rule).configuration()
        })?;
        Ok(Self { configuration, label })
    }

    /// Loads a pickle of the first kind, which has only the folder of its rule's file.
    #[staticmethod]
    fn _unpickle(
        py: Python<'_>,
        file: PyBackedBytes,
        folder: Option<PathBuf>,
        label: Option<String>,
    ) -> PyResult<Self> {
        let run = builder().apply(folder, RunBuilder::rule_folder);
        let configuration =
            Call::default().run(py, move || run.pattern(life::Pattern::from_bytes(&file)?).configuration())?;
        Ok(Self { configuration, label })
    }
}

/// The bytes of a run in the format with this name.
fn render<'py>(py: Python<'py>, run: RunBuilder, format: &'static str) -> PyResult<Bound<'py, PyBytes>> {
    let file = call_with(py, run, move |run| collect(|out| run.build()?.write_to(format.parse()?, out)))?;
    convert::bytes(py, &file)
}

/// What `write` writes, if the memory limit has room both for that and for Python's copy of it.
pub fn collect<T>(write: impl FnOnce(&mut ByteBuffer) -> life::Result<T>) -> life::Result<ByteBuffer> {
    let bytes = ByteBuffer::collect(&Budget::process(), write)?;
    bytes.check_room_for_copy().map(|()| bytes)
}

/// The iterator that `Pattern.frames` returns.
#[pyclass(module = "life")]
pub struct FrameIterator {
    call: Call,
    /// `None` after the last frame, which frees the engine's memory, and after an exception, which ends a generator
    /// too. The lock is there only because Python's classes must be `Sync`.
    frames: Mutex<Option<Frames>>,
}

impl FrameIterator {
    fn new(py: Python<'_>, run: RunBuilder) -> PyResult<Self> {
        let call = Call::default();
        let run = call.watch(run);
        let frames = call.run(py, move || run.frames())?;
        Ok(Self { call, frames: Mutex::new(Some(frames)) })
    }
}

#[pymethods]
impl FrameIterator {
    fn __iter__(own: Bound<'_, Self>) -> Bound<'_, Self> {
        own
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Pattern>> {
        let kept = self.frames.get_mut().unwrap_or_else(PoisonError::into_inner);
        // The work must own the frames, so they go to its thread and come back with the result.
        let Some(mut frames) = kept.take() else { return Ok(None) };
        let (frame, frames) = self.call.run(py, move || Ok((frames.next().transpose()?, frames)))?;
        if frame.is_some() {
            *kept = Some(frames);
        }
        Ok(frame.map(Pattern::from))
    }
}
