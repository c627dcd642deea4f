//! Cells apart from any engine.

pub(crate) mod cells;
pub(crate) mod quadtree;
pub(crate) mod run_list;
mod soup;
pub(crate) mod symmetry;
pub(crate) mod tree;

use std::sync::Arc;

pub use soup::Soup;
pub use symmetry::Symmetry;

use self::cells::{Cells, Run};
use self::quadtree::Quadtree;
use self::run_list::RunList;
use crate::count::Count;
use crate::geometry::{Bounds, Point};
use crate::rule::State;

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
}

impl Pattern {
    pub(crate) fn new(body: Body) -> Self {
        Self { body: Arc::new(body), generation: Count::ZERO, notes: Notes::default() }
    }

    /// A pattern of the given cells. State 0 is left out.
    pub fn from_cells(cells: impl IntoIterator<Item = (Point, State)>) -> Self {
        let live = cells.into_iter().filter(|(_, state)| *state != 0);
        Self::new(Body::Runs(RunList::from_unsorted(live.map(|(point, state)| Run::cell(point, state)).collect())))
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
            Body::Soup(soup) => Some(crate::geometry::Window::from(soup.area()).into()),
            _ => self.bounds(),
        }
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
