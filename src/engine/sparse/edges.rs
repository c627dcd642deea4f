//! A board's edges, laid over infinite tiles.
//!
//! While no life is near an edge, the tiles run as if there were none. Otherwise they take single
//! generations: before each, the points beyond the edge are given the states of the cells that they
//! stand for, and afterwards they are cleared.

use std::sync::Arc;

use hashbrown::HashMap;

use super::tiles::{TileId, Tiles};
use crate::base::Result;
use crate::base::geometry::{Point, Rect};
use crate::board::Board;
use crate::pattern::store::CellRun;

pub(super) struct Edges {
    board: Arc<dyn Board>,
    area: Rect,
    /// The tiles from which life could leave the board within one step.
    border: Vec<TileId>,
    /// The first tile that has not yet been considered for `border`. New tiles get higher numbers.
    unseen: TileId,
}

impl Edges {
    pub fn new(board: Arc<dyn Board>) -> Self {
        Self { area: board.area(), board, border: Vec::new(), unseen: 1 }
    }

    /// Starts over, after the tiles were numbered anew.
    pub fn forget(&mut self) {
        self.border.clear();
        self.unseen = 1;
    }

    fn find_border(&mut self, tiles: &Tiles) {
        let is_border = |&id: &TileId| !self.area.encloses(&tiles.rect(id).grown(reach(tiles)));
        self.border.extend((self.unseen..tiles.ids().end).filter(is_border));
        self.unseen = tiles.ids().end;
    }

    /// Whether life could meet an edge in a step of full length.
    pub fn are_near(&mut self, tiles: &Tiles) -> bool {
        self.find_border(tiles);
        if self.board.has_unknown_joins() {
            return true;
        }
        self.live_rects(tiles).any(|live| !self.area.encloses(&live.grown(reach(tiles))))
    }

    /// For each tile of the border that has life, the smallest rectangle around that.
    fn live_rects(&self, tiles: &Tiles) -> impl Iterator<Item = Rect> {
        self.border.iter().filter(|&&id| !tiles.is_empty(id)).filter_map(|&id| tiles.live_rect(id))
    }

    /// Takes one generation. [`Edges::are_near`] must have been asked just before.
    pub fn step(&mut self, tiles: &mut Tiles, odd: bool) -> Result<()> {
        for image in self.images(tiles) {
            tiles.fill(image)?;
        }
        tiles.step(1, odd)?;
        self.find_border(tiles);
        self.clear_outside(tiles)
    }

    /// Kills every cell beyond the edges.
    fn clear_outside(&self, tiles: &mut Tiles) -> Result<()> {
        let mut outside = Vec::new();
        for &id in self.border.iter().filter(|&&id| !tiles.is_empty(id)) {
            let tile = tiles.rect(id);
            for part in tile.without(self.area) {
                for y in part.top..part.bottom {
                    let (row, start) = ((y - tile.top) as usize, Point::new(tile.left, y));
                    tiles.packing().visit_row(tiles.cells(id), row, start, |run| {
                        let x = run.x.max(part.left);
                        let end = run.end().min(part.right);
                        if x < end {
                            outside.push(CellRun { x, y, length: end - x, state: 0 });
                        }
                        Ok(())
                    })?;
                }
            }
        }
        outside.into_iter().try_for_each(|run| tiles.fill(run))
    }

    /// The points beyond the edges that stand for live cells.
    ///
    /// Looking at the whole ring around a huge board would be too slow. Where edges are joined both ways, that is not
    /// needed: if a cell sees a live cell across an edge, the live cell sees it too. So the points that matter lie
    /// beside the cells that life itself sees across an edge.
    fn images(&self, tiles: &Tiles) -> Vec<CellRun> {
        let range = tiles.kernel().range() as i64;
        let image = |point: Point| {
            Some(CellRun::cell(point, tiles.state(self.board.cell_at(point)?))).filter(|run| run.state != 0)
        };
        if self.board.has_unknown_joins() {
            return self.area.ring(range).filter_map(image).collect();
        }
        let beyond = |near: Rect| near.grown(range).without(self.area).flat_map(Rect::points);
        // The cells that life sees across an edge, as a rectangle for each tile that they lie in.
        let mut facing = HashMap::<Point, Rect>::new();
        let mut images = Vec::new();
        for live in self.live_rects(tiles) {
            for cell in beyond(live).filter_map(|point| self.board.cell_at(point)) {
                let rect = Rect::new(cell, 1, 1);
                facing.entry(tiles.place_of(cell)).and_modify(|seen| *seen = seen.union(&rect)).or_insert(rect);
            }
            images.extend(self.board.points_across(live, range).filter_map(image));
        }
        images.extend(facing.into_values().flat_map(beyond).filter_map(image));
        images
    }
}

/// How far life can travel in the longest step.
fn reach(tiles: &Tiles) -> i64 {
    i64::from(tiles.kernel().longest_tile_step()) * tiles.kernel().range() as i64
}
