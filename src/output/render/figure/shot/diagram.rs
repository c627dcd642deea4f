//! The space-time diagram of a board that is one row high.

use crate::base::geometry::{Bounds, Position, Window};
use crate::base::{Count, Result};
use crate::pattern::store::{CellRun, Cells, Visit, Zoom};

/// The rows of all frames so far, the first at y = 0. The states of its cells are palette indices, since each row is
/// coloured as it comes.
pub(super) struct Diagram {
    corner: Position,
    width: usize,
    tiles: Vec<u8>,
}

impl Diagram {
    /// An empty diagram with room for a row of this window for each of its frames.
    pub fn new(window: &Bounds) -> Self {
        let [width, frames] = [&window.width, &window.height].map(|side| side.at_most(u32::MAX.into()) as usize);
        Self { corner: window.corner.clone(), width, tiles: Vec::with_capacity(width * frames) }
    }

    /// The cells of a frame that make its row.
    pub fn row(&self) -> Zoom {
        Zoom { corner: self.corner.clone(), span: 1.into(), width: self.width, height: 1 }
    }

    pub fn add(&mut self, row: &[u8]) {
        self.tiles.extend_from_slice(row);
    }

    fn rows(&self) -> i64 {
        (self.tiles.len() / self.width) as i64
    }
}

impl Cells for Diagram {
    fn population(&self) -> Count {
        (self.tiles.iter().filter(|tile| **tile != 0).count() as u64).into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Window { corner: self.corner.clone(), width: self.width as i64, height: self.rows() }.into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let Some(seen) = window.seen_from(&self.corner) else { return Ok(()) };
        let [from, to] = [seen.left, seen.right].map(|x| x.clamp(0, self.width as i64) as usize);
        for y in seen.top.max(0)..seen.bottom.min(self.rows()) {
            let mut x = from as i64 - seen.left;
            for run in self.tiles[y as usize * self.width..][from..to].chunk_by(|a, b| a == b) {
                if run[0] != 0 {
                    visit(CellRun { x, y: y - seen.top, length: run.len() as i64, state: run[0] })?;
                }
                x += run.len() as i64;
            }
        }
        Ok(())
    }
}
