//! The values that a sweep goes through, without a list of them all.

use super::range::SweepRange;
use crate::base::Result;
use crate::rule::{RuleRange, between, is_rule_file, split_suffix};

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
pub(super) struct RuleAxis {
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
