//! The options of `save` and `animate`, which are those of `life run`.
//!
//! Each option is one line of a table here. Type checkers learn of it from `_RunOptions` in the stub `_life.pyi`.

use std::time::Duration;

use life::front_end::{Apply, LONGEST_DELAY_MS, LONGEST_HOLD_MS, MAX_CELLS_ACROSS, MAX_THREADS};
use life::{Camera, Count, Font, Format, Note, OutputOptions, Pace, RunBuilder, Scale, StopCondition};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};

use crate::convert::{Argument, bounds};
use crate::exceptions::{ArgumentTypeError, exception};

/// The names of some options, each with the function that gives its value to a `T`.
pub type OptionTable<T> = [(&'static str, fn(T, Argument<'_, '_>) -> PyResult<T>)];

const RUN_OPTIONS: &OptionTable<RunBuilder> = &[
    ("from_", |run, from| Ok(run.starting_at(from.count()?))),
    ("every", |run, every| Ok(run.every(pace(every)?))),
    ("until", |run, end| Ok(run.until(end.one_of(&[StopCondition::Stable], |_| "stable")?))),
    ("loop", |run, is_loop| Ok(if is_loop.flag()? { run.until(StopCondition::Loop) } else { run })),
    ("synchrony", |run, chance| Ok(run.synchrony(chance.real(0.0..=1.0)?))),
    ("noise", |run, chance| Ok(run.noise(chance.real(0.0..=1.0)?))),
    ("seed", |run, seed| Ok(run.seed(seed.within(0..=u64::MAX)?))),
    ("engine", |run, engine| Ok(run.engine(engine.parsed()?))),
    ("threads", |run, threads| Ok(run.threads(threads.within(1..=MAX_THREADS)?))),
    ("checkpoint", |run, seconds| Ok(run.checkpoint_every(Duration::from_secs_f64(seconds.real(0.0..=1e9)?)))),
    ("resume", |run, resumes| Ok(run.resume(resumes.flag()?))),
];

const OUTPUT_OPTIONS: &OptionTable<OutputOptions> = &[
    ("changes", |output, changes| Ok(output.with_changes(changes.flag()?))),
    ("marks", |output, marks| Ok(output.with_marks(marks.parsed()?))),
    ("scale", |output, value| Ok(output.with_scale(scale(value)?))),
    ("delay", |output, delay| Ok(output.with_delay(milliseconds(delay.real(1.0..=LONGEST_DELAY_MS as f64)?)))),
    ("fps", |output, rate| Ok(output.with_delay(milliseconds(1000.0 / rate.real(0.002..=1000.0)?)))),
    ("theme", |output, theme| Ok(output.with_theme(theme.parsed()?))),
    ("alive", |output, color| Ok(output.with_alive(color.parsed()?))),
    ("dead", |output, color| {
        let is_transparent = color.text()?.eq_ignore_ascii_case("transparent");
        Ok(if is_transparent { output.with_transparency(true) } else { output.with_dead(color.parsed()?) })
    }),
    ("color_by", |output, coloring| Ok(output.with_coloring(coloring.parsed()?))),
    ("grid", |output, grid| Ok(output.with_grid(grid.flag()?))),
    ("live", |output, live| Ok(output.with_live(live.flag()?))),
    ("grid_color", |output, color| Ok(output.with_grid_color(color.parsed()?))),
    ("view", |output, view| Ok(output.with_camera(camera(view)?))),
    ("margin", |output, margin| Ok(output.with_margin(margin.within(0..=u32::MAX)?))),
    ("size", |output, size| {
        let (width, height) = size.size(1..=u32::MAX)?;
        Ok(output.with_size(width, height))
    }),
    ("label", |output, label| Ok(output.with_label(label.text()?))),
    ("note", |output, notes| Ok(output.apply(self::notes(notes)?, OutputOptions::with_note))),
    ("axes", |output, axes| Ok(output.with_axes(axes.flag()?))),
    ("font", |output, path| Ok(output.with_font(Font::open(path.path()?).map_err(exception)?))),
    ("font_size", |output, size| Ok(output.with_font_size(size.real(1.0..=OutputOptions::MAX_FONT_SIZE)?))),
    ("plot", |output, plot| Ok(output.with_plot(plot.flag()?))),
    ("sheet", |output, columns| Ok(output.with_sheet(columns.within(1..=MAX_CELLS_ACROSS)?))),
    ("gap", |output, gap| Ok(output.with_gap(gap.within(0..=u32::MAX)?))),
    ("hold", |output, hold| {
        let (first, last) = hold.pair("(first, last) in milliseconds", 0..=LONGEST_HOLD_MS)?;
        Ok(output.with_hold(Duration::from_millis(first), Duration::from_millis(last)))
    }),
    ("cell_shape", |output, shape| Ok(output.with_cell_shape(shape.keyword()?))),
];

/// Pairs of options that cannot both be given.
const EXCLUSIVE: [[&str; 2]; 3] = [["delay", "fps"], ["loop", "until"], ["loop", "from_"]];

/// The keyword arguments of a call, with their names. One that is None counts as not given.
pub fn given_options<'py>(options: Option<&Bound<'py, PyDict>>) -> Vec<(String, Bound<'py, PyAny>)> {
    let given = options.into_iter().flatten().filter(|(_, value)| !value.is_none());
    given.map(|(name, value)| (name.to_string(), value)).collect()
}

/// The function that sets the option with this name, if the table has it.
pub fn setter<T>(table: &OptionTable<T>, name: &str) -> Option<fn(T, Argument<'_, '_>) -> PyResult<T>> {
    table.iter().find(|(known, _)| *known == name).map(|(_, set)| *set)
}

pub fn names<T>(table: &OptionTable<T>) -> impl Iterator<Item = &'static str> {
    table.iter().map(|(name, _)| *name)
}

/// The error for an option that is none of the `known` ones. It suggests the nearest, or else lists them all.
pub fn unknown_option(Argument { name, value }: Argument<'_, '_>, known: impl Iterator<Item = &'static str>) -> PyErr {
    let known: Vec<_> = known.collect();
    let nearest = || value.py().import("difflib")?.call_method1("get_close_matches", (name, &known, 1))?.get_item(0);
    ArgumentTypeError::new_err(match nearest() {
        Ok(nearest) => format!("there is no option {name}; did you mean {nearest}?"),
        Err(_) => format!("there is no option {name}; choose from {}", known.join(", ")),
    })
}

/// A run's frames, and how they are written.
pub struct RunOptions {
    run: RunBuilder,
    pub format: Option<Format>,
    /// Whether the end is searched for, so that the generations are only a limit.
    pub is_search: bool,
    /// Whether an option about checkpoints is given, which needs a file to put them beside.
    pub needs_file: bool,
}

impl RunOptions {
    pub fn new(run: RunBuilder, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Self::beside(run, options, &[])
    }

    /// As [`RunOptions::new`], for a caller that has `others` of its own, which are passed over.
    pub fn beside(mut run: RunBuilder, options: Option<&Bound<'_, PyDict>>, others: &[&'static str]) -> PyResult<Self> {
        let mut output = OutputOptions::default();
        let mut format = None;
        let mut given = Vec::new();
        let options = given_options(options);
        for (typed_name, value) in options.iter().filter(|(name, _)| !others.contains(&name.as_str())) {
            let option = Argument::new(typed_name, value);
            // `from` is a reserved word in Python, so the option is `from_`. A dict can still give it as `from`.
            let name = if typed_name == "from" { "from_" } else { typed_name };
            if let Some(set) = setter(RUN_OPTIONS, name) {
                run = set(run, option)?;
            } else if let Some(set) = setter(OUTPUT_OPTIONS, name) {
                output = set(output, option)?;
            } else if name == "format" {
                format = Some(option.parsed()?);
            } else {
                let own = names(RUN_OPTIONS).chain(["format"]).chain(names(OUTPUT_OPTIONS));
                return Err(unknown_option(option, own.chain(others.iter().copied())));
            }
            // `loop=False` asks for nothing, and so excludes nothing.
            if name != "loop" || option.flag()? {
                given.push(name);
            }
        }
        if let Some([first, second]) = EXCLUSIVE.iter().find(|both| both.iter().all(|name| given.contains(name))) {
            return Err(PyValueError::new_err(format!("{first} and {second} exclude each other")));
        }
        let is_search = given.contains(&"loop") || given.contains(&"until");
        let needs_file = given.contains(&"checkpoint") || given.contains(&"resume");
        Ok(Self { run: run.output_options(output), format, is_search, needs_file })
    }

    pub fn into_builder(self, generations: Option<Count>) -> RunBuilder {
        self.run.apply(self.format, RunBuilder::format).apply(generations, RunBuilder::generations)
    }
}

fn milliseconds(count: f64) -> Duration {
    Duration::from_secs_f64(count / 1000.0)
}

/// The items of a list, a range or the like, or else the value itself as the only one.
pub fn several<'py>(Argument { name, value }: Argument<'_, 'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    /// No option has a use for more values than this, and an iterator may have no end.
    const MAX_VALUES: usize = 100_000;
    let is_one = Argument::new(name, value).is_text() || value.is_instance_of::<PyBytes>();
    let Some(items) = value.try_iter().ok().filter(|_| !is_one) else { return Ok(vec![value.clone()]) };
    let items: Vec<_> = items.take(MAX_VALUES + 1).collect::<PyResult<_>>()?;
    if items.len() > MAX_VALUES {
        return Err(PyValueError::new_err(format!("{name} has over {MAX_VALUES} values")));
    }
    Ok(items)
}

/// Whether a value is a list or a tuple whose first item is a text or another such list, and so no number.
fn is_nested(value: &Bound<'_, PyAny>) -> bool {
    let is_list = |value: &Bound<'_, PyAny>| value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
    is_list(value) && value.get_item(0).is_ok_and(|first| is_list(&first) || Argument::new("", &first).is_text())
}

/// A step, or `"A..B"` or `(A, B)` for one that grows.
fn pace(option: Argument<'_, '_>) -> PyResult<Pace> {
    match &several(option)?[..] {
        _ if option.is_text() && option.text()?.contains("..") => option.parsed(),
        [first, last] => {
            let [first, last] = [first, last].map(|step| Argument::new(option.name, step).positive());
            Pace::growing(first?, last?).map_err(exception)
        }
        _ => option.positive().map(Pace::from),
    }
}

/// A view as a text or as a window, or a list of views with their times, such as `["0,0,96,54@0", "fit@1000"]`.
fn camera(option: Argument<'_, '_>) -> PyResult<Camera> {
    let one = |view: Argument<'_, '_>| if view.is_text() { view.parsed() } else { view.window().map(Camera::Window) };
    if !is_nested(option.value) {
        return one(option);
    }
    let views: Vec<_> =
        several(option)?.iter().map(|view| one(Argument::new(option.name, view))).collect::<PyResult<_>>()?;
    Camera::joining(views).map_err(exception)
}

/// One note or a list of them. Each is a text as the command takes it, or `(x, y, width, height)` with or without a text.
fn notes(option: Argument<'_, '_>) -> PyResult<Vec<Note>> {
    let one = |value: &Bound<'_, PyAny>| {
        let note = Argument::new(option.name, value);
        match &several(note)?[..] {
            _ if note.is_text() => note.parsed(),
            [x, y, width, height, text @ ..] if text.len() <= 1 => {
                let text = text.first().map(|text| Argument::new(option.name, text).text()).transpose()?;
                Ok(Note::new(bounds("the note's ", [x, y, width, height])?, text.unwrap_or_default()))
            }
            _ => Err(note.wrong_value("(x, y, width, height) or (x, y, width, height, text)")),
        }
    };
    let all = several(option)?;
    if all.is_empty() || is_nested(option.value) { all.iter().map(one).collect() } else { Ok(vec![one(option.value)?]) }
}

/// Pixels per cell, such as `4`, `1.5`, `1 / 4` or `"1/4"`.
fn scale(option: Argument<'_, '_>) -> PyResult<Scale> {
    if option.is_text() {
        return option.parsed();
    }
    let wanted = "pixels per cell, such as 4, 1.5 or 1/4";
    let number: f64 = option.value.extract().map_err(|_| option.wrong_type(wanted))?;
    Scale::new(number).map_err(|_| option.wrong_value(wanted))
}
