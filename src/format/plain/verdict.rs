//! Choosing among the ways to read a text.
//!
//! Whether a reading explains a text can depend on the rule, which is not known yet. Under Life, `3,4` can only be a
//! cell's place, but under a rule of five states it is also a row of two cells. So the reading that needs the fewest
//! states is taken, and the pattern carries a [`Doubt`] that names the rules under which there is another.

use crate::base::geometry::Point;
use crate::base::{Cause, Error, Keyword, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::options::ReadAs;
use crate::pattern::doubt::{Doubt, Settlement};
use crate::pattern::store::{Body, CellRun, RunList};

/// One way to read a text, which explains all of it.
pub(super) struct Reading {
    /// What the text is taken for, in words that can follow "this could be".
    what: &'static str,
    /// The first line of cells, or else the line that this reading takes for something other than cells.
    line: usize,
    runs: RunList,
    metadata: Metadata,
    /// The option that would choose this reading, if one would.
    format: Option<ReadAs>,
    /// Whether every row of numbers is taken for cells.
    is_literal: bool,
    /// Whether any other reading is far likelier, as a matrix is beside coordinates that repeat a cell.
    is_last_resort: bool,
}

impl Reading {
    pub fn new(what: &'static str, line: usize, runs: RunList, metadata: Metadata) -> Self {
        Self { what, line, runs, metadata, format: None, is_literal: true, is_last_resort: false }
    }

    pub fn chosen_by(self, format: ReadAs) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Marks a reading that takes a line of numbers for something else than cells, such as a size.
    pub fn setting_aside(self, line: usize, what: &'static str) -> Self {
        Self { what, line, is_literal: false, ..self }
    }

    pub fn last_resort_if(self, is_last_resort: bool) -> Self {
        Self { is_last_resort, ..self }
    }

    /// The fewest states that a rule for these cells has.
    fn states(&self) -> usize {
        usize::from(self.runs.highest_state().max(1)) + 1
    }

    /// Whether both have the same cells, wherever they lie.
    fn agrees_with(&self, other: &Self) -> bool {
        fn shape(runs: &RunList) -> impl Iterator<Item = CellRun> + '_ {
            let corner = runs.rect().map(|rect| rect.corner()).unwrap_or_default();
            runs.iter().map(move |run| run.moved(Point::default() - corner))
        }
        shape(&self.runs).eq(shape(&other.runs))
    }

    /// The error for a text that both readings explain.
    fn conflict_with(&self, other: &Self) -> Error {
        let (literal, inferred) = if self.is_literal { (self, other) } else { (other, self) };
        let error = Error::input(format!("this could be {}, or {}", literal.what, inferred.what));
        let error = match (literal.format, inferred.format) {
            (Some(one), Some(another)) if one != another => error.because(Cause::AmbiguousFormat),
            (Some(format), Some(_)) => {
                error.suffixed("remove what is no cell").because(Cause::NumbersMayBeCells { format: format.name() })
            }
            _ => error.because(Cause::AmbiguousMarks),
        };
        error.at_line(inferred.line)
    }
}

/// Where a reading stopped.
struct Stop {
    /// How many rows fit the reading. The one with the most is the likeliest to be what the text was meant as.
    rows: usize,
    error: Error,
}

/// The outcomes of all the readings that have been tried.
#[derive(Default)]
pub(super) struct Attempts {
    readings: Vec<Reading>,
    best_stop: Option<Stop>,
    /// Why two columns are no coordinates. If they are a matrix of many states, this is the better error under Life.
    no_coordinates: Option<Error>,
}

impl Attempts {
    /// Records the outcome of a reading that so many `rows` fit. Of equally good ones, the earlier counts.
    pub fn add(&mut self, rows: usize, outcome: Result<Reading>) {
        match outcome {
            Ok(reading) if self.readings.iter().any(|earlier| earlier.agrees_with(&reading)) => {}
            Ok(reading) => self.readings.push(reading),
            Err(error) => {
                let rows = if error.is_out_of_memory() { usize::MAX } else { rows };
                if rows > self.best_stop.as_ref().map_or(0, |best| best.rows) {
                    self.best_stop = Some(Stop { rows, error });
                }
            }
        }
    }

    /// As [`Attempts::add`], for a way of reading that can give several readings.
    pub fn add_all(&mut self, rows: usize, outcome: Result<Vec<Reading>>) {
        match outcome {
            Ok(readings) => readings.into_iter().for_each(|reading| self.add(rows, Ok(reading))),
            Err(error) => self.add(rows, Err(error)),
        }
    }

    /// As [`Attempts::add`], for a reading of two columns as coordinates.
    pub fn add_pairs(&mut self, rows: usize, outcome: Result<Reading>) {
        if let Err(error) = &outcome {
            self.no_coordinates.get_or_insert_with(|| error.clone());
        }
        self.add(rows, outcome);
    }

    pub fn has_reading(&self) -> bool {
        !self.readings.is_empty()
    }

    pub fn has_two_state_reading(&self) -> bool {
        self.readings.iter().any(|reading| reading.states() == 2)
    }

    /// The cells of the one reading that explains the text. Its metadata takes the place of `metadata`.
    pub fn decide(mut self, metadata: &mut Metadata, unrecognised: impl FnOnce() -> Error) -> Result<RunList> {
        let stop = self.best_stop.map(|stop| stop.error);
        // A reading that ran out of memory might have explained the text too.
        if let Some(error) = stop.as_ref().filter(|error| error.is_out_of_memory()) {
            return Err(error.clone());
        }
        self.readings.sort_by_key(|reading| (reading.states(), reading.is_last_resort, !reading.is_literal));
        let mut readings = self.readings.into_iter();
        let Some(mut chosen) = readings.next() else { return Err(stop.unwrap_or_else(unrecognised)) };

        // Once the user has named the format, the reading that takes every number for a cell has no rivals.
        let is_settled = |reading: &Reading| reading.is_literal && reading.format == metadata.options.format;
        let has_option = metadata.options.format.is_some();
        let is_rival = |other: &Reading| match has_option {
            true if is_settled(&chosen) => is_settled(other) && other.states() > chosen.states(),
            true => is_settled(other) || other.states() == chosen.states(),
            false => !other.is_last_resort || chosen.is_last_resort,
        };
        if let Some(rival) = readings.find(is_rival) {
            let conflict = chosen.conflict_with(&rival);
            if rival.states() == chosen.states() {
                return Err(conflict);
            }
            let mut doubt = Doubt::under(rival.states()..=256, conflict);
            if chosen.is_last_resort || has_option {
                let rectangle = rival.metadata.rectangle();
                doubt = doubt.settled_as(Settlement { body: Body::Runs(rival.runs).into(), rectangle });
            }
            chosen.metadata.source.doubt.get_or_insert(doubt);
        } else if let Some(error) = self.no_coordinates.filter(|_| chosen.states() > 2) {
            chosen.metadata.source.doubt = Some(Doubt::under(2..=chosen.states() - 1, error));
        }
        *metadata = chosen.metadata;
        Ok(chosen.runs)
    }
}
