//! A census of many random starts, on all cores.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::counter::Counter;
use super::counts::{Census, Counts, Occurrences, PartialCensus, Sample};
use crate::analysis::naming::OwnPatterns;
use crate::analysis::search::DEFAULT_LIMIT;
use crate::analysis::space::Space;
use crate::base::{Count, Interrupt, Resources, Result};
use crate::board::{Board, Topology};
use crate::engine::EngineKind;
use crate::pattern::{Configuration, Pattern, Soup, Symmetry, Universe};
use crate::rule::Rule;
use crate::simulation::Simulation;

/// Seeds stay below 2^53, so that they survive JSON readers and spreadsheets.
const SEED_MASK: u64 = (1 << 53) - 1;

/// A thread takes its share of the soups in at least this many batches, so that all threads finish at about one time.
const BATCHES_PER_THREAD: u64 = 16;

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
    /// The rule as it was given, by which a journal knows the search.
    rule: Arc<dyn Rule>,
    /// The rule that the soups run in. A soup has only live cells, so there are no markings to strip but the rule's.
    unmarked_rule: Arc<dyn Rule>,
    board: Arc<dyn Board>,
    model: Soup,
    first_seed: u64,
    /// The text and the symmetry, if the soups are Catagolue's.
    hashsoup: Option<(String, Symmetry)>,
    samples: usize,
    limit: Count,
    resources: Resources,
    own_patterns: OwnPatterns,
}

impl SoupSearch {
    /// Soups with the size, density and symmetry of `model`, and seeds that follow from its seed.
    pub fn new(rule: impl Rule + 'static, model: Soup) -> Self {
        // The soups have consecutive seeds. The first is scrambled, so that the searches of seeds 1 and 2 share no
        // soups.
        let mut key = [0xff; 32];
        key[..8].copy_from_slice(&model.seed().unwrap_or(0).to_le_bytes());
        let rule: Arc<dyn Rule> = Arc::new(rule);
        Self {
            unmarked_rule: rule.unmarked().unwrap_or_else(|| rule.clone()),
            rule,
            board: Arc::new(Topology::unbounded()),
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

    /// Runs the soups on a board, which they must fit.
    pub(crate) fn with_board(self, board: Arc<dyn Board>) -> Self {
        Self { board, ..self }
    }

    pub(crate) fn board(&self) -> &Arc<dyn Board> {
        &self.board
    }

    pub(crate) fn with_own_patterns(self, own_patterns: OwnPatterns) -> Self {
        Self { own_patterns, ..self }
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The seed from which the soups' own seeds follow; 0 for Catagolue's soups.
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

    /// Runs the soups with these indices, and counts what they leave.
    ///
    /// # Errors
    ///
    /// If the rule is none whose objects have apgcodes, or a soup does not fit the memory.
    pub fn run(&self, indices: Range<u64>) -> Result<Census> {
        self.census_of(self.run_partly(indices)?.counts)
    }

    /// The census that has these counts of this search's soups, with the objects named.
    pub(crate) fn census_of(&self, counts: Counts) -> Result<Census> {
        counts.into_census().named_after(&self.own_patterns, &self.unmarked_rule)
    }

    /// As [`SoupSearch::run`], and says which soups an interrupt has left undone.
    pub(crate) fn run_partly(&self, indices: Range<u64>) -> Result<PartialCensus> {
        let soups = indices.end.saturating_sub(indices.start);
        let threads = soups.clamp(1, self.resources.threads() as u64);
        let queue = Queue {
            first: indices.start,
            soups,
            batch: (soups / threads / BATCHES_PER_THREAD).clamp(1, LARGEST_BATCH),
            taken: AtomicU64::new(0),
            done: AtomicU64::new(0),
            failed: Interrupt::new(),
        };
        let work = |_thread| self.work(&queue, threads).inspect_err(|_| queue.failed.raise());
        let shares = (0..threads).into_par_iter().map(work).collect::<Result<Vec<_>>>()?;
        Ok(shares.into_iter().fold(PartialCensus::of(queue.untaken()), PartialCensus::joined))
    }

    /// Counts batches on one of this many threads, until there are no more or the run is stopped.
    fn work(&self, queue: &Queue, threads: u64) -> Result<PartialCensus> {
        let mut worker = Worker::new(&self.space(threads)?, self)?;
        // What remains of this thread's batch. Only an interrupt leaves any.
        let mut left = 0..0;
        while left.is_empty() && !self.resources.is_interrupted() && !queue.failed.is_raised() {
            let Some(batch) = queue.take() else { break };
            left = batch.clone();
            while !left.is_empty() && worker.count(left.start)? {
                left.start += 1;
            }
            let counted = left.start - batch.start;
            let done = queue.done.fetch_add(counted, Ordering::Relaxed) + counted;
            self.resources.report(done as f64, queue.soups as f64, "soups");
        }
        Ok(PartialCensus { counts: worker.counts(), left: vec![left] })
    }

    /// The space of one of this many threads, with its share of the memory.
    fn space(&self, threads: u64) -> Result<Space> {
        let universe = Universe::new(self.board.clone(), self.unmarked_rule.clone())?;
        let empty = Configuration::in_universe(universe, Pattern::from_cells([]))?;
        let resources = self.resources.for_worker(self.resources.budget().share(1.0 / threads as f64));
        Ok(Space::new(&Simulation::of(&empty, EngineKind::Auto, &resources)?))
    }
}

/// The soups of a run, which its threads take in batches.
struct Queue {
    /// The index of the first soup.
    first: u64,
    soups: u64,
    batch: u64,
    /// How many soups have been asked for, which in the end is more than there are.
    taken: AtomicU64,
    done: AtomicU64,
    /// A thread that fails raises this, so that the others stop.
    failed: Interrupt,
}

impl Queue {
    /// The indices of the next batch.
    fn take(&self) -> Option<Range<u64>> {
        let taken = self.taken.fetch_add(self.batch, Ordering::Relaxed);
        (taken < self.soups).then(|| self.index(taken)..self.index(taken.saturating_add(self.batch)))
    }

    /// The indices that no thread has taken.
    fn untaken(&self) -> Range<u64> {
        self.index(self.taken.load(Ordering::Relaxed))..self.index(self.soups)
    }

    fn index(&self, position: u64) -> u64 {
        self.first + position.min(self.soups)
    }
}

/// One thread's share of a run.
struct Worker<'a> {
    search: &'a SoupSearch,
    counter: Counter,
    soups: u64,
    /// By the objects' numbers in the counter's catalog, so that no apgcode is looked up for a soup.
    occurrences: Vec<Occurrences>,
}

impl<'a> Worker<'a> {
    fn new(space: &Space, search: &'a SoupSearch) -> Result<Self> {
        Ok(Self { search, counter: Counter::for_soups(space, &search.limit)?, soups: 0, occurrences: Vec::new() })
    }

    /// Counts a soup. Returns false if an interrupt has prevented that.
    fn count(&mut self, index: u64) -> Result<bool> {
        let soup = self.search.soup(index);
        let Some(objects) = self.counter.count_soup(&soup)? else { return Ok(false) };
        let sample = Sample { index, seed: soup.seed().unwrap_or(0) };
        for object in objects {
            if object >= self.occurrences.len() {
                self.occurrences.resize(object + 1, Occurrences::default());
            }
            self.occurrences[object].add(Some(sample), self.search.samples);
        }
        self.soups += 1;
        Ok(true)
    }

    fn counts(&self) -> Counts {
        let hashsoup = self.search.hashsoup.as_ref().map(|(text, _)| text.clone());
        let mut counts = Counts::new(self.soups, self.search.samples, hashsoup);
        for (object, occurrences) in self.occurrences.iter().enumerate() {
            counts.add(self.counter.catalog().apgcode(object), occurrences);
        }
        counts
    }
}
