//! What the dense engine needs of a board of cells.
//!
//! Boards in arrays and the bands of a board that MPI ranks share use a grid directly, and move whole rows in and out.

use crate::base::Interrupt;
use crate::base::geometry::Rect;
use crate::engine::dice::Dice;
use crate::pattern::store::Cells;
use crate::rule::State;

/// Every cell of a board.
pub(crate) trait Grid: Cells + Send {
    /// Advances every cell, and returns the generations taken. They are fewer than were asked for only after an
    /// interrupt that is [watched](Grid::watch).
    fn advance(&mut self, generations: u64) -> u64;

    /// Lets an interrupt break off a slow generation.
    fn watch(&mut self, _interrupt: &Interrupt) {}

    /// The grid's dice, if its job has chance. They start at generation 0 of a whole board, and whoever fills the grid
    /// with other cells must say so here.
    fn dice(&mut self) -> Option<&mut Dice>;

    /// How many generations to take in one call: enough for full speed, but so few that the call soon returns.
    fn batch(&self) -> u64;

    /// The threads that share a step.
    fn threads(&self) -> usize;

    /// Copies the rows that `area` has in `cells` over this grid's rows from `top` on, counted from
    /// its first. The area must be as wide as the grid.
    fn load(&mut self, cells: &dyn Cells, area: Rect, top: usize);

    /// Replaces whole rows from `top` on, counted from the first.
    fn write_rows(&mut self, top: usize, states: &[State]);

    /// Fills `states` with whole rows from `top` on, counted from the first.
    fn read_rows(&self, top: usize, states: &mut [State]);
}
