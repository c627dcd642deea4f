//! The numbers that a sweep goes through: `7`, `1..100` and `0.1..0.9:0.2`.

use std::ops::RangeInclusive;
use std::str::FromStr;

use rayon::prelude::*;

use crate::base::digest::Digest;
use crate::base::{Budget, Count, Error, Result};
use crate::format::{Document, PatternFormat, ReadOptions, RuleTraits, expand_folders};
use crate::pattern::Pattern;
use crate::pattern::source::Notes;
use crate::rule::{RuleRange, between, is_rule_file, split_suffix};

/// Densities are counted in these parts of 1, so that steps add up exactly. Any such count divides
/// into the `f64` that prints as its decimal.
pub(in crate::batch) const DENSITY_UNITS: f64 = 1e15;

/// Evenly spaced whole numbers. As text, `A`, `A..B` or `A..B:STEP`, where B is included.
///
/// ```
/// assert_eq!("1..1e3".parse::<life::SweepRange>()?, (1..=1000).into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SweepRange {
    pub(in crate::batch) first: u64,
    pub(in crate::batch) step: u64,
    pub(in crate::batch) count: u64,
}

/// Evenly spaced densities, in exact decimals. As text it is like a [`SweepRange`]; without a step, it
/// goes by the last decimal place written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DensityRange(pub(in crate::batch) SweepRange);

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
    pub(in crate::batch) fn last(&self) -> u64 {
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

/// A pattern under the name that [`Pattern::open`] takes. If it cannot be read, its runs fail.
pub(crate) struct Entry {
    pub name: String,
    pub pattern: Result<Pattern>,
}

impl Entry {
    /// The name, and a digest of all that bears on a run.
    pub(in crate::batch) fn fingerprint(&self) -> Result<String> {
        let Ok(pattern) = &self.pattern else { return Ok(format!("{} (unreadable)", self.name)) };
        let (rule, states) =
            (pattern.rule().unwrap_or_default(), usize::from(pattern.body().highest_state()).max(1) + 1);
        // Stored digests are of a macrocell file whose form follows from the rule's spelling, so this must not change.
        let name = split_suffix(rule).0;
        let is_wolfram = name
            .strip_prefix('W')
            .is_some_and(|rest| rest.starts_with(char::is_numeric) && rest.bytes().all(|byte| byte.is_ascii_digit()));
        let is_multistate = states > 2 || !(name.contains(['/', ',']) || name.starts_with("MAP") || is_wolfram);
        let (traits, notes, budget) =
            (RuleTraits { states, is_multistate, flashes: false }, &Notes::default(), &Budget::process());
        let mut digest = Digest::default();
        PatternFormat::Macrocell.write(
            &Document { cells: pattern, generation: pattern.generation(), rule, traits, notes, budget },
            &mut digest,
        )?;
        Ok(format!("{} ({digest})", self.name))
    }
}

/// Opens patterns by name. A folder stands for the files in it and below it, by name.
pub(crate) fn load_patterns(arguments: &[String], options: &ReadOptions) -> Result<Vec<Entry>> {
    Ok(expand_folders(arguments)?
        .into_par_iter()
        .map(|name| Entry { pattern: Pattern::open_with(&name, options), name })
        .collect())
}

/// Several ranges, one after the other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Axis {
    ranges: Vec<SweepRange>,
    /// How many values there are up to the end of each range.
    ends: Vec<u64>,
}

impl Axis {
    pub fn new(ranges: &[SweepRange]) -> Self {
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
        let describe = |range: &SweepRange| match range.count {
            1 => show(range.first),
            _ => format!("{}..{}:{}", show(range.first), show(range.last()), show(range.step)),
        };
        self.ranges.iter().map(describe).collect::<Vec<_>>().join(" ")
    }
}

/// Rules and ranges of rules, one after the other.
#[derive(Default)]
pub(in crate::batch) struct RuleAxis {
    /// Each as it was given, and for a range its rules and the board's suffix for all of them.
    entries: Vec<(String, Option<(RuleRange, String)>)>,
}

impl RuleAxis {
    /// `A..B` stands for the rules from A to B.
    pub fn new(arguments: &[String]) -> Result<Self> {
        let entry = |argument: &String| {
            let (rule, suffix) = split_suffix(argument);
            // Larger than Life has dots of its own, and always commas with them. So may the path of a file.
            let ends = rule.split_once("..").filter(|_| !rule.contains(',') && !is_rule_file(rule));
            let range = ends.map(|(low, high)| between(low, high)).transpose()?;
            Ok((
                argument.clone(),
                range.map(|range| (range, suffix.map(|suffix| format!(":{suffix}")).unwrap_or_default())),
            ))
        };
        Ok(Self { entries: arguments.iter().map(entry).collect::<Result<_>>()? })
    }

    pub fn len(&self) -> u64 {
        self.entries.iter().map(|(_, range)| range.as_ref().map_or(1, |(range, _)| range.len())).sum()
    }

    pub fn get(&self, mut index: u64) -> Option<String> {
        for (argument, range) in &self.entries {
            match range {
                None if index == 0 => return Some(argument.clone()),
                None => index -= 1,
                Some((range, suffix)) if index < range.len() => return Some(range.get(index) + suffix),
                Some((range, _)) => index -= range.len(),
            }
        }
        None
    }

    /// Each single rule, and the first of each range, whose others are as sound as it is.
    pub fn samples(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(|(argument, range)| {
            range.as_ref().map_or_else(|| argument.clone(), |(range, suffix)| range.get(0) + suffix)
        })
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::sweep::axes::Axis;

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
