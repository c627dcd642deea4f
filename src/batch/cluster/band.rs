//! One rank's rows of a board.
//!
//! Swapping a row with the neighbours for every generation would make the ranks wait for each other all the time. So a
//! band sends its outer `depth` rows to each neighbour, and advances up to 64 generations as if it were a whole board.
//! That leaves its outer `depth` rows wrong, since they depend on the neighbours, whose borders have arrived meanwhile.
//! The wrong rows are then made again on a small grid, the *edge strip*, from six blocks of `depth` old rows each:
//!
//! ```text
//! block 0   the border of the band above
//!       1   this band's top rows           <- right after the step, and copied back
//!       2   the rows below those
//!       3   the rows above the next
//!       4   this band's bottom rows        <- right after the step, and copied back
//!       5   the border of the band below
//! ```
//!
//! Nothing travels further than `depth` rows in the step, so a block is right if the blocks on both sides of it were.
//! Under chance, both grids are told which rows of the board they hold, and so draw the numbers of a single process.

use serde::{Deserialize, Serialize};

use super::world::{Swap, World};
use crate::base::geometry::{Point, Rect};
use crate::base::{Budget, Result};
use crate::board::Topology;
use crate::engine::Job;
use crate::engine::dense::{self, Grid};
use crate::engine::dice::RowNumbers;
use crate::engine::parallel::in_pool;
use crate::pattern::store::{Cells, Raster, RunList};

/// The most rows in a border. More mean fewer messages, but more work on the edge strip.
const DEEPEST_BORDER: i64 = 64;

/// The blocks of rows in the edge strip.
const STRIP_BLOCKS: i64 = 6;

/// About the most bytes in one message of a stream of rows.
const PIECE_BYTES: usize = 1 << 22;

/// How a plane or torus is cut into bands, one for each of the first ranks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Division {
    width: u64,
    height: u64,
    wraps: bool,
    pub(super) bands: usize,
}

impl Division {
    /// The division among as many of the ranks as the rows allow. It is `None` if the board is neither a plane nor a
    /// plain torus, or has too few rows for two bands.
    pub fn new(job: &Job, ranks: usize) -> Option<Self> {
        let (width, height) = job.board.width().zip(job.board.height())?;
        // A band must be at least two borders high, and a border as deep as the rule's range.
        let bands = (height / (2 * job.rule.range() as u64)).min(ranks as u64) as usize;
        let topology = job.board.topology()?;
        let division = Self { width, height, wraps: topology == Topology::torus(width, height), bands };
        (bands > 1 && division.board() == topology).then_some(division)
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

    /// The bands above and below, unless a plane ends there.
    fn neighbors(&self, band: usize) -> [Option<usize>; 2] {
        let above = (band + self.bands - 1) % self.bands;
        let below = (band + 1) % self.bands;
        [(band > 0 || self.wraps).then_some(above), (below > 0 || self.wraps).then_some(below)]
    }
}

/// The rows that one rank steps.
pub(super) struct Band {
    world: World,
    /// The ranks above and below.
    neighbors: [Option<usize>; 2],
    pub states: usize,
    /// Where the band lies on the board.
    pub area: Rect,
    /// The whole board.
    board: Rect,
    /// The band as a board of its own, and so centred on (0, 0).
    grid: Box<dyn Grid>,
    edge_strip: Box<dyn Grid>,
    /// How far a change travels in one generation.
    range: i64,
    /// The depth of the borders in a full step, which is a multiple of the range.
    deepest: i64,
}

impl Band {
    /// This rank's band, with the cells that `start` has there. `generation` is their number among the random numbers.
    pub fn new(world: World, division: &Division, job: &Job, start: &dyn Cells, generation: u64) -> Result<Self> {
        let area = division.area(world.rank);
        let range = job.rule.range();
        let thinnest = (division.height / division.bands as u64) as i64;
        let deepest = (DEEPEST_BORDER.min(thinnest / 2) / range).max(1) * range;
        let grid = |cells, area: Rect| dense::grid(&job.on(division.board_of_height(area.height())), cells, area);
        let board = job.board.area();
        let mut own_grid = grid(start, area)?;
        if let Some(dice) = own_grid.dice() {
            dice.generation = generation;
            dice.rows = RowNumbers::starting_at((area.top - board.top) as u64);
        }
        Ok(Self {
            world,
            neighbors: division.neighbors(world.rank),
            states: job.rule.states(),
            area,
            board,
            grid: own_grid,
            edge_strip: grid(&RunList::new(job.budget()), Rect::centered(area.width(), STRIP_BLOCKS * deepest))?,
            range,
            deepest,
        })
    }

    /// The cells, which lie [`Band::offset`] from their place on the board.
    pub fn cells(&self) -> &dyn Cells {
        &*self.grid
    }

    /// What to add to a place on the board, to find it among the [cells](Band::cells).
    pub fn offset(&self) -> Point {
        Rect::centered(self.area.width(), self.area.height()).corner() - self.area.corner()
    }

    /// Replaces the band's rows in an area of the board.
    pub fn load(&mut self, rows: &Raster, area: Rect) {
        self.grid.load(rows, area, (area.top - self.area.top) as usize);
    }

    /// Advances the band. Every band must advance by the same number at the same time, since they swap borders.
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

    /// Advances by no more generations than one swap of borders serves for.
    fn step(&mut self, generations: u64) {
        let depth = generations as i64 * self.range;
        self.prepare_dice_of_strip(depth);
        let width = self.area.width();
        let height = self.area.height();
        // The block of rows that starts at row `first` of a grid this high.
        let block = |grid_height: i64, first: i64| {
            Rect::new(Rect::centered(width, grid_height).corner() + Point::new(0, first), width, depth)
        };
        let top = Edge { outer: 0, inner: depth, border_in_strip: 0, outer_in_strip: depth, inner_in_strip: 2 * depth };
        let bottom = Edge {
            outer: height - depth,
            inner: height - 2 * depth,
            inner_in_strip: 3 * depth,
            outer_in_strip: 4 * depth,
            border_in_strip: 5 * depth,
        };
        let edges = [top, bottom];
        let sides = || (0..2).filter(|side| self.neighbors[*side].is_some());

        // Keep the old rows near each edge.
        let areas = edges.map(|edge| block(height, edge.outer));
        let outgoing = areas.map(|area| read_rows(&*self.grid, area, self.states));
        let mut incoming = areas.map(|area| dead_rows(area, self.states));
        for side in sides() {
            let edge = edges[side];
            self.edge_strip.load(&outgoing[side], areas[side], edge.outer_in_strip as usize);
            self.edge_strip.load(&*self.grid, block(height, edge.inner), edge.inner_in_strip as usize);
        }

        // Advance the band while the borders travel.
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

        // Make the outer rows again, now beside the borders.
        for side in sides() {
            self.edge_strip.load(&incoming[side], areas[side], edges[side].border_in_strip as usize);
        }
        self.edge_strip.advance(generations);
        for side in sides() {
            let edge = edges[side];
            let right_rows = block(STRIP_BLOCKS * self.deepest, edge.outer_in_strip);
            self.grid.load(&*self.edge_strip, right_rows, edge.outer as usize);
        }
    }

    /// Tells the edge strip the band's generation, and which rows of the board its blocks of this depth are.
    fn prepare_dice_of_strip(&mut self, depth: i64) {
        let Some((strip, band)) = self.edge_strip.dice().zip(self.grid.dice()) else { return };
        let board_height = self.board.height();
        let firsts = [self.area.top - depth, self.area.bottom - 2 * depth];
        strip.generation = band.generation;
        strip.rows = RowNumbers {
            firsts: firsts.map(|y| (y - self.board.top).rem_euclid(board_height) as u64),
            first_length: (STRIP_BLOCKS / 2 * depth) as u64,
            board_height: board_height as u64,
        };
    }
}

/// The first rows of the blocks at the top or the bottom of a band, in the band and in the edge strip.
#[derive(Clone, Copy)]
struct Edge {
    /// The block that touches the neighbour.
    outer: i64,
    /// The block next to that one.
    inner: i64,
    outer_in_strip: i64,
    inner_in_strip: i64,
    /// The neighbour's own outer block.
    border_in_strip: i64,
}

/// Cuts an area into pieces of whole rows, from the top down, that are small enough to send.
pub(super) fn pieces(area: Rect, states: usize) -> impl Iterator<Item = Rect> {
    let rows = PIECE_BYTES.div_ceil(Raster::row_bytes(area.width(), states));
    (area.top..area.bottom).step_by(rows).map(move |top| Rect {
        top,
        bottom: area.bottom.min(top + rows as i64),
        ..area
    })
}

/// Empty rows for a message. They draw on no budget: messages are small beside a band, and a rank that failed here
/// would leave the others waiting.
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
