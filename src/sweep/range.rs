//! The numbers that a sweep goes through: `7`, `1..100` and `0.1..0.9:0.2`.

use crate::error::{Error, Result};

/// Densities are counted in these parts of 1, so that steps add up exactly. Any such count divides
/// into the `f64` that prints as its decimal.
pub(crate) const DENSITY_UNITS: f64 = 1e15;

/// Evenly spaced whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    first: u64,
    step: u64,
    count: u64,
}

impl Range {
    pub fn single(value: u64) -> Self {
        Self { first: value, step: 1, count: 1 }
    }

    /// Reads `A`, `A..B` or `A..B:STEP`, where B is included, with `number` to read each part.
    pub fn parse(text: &str, number: impl Fn(&str) -> Result<u64>) -> Result<Self> {
        Self::parse_with_step(text, number, 1)
    }

    /// Reads a range of densities. Without a step it goes by the last decimal place written.
    pub fn parse_densities(text: &str, density: impl Fn(&str) -> Result<f64>) -> Result<Self> {
        let decimals = |end: &str| end.trim().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let places = text.split("..").map(decimals).max().unwrap_or(0).min(15);
        if text.contains("..") && text.contains(['e', 'E']) && !text.contains(':') {
            return Err(Error::usage("this range needs a step, as in 1e-3..9e-3:2e-3"));
        }
        let units = |text: &str| Ok((density(text)? * DENSITY_UNITS).round() as u64);
        Self::parse_with_step(text, units, 10_u64.pow(15 - places as u32))
    }

    fn parse_with_step(text: &str, number: impl Fn(&str) -> Result<u64>, usual_step: u64) -> Result<Self> {
        let Some((first, rest)) = text.split_once("..") else { return Ok(Self::single(number(text)?)) };
        // `0...5` could be `0` to `.5` or `0.` to `5`.
        if rest.starts_with(['.', '=']) {
            return Err(Error::usage("a range is written A..B or A..B:STEP, and includes B"));
        }
        let (last, step) = match rest.split_once(':') {
            Some((last, step)) => (last, number(step)?),
            None => (rest, usual_step),
        };
        let (first, last) = (number(first)?, number(last)?);
        let span = last.checked_sub(first).ok_or_else(|| Error::usage("a range must go from low to high"))?;
        let steps = span.checked_div(step).ok_or_else(|| Error::usage("the step must be above 0"))?;
        Ok(Self { first, step, count: steps.saturating_add(1) })
    }
}

/// Several ranges, one after the other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    ranges: Vec<Range>,
    /// How many values there are up to the end of each range.
    ends: Vec<u64>,
}

impl Axis {
    pub fn new(ranges: &[Range]) -> Self {
        let ends = ranges.iter().scan(0_u64, |end, range| {
            *end = end.saturating_add(range.count);
            Some(*end)
        });
        Self { ranges: ranges.to_vec(), ends: ends.collect() }
    }

    pub fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn get(&self, index: u64) -> Option<u64> {
        let which = self.ends.partition_point(|end| *end <= index);
        let range = self.ranges.get(which)?;
        Some(range.first + range.step * (index - (self.ends[which] - range.count)))
    }

    /// The ranges as they could be typed, with `show` to write each number.
    pub fn describe(&self, show: impl Fn(u64) -> String) -> String {
        let describe = |&Range { first, step, count }: &Range| match count {
            1 => show(first),
            _ => format!("{}..{}:{}", show(first), show(first + step * (count - 1)), show(step)),
        };
        self.ranges.iter().map(describe).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(text: &str) -> Result<Range> {
        Range::parse(text, |text| text.parse().map_err(Error::input))
    }

    fn densities(text: &str) -> String {
        let axis = Axis::new(&[Range::parse_densities(text, |text| text.parse().map_err(Error::input)).unwrap()]);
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
