//! A list of cells that is cheap to compare and to hash, and the clusters that its cells form.

use std::hash::{Hash, Hasher};

use super::partition::Partition;
use super::probe::{SearchResult, check_interrupt};
use crate::base::geometry::{Point, Position, Rect, Transform};
use crate::base::{Budget, Interrupt, Result};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

/// Runs of cells in reading order. No two that touch have the same state, so equal cells make equal shapes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    runs: Vec<CellRun>,
}

impl Shape {
    pub fn with_capacity(runs: usize) -> Self {
        Self { runs: Vec::with_capacity(runs) }
    }

    /// Gathers runs in any order. They may overlap where they have the same state.
    pub fn from_unsorted(mut runs: Vec<CellRun>) -> Self {
        runs.sort_unstable_by_key(run_rank);
        runs.dedup_by(|run, last| last.absorb(run));
        Self { runs }
    }

    /// Adds a run that starts no earlier than the last one.
    pub fn push(&mut self, run: CellRun) {
        if !self.runs.last_mut().is_some_and(|last| last.absorb(&run)) {
            self.runs.push(run);
        }
    }

    /// Adds the cells of a smaller shape, none of which touches this one.
    pub fn joined(mut self, other: &Self) -> Self {
        // The two are merged in place from the back, so each own run moves at most once. Those before `end` have yet
        // to.
        let mut end = self.runs.len();
        self.runs.extend(&other.runs);
        for (others_before, run) in other.runs.iter().enumerate().rev() {
            let last_before = self.runs[..end].iter().rposition(|own| run_rank(own) < run_rank(run));
            let start = last_before.map_or(0, |last| last + 1);
            self.runs.copy_within(start..end, start + others_before + 1);
            self.runs[start + others_before] = *run;
            end = start;
        }
        self
    }

    /// The places where either has a cell, all in state 1.
    pub fn footprint_with(&self, other: &Self) -> Self {
        let mut runs: Vec<_> = self.runs.iter().chain(&other.runs).map(|run| CellRun { state: 1, ..*run }).collect();
        // The stable sort sees that both halves are sorted, and only merges them.
        runs.sort_by_key(run_rank);
        Self::from_unsorted(runs)
    }

    pub fn clear(&mut self) {
        self.runs.clear();
    }

    pub fn runs(&self) -> &[CellRun] {
        &self.runs
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.runs.iter().flat_map(|run| run.points())
    }

    pub fn cells(&self) -> impl Iterator<Item = (Point, State)> + '_ {
        self.runs.iter().flat_map(|run| run.points().map(|cell| (cell, run.state)))
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.runs.iter().map(|run| run.length as u64).sum()
    }

    /// The smallest rectangle around the cells; an empty one at (0, 0) if there are none.
    pub fn rect(&self) -> Rect {
        let (Some(first), Some(last)) = (self.runs.first(), self.runs.last()) else { return Rect::default() };
        let widen = |(left, right): (i64, i64), run: &CellRun| (left.min(run.x), right.max(run.end()));
        let (left, right) = self.runs.iter().fold((first.x, first.x), widen);
        Rect { left, top: first.y, right, bottom: last.y + 1 }
    }

    pub fn shift(&mut self, by: Point) {
        self.runs.iter_mut().for_each(|run| *run = run.moved(by));
    }

    pub fn shifted(&self, by: Point) -> impl Iterator<Item = CellRun> + '_ {
        self.runs.iter().map(move |run| run.moved(by))
    }

    /// The cells after a rotation or reflection about (0, 0).
    pub fn turned(&self, turn: Transform) -> Self {
        Self::from_unsorted(self.cells().map(|(cell, state)| CellRun::cell(turn.apply(cell), state)).collect())
    }

    /// The cells without the runs that `other` has whole.
    pub fn without(&self, other: &Self) -> Self {
        Self { runs: self.runs.iter().copied().filter(|&run| !other.holds(run)).collect() }
    }

    /// Whether two runs share a cell. [`Shape::from_unsorted`] joins such runs, unless their states differ.
    pub fn has_overlap(&self) -> bool {
        self.runs.windows(2).any(|pair| pair[0].y == pair[1].y && pair[0].end() > pair[1].x)
    }

    /// A pattern of these cells, which are measured from `origin`.
    pub fn to_pattern(&self, origin: &Position, budget: &Budget) -> Result<Pattern> {
        let mut runs = RunList::from_sorted(self.runs.iter().copied(), budget)?;
        runs.origin = origin.clone();
        Ok(Pattern::new(Body::Runs(runs)))
    }

    /// The cells inside `area`, where they lie.
    pub fn within(&self, area: &Rect) -> Self {
        let inside = self.runs.iter().filter_map(|run| run.within(*area));
        Self { runs: inside.map(|run| run.moved(area.corner())).collect() }
    }

    /// Whether all the cells of a run are among these.
    pub fn holds(&self, run: CellRun) -> bool {
        let after = self.runs.partition_point(|own| run_rank(own) <= run_rank(&run));
        self.runs[..after].last().is_some_and(|own| (own.y, own.state) == (run.y, run.state) && own.end() >= run.end())
    }

    /// Makes `clusters` a partition of the runs, in which runs are joined if they have cells at most `reach` apart,
    /// both across and down.
    pub fn join_clusters(&self, reach: Point, clusters: &mut Partition, interrupt: &Interrupt) -> SearchResult<()> {
        let runs = &self.runs;
        clusters.reset(runs.len());
        // The first run of each row so far, and the end of its runs.
        let mut rows: Vec<(usize, usize)> = Vec::with_capacity(runs.len());
        let mut start = 0;
        for row in runs.chunk_by(|a, b| a.y == b.y) {
            check_interrupt(interrupt)?;
            let end = start + row.len();
            for index in (start + 1..end).filter(|&index| runs[index].x - runs[index - 1].end() < reach.x) {
                clusters.join(index - 1, index);
            }
            for &(mut above, above_end) in rows.iter().rev() {
                if row[0].y - runs[above].y > reach.y {
                    break;
                }
                // Walk along the two rows together, and always step past the run that ends first.
                let mut here = start;
                while above < above_end && here < end {
                    let (a, b) = (&runs[above], &runs[here]);
                    if (a.x - b.end()).max(b.x - a.end()) < reach.x {
                        clusters.join(above, here);
                    }
                    // Which one that is cannot be predicted, so it is not branched on.
                    let above_ends_first = a.end() < b.end();
                    above += usize::from(above_ends_first);
                    here += usize::from(!above_ends_first);
                }
            }
            rows.push((start, end));
            start = end;
        }
        Ok(())
    }

    /// Deals the runs out to the first `count` of `shapes`, each to the one that its label names. The shapes' memory is
    /// used again, and any further shapes are left as they are.
    pub fn distribute(&self, labels: &[usize], count: usize, shapes: &mut Vec<Self>) {
        shapes.resize_with(count.max(shapes.len()), Self::default);
        shapes[..count].iter_mut().for_each(Self::clear);
        for (&run, &label) in self.runs.iter().zip(labels) {
            shapes[label].push(run);
        }
    }

    /// The cells of each set of a partition of the runs, and the number of each run's set.
    pub fn split(&self, sets: &Partition) -> (Vec<Self>, Vec<usize>) {
        let mut labels = Vec::new();
        let mut shapes = Vec::new();
        let count = sets.label(&mut labels);
        self.distribute(&labels, count, &mut shapes);
        (shapes, labels)
    }

    /// Whether a cell lies within `reach` of one of `other`'s, once that is moved by `offset`.
    pub fn is_near(&self, other: &Self, offset: Point, reach: Point) -> bool {
        other.shifted(offset).any(|run| {
            let first = self.runs.partition_point(|own| run.y - own.y > reach.y);
            let mut rows = self.runs[first..].iter().take_while(|own| own.y - run.y <= reach.y);
            rows.any(|own| own.x - run.end() < reach.x && run.x - own.end() < reach.x)
        })
    }

    /// Whether there is a cell, in any state, wherever `other` has one.
    pub fn covers(&self, other: &Self) -> bool {
        self.overlap(other) == other.population()
    }

    /// The number of places where only one of the two has a cell.
    pub fn distance(&self, other: &Self) -> u64 {
        self.population() + other.population() - 2 * self.overlap(other)
    }

    /// The number of places where both have a cell, in any state.
    fn overlap(&self, other: &Self) -> u64 {
        let mut own = self.runs.as_slice();
        let mut theirs = other.runs.as_slice();
        let mut shared = 0;
        while let (Some(a), Some(b)) = (own.first(), theirs.first()) {
            if a.y == b.y {
                shared += (a.end().min(b.end()) - a.x.max(b.x)).max(0) as u64;
            }
            if (a.y, a.end()) < (b.y, b.end()) { own = &own[1..] } else { theirs = &theirs[1..] }
        }
        shared
    }
}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // A run is packed into two words, since hashing shapes is much of the work of a census.
        for run in &self.runs {
            hasher.write_i64(run.x ^ i64::from(run.state) << 56);
            hasher.write_i64(run.y ^ run.length << 32);
        }
    }
}

/// Visits the index of each run that has a cell in `area`. The runs must be in reading order, and may overlap only if they
/// are single cells.
pub(crate) fn runs_in(runs: &[CellRun], area: Rect, visit: &mut dyn FnMut(usize)) {
    let mut index = 0;
    let mut y = area.top;
    while y < area.bottom {
        index += runs[index..].partition_point(|run| (run.y, run.end()) <= (y, area.left));
        while runs.get(index).is_some_and(|run| run.y == y && run.x < area.right) {
            visit(index);
            index += 1;
        }
        let Some(next) = runs.get(index) else { return };
        y = next.y.max(y + 1);
    }
}

/// A cell's place in reading order. One number compares without the branches that a pair would take.
pub(crate) fn reading_rank(cell: Point) -> i128 {
    (i128::from(cell.y) << 64) + i128::from(cell.x)
}

fn run_rank(run: &CellRun) -> i128 {
    reading_rank(Point::new(run.x, run.y))
}
