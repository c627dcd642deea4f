//! Arrays of numbers, from an npy file or from a caller's memory.
//!
//! An array has no titles, sizes or labels. So it is a matrix, unless it has two columns and could be coordinates.

use super::coordinates::{CellList, usual_roles};
use super::matrix::{self, Layout};
use super::sheet::{Field, Sheet};
use super::sizes::Sizes;
use super::verdict::Attempts;
use crate::base::{Error, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::number::FARTHEST_LISTED;
use crate::format::common::options::{ReadAs, ReadOptions};
use crate::pattern::Pattern;
use crate::pattern::store::Body;
use crate::rule::State;

impl Pattern {
    /// The pattern in an array whose rows are `width` numbers long: a matrix of states, or a row of x and y for each
    /// cell.
    ///
    /// Two columns are coordinates if their numbers cannot be states of the rule. Otherwise they are a matrix if they
    /// have at most two rows or repeat one, and need [`ReadOptions::with_format`] if not.
    ///
    /// ```
    /// use life::{Bounds, Pattern, ReadOptions};
    ///
    /// let blinker = Pattern::from_array(2, &[-1, 7, 0, 7, 1, 7], &ReadOptions::default())?;
    /// assert_eq!(blinker.bounds(), Some(Bounds::new(-1, 7, 3, 1)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the numbers make no whole rows, are neither states nor coordinates or could be both, or do not fit the memory
    /// budget.
    pub fn from_array(width: usize, numbers: &[i64], options: &ReadOptions) -> Result<Self> {
        if numbers.is_empty() {
            return Self::from_states(width, &[]);
        }
        if !numbers.len().is_multiple_of(width) {
            return Err(Error::input(format!("{} numbers do not make whole rows of {width}", numbers.len())));
        }
        let mut metadata = Metadata::new(options);
        let body = read(width, numbers.len() / width, |x, y| Some(numbers[y * width + x]), &mut metadata)?;
        Ok(metadata.finish(body))
    }
}

/// Reads an array that is not empty. `number` gives the item in a column and a row, unless that is no whole number.
pub(in crate::format) fn read(
    width: usize,
    height: usize,
    number: impl Fn(usize, usize) -> Option<i64>,
    metadata: &mut Metadata,
) -> Result<Body> {
    let format = metadata.options.format;
    let may_be_coordinates = format == Some(ReadAs::Coordinates) || format.is_none() && width == 2;
    let (allowed, wanted) = match may_be_coordinates {
        true => (1 - FARTHEST_LISTED..FARTHEST_LISTED, "a state or a coordinate"),
        false => (0..i64::from(State::MAX) + 1, "a state from 0 to 255"),
    };
    let mut sheet = Sheet::new();
    for y in 0..height {
        for x in 0..width {
            let item = number(x, y).filter(|item| allowed.contains(item));
            let item = item.ok_or_else(|| Error::input(format!("the item in row {y}, column {x} is not {wanted}")))?;
            sheet.push(Field::Number(item))?;
        }
        sheet.end_row(0)?;
    }

    let rows = sheet.rows(0..height);
    let mut attempts = Attempts::default();
    if may_be_coordinates {
        let reading = CellList::new(rows, usual_roles(width)).and_then(|list| {
            let is_unlikely = list.has_repeats() || height <= 2;
            Ok(list.into_reading(&Sizes::default(), metadata)?.last_resort_if(is_unlikely))
        });
        attempts.add(height, reading);
    }
    if format != Some(ReadAs::Coordinates) {
        // Marks are for text, and were perhaps given for an output.
        let mut unmarked = metadata.clone();
        unmarked.options.marks = None;
        attempts.add_all(height, matrix::read(rows, Layout::Nested, &Sizes::default(), &unmarked));
    }
    let runs = attempts.decide(metadata, || Error::input("the array is empty"));
    // An array has no lines to point at.
    metadata.source.states.clear();
    metadata.source.doubt = metadata.source.doubt.take().map(|doubt| doubt.map_error(|error| error.map_line(|_| None)));
    runs.map(Body::Runs).map_err(|error| error.map_line(|_| None))
}
