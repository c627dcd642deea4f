//! One rank's rows of a board.
//!
//! The band advances many generations on its own, which invalidates as many rows at its top and bottom.
//! Meanwhile the neighbours' borders arrive. The invalid rows are then made again on a small grid,
//! the *edge strip*, which has each old edge of the band beside the border that faces it.

use serde::{Deserialize, Serialize};

use super::world::{Swap, World};
use crate::base::geometry::{Point, Rect};
use crate::base::{Budget, Result};
use crate::board::Topology;
use crate::engine::Job;
use crate::engine::dense::{self, Grid};
use crate::engine::parallel::in_pool;
use crate::pattern::store::{Cells, Raster, RunList};

/// Rows in a border. More mean fewer messages, but more work on the edge strip.
const DEEPEST_BORDER: i64 = 64;

/// How a plane or torus is cut into bands, one for each of the first ranks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Division {
    width: u64,
    height: u64,
    wraps: bool,
    pub(super) bands: usize,
}

impl Division {
    /// `None` if the job has another board, or too few rows for two bands.
    pub fn new(job: &Job, ranks: usize) -> Option<Self> {
        let (width, height) = job.board.width().zip(job.board.height())?;
        let bands = (height / (2 * job.rule.range() as u64)).min(ranks as u64) as usize;
        let ways = [false, true].map(|wraps| Self { width, height, wraps, bands });
        ways.into_iter().find(|way| bands > 1 && Some(way.board()) == job.board.topology())
    }

    pub fn board(&self) -> Topology {
        self.board_of_height(self.height as i64)
    }

    fn board_of_height(&self, rows: i64) -> Topology {
        if self.wraps { Topology::torus(self.width, rows as u64) } else { Topology::plane(self.width, rows as u64) }
    }

    /// Where a band lies on the board.
    pub(super) fn area(&self, band: usize) -> Rect {
        let whole = Rect::centered(self.width as i64, self.height as i64);
        let top = |band: usize| whole.top + (u128::from(self.height) * band as u128 / self.bands as u128) as i64;
        Rect { top: top(band), bottom: top(band + 1), ..whole }
    }

    /// The bands above and below.
    fn neighbors(&self, band: usize) -> [Option<usize>; 2] {
        let (above, below) = ((band + self.bands - 1) % self.bands, (band + 1) % self.bands);
        [(band > 0 || self.wraps).then_some(above), (below > 0 || self.wraps).then_some(below)]
    }
}

pub(super) struct Band {
    world: World,
    neighbors: [Option<usize>; 2],
    pub states: usize,
    /// Where the band lies on the board.
    pub area: Rect,
    /// The band as a board of its own, and so centred on (0, 0).
    grid: Box<dyn Grid>,
    /// For each side, three times the deepest border: the neighbour's rows, and twice as many of ours.
    edge_strip: Box<dyn Grid>,
    range: i64,
    deepest: i64,
}

impl Band {
    /// This rank's band, with the cells that `start` has there.
    pub fn new(world: World, division: &Division, job: &Job, start: &dyn Cells) -> Result<Self> {
        let (area, range) = (division.area(world.rank), job.rule.range());
        let thinnest = (division.height / division.bands as u64) as i64;
        let deepest = (DEEPEST_BORDER.min(thinnest / 2) / range).max(1) * range;
        let grid = |cells, area: Rect| dense::grid(&job.on(division.board_of_height(area.height())), cells, area);
        Ok(Self {
            world,
            neighbors: division.neighbors(world.rank),
            states: job.rule.states(),
            area,
            grid: grid(start, area)?,
            edge_strip: grid(&RunList::new(job.budget()), Rect::centered(area.width(), 6 * deepest))?,
            range,
            deepest,
        })
    }

    /// The cells, which lie [`Band::offset`] from their place on the board.
    pub fn cells(&self) -> &dyn Cells {
        &*self.grid
    }

    pub fn offset(&self) -> Point {
        Rect::centered(self.area.width(), self.area.height()).corner() - self.area.corner()
    }

    /// Replaces the band's rows in an area of the board.
    pub fn load(&mut self, rows: &Raster, area: Rect) {
        self.grid.load(rows, area, (area.top - self.area.top) as usize);
    }

    /// Every band must advance by the same number at the same time.
    pub fn advance(&mut self, generations: u64) {
        in_pool(self.grid.threads(), || {
            let mut left = generations;
            while left > 0 {
                let step = left.min((self.deepest / self.range) as u64);
                self.step(step);
                left -= step;
            }
        });
    }

    fn step(&mut self, generations: u64) {
        let (width, height, depth) = (self.area.width(), self.area.height(), generations as i64 * self.range);
        let rows_of = |grid_height: i64, first: i64, count: i64| {
            Rect::new(Rect::centered(width, grid_height).corner() + Point::new(0, first), width, count)
        };
        // For each side: where its edge lies in the band, and where that edge and the border lie in the edge strip.
        let edges = [0, height - depth];
        let (strip_edges, strip_borders) = ([depth, 4 * depth], [0, 5 * depth]);
        let sides = || (0..2).filter(|side| self.neighbors[*side].is_some());

        let areas = edges.map(|first| rows_of(height, first, depth));
        let outgoing = areas.map(|area| read_rows(&*self.grid, area, self.states));
        let mut incoming = areas.map(|area| dead_rows(area, self.states));
        for side in sides() {
            let inner = rows_of(height, [depth, height - 2 * depth][side], depth);
            self.edge_strip.load(&outgoing[side], areas[side], strip_edges[side] as usize);
            self.edge_strip.load(&*self.grid, inner, ((2 + side as i64) * depth) as usize);
        }

        let [above, below] = &mut incoming;
        let swaps = [(0, above), (1, below)].map(|(side, incoming)| {
            Some(Swap {
                neighbor: self.neighbors[side]?,
                outgoing: outgoing[side].bytes(),
                incoming: incoming.bytes_mut(),
            })
        });
        let mut left = generations;
        self.world.swap_during(swaps, || {
            let batch = left.min(self.grid.batch());
            self.grid.advance(batch);
            left -= batch;
            left > 0
        });

        for side in sides() {
            self.edge_strip.load(&incoming[side], areas[side], strip_borders[side] as usize);
        }
        self.edge_strip.advance(generations);
        for side in sides() {
            self.grid.load(
                &*self.edge_strip,
                rows_of(6 * self.deepest, strip_edges[side], depth),
                edges[side] as usize,
            );
        }
    }
}

/// About the most bytes in one message of a stream of rows.
const PIECE_BYTES: usize = 1 << 22;

/// Cuts an area into pieces of whole rows, from the top down, that are small enough to send.
pub(super) fn pieces(area: Rect, states: usize) -> impl Iterator<Item = Rect> {
    let rows = PIECE_BYTES.div_ceil(Raster::row_bytes(area.width(), states));
    (area.top..area.bottom).step_by(rows).map(move |top| Rect {
        top,
        bottom: area.bottom.min(top + rows as i64),
        ..area
    })
}

/// Messages are small beside a band, and a rank that failed here would leave the others waiting.
fn dead_rows(area: Rect, states: usize) -> Raster {
    Raster::new(area.into(), states, &Budget::unlimited()).expect("the system has memory for a message")
}

pub(super) fn read_rows(cells: &dyn Cells, area: Rect, states: usize) -> Raster {
    let mut rows = dead_rows(area, states);
    rows.paint_from(cells);
    rows
}

pub(super) fn rows_from_bytes(area: Rect, states: usize, bytes: &[u8]) -> Raster {
    let mut rows = dead_rows(area, states);
    rows.bytes_mut().copy_from_slice(bytes);
    rows
}
