//! History and Super rules without their markings.

use std::sync::Arc;

use super::lattice::Lattice;
use super::postfix::BOUNDARY;
use super::{Rule, State};
use crate::base::geometry::Point;

/// A History or Super rule that keeps only the live cells and the boundary cells, which kill those.
pub(crate) struct LiveCells(pub Arc<dyn Rule>);

impl LiveCells {
    pub fn state(marked: State) -> State {
        if marked == BOUNDARY { BOUNDARY } else { marked & 1 }
    }
}

impl Rule for LiveCells {
    fn name(&self) -> String {
        self.0.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        Self::state(self.0.next(cell, neighbors))
    }

    fn states(&self) -> usize {
        usize::from(BOUNDARY) + 1
    }

    fn neighborhood(&self) -> &[Point] {
        self.0.neighborhood()
    }

    fn lattice(&self) -> Lattice {
        self.0.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("live cells of {}", self.0.fingerprint()?))
    }
}
