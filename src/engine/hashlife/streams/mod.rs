//! Streams of spaceships that pass each other in opposite directions, after Goucher's StreamLife.
//!
//! HashLife is slow on them. Each stretch of one irregular stream comes to lie beside each stretch of
//! the other, so the squares that hold both are all different, and their number grows with the square
//! of the streams' length. Every self-constructing spaceship has such streams.
//!
//! ```text
//!        one square                    layer 0                   layer 1
//!   +------------------+        +------------------+      +------------------+
//!   | > >    >  >   >  |   =    | > >    >  >   >  |  +   |                  |
//!   |  <   < <    <  < |        |                  |      |  <   < <    <  < |
//!   +------------------+        +------------------+      +------------------+
//! ```
//!
//! So a step keeps the cells in two *layers*, and the recursion works on pairs of squares. The smallest
//! pairs are merged, advanced and divided again: what has moved backward goes to layer 1. Where the
//! layers of a pair are streams that keep to different *lanes*, each advances by itself, as a square
//! that HashLife has seen before.
//!
//! Only the judgement that two layers never meet affects the cells, and `lanes` proves it. How the cells are divided,
//! and whether layers are used at all, is only a matter of speed. `detect` decides the latter, `pairs` is the
//! recursion, and `block` works on the cells of the smallest squares.

mod block;
mod detect;
mod lanes;
mod pairs;
#[cfg(test)]
mod tests;

use std::sync::Mutex;

use self::lanes::LaneCache;
use self::pairs::AdvanceLayers;
use super::step::{Step, StepError};
use super::store::Store;
use crate::base::Budget;
use crate::base::geometry::Point;
use crate::kernel::Kernel;
use crate::pattern::store::tree::NodeId;

/// The first 16 generations of a step go on dividing the cells into layers, so shorter steps gain nothing.
const SHORTEST_EXPONENT: u32 = 8;

pub(super) struct Streams {
    /// The velocities at which the pattern has passing streams.
    velocities: Vec<Point>,
    lanes: Mutex<LaneCache>,
}

impl Streams {
    pub fn none(budget: &Budget) -> Self {
        Self { velocities: Vec::new(), lanes: LaneCache::new(budget).into() }
    }

    /// Looks for passing streams in a pattern.
    pub fn detect(&mut self, store: &Store, kernel: &Kernel, root: NodeId, level: u32, budget: &Budget) {
        if let Kernel::Bits(bits) = kernel
            && bits.planes() == 1
            && !kernel.alternates()
        {
            let velocities = detect::passing_velocities(store, bits, root, level);
            if velocities != self.velocities {
                *self = Self { velocities, ..Self::none(budget) };
            }
        }
    }

    pub fn are_present(&self) -> bool {
        !self.velocities.is_empty()
    }

    pub fn suits_step(&self, exponent: u32) -> bool {
        self.are_present() && exponent >= SHORTEST_EXPONENT
    }

    /// As [`Step::run`], in layers.
    pub fn run(&self, step: &mut Step<'_>, root: NodeId, level: u32) -> Result<NodeId, StepError> {
        AdvanceLayers { velocities: &self.velocities, lanes: &self.lanes }.run(step, root, level)
    }

    /// Forgets all about nodes, whose ids are about to change.
    pub fn forget_nodes(&mut self, budget: &Budget) {
        self.lanes = LaneCache::new(budget).into();
    }
}
