//! A census of many random starts, on all cores.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::counter::Counter;
use super::counts::{Census, Counts, Occurrences, PartialCensus};
use crate::analysis::naming::OwnPatterns;
use crate::analysis::search::DEFAULT_LIMIT;
use crate::analysis::space::Space;
use crate::base::{Count, Interrupt, Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::pattern::{Configuration, Pattern, Soup, Symmetry};
use crate::rule::Rule;
use crate::simulation::Simulation;

/// Seeds stay below 2^53, so that they survive JSON readers and spreadsheets.
const SEED_MASK: u64 = (1 << 53) - 1;

/// The most soups that a thread takes at a time.
const LARGEST_BATCH: u64 = 64;

/// An infinite, numbered series of soups, of which any range can be counted.
///
/// The census of a range does not depend on the number of threads, and those of several ranges
/// [merge](Census::merge) into that of all together.
///
/// ```
/// use life::{Life, Soup, SoupSearch};
///
/// let search = SoupSearch::new(Life, Soup::new(1, 16, 16));
/// let mut census = search.run(0..60)?;
/// census.merge(&search.run(60..100)?);
/// assert_eq!(census, search.run(0..100)?);
/// assert_eq!(census.starts(), 100);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
pub struct SoupSearch {
    rule: Arc<dyn Rule>,
    model: Soup,
    first_seed: u64,
    hashsoup: Option<(String, Symmetry)>,
    samples: usize,
    limit: Count,
    resources: Resources,
    own_patterns: OwnPatterns,
}

impl SoupSearch {
    /// Soups with the size, density and symmetry of `model`, and seeds that follow from its seed.
    pub fn new(rule: impl Rule + 'static, model: Soup) -> Self {
        // Scrambled, so that the searches of neighbouring seeds share no soups.
        let mut key = [0xff; 32];
        key[..8].copy_from_slice(&model.seed().unwrap_or(0).to_le_bytes());
        Self {
            rule: Arc::new(rule),
            model,
            first_seed: ChaCha8Rng::from_seed(key).next_u64(),
            hashsoup: None,
            samples: 0,
            limit: DEFAULT_LIMIT.into(),
            resources: Resources::default(),
            own_patterns: OwnPatterns::default(),
        }
    }

    /// [Catagolue's soups](Soup::hashed) for `text` with 0, 1 and so on added to it.
    ///
    /// ```
    /// let census = life::SoupSearch::hashed(life::Life, "k_example", Default::default()).with_samples(2).run(0..9)?;
    /// assert_eq!(census.rows()[0].sample_seeds(), ["k_example0", "k_example1"]);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn hashed(rule: impl Rule + 'static, text: &str, symmetry: Symmetry) -> Self {
        Self { hashsoup: Some((text.to_owned(), symmetry)), ..Self::new(rule, Soup::hashed(text, symmetry)) }
    }

    /// Keeps this many [sample seeds](crate::CensusRow::sample_seeds) for each object, and gives them a column.
    pub fn with_samples(self, samples: usize) -> Self {
        Self { samples, ..self }
    }

    /// Sets the threads that share the soups, and their budget. After an interrupt, a run gives the census of the soups
    /// that are done.
    pub fn with_resources(self, resources: Resources) -> Self {
        Self { resources, ..self }
    }

    /// Sets how many generations a soup has before it counts as `unsettled`.
    pub(crate) fn with_limit(self, limit: Count) -> Self {
        Self { limit, ..self }
    }

    pub(crate) fn with_own_patterns(self, own_patterns: OwnPatterns) -> Self {
        Self { own_patterns, ..self }
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The seed that those of the soups follow from; 0 for Catagolue's soups.
    pub fn seed(&self) -> u64 {
        self.model.seed().unwrap_or(0)
    }

    pub(crate) fn rule(&self) -> &Arc<dyn Rule> {
        &self.rule
    }

    /// The soup with this index.
    pub fn soup(&self, index: u64) -> Soup {
        match &self.hashsoup {
            Some((text, symmetry)) => Soup::hashed(&format!("{text}{index}"), *symmetry),
            None => self.model.reseeded(self.first_seed.wrapping_add(index) & SEED_MASK),
        }
    }

    /// Runs the soups with these indices in unbounded space, and counts what they leave.
    ///
    /// # Errors
    ///
    /// If the rule is none whose objects have apgcodes, or a soup does not fit the memory.
    pub fn run(&self, indices: Range<u64>) -> Result<Census> {
        self.census_of(self.run_partly(indices)?.counts)
    }

    /// The census that has these counts of this search's soups, with the objects named.
    pub(crate) fn census_of(&self, counts: Counts) -> Result<Census> {
        counts.into_census().named_after(&self.own_patterns, &self.rule)
    }

    /// As [`SoupSearch::run`], and says which soups an interrupt has left.
    pub(crate) fn run_partly(&self, indices: Range<u64>) -> Result<PartialCensus> {
        let soups = indices.end.saturating_sub(indices.start);
        let threads = soups.clamp(1, self.resources.threads() as u64);
        let batch = (soups / threads / 16).clamp(1, LARGEST_BATCH);
        let (taken, done, failed) = (AtomicU64::new(0), AtomicU64::new(0), Interrupt::new());
        let index = |position: u64| indices.start + position.min(soups);
        let work = || {
            let (mut worker, mut own) = (Worker::new(&self.space(threads)?, self)?, 0..0);
            while own.is_empty() && !self.resources.is_interrupted() && !failed.is_raised() {
                let first = taken.fetch_add(batch, Ordering::Relaxed);
                if first >= soups {
                    break;
                }
                own = index(first)..index(first.saturating_add(batch));
                while !own.is_empty() && worker.count(own.start)? {
                    own.start += 1;
                }
                let count = own.start - index(first);
                let done = done.fetch_add(count, Ordering::Relaxed) + count;
                self.resources.report(done as f64, soups as f64, "soups");
            }
            Ok(PartialCensus { counts: worker.counts(), left: vec![own] })
        };
        let shares = (0..threads).into_par_iter().map(|_| work().inspect_err(|_| failed.raise()));
        let shares = shares.collect::<Result<Vec<_>>>()?;
        let untaken = PartialCensus::of(index(taken.into_inner())..index(soups));
        Ok(shares.into_iter().fold(untaken, PartialCensus::joined))
    }

    fn space(&self, threads: u64) -> Result<Space> {
        let empty = Configuration::new(Topology::unbounded(), self.rule.clone(), Pattern::from_cells([]))?;
        let resources = self.resources.for_worker(self.resources.budget().share(1.0 / threads as f64));
        Ok(Space::new(&Simulation::of(&empty, EngineKind::Auto, &resources)?.unmarked()?))
    }
}

/// One thread's share of a run.
struct Worker<'a> {
    search: &'a SoupSearch,
    counter: Counter,
    soups: u64,
    /// By the objects' numbers.
    occurrences: Vec<Occurrences>,
}

impl<'a> Worker<'a> {
    fn new(space: &Space, search: &'a SoupSearch) -> Result<Self> {
        Ok(Self { search, counter: Counter::for_soups(space, &search.limit)?, soups: 0, occurrences: Vec::new() })
    }

    /// Says whether the soup was counted, which after an interrupt it is not.
    fn count(&mut self, index: u64) -> Result<bool> {
        let soup = self.search.soup(index);
        let Some(objects) = self.counter.count_soup(&soup)? else { return Ok(false) };
        for object in objects {
            if object >= self.occurrences.len() {
                self.occurrences.resize(object + 1, Occurrences::default());
            }
            self.occurrences[object].add(Some((index, soup.seed().unwrap_or(0))), self.search.samples);
        }
        self.soups += 1;
        Ok(true)
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        (counts.starts, counts.samples) = (self.soups, self.search.samples);
        counts.hashsoup = self.search.hashsoup.as_ref().map(|(text, _)| text.clone());
        for (object, occurrences) in self.occurrences.iter().enumerate() {
            counts.add(self.counter.objects.apgcode(object), occurrences);
        }
        counts
    }
}
