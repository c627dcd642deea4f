//! The options of `save` and `animate`, which are those of `life run`.

use std::time::Duration;

use life::{Camera, Count, Format, OutputOptions, RunBuilder, Scale, StopCondition};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::argument::Argument;
use crate::exceptions::ArgumentTypeError;
use crate::settings::Apply;

const NAMES: &str = "from_ every until loop engine threads format changes marks scale delay fps theme alive dead \
                     color_by grid view margin size label plot sheet gap hold cell_shape";
const EXCLUSIVE: [[&str; 2]; 3] = [["delay", "fps"], ["loop", "until"], ["loop", "from_"]];

/// The longest time for a frame, and for holding one, in milliseconds.
const LONGEST_DELAY: f64 = 600_000.0;
const LONGEST_HOLD: u64 = 60_000;
const MAX_THREADS: usize = 4096;

/// Folds keyword arguments into a value. One that is None counts as not given.
pub fn for_each_option<T>(
    options: Option<&Bound<'_, PyDict>>,
    start: T,
    mut add: impl FnMut(T, Argument<'_, '_>) -> PyResult<T>,
) -> PyResult<T> {
    let mut given = options.into_iter().flatten().filter(|(_, value)| !value.is_none());
    given.try_fold(start, |all, (name, value)| add(all, Argument(&name.to_string(), &value)))
}

pub fn unknown_option(Argument(name, value): Argument<'_, '_>, known: &str) -> PyErr {
    let known: Vec<_> = known.split(' ').collect();
    let close = || value.py().import("difflib")?.call_method1("get_close_matches", (name, &known, 1))?.get_item(0);
    ArgumentTypeError::new_err(match close() {
        Ok(close) => format!("there is no option {name}; did you mean {close}?"),
        Err(_) => format!("there is no option {name}; choose from {}", known.join(", ")),
    })
}

/// A run's frames, and how they are written.
pub struct RunOptions {
    run: RunBuilder,
    output: OutputOptions,
    pub format: Option<Format>,
    /// The options that were given, and are not False.
    given: Vec<String>,
}

impl RunOptions {
    pub fn new(run: RunBuilder, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let start = Self { run, output: OutputOptions::default(), format: None, given: Vec::new() };
        let options = for_each_option(options, start, Self::with)?;
        match EXCLUSIVE.into_iter().find(|both| both.iter().all(|name| options.has(name))) {
            Some([first, second]) => Err(PyValueError::new_err(format!("{first} and {second} exclude each other"))),
            None => Ok(options),
        }
    }

    /// Whether the end is searched for, so that the generations are only a limit.
    pub fn is_search(&self) -> bool {
        self.has("loop") || self.has("until")
    }

    pub fn into_builder(self, generations: Option<Count>) -> RunBuilder {
        self.run
            .output_options(self.output)
            .apply(self.format, RunBuilder::format)
            .apply(generations, RunBuilder::generations)
    }

    fn has(&self, name: &str) -> bool {
        self.given.iter().any(|given| given == name)
    }

    fn with(mut self, option: Argument<'_, '_>) -> PyResult<Self> {
        // `from` is a keyword, which only a dict can give.
        let name = if option.0 == "from" { "from_" } else { option.0 };
        match name {
            "from_" => self.run = self.run.starting_at(option.count()?),
            "every" => self.run = self.run.every(option.positive()?),
            "until" => self.run = self.run.until(option.one_of(&[StopCondition::Stable], |_| "stable")?),
            "loop" if !option.flag()? => return Ok(self),
            "loop" => self.run = self.run.until(StopCondition::Loop),
            "engine" => self.run = self.run.engine(option.parsed()?),
            "threads" => self.run = self.run.threads(option.within(1..=MAX_THREADS)?),
            "format" => self.format = Some(option.parsed()?),
            _ => self.output = with_output_option(self.output, option)?,
        }
        self.given.push(name.to_owned());
        Ok(self)
    }
}

fn with_output_option(output: OutputOptions, option: Argument<'_, '_>) -> PyResult<OutputOptions> {
    let milliseconds = |count: f64| Duration::from_secs_f64(count / 1000.0);
    Ok(match option.0 {
        "changes" => output.with_changes(option.flag()?),
        "marks" => output.with_marks(option.parsed()?),
        "scale" => output.with_scale(scale(option)?),
        "delay" => output.with_delay(milliseconds(option.real(1.0..=LONGEST_DELAY)?)),
        "fps" => output.with_delay(milliseconds(1000.0 / option.real(0.002..=1000.0)?)),
        "theme" => output.with_theme(option.parsed()?),
        "alive" => output.with_alive(option.parsed()?),
        "dead" if option.text()?.eq_ignore_ascii_case("transparent") => output.with_transparency(true),
        "dead" => output.with_dead(option.parsed()?),
        "color_by" => output.with_coloring(option.parsed()?),
        "grid" => output.with_grid(option.flag()?),
        "view" if option.is_text() => output.with_camera(option.parsed()?),
        "view" => output.with_camera(Camera::Window(option.window()?)),
        "margin" => output.with_margin(option.within(0..=u32::MAX)?),
        "size" => {
            let (width, height) = option.size(1..=u32::MAX)?;
            output.with_size(width, height)
        }
        "label" => output.with_label(option.text()?),
        "plot" => output.with_plot(option.flag()?),
        "sheet" => output.with_sheet(option.within(1..=1 << 28)?),
        "gap" => output.with_gap(option.within(0..=u32::MAX)?),
        "hold" => {
            let (first, last) = option.pair("(first, last) in milliseconds", 0..=LONGEST_HOLD)?;
            output.with_hold(Duration::from_millis(first), Duration::from_millis(last))
        }
        "cell_shape" => output.with_cell_shape(option.keyword()?),
        _ => return Err(unknown_option(option, NAMES)),
    })
}

/// Pixels per cell, or a fraction such as `1 / 4` or `"1/4"`.
fn scale(option: Argument<'_, '_>) -> PyResult<Scale> {
    if option.is_text() {
        return option.parsed();
    }
    let wanted = "pixels per cell, such as 4, or a fraction such as 1/4";
    let number: f64 = option.1.extract().map_err(|_| option.wrong_type(wanted))?;
    let cells = number.recip().round();
    let text = if cells.recip() == number { format!("1/{cells}") } else { number.to_string() };
    text.parse().map_err(|_| option.wrong_value(wanted))
}
