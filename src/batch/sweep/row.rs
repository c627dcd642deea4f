//! What one run of a sweep came to, and what all of them did.

use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::base::count::serialize_digits;
use crate::base::{Count, Error, Result};

/// A stored number with more digits is refused, since parsing takes quadratic time. No population has this many.
const LONGEST_NUMBER: usize = 10_000;

/// A run's settings and its result. What does not apply, or was never reached, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SweepRow {
    /// The run's place in the sweep, from 0.
    pub index: u64,
    /// The pattern's name.
    pub pattern: Option<String>,
    /// The rule, with a board's suffix only where the other fields cannot describe the board.
    pub rule: Option<String>,
    /// The board's columns.
    pub width: Option<u64>,
    /// The board's rows.
    pub height: Option<u64>,
    /// The name of the board's topology.
    pub topology: Option<String>,
    /// A random start's density.
    #[serde(default, serialize_with = "write_decimal", deserialize_with = "read_number")]
    pub density: Option<f64>,
    /// A random start's seed.
    pub seed: Option<u64>,
    /// Where the run ended.
    #[serde(default, deserialize_with = "read_count")]
    pub generation: Option<Count>,
    /// The population there.
    #[serde(default, deserialize_with = "read_count")]
    pub population: Option<Count>,
    /// Whether a run that was to go on until stable is so.
    pub stable: Option<bool>,
    /// The period of what stays.
    #[serde(default, deserialize_with = "read_count")]
    pub period: Option<Count>,
    /// Why the run failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The cells that came to life in the last generation, if changes are counted.
    #[serde(default, deserialize_with = "read_count", skip_serializing_if = "Option::is_none")]
    pub births: Option<Count>,
    /// The cells that died in it.
    #[serde(default, deserialize_with = "read_count", skip_serializing_if = "Option::is_none")]
    pub deaths: Option<Count>,
}

impl SweepRow {
    pub(super) const COLUMNS: &[&str] = &[
        "index",
        "pattern",
        "rule",
        "width",
        "height",
        "topology",
        "density",
        "seed",
        "generation",
        "population",
        "stable",
        "period",
        "error",
        "births",
        "deaths",
    ];

    /// The columns of a sweep's table. Births and deaths are there only if changes are counted.
    pub(crate) fn columns(has_changes: bool) -> &'static [&'static str] {
        match Self::COLUMNS {
            [others @ .., _births, _deaths] if !has_changes => others,
            all => all,
        }
    }

    pub(super) fn new(index: u64) -> Self {
        Self { index, ..Self::default() }
    }
}

/// Writes a number as a user would type it: `1` and `0.00001`, where serde would write `1.0` and `1e-5`.
fn write_decimal<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match number {
        Some(number) => serialize_digits(number, serializer),
        None => serializer.serialize_none(),
    }
}

/// Reads a number from its digits, so that it is exact at any size.
fn read_number<'de, D: Deserializer<'de>, T: FromStr>(deserializer: D) -> Result<Option<T>, D::Error> {
    let Some(raw) = Option::<Box<RawValue>>::deserialize(deserializer)? else { return Ok(None) };
    let digits = raw.get();
    if digits.len() <= LONGEST_NUMBER
        && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && let Ok(number) = digits.parse()
    {
        return Ok(Some(number));
    }
    Err(D::Error::custom("expected a plain number"))
}

fn read_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Count>, D::Error> {
    Ok(read_number(deserializer)?.map(Count))
}

/// How far a sweep or a merge has come.
#[derive(Clone, Debug)]
#[must_use = "a run may have failed"]
pub struct SweepSummary {
    total: u64,
    finished: u64,
    failed: u64,
    first_failure: Option<Failure>,
}

#[derive(Clone, Debug)]
struct Failure {
    index: u64,
    error: String,
}

impl SweepSummary {
    pub(crate) fn new(total: u64) -> Self {
        Self { total, finished: 0, failed: 0, first_failure: None }
    }

    /// How many runs there are.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How many have a row, which after an interrupt is fewer.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    /// An error if all runs were made and some of them failed. A sweep that was interrupted gives none yet.
    ///
    /// # Errors
    ///
    /// With the number of failed runs, and the first one's error.
    pub fn into_result(self) -> Result<()> {
        let Self { total, finished, failed, first_failure } = self;
        match first_failure {
            Some(Failure { index, error }) if finished == total => {
                let message =
                    format!("{failed} of {total} runs failed, as the error column tells; run {index}: {error}");
                Err(Error::input(message))
            }
            _ => Ok(()),
        }
    }

    /// Counts a row that has reached the table.
    pub(crate) fn count(&mut self, row: &SweepRow) {
        self.finished += 1;
        if let Some(error) = &row.error {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| Failure { index: row.index, error: error.clone() });
        }
    }
}
