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
    /// Each cell's chance to take its next state, if that was given.
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub synchrony: Option<f64>,
    /// Each cell's chance to flip, if that was given.
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub noise: Option<f64>,
    /// The seed of a random start, and of the chances.
    pub seed: Option<u64>,
    /// Where the run ended, or in a series the generation of the frame.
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
    /// See [`Measure::Kind`](crate::Measure::Kind).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// See [`Measure::Speed`](crate::Measure::Speed).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    /// See [`Measure::Apgcode`](crate::Measure::Apgcode).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    /// See [`Measure::Ash`](crate::Measure::Ash).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ash: Option<String>,
    /// See [`Measure::Activity`](crate::Measure::Activity).
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub activity: Option<f64>,
    /// See [`Measure::Entropy`](crate::Measure::Entropy).
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub entropy: Option<f64>,
    /// The frames of a series before the last. They are stored with their run, and become rows only in the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) earlier_frames: Vec<Frame>,
}

/// The fields that differ between the rows of one run's series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Frame {
    #[serde(deserialize_with = "read_present_count")]
    pub generation: Count,
    #[serde(deserialize_with = "read_present_count")]
    pub population: Count,
    #[serde(default, deserialize_with = "read_count", skip_serializing_if = "Option::is_none")]
    pub births: Option<Count>,
    #[serde(default, deserialize_with = "read_count", skip_serializing_if = "Option::is_none")]
    pub deaths: Option<Count>,
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub activity: Option<f64>,
    #[serde(
        default,
        serialize_with = "write_decimal",
        deserialize_with = "read_number",
        skip_serializing_if = "Option::is_none"
    )]
    pub entropy: Option<f64>,
}

impl SweepRow {
    pub(super) fn new(index: u64) -> Self {
        Self { index, ..Self::default() }
    }

    /// Whether chance has a part in any generation of the run, which therefore never repeats.
    pub(super) fn is_left_to_chance(&self) -> bool {
        self.synchrony.is_some_and(|chance| chance < 1.0) || self.noise.is_some_and(|chance| chance > 0.0)
    }

    pub(super) fn set_frame(&mut self, frame: Frame) {
        self.generation = Some(frame.generation);
        self.population = Some(frame.population);
        self.births = frame.births;
        self.deaths = frame.deaths;
        self.activity = frame.activity;
        self.entropy = frame.entropy;
    }

    /// The rows that come before this one in a series. A run ends as soon as it is stable, so none of them is.
    pub(super) fn earlier_rows(&self) -> impl Iterator<Item = Self> {
        self.earlier_frames.iter().map(|frame| {
            let mut row = Self {
                pattern: self.pattern.clone(),
                rule: self.rule.clone(),
                topology: self.topology.clone(),
                kind: self.kind.clone(),
                speed: self.speed.clone(),
                apgcode: self.apgcode.clone(),
                stable: self.stable.map(|_| false),
                generation: None,
                population: None,
                period: None,
                error: None,
                births: None,
                deaths: None,
                ash: None,
                earlier_frames: Vec::new(),
                ..*self
            };
            row.set_frame(frame.clone());
            row
        })
    }
}

/// A number that serializes as [`write_decimal`] writes it.
#[derive(Serialize)]
pub(super) struct Decimal(#[serde(serialize_with = "write_decimal")] pub Option<f64>);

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

fn read_present_count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Count, D::Error> {
    read_count(deserializer)?.ok_or_else(|| D::Error::custom("expected a number"))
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
