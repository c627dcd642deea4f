//! Swapping some cells of a pattern for others, in many places at once, and only if nothing then touches.

use super::variants::halo;
use crate::analysis::edges::Edges;
use crate::analysis::shape::{Shape, reading_rank, runs_in};
use crate::base::geometry::{Point, Position, Window};
use crate::base::{Budget, Buffer, Cause, Error, Resources, Result};
use crate::pattern::store::{CellRun, Cells};
use crate::pattern::{Configuration, Editor, Paste, Pattern};
use crate::rule::LiveCells;

/// Runs of the board, each with the number of the place that it belongs to.
type Owned = Buffer<(CellRun, usize)>;

/// The changes to a pattern, which are collected and checked before any is made.
pub(super) struct Replacement<'a> {
    whole: &'a Configuration,
    edges: Edges,
    /// What all places and runs are measured from.
    origin: Position,
    budget: &'a Budget,
    places: Buffer<Point>,
    removed: Owned,
    added: Owned,
    /// The cells that touch the added ones.
    halos: Owned,
}

impl<'a> Replacement<'a> {
    pub fn new(whole: &'a Configuration, origin: Position, resources: &'a Resources) -> Self {
        let budget = resources.budget();
        Self {
            whole,
            edges: Edges::new(&whole.universe().board),
            origin,
            budget,
            places: Buffer::new(budget),
            removed: Buffer::new(budget),
            added: Buffer::new(budget),
            halos: Buffer::new(budget),
        }
    }

    /// Plans to swap `old` for `new`, which are both measured from `place`.
    pub fn add(&mut self, place: Point, old: &Shape, new: &Shape) -> Result<()> {
        let number = self.places.len();
        self.places.push(place)?;
        if self.edges.fold(Shape::from_unsorted(new.shifted(place).collect())).is_none() {
            return Err(clash(format!("the replacement at {} would not fit the board", self.describe(number))));
        }
        let halo = halo(new, self.whole.resolved_rule().lattice());
        for (shape, runs) in [(old, &mut self.removed), (new, &mut self.added), (&halo, &mut self.halos)] {
            shape
                .shifted(place)
                .flat_map(|run| self.edges.fold_run(run))
                .try_for_each(|run| runs.push((run, number)))?;
        }
        Ok(())
    }

    /// The whole after all the swaps.
    pub fn finish(mut self) -> Result<Configuration> {
        if let Some((a, b)) = first_overlap(&mut self.removed) {
            return Err(clash(format!("the finds at {} and {} overlap", self.describe(a), self.describe(b))));
        }
        let overlap = first_overlap(&mut self.added);
        let _memory =
            self.budget.reserve((size_of::<CellRun>() * (self.added.len() + self.halos.len())) as f64 * 2.0)?;
        let added: Vec<_> = self.added.iter().map(|(run, _)| *run).collect();
        let touch = |&(run, own): &(CellRun, usize)| {
            let mut other = None;
            runs_in(&added, run.rect(), &mut |index| other = Some(self.added[index].1));
            // A replacement can touch itself, across a join of a small board.
            other.map(|other| (own, other))
        };
        if let Some((a, b)) = overlap.or_else(|| self.halos.iter().find_map(touch)) {
            return Err(clash(format!(
                "the replacements at {} and {} would touch",
                self.describe(a),
                self.describe(b)
            )));
        }

        let rule = self.whole.resolved_rule();
        let edit = |pattern: Pattern| Editor::new(pattern, rule.lattice(), self.budget.clone());
        let removed = self.pattern_of(self.removed.iter())?;
        let rest = edit(self.whole.pattern().clone()).paste(&removed, Paste::Subtract).finish()?;
        let claims = || self.added.iter().chain(self.halos.iter());
        let mut in_the_way = edit(rest.clone()).paste(&self.pattern_of(claims())?, Paste::And);
        if rule.unmarked().is_some() {
            in_the_way = in_the_way.map_states(LiveCells::state);
        }
        if let Some(cell) = self.first_cell(&in_the_way.finish()?) {
            let number = claims().find(|(run, _)| run.contains(cell)).map_or(0, |(_, number)| *number);
            let Position { x, y } = self.origin.plus(cell);
            return Err(clash(format!("the replacement at {} would touch the cell at {x},{y}", self.describe(number))));
        }

        let added = self.listed(Shape::from_unsorted(added))?;
        let mut replaced = edit(rest).paste(&added, Paste::Or).finish()?;
        // The whole is still the same machine, so it keeps its name and comments, which joining two patterns drops.
        replaced.notes = self.whole.pattern().notes.clone();
        Ok(self.whole.with_cells(replaced))
    }

    /// The places of some runs, all in state 1.
    fn pattern_of<'r>(&self, runs: impl Iterator<Item = &'r (CellRun, usize)>) -> Result<Pattern> {
        self.listed(Shape::from_unsorted(runs.map(|(run, _)| CellRun { state: 1, ..*run }).collect()))
    }

    fn listed(&self, cells: Shape) -> Result<Pattern> {
        cells.to_pattern(&self.origin, self.budget)
    }

    fn first_cell(&self, cells: &Pattern) -> Option<Point> {
        let window = cells.bounds()?.to_window()?;
        let mut first = None;
        // The visitor's error only ends the visit early.
        _ = cells.runs(&Window { height: 1, ..window.clone() }, &mut |run| {
            first = Some(Point::new(run.x, run.y));
            Err(Error::limit("one is enough"))
        });
        Some(window.corner.offset_from(&self.origin)? + first?)
    }

    /// A place as its row gives it.
    fn describe(&self, number: usize) -> String {
        let Position { x, y } = self.origin.plus(self.places[number]);
        format!("{x},{y}")
    }
}

/// Sorts runs into reading order, and gives the numbers of the first two places that share a cell.
fn first_overlap(runs: &mut Owned) -> Option<(usize, usize)> {
    runs.sort_unstable_by_key(|(run, number)| (reading_rank(Point::new(run.x, run.y)), *number));
    let pair = runs.windows(2).find(|pair| pair[0].0.contains(Point::new(pair[1].0.x, pair[1].0.y)))?;
    Some((pair[0].1, pair[1].1))
}

fn clash(message: String) -> Error {
    Error::input(format!("{message}, so nothing is replaced")).because(Cause::ReplacementClash)
}
