//! The ways in which a pattern keeps its cells.

use super::tree::{Quadtree, to_quadtree};
use super::{Cells, Raster, RunList, choose_center};
use crate::base::geometry::{Bounds, Position, Window};
use crate::base::{Budget, Result};
use crate::pattern::soup::Soup;
use crate::rule::State;

/// A tree with more cells than this is copied as a tree. One with fewer is listed, since engines start best from a
/// list.
pub(crate) const MAX_LISTED: u64 = 1 << 22;

/// Cells are copied as a raster if that takes at most this many bytes for each live one, and otherwise as runs.
const RASTER_BYTES_PER_CELL: f64 = 4.0;

/// Rasters are compared about this many bytes at a time.
const BAND_BYTES: i64 = 1 << 16;

/// The store that holds a pattern's cells.
#[derive(Debug)]
pub(crate) enum Body {
    Runs(RunList),
    Raster(Raster),
    Tree(Quadtree),
    Soup(Soup),
}

impl Body {
    /// A copy of cells that have this many states, in the form that suits them.
    pub fn copy(cells: &dyn Cells, states: usize, budget: &Budget) -> Result<Self> {
        let Some(bounds) = cells.bounds() else { return Ok(Self::Runs(RunList::new(budget))) };
        let population = cells.population();
        let is_listable = cells.as_tree().is_none() || population <= MAX_LISTED.into();
        let Some(window) = bounds.to_window().filter(|_| is_listable) else {
            return Ok(Self::Tree(to_quadtree(cells, &choose_center(cells), budget)?));
        };
        let raster_bytes = Raster::row_bytes(window.width, states) as f64 * window.height as f64;
        if raster_bytes <= RASTER_BYTES_PER_CELL * population.to_f64() {
            Raster::copy(cells, &window, states, budget).map(Self::Raster)
        } else {
            RunList::copy(cells, &window, budget).map(Self::Runs)
        }
    }

    /// Whether `other` holds just these cells, once they are moved by `shift`. It takes little memory.
    pub fn has_same_cells(&self, other: &dyn Cells, shift: &Position) -> bool {
        let own = self.cells();
        let bounds = own.bounds();
        let moved = bounds.clone().map(|bounds| Bounds { corner: &bounds.corner + shift, ..bounds });
        if own.population() != other.population() || moved != other.bounds() {
            return false;
        }
        let Some(window) = bounds.and_then(|bounds| bounds.to_window()) else { return moved.is_none() };
        let unlimited = Budget::unlimited();
        let in_other = |window: &Window| Window { corner: &window.corner + shift, ..*window };
        let states = if let Self::Raster(raster) = self { raster.states() } else { 256 };
        match self {
            Self::Raster(_) | Self::Soup(_) => {
                window.bands(BAND_BYTES / Raster::row_bytes(window.width, states) as i64 + 1).all(|band| {
                    let copy = |cells, band: &Window| Raster::copy(cells, band, states, &unlimited).ok();
                    copy(own, &band).zip(copy(other, &in_other(&band))).is_some_and(|(a, b)| a.bytes() == b.bytes())
                })
            }
            // The populations are equal, so if these cells cover the other's, there are no more.
            Self::Runs(runs) => runs.covers(other, &in_other(&window)),
            Self::Tree(_) => {
                RunList::copy(own, &window, &unlimited).is_ok_and(|runs| runs.covers(other, &in_other(&window)))
            }
        }
    }

    pub fn cells(&self) -> &dyn Cells {
        match self {
            Self::Runs(runs) => runs,
            Self::Raster(raster) => raster,
            Self::Tree(tree) => tree,
            Self::Soup(soup) => soup,
        }
    }

    pub fn highest_state(&self) -> State {
        match self {
            Self::Runs(runs) => runs.highest_state(),
            Self::Raster(raster) => raster.highest_state(),
            Self::Tree(tree) => tree.highest_state(),
            Self::Soup(_) => 1,
        }
    }
}
