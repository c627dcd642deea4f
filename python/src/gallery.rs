//! `life.gallery`, which takes the axes of a sweep as lists.

use std::str::FromStr;

use life::front_end::{Apply, MAX_CELLS_ACROSS, MAX_SIDE};
use life::{Format, Gallery, Point, RunBuilder, Sweep, SweepBuilder, TopologyKind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, builder};
use crate::convert::{self, Argument, Optional};
use crate::options::{OptionTable, RunOptions, given_options, names, setter, several};
use crate::pattern::{PLAYED_FORMATS, Pattern, collect};
use crate::rule::GivenRule;

/// The options that all starts share. Type checkers learn of these tables from `_GalleryOptions` in the stub `_life.pyi`.
const START_OPTIONS: &OptionTable<RunBuilder> = &[
    ("height", |run, height| Ok(run.height(height.within(1..=MAX_SIDE)?))),
    ("framed", |run, is_framed| Ok(run.framed(is_framed.flag()?))),
    ("at", |run, corner| {
        let (x, y) = corner.pair("(x, y)", -(MAX_SIDE as i64)..=MAX_SIDE as i64)?;
        Ok(run.at(Point::new(x, y)))
    }),
    ("soup", |run, size| size.size(1..=MAX_SIDE).map(|(width, height)| run.soup_size(width, height))),
    ("symmetry", |run, symmetry| Ok(run.symmetry(symmetry.parsed()?))),
];

/// The axes. Each function is given one value at a time.
const AXES: &OptionTable<SweepBuilder> = &[
    ("width", |sweep, width| Ok(sweep.widths(range::<life::SweepRange>(width)?))),
    ("topology", |sweep, topology| Ok(sweep.topologies([topology.keyword::<TopologyKind>()?]))),
    ("density", |sweep, density| Ok(sweep.densities(range(density)?))),
    ("synchrony", |sweep, chance| Ok(sweep.synchronies(range(chance)?))),
    ("noise", |sweep, chance| Ok(sweep.noises(range(chance)?))),
    ("seed", |sweep, seed| Ok(sweep.seeds(range::<life::SweepRange>(seed)?))),
];

const OWN_OPTIONS: [&str; 4] = ["rule", "gens", "columns", "label"];

/// Draws several runs as the panels of one picture or animation, as `life gallery` does.
///
/// `patterns` is a list of anything that `Pattern` takes, or of folders. With none, the starts are random. Each of `rule`,
/// `width`, `topology`, `density`, `synchrony`, `noise` and `seed` is one value or several, and there is a panel for each
/// combination. `label` is one caption for all panels or a list with one for each, and `columns` is the number of panels
/// in a row. The other options are those of `Pattern.save`, and `gens`, `height`, `framed`, `at`, `soup` and `symmetry`.
///
/// With a `path`, the picture is written there. Without one it is returned, and a notebook shows it.
///
/// >>> bytes(life.gallery(["blinker", "glider"], loop=True))[:6]
/// b'GIF89a'
#[pyfunction]
#[pyo3(signature = (patterns=None, path=None, **options))]
pub fn gallery<'py>(
    py: Python<'py>,
    patterns: Optional<'_, 'py>,
    path: Optional<'_, 'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let given = given_options(options);
    let option =
        |name: &'static str| given.iter().find(|(given, _)| given == name).map(|(_, value)| Argument::new(name, value));
    let path = Argument::given("path", path, Argument::path)?;
    let known = Vec::from_iter(names(START_OPTIONS).chain(names(AXES)).chain(OWN_OPTIONS));
    let call = Call::default();
    let run = RunOptions::beside(call.watch(builder()), options, &known)?;
    if run.needs_file {
        return Err(PyValueError::new_err("a gallery has no checkpoints"));
    }
    let moves = (option("gens").is_some() || run.is_search) && option("sheet").is_none();
    let format = run.format.map_or(if moves { "gif" } else { "png" }, Format::name);
    let run = run.into_builder(option("gens").map(Argument::count).transpose()?).apply(&path, RunBuilder::output);

    let sweep_from = |mut run: RunBuilder| -> PyResult<SweepBuilder> {
        for (name, value) in &given {
            run = setter(START_OPTIONS, name)
                .into_iter()
                .try_fold(run, |run, set| set(run, Argument::new(name, value)))?;
        }
        let mut sweep = Sweep::builder(run);
        for (name, values) in &given {
            let Some(add) = setter(AXES, name) else { continue };
            for value in several(Argument::new(name, values))? {
                sweep = add(sweep, Argument::new(name, &value))?;
            }
        }
        Ok(sweep)
    };
    // A rule from a function has no text that an axis could hold, so each rule gets a sweep of its own.
    let rules = option("rule").map(several).transpose()?.unwrap_or_default();
    let rules: Vec<_> =
        rules.iter().map(|rule| GivenRule::new(Argument::new("rule", rule))).collect::<PyResult<_>>()?;
    let mut sweeps = Vec::new();
    let mut add = |run: RunBuilder, pattern: Option<String>| -> PyResult<()> {
        for rule in rules.iter().cloned().map(Some).chain(rules.is_empty().then_some(None)) {
            let sweep = match rule {
                Some(GivenRule::Text(text)) => sweep_from(run.clone())?.rule(text),
                own => sweep_from(run.clone().apply(own, GivenRule::set))?,
            };
            sweeps.push(sweep.apply(&pattern, SweepBuilder::pattern));
        }
        Ok(())
    };
    let sources = Argument::given("patterns", patterns, several)?.unwrap_or_default();
    for source in &sources {
        let name = Argument::new("patterns", source);
        if source.hasattr("__fspath__")? || name.is_text() && !name.text()?.contains('\n') {
            add(run.clone(), Some(name.path()?.to_string_lossy().into_owned()))?;
        } else {
            let pattern = py.get_type::<Pattern>().call1((source,))?.cast_into::<Pattern>()?;
            add(run.clone().start(pattern.get().configuration()), None)?;
        }
    }
    if sources.is_empty() {
        add(run, None)?;
    }
    let first = sweeps.remove(0);
    let mut gallery = Gallery::new(first).apply(sweeps, Gallery::and);
    for label in option("label").map(several).transpose()?.unwrap_or_default() {
        gallery = gallery.label(Argument::new("label", &label).text()?);
    }
    let columns = option("columns").map(|columns| columns.within(1..=MAX_CELLS_ACROSS)).transpose()?;
    let gallery = gallery.apply(columns, Gallery::columns);

    if path.is_some() {
        return call.run(py, move || gallery.execute()).map(|_| None);
    }
    if format != "png" && !PLAYED_FORMATS.contains(&format) {
        let message = format!("without a path, format must be one of png, {}, not {format}", PLAYED_FORMATS.join(", "));
        return Err(PyValueError::new_err(message));
    }
    let file = call.run(py, move || collect(|out| gallery.write_to(format.parse()?, out)))?;
    py.import("life._animation")?.call_method1("Animation", (convert::bytes(py, &file)?, format, "a gallery")).map(Some)
}

/// A number, or a range of them as the command takes it, such as `"1..10"`.
fn range<T: FromStr<Err = life::Error>>(value: Argument<'_, '_>) -> PyResult<T> {
    Argument::new(value.name, value.value.str()?.as_any()).parsed()
}
