//! Counts of the objects that patterns leave.
//!
//! Shards and journals store [`Counts`] and [`PartialCensus`] as JSON, so the names and forms of their fields must
//! stay.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::counter::Counter;
use crate::analysis::naming::OwnPatterns;
use crate::analysis::space::Space;
use crate::base::{Count, Result};
use crate::pattern::names::common_name;
use crate::rule::Rule;
use crate::simulation::Simulation;

/// A soup that made some object. Samples sort by their index, and are stored as a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
pub(super) struct Sample {
    pub index: u64,
    pub seed: u64,
}

impl From<(u64, u64)> for Sample {
    fn from((index, seed): (u64, u64)) -> Self {
        Self { index, seed }
    }
}

impl From<Sample> for (u64, u64) {
    fn from(sample: Sample) -> Self {
        (sample.index, sample.seed)
    }
}

/// How often an object was seen, and in which soups first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Occurrences {
    count: u64,
    /// The first soup, which is kept even if no samples were asked for.
    sample: Option<Sample>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    later_samples: Vec<Sample>,
}

impl Occurrences {
    /// Counts one more, and keeps at most `most` samples. Soups must come in the order of their indices.
    #[inline]
    pub fn add(&mut self, sample: Option<Sample>, most: usize) {
        self.count += 1;
        self.add_sample(sample, most);
    }

    /// A soup is kept once, however many of the object it made.
    #[inline]
    fn add_sample(&mut self, sample: Option<Sample>, most: usize) {
        if self.sample.is_none() {
            self.sample = sample;
        } else if self.later_samples.len() + 1 < most && sample != self.samples().last() {
            self.later_samples.extend(sample);
        }
    }

    fn samples(&self) -> impl DoubleEndedIterator<Item = Sample> {
        self.sample.into_iter().chain(self.later_samples.iter().copied())
    }

    fn merge(&mut self, other: &Self, most: usize) {
        let mut samples: Vec<_> = self.samples().chain(other.samples()).collect();
        samples.sort_unstable();
        *self = Self { count: self.count.saturating_add(other.count), ..Self::default() };
        for sample in samples {
            self.add_sample(Some(sample), most);
        }
    }
}

/// How often each object was left by a pattern, or by the soups of a [`SoupSearch`](crate::SoupSearch).
///
/// ```
/// use life::{Census, Life, Pattern, Simulation, Topology};
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let census = Census::of(&Simulation::new(Topology::unbounded(), Life, r_pentomino)?, &10_000.into())?;
/// let commonest = &census.rows()[0];
/// assert_eq!((commonest.name(), commonest.count()), (Some("block"), 8));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub(crate) counts: Counts,
    /// The names of further apgcodes, from a user's folders.
    names: BTreeMap<String, String>,
}

/// A census without its names. It is all that merging needs, and is what shards, journals and ranks pass on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// By apgcode.
    objects: BTreeMap<String, Occurrences>,
    pub starts: u64,
    /// How many samples were asked for.
    #[serde(default, skip_serializing_if = "num_traits::Zero::is_zero")]
    samples: usize,
    /// If the soups are Catagolue's, the text to which their indices were added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hashsoup: Option<String>,
}

impl Counts {
    /// Counts of this many starts, to which the objects have yet to be added.
    pub(super) fn new(starts: u64, samples: usize, hashsoup: Option<String>) -> Self {
        Self { objects: BTreeMap::new(), starts, samples, hashsoup }
    }

    pub(super) fn add(&mut self, apgcode: &str, occurrences: &Occurrences) {
        if occurrences.count > 0 {
            self.objects.entry(apgcode.to_owned()).or_default().merge(occurrences, self.samples);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.starts = self.starts.saturating_add(other.starts);
        self.samples = self.samples.max(other.samples);
        self.hashsoup = self.hashsoup.take().or_else(|| other.hashsoup.clone());
        for (apgcode, occurrences) in &other.objects {
            self.add(apgcode, occurrences);
        }
    }

    pub fn into_census(self) -> Census {
        Census { counts: self, names: BTreeMap::new() }
    }
}

impl Census {
    /// Counts what a simulation's present pattern leaves, escaping spaceships included. What grows steadily
    /// is counted under its `yl` code, with the ash beside it. If the pattern does neither in about `limit`
    /// generations, the census has one `unsettled`, and the objects that repeat at the limit. If the simulation is interrupted, nothing is counted. The
    /// simulation itself stays as it is.
    ///
    /// # Errors
    ///
    /// If the rule is none whose objects have apgcodes, or as [`Simulation::advance`].
    pub fn of(simulation: &Simulation, limit: &Count) -> Result<Self> {
        let (census, _rule) = Self::and_rule_of(simulation, limit)?;
        Ok(census)
    }

    /// As [`Census::of`], with the rule that the objects are of, which is the simulation's without its markings.
    pub(crate) fn and_rule_of(simulation: &Simulation, limit: &Count) -> Result<(Self, Arc<dyn Rule>)> {
        let simulation = simulation.unmarked()?;
        let mut counter = Counter::new(&Space::new(&simulation), limit)?;
        let mut counts = Counts::default();
        if let Some(objects) = counter.count(&simulation)? {
            counts.starts = 1;
            let once = Occurrences { count: 1, ..Occurrences::default() };
            for object in objects {
                counts.add(counter.catalog().apgcode(object), &once);
            }
        }
        Ok((counts.into_census(), simulation.job().rule.clone()))
    }

    /// How many soups or patterns were counted.
    pub fn starts(&self) -> u64 {
        self.counts.starts
    }

    /// The objects, commonest first, and then in the order of their apgcodes.
    pub fn rows(&self) -> Vec<CensusRow<'_>> {
        let Counts { objects, samples, hashsoup, .. } = &self.counts;
        let mut rows = Vec::from_iter(objects.iter().map(|(apgcode, occurrences)| CensusRow {
            apgcode,
            occurrences,
            own_name: self.names.get(apgcode).map(String::as_str),
            hashsoup: hashsoup.as_deref(),
            lists_samples: *samples > 0,
        }));
        rows.sort_by_key(|row| std::cmp::Reverse(row.count()));
        rows
    }

    /// The columns of a table of the [rows](Census::rows).
    pub fn columns(&self) -> &'static [&'static str] {
        const COLUMNS: &[&str] = &["apgcode", "count", "name", "sample_seed", "sample_seeds"];
        if self.counts.samples > 0 { COLUMNS } else { &COLUMNS[..4] }
    }

    /// Names the objects after the user's own patterns of this rule, which has no markings.
    pub(crate) fn named_after(mut self, patterns: &OwnPatterns, rule: &Arc<dyn Rule>) -> Result<Self> {
        let names = patterns.names_for(self.counts.objects.keys().map(String::as_str), rule)?;
        self.names.extend(names);
        Ok(self)
    }

    /// Adds the counts of another. The shares of one search give the same census in any order.
    pub fn merge(&mut self, other: &Self) {
        self.counts.merge(&other.counts);
        self.names.extend(other.names.clone());
    }
}

/// One kind of object in a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CensusRow<'a> {
    apgcode: &'a str,
    occurrences: &'a Occurrences,
    own_name: Option<&'a str>,
    hashsoup: Option<&'a str>,
    lists_samples: bool,
}

impl<'a> CensusRow<'a> {
    /// Catagolue's code for the object, or `unsettled` for the starts that neither settled nor grew steadily.
    pub fn apgcode(&self) -> &'a str {
        self.apgcode
    }

    /// How many there were.
    pub fn count(&self) -> u64 {
        self.occurrences.count
    }

    /// The object's name in a user's folder, or else what people call it, if it is a common one.
    pub fn name(&self) -> Option<&'a str> {
        self.own_name.or_else(|| common_name(self.apgcode))
    }

    /// The [`Soup`](crate::Soup) seed of the first soup that made it, unless that is one of Catagolue's.
    pub fn sample_seed(&self) -> Option<u64> {
        self.occurrences.sample.filter(|_| self.hashsoup.is_none()).map(|sample| sample.seed)
    }

    /// The seeds, or the texts, of the first soups that made it: one, unless more were asked for.
    pub fn sample_seeds(&self) -> Vec<String> {
        let spell = |Sample { index, seed }| match self.hashsoup {
            Some(text) => format!("{text}{index}"),
            None => seed.to_string(),
        };
        self.occurrences.samples().map(spell).collect()
    }
}

impl Serialize for CensusRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("apgcode", self.apgcode)?;
        row.serialize_entry("count", &self.count())?;
        row.serialize_entry("name", &self.name())?;
        match self.sample_seed() {
            Some(seed) => row.serialize_entry("sample_seed", &seed)?,
            None => row.serialize_entry("sample_seed", &self.sample_seeds().first())?,
        }
        if self.lists_samples {
            row.serialize_entry("sample_seeds", &self.sample_seeds().join(" "))?;
        }
        row.end()
    }
}

/// A census that may be unfinished: the counts of some soups, and the indices of those that are left to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartialCensus {
    pub counts: Counts,
    pub left: Vec<Range<u64>>,
}

impl PartialCensus {
    /// A census in which all of these soups are left to do.
    pub fn of(soups: Range<u64>) -> Self {
        Self { counts: Counts::default(), left: vec![soups] }
    }

    /// Whether the soups that are done and those that are left add up to just these. A damaged journal's need not.
    pub fn accounts_for(&self, soups: &Range<u64>) -> bool {
        let mut total = u128::from(self.counts.starts);
        for left in &self.left {
            if !(soups.start <= left.start && left.start <= left.end && left.end <= soups.end) {
                return false;
            }
            total += u128::from(left.end - left.start);
        }
        total == u128::from(soups.end - soups.start)
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.counts.merge(&other.counts);
        self.left.extend(other.left);
        self.left.retain(|soups| !soups.is_empty());
        self
    }
}
