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
    /// The tiles from this one on have not been considered for that yet.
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
        let live = self.border.iter().filter(|&&id| !tiles.is_empty(id)).filter_map(|&id| tiles.live_rect(id));
        live.into_iter().any(|live| !self.area.encloses(&live.grown(reach(tiles))))
    }

    /// Takes one generation. [`Edges::are_near`] must have been asked just before.
    pub fn step(&mut self, tiles: &mut Tiles, odd: bool) -> Result<()> {
        for image in self.images(tiles) {
            tiles.fill(image)?;
        }
        tiles.step(1, odd)?;
        self.find_border(tiles);
        let mut outside = Vec::new();
        for &id in self.border.iter().filter(|&&id| !tiles.is_empty(id)) {
            let tile = tiles.rect(id);
            for part in tile.without(self.area) {
                for y in part.top..part.bottom {
                    tiles.packing().visit_row(
                        tiles.cells(id),
                        (y - tile.top) as usize,
                        Point::new(tile.left, y),
                        |run| {
                            let (x, end) = (run.x.max(part.left), run.end().min(part.right));
                            outside.extend((x < end).then_some(CellRun { x, y, length: end - x, state: 0 }));
                            Ok(())
                        },
                    )?;
                }
            }
        }
        outside.into_iter().try_for_each(|run| tiles.fill(run))
    }

    /// The points beyond the edges that stand for live cells.
    ///
    /// Where edges are joined both ways, they all lie beside the cells that life itself sees across an edge.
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
        let (mut facing, mut images) = (HashMap::<Point, Rect>::new(), Vec::new());
        for live in self.border.iter().filter(|&&id| !tiles.is_empty(id)).filter_map(|&id| tiles.live_rect(id)) {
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

fn reach(tiles: &Tiles) -> i64 {
    i64::from(tiles.kernel().longest_tile_step()) * tiles.kernel().range() as i64
}
