//! Whether two patterns have the same cells in the same places.

use std::hash::BuildHasher;

use super::Pattern;
use super::body::{Body, MAX_LISTED};
use super::cells::for_each_run;
use super::symmetry::SAME;
use super::tree::combine::{Operand, combine};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Point;
use crate::pattern::cells::Cells;

impl Pattern {
    /// Whether both have the same states in the same places, whatever their rules, boards and generations.
    ///
    /// ```
    /// let (block, wider): (life::Pattern, life::Pattern) = ("2o$2o!".parse()?, "x = 5, y = 5\n2o$2o!".parse()?);
    /// assert!(block.same_cells(&wider)? && !block.same_cells(&block.at(1, 0))?);
    /// assert_eq!(block.cells_hash(), wider.cells_hash());
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the work does not fit the memory budget.
    pub fn same_cells(&self, other: &Self) -> Result<bool> {
        let bounds = self.bounds();
        if bounds != other.bounds() || self.population() != other.population() {
            return Ok(false);
        }
        // A raster of bits would take the other's higher states for 1.
        let has_all_states = self.body.highest_state() >= other.body.highest_state();
        if has_all_states
            && !matches!(*self.body, Body::Tree(_))
            && bounds.is_none_or(|bounds| bounds.to_window().is_some())
        {
            return Ok(self.has_same_cells(other, Point::default()));
        }
        let differences = combine(self, Operand::Cells(other), &|a, b| (a != b).into(), SAME, &Budget::process())?;
        Ok(differences.population().is_zero())
    }

    /// A hash that is the same for patterns with the [same cells](Self::same_cells). It may change between releases.
    pub fn cells_hash(&self) -> u64 {
        let (hasher, population, bounds) = (foldhash::quality::FixedState::default(), self.population(), self.bounds());
        let mut hash = hasher.hash_one((&population, &bounds));
        if let Some(window) = bounds.and_then(|bounds| bounds.to_window()).filter(|_| population <= MAX_LISTED.into()) {
            // The ends of runs that touch cancel, so it does not matter in which pieces a run comes.
            for_each_run(self, &window, |run| {
                hash ^= hasher.hash_one((run.x, run.y, run.state)) ^ hasher.hash_one((run.end(), run.y, run.state));
            });
        }
        hash
    }
}
