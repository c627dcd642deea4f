//! The numbers that a sweep goes through: `7`, `1..100` and `0.1..0.9:0.2`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::{Count, Error, Result};

/// Densities are counted in these parts of 1, so that steps add up exactly. Any such count divides
/// into the `f64` that prints as its decimal.
pub(super) const DENSITY_UNITS: f64 = 1e15;

/// Evenly spaced whole numbers. As text, `A`, `A..B` or `A..B:STEP`, where B is included.
///
/// ```
/// assert_eq!("1..1e3".parse::<life::SweepRange>()?, (1..=1000).into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SweepRange {
    pub(super) first: u64,
    pub(super) step: u64,
    pub(super) count: u64,
}

/// Evenly spaced densities, in exact decimals. As text it is like a [`SweepRange`]; without a step, it
/// goes by the last decimal place written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DensityRange(pub(super) SweepRange);

impl From<u64> for SweepRange {
    fn from(value: u64) -> Self {
        Self { first: value, step: 1, count: 1 }
    }
}

/// A range that ends before its start has that start alone.
impl From<RangeInclusive<u64>> for SweepRange {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self { first: *range.start(), step: 1, count: range.end().saturating_sub(*range.start()).saturating_add(1) }
    }
}

impl FromStr for SweepRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.parse::<Count>()?.to_u64().ok_or_else(|| Error::usage("it must be below 2^64"));
        Self::parse_with_step(text, number, 1)
    }
}

impl FromStr for DensityRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let decimals = |end: &str| end.trim().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let places = text.split("..").map(decimals).max().unwrap_or(0).min(15);
        if text.contains("..") && text.contains(['e', 'E']) && !text.contains(':') {
            return Err(Error::usage("this range needs a step, as in 1e-3..9e-3:2e-3"));
        }
        let units = |text: &str| match text.trim().parse::<f64>() {
            Ok(density @ 0.0..=1.0) => Ok((density * DENSITY_UNITS).round() as u64),
            _ => Err(Error::usage("it must be a chance from 0 to 1, such as 0.3")),
        };
        SweepRange::parse_with_step(text, units, 10_u64.pow(15 - places as u32)).map(Self)
    }
}

impl SweepRange {
    pub(super) fn last(&self) -> u64 {
        self.first + self.step * (self.count - 1)
    }

    fn parse_with_step(text: &str, number: impl Fn(&str) -> Result<u64>, default_step: u64) -> Result<Self> {
        let Some((first, rest)) = text.split_once("..") else { return Ok(number(text)?.into()) };
        // `0...5` could be `0` to `.5` or `0.` to `5`.
        if rest.starts_with(['.', '=']) {
            return Err(Error::usage("a range is written A..B or A..B:STEP, and includes B"));
        }
        let (last, step) = match rest.split_once(':') {
            Some((last, step)) => (last, number(step)?),
            None => (rest, default_step),
        };
        let (first, last) = (number(first)?, number(last)?);
        let span = last.checked_sub(first).ok_or_else(|| Error::usage("a range must go from low to high"))?;
        let steps = span.checked_div(step).ok_or_else(|| Error::usage("the step must be above 0"))?;
        Ok(Self { first, step, count: steps.saturating_add(1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::axes::Axis;

    fn whole(text: &str) -> Result<SweepRange> {
        text.parse()
    }

    fn densities(text: &str) -> String {
        let axis = Axis::new(&[text.parse::<DensityRange>().unwrap().0]);
        let values = (0..axis.len()).filter_map(|index| axis.get(index));
        values.map(|units| (units as f64 / DENSITY_UNITS).to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ranges_include_their_end_and_follow_each_other() {
        let axis = Axis::new(&["3..5", "1", "10..25:7"].map(|text| whole(text).unwrap()));
        assert_eq!((0..).map_while(|index| axis.get(index)).collect::<Vec<_>>(), [3, 4, 5, 1, 10, 17, 24]);
        assert_eq!(axis.describe(|number| number.to_string()), "3..5:1 1 10..24:7");
    }

    #[test]
    fn decimal_steps_are_exact() {
        assert_eq!(densities("0..1:0.1"), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1");
        assert_eq!(densities("0.28..0.3"), "0.28 0.29 0.3");
    }

    #[test]
    fn refuses_what_is_no_range() {
        for text in ["5..1", "1..5:0", "1..", "..5", "1...5", "1..=5", "1..5:", "1..2..3", "1:2"] {
            assert!(whole(text).is_err(), "{text}");
        }
    }
}
