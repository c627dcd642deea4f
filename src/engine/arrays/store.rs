//! Where boards are kept while they advance.

use crate::base::{Count, Result};
use crate::rule::State;

/// Holds one board or a few, and is used for one batch after another. Rows are counted on from board to board.
pub(super) trait BoardStore: Send {
    /// How many boards it holds.
    fn capacity(&self) -> usize {
        1
    }

    /// Replaces whole rows from `top` on.
    fn write_rows(&mut self, top: usize, states: &[State]);

    /// Advances every board, or stops short if the job is interrupted.
    fn advance(&mut self, generations: &Count) -> Result<()>;

    /// Fills `states` with whole rows from `top` on.
    fn read_rows(&mut self, top: usize, states: &mut [State]);
}
