//! The values that a sweep goes through: numbers, rules and patterns.
//!
//! An axis of numbers or of rules works out the value at an index, since a list of them all may not fit the memory.

use std::ops::RangeInclusive;
use std::str::FromStr;

use rayon::prelude::*;

use crate::base::digest::Digest;
use crate::base::files::InputFile;
use crate::base::{Count, Error, Resources, Result};
use crate::format::collection::{Member, members};
use crate::format::{Document, ReadOptions, RuleTraits, write_canonical_macrocell};
use crate::pattern::Pattern;
use crate::pattern::source::Notes;
use crate::rule::{RuleRange, between, is_rule_file, split_suffix};

/// The decimal places that a density keeps. Densities are counted in units of the last place, so that steps add up
/// exactly, where 0.1 + 0.2 in floating point would not.
const DENSITY_PLACES: usize = 15;
const DENSITY_UNITS: f64 = 1e15;

/// The density with this many units. Both numbers in the division are exact, so the result is the `f64` that prints as
/// the decimal which was typed.
fn density_of(units: u64) -> f64 {
    units as f64 / DENSITY_UNITS
}

/// Evenly spaced whole numbers. As text, `A`, `A..B` or `A..B:STEP`, where B is included.
///
/// ```
/// assert_eq!("1..1e3".parse::<life::SweepRange>()?, (1..=1000).into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SweepRange {
    first: u64,
    step: u64,
    count: u64,
}

/// Evenly spaced densities or other chances, in exact decimals. As text it is like a [`SweepRange`]. Without a step, it goes by the last
/// decimal place that is written: `0.28..0.3` is 0.28, 0.29 and 0.3.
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
        // A number with an exponent has no last decimal place to take the step from.
        if text.contains("..") && text.contains(['e', 'E']) && !text.contains(':') {
            return Err(Error::usage("this range needs a step, as in 1e-3..9e-3:2e-3"));
        }
        let decimals = |end: &str| end.trim().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let places = text.split("..").map(decimals).max().unwrap_or(0).min(DENSITY_PLACES);
        let default_step = 10_u64.pow((DENSITY_PLACES - places) as u32);
        let units = |text: &str| match text.trim().parse::<f64>() {
            Ok(density @ 0.0..=1.0) => Ok((density * DENSITY_UNITS).round() as u64),
            _ => Err(Error::usage("it must be a chance from 0 to 1, such as 0.3")),
        };
        SweepRange::parse_with_step(text, units, default_step).map(Self)
    }
}

impl SweepRange {
    pub(super) fn first(&self) -> u64 {
        self.first
    }

    pub(super) fn last(&self) -> u64 {
        self.first + self.step * (self.count - 1)
    }

    /// Reads `A`, `A..B` or `A..B:STEP`, with `number` to read each of the three.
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
        let first = number(first)?;
        let span = number(last)?.checked_sub(first).ok_or_else(|| Error::usage("a range must go from low to high"))?;
        let steps = span.checked_div(step).ok_or_else(|| Error::usage("the step must be above 0"))?;
        Ok(Self { first, step, count: steps.saturating_add(1) })
    }
}

/// Several ranges of numbers, one after the other.
#[derive(Clone, Debug)]
pub(super) struct Axis {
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
        let earlier_values = self.ends[which] - range.count;
        Some(range.first + range.step * (index - earlier_values))
    }

    /// The indices at which the axis has this value.
    pub fn indices_of(&self, value: u64) -> impl Iterator<Item = u64> {
        self.ranges.iter().zip(&self.ends).filter_map(move |(range, end)| {
            let offset = value.checked_sub(range.first).filter(|offset| offset % range.step == 0)?;
            Some(offset / range.step).filter(|steps| *steps < range.count).map(|steps| end - range.count + steps)
        })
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

/// An axis of chances. Without ranges, it has the one that the sweep's run has, if any.
pub(super) struct ChanceAxis {
    units: Axis,
    fixed: Option<f64>,
}

impl ChanceAxis {
    /// The ranges are in the units of [`density_of`].
    pub fn new(ranges: &[SweepRange], fixed: Option<f64>) -> Self {
        Self { units: Axis::new(ranges), fixed }
    }

    /// The number of values in the ranges.
    pub fn len(&self) -> u64 {
        self.units.len()
    }

    pub fn get(&self, index: u64) -> Option<f64> {
        self.units.get(index).map(density_of).or(self.fixed)
    }

    /// The values as they could be typed, if there are any.
    pub fn describe(&self) -> Option<String> {
        match self.len() {
            0 => self.fixed.map(|chance| chance.to_string()),
            _ => Some(self.units.describe(|units| density_of(units).to_string())),
        }
    }
}

/// Rules and ranges of rules, one after the other. Each rule is text, as a single run would be given it.
pub(super) struct RuleAxis(Vec<RuleEntry>);

enum RuleEntry {
    Single(String),
    Range {
        rules: RuleRange,
        /// The board of all the rules with its colon, such as `:T30,20`, or nothing.
        suffix: String,
    },
}

impl RuleEntry {
    /// `A..B` stands for the rules from A to B.
    fn new(argument: &str) -> Result<Self> {
        let (rule, suffix) = split_suffix(argument);
        // Two dots mean something else in Larger than Life, whose notation always has commas too, and in a path.
        let may_be_range = !rule.contains(',') && !is_rule_file(rule);
        Ok(match rule.split_once("..") {
            Some((low, high)) if may_be_range => Self::Range {
                rules: between(low, high)?,
                suffix: suffix.map(|suffix| format!(":{suffix}")).unwrap_or_default(),
            },
            _ => Self::Single(argument.to_owned()),
        })
    }

    fn len(&self) -> u64 {
        match self {
            Self::Single(_) => 1,
            Self::Range { rules, .. } => rules.len(),
        }
    }

    fn get(&self, index: u64) -> String {
        match self {
            Self::Single(rule) => rule.clone(),
            Self::Range { rules, suffix } => rules.get(index) + suffix,
        }
    }
}

impl RuleAxis {
    pub fn new(arguments: &[String]) -> Result<Self> {
        arguments.iter().map(|argument| RuleEntry::new(argument)).collect::<Result<_>>().map(Self)
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(RuleEntry::len).sum()
    }

    pub fn get(&self, mut index: u64) -> Option<String> {
        for entry in &self.0 {
            if index < entry.len() {
                return Some(entry.get(index));
            }
            index -= entry.len();
        }
        None
    }

    /// The rules that are worth checking before the sweep starts: each single one, and the first of each range. If that
    /// can be run, so can the rest of its range.
    pub fn samples(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|entry| entry.get(0))
    }
}

/// One of a sweep's patterns, which is read once for all its runs. If it cannot be read, only those runs fail.
pub(super) struct SweptPattern {
    /// The name that [`Pattern::open`] takes.
    pub name: String,
    pub pattern: Result<Pattern>,
}

impl SweptPattern {
    /// Opens patterns by name. A folder stands for the files in it and below it, in the order of their names.
    pub fn open_all(names: &[String], options: &ReadOptions) -> Result<Vec<Self>> {
        let open = |member: Member| Self { pattern: member.open(options), name: member.name() };
        Ok(members(names)?.into_par_iter().map(open).collect())
    }

    /// The file that was read, whether or not that gave a pattern.
    pub fn input(&self) -> Option<InputFile> {
        match &self.pattern {
            Ok(pattern) => pattern.source.input.clone(),
            Err(_) if self.name == "-" => Some(InputFile::stdin()),
            Err(error) => InputFile::behind(error),
        }
    }

    /// The name, and a digest of the cells, the generation and the rule. Journals and shards hold it, so that a file
    /// which was edited between two parts of a sweep is noticed.
    ///
    /// The digest is that of the pattern as a macrocell file, and must stay what earlier releases stored.
    pub fn fingerprint(&self) -> Result<String> {
        let Ok(pattern) = &self.pattern else { return Ok(format!("{} (unreadable)", self.name)) };
        let rule = pattern.rule().unwrap_or_default();
        let states = usize::from(pattern.body().highest_state()).max(1) + 1;
        let is_multistate = states > 2 || !is_stored_as_two_state(rule);
        let document = Document {
            cells: pattern,
            generation: pattern.generation(),
            rule,
            traits: RuleTraits { states, is_multistate },
            notes: &Notes::default(),
            resources: &Resources::default(),
        };
        let mut digest = Digest::default();
        write_canonical_macrocell(&document, &mut digest)?;
        Ok(format!("{} ({digest})", self.name))
    }
}

/// Whether stored digests take a pattern of this rule in the macrocell form for two states. They went by the rule's
/// spelling, such as `B3/S23`, `MAP...` or `W30`, so asking the rule itself would give other digests.
fn is_stored_as_two_state(rule: &str) -> bool {
    let (name, _) = split_suffix(rule);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    name.contains(['/', ',']) || name.starts_with("MAP") || name.strip_prefix('W').is_some_and(is_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(text: &str) -> Result<SweepRange> {
        text.parse()
    }

    fn densities(text: &str) -> String {
        let axis = Axis::new(&[text.parse::<DensityRange>().unwrap().0]);
        let values = (0..axis.len()).filter_map(|index| axis.get(index));
        values.map(|units| density_of(units).to_string()).collect::<Vec<_>>().join(" ")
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
