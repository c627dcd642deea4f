//! Copies of whole generations, to compare with later ones.

use std::hash::Hash;

use super::probe::{Probe, SearchResult};
use super::shape::Shape;
use super::space::Space;
use crate::base::geometry::{Point, Window};
use crate::pattern::raster::Raster;

/// A finite board of up to this many cells is always compared whole.
const SMALL_BOARD: u64 = 1 << 18;

/// All the cells of one generation.
#[derive(Hash, PartialEq, Eq)]
pub(crate) enum Whole {
    Board(Raster),
    Listed(Shape),
}

/// Copies whole generations in the way that costs least.
pub(crate) struct Copier<'a> {
    space: &'a Space,
    /// The board, unless it is infinite or nearly empty.
    board: Option<Window>,
}

impl<'a> Copier<'a> {
    pub fn new(space: &'a Space, start: &Probe) -> Self {
        let is_filled = |cells: u64| cells <= SMALL_BOARD || cells / 256 <= start.population();
        let board = space.board().filter(|area| is_filled((area.width() as u64).saturating_mul(area.height() as u64)));
        Self { space, board: board.map(Window::from) }
    }

    /// The cells, and their place along the infinite sides.
    pub fn copy(&self, probe: &Probe) -> SearchResult<(Point, Whole)> {
        let Some(board) = &self.board else {
            let mut shape = self.space.list(probe)?;
            return Ok((self.space.normalize(&mut shape), Whole::Listed(shape)));
        };
        Ok((
            Point::default(),
            Whole::Board(Raster::copy(probe.cells(), board, self.space.rule().states(), probe.budget())?),
        ))
    }
}
