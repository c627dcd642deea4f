//! Cells apart from any engine.

pub(crate) mod cells;
mod descent;
pub(crate) mod library;
pub(crate) mod placement;
pub(crate) mod quadtree;
pub(crate) mod run_list;
pub(crate) mod shade;
mod soup;
pub(crate) mod source;
mod strips;
pub(crate) mod symmetry;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tree;

use std::sync::Arc;

pub use soup::Soup;
pub use symmetry::Symmetry;

use self::cells::{Cells, Run};
use self::placement::Placement;
use self::quadtree::Quadtree;
use self::run_list::RunList;
use self::source::Source;
use self::strips::TreeBuilder;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, MAX_SIDE, Point, Rect, Window};
use crate::rule::{Rule, State};

/// How a pattern keeps its cells.
#[derive(Clone, Debug)]
pub(crate) enum Body {
    Runs(RunList),
    Tree(Quadtree),
    Soup(Soup),
}

/// What a pattern says about itself, which survives a run and a conversion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// The seed of the random start that the cells came from.
    pub seed: Option<u64>,
}

/// Cells at a place and a generation: where a simulation starts. Clones share the cells.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) body: Arc<Body>,
    pub(crate) generation: Count,
    pub(crate) notes: Notes,
    pub(crate) placement: Placement,
    pub(crate) source: Source,
}

impl Pattern {
    pub(crate) fn new(body: Body) -> Self {
        Self {
            body: Arc::new(body),
            generation: Count::ZERO,
            notes: Notes::default(),
            placement: Placement::Stated,
            source: Source::default(),
        }
    }

    /// A pattern of the given cells. Where a point is given twice, its last state counts.
    pub fn from_cells(cells: impl IntoIterator<Item = (Point, State)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.reverse();
        cells.sort_by_key(|(point, _)| (point.y, point.x));
        cells.dedup_by_key(|(point, _)| *point);
        cells.retain(|(_, state)| *state != 0);
        let listable = Rect::centered(MAX_SIDE, MAX_SIDE);
        if cells.iter().all(|(point, _)| listable.contains(*point)) {
            return Self::new(Body::Runs(cells.into_iter().map(|(point, state)| Run::cell(point, state)).collect()));
        }
        let mut builder = TreeBuilder::default();
        for (point, state) in cells {
            builder.add(point.x.abs_diff(i64::MIN), point.y.abs_diff(i64::MIN), 1, state);
        }
        let mut tree = builder.finish();
        tree.corner = Point::new(i64::MIN, i64::MIN).into();
        Self::new(Body::Tree(tree))
    }

    /// The name that the pattern's file gives it.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// The rule as the pattern's file spells it, with the board's suffix if it has one.
    pub fn rule(&self) -> Option<&str> {
        self.source.rule.as_ref().map(|(rule, _)| rule.as_str())
    }

    /// What was amiss in the pattern's file, though not enough to refuse it.
    pub fn warnings(&self) -> &[String] {
        &self.source.warnings
    }

    /// The generation that the cells belong to.
    pub fn generation(&self) -> &Count {
        &self.generation
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Count {
        self.cells().population()
    }

    /// The smallest rectangle around the cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells().bounds()
    }

    pub(crate) fn cells(&self) -> &dyn Cells {
        match &*self.body {
            Body::Runs(runs) => runs,
            Body::Tree(tree) => tree,
            Body::Soup(soup) => soup,
        }
    }

    /// A rectangle that holds every cell, found without making a soup.
    pub(crate) fn extent(&self) -> Option<Bounds> {
        match &*self.body {
            Body::Soup(soup) => Some(Window::from(soup.area()).into()),
            _ => self.bounds(),
        }
    }

    /// Points an error about [`Pattern::rule`] at the file and line that name the rule.
    pub(crate) fn blame_rule(&self, error: Error) -> Error {
        self.source.blame(error, self.source.rule.as_ref().map(|(_, line)| *line))
    }

    /// Refuses a pattern with a state that the rule lacks.
    pub(crate) fn check_states(&self, rule: &dyn Rule) -> Result<()> {
        let is_foreign = |state: State| usize::from(state) >= rule.states();
        let highest = self.highest_state();
        if !is_foreign(highest) {
            return Ok(());
        }
        let first = self.source.states.iter().find(|(state, _)| is_foreign(*state));
        let (state, line) = first.map_or((highest, None), |&(state, line)| (state, Some(line)));
        let (name, last) = (rule.name(), rule.states().saturating_sub(1));
        let message =
            format!("the pattern has state {state}, but {name} has only states 0 to {last}; choose a rule with more");
        Err(self.source.blame(Error::input(message), line))
    }

    pub(crate) fn highest_state(&self) -> State {
        match &*self.body {
            Body::Runs(runs) => runs.highest_state(),
            Body::Tree(tree) => tree.highest_state(),
            Body::Soup(_) => 1,
        }
    }
}

impl From<Soup> for Pattern {
    fn from(soup: Soup) -> Self {
        let notes = Notes { seed: Some(soup.seed()), ..Notes::default() };
        Self { notes, ..Self::new(Body::Soup(soup)) }
    }
}
