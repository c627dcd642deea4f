//! Gosper's recursion: the future of a square's middle from the futures of smaller squares.

use super::store::{Halt, Store};
use crate::engine::Slice;
use crate::kernel::{Kernel, Scratch};
use crate::pattern::tree::{EMPTY, NodeId};

/// The squares that are worked out between two looks at the clock.
const WORK_PER_LOOK: u32 = 256;

/// One step of 2^`exponent` generations. It can be broken off anywhere, because all that it has
/// found out stays in the store for the next try.
pub(super) struct Step<'a> {
    pub store: &'a mut Store,
    pub kernel: &'a Kernel,
    pub scratch: &'a mut Scratch,
    /// Room for one leaf.
    pub leaf: &'a mut [u64],
    pub leaf_level: u32,
    pub exponent: u32,
    /// Whether the step starts at an odd generation of a rule to which that matters.
    pub odd: bool,
    pub slice: Slice,
    pub work: u32,
}

impl Step<'_> {
    /// The middle half of a branch, after the step or after as much as its size can foretell.
    #[inline(always)]
    pub fn future(&mut self, node: NodeId, level: u32) -> Result<NodeId, Halt> {
        let step = 1 + 2 * self.exponent.min(level - 2) + u32::from(self.odd);
        let known = self.store.branch(node);
        if known.step == step || node == EMPTY {
            return Ok(known.future);
        }
        let future = if level == self.leaf_level + 1 {
            self.middle_of_leaves(known.children, 1 << self.exponent.min(level - 2))?
        } else {
            self.work_out(known.children, level)?
        };
        self.store.remember(node, step, future);
        Ok(future)
    }

    fn work_out(&mut self, children: [NodeId; 4], level: u32) -> Result<NodeId, Halt> {
        // The sixteen grandchildren, and the nine overlapping squares that they make.
        let [[a, b, e, f], [c, d, g, h], [i, j, m, n], [k, l, o, p]] =
            children.map(|child| self.store.branch(child).children);
        let [north, west, center, east, south] = [[b, c, f, g], [e, f, i, j], [f, g, j, k], [g, h, k, l], [j, k, n, o]];
        let mut nine = [EMPTY; 9];
        if self.exponent >= level - 2 {
            let [north, west, center, east, south] = self.store.join_all([north, west, center, east, south])?;
            let squares = [children[0], north, children[1], west, center, east, children[2], south, children[3]];
            for (halfway, square) in nine.iter_mut().zip(squares) {
                *halfway = self.future(square, level - 1)?;
            }
        } else {
            let squares = [[a, b, e, f], north, [c, d, g, h], west, center, east, [i, j, m, n], south, [k, l, o, p]];
            for (middle, square) in nine.iter_mut().zip(squares) {
                *middle = self.middle(square, level - 1)?;
            }
        }
        let [a, b, c, d, e, f, g, h, i] = nine;
        let mut quarters = self.store.join_all([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]])?;
        for quarter in &mut quarters {
            *quarter = self.future(*quarter, level - 1)?;
        }
        // Only finished squares count, so that even the shortest slice gets somewhere.
        self.work += 1;
        if self.work.is_multiple_of(WORK_PER_LOOK) && self.slice.is_over() {
            return Err(Halt::OutOfTime);
        }
        self.store.join(quarters)
    }

    /// The middle half, as it is now, of the square that has these quarters.
    fn middle(&mut self, quarters: [NodeId; 4], level: u32) -> Result<NodeId, Halt> {
        if quarters == [EMPTY; 4] {
            Ok(EMPTY)
        } else if level == self.leaf_level + 1 {
            self.middle_of_leaves(quarters, 0)
        } else {
            self.store.join(self.store.inner_grandchildren(quarters))
        }
    }

    #[inline(never)]
    fn middle_of_leaves(&mut self, leaves: [NodeId; 4], generations: u32) -> Result<NodeId, Halt> {
        self.kernel.step_leaves(
            leaves.map(|leaf| self.store.leaf(leaf)),
            self.leaf,
            generations,
            self.odd,
            self.scratch,
        );
        self.store.add_leaf(self.leaf)
    }
}
