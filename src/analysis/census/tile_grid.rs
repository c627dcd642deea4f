//! The grid for soups of any size: the sparse engine's tiles.
//!
//! Beside the tiles it keeps a count of the cells in each, and a rectangle around them. Only the tiles that were awake
//! are counted again at a sample. A candidate for a spaceship is all the cells of one tile.

use super::grid::{INTERVAL, SAFE_DISTANCE, SoupGrid, approaches};
use crate::analysis::ash::component::Component;
use crate::analysis::shape::Shape;
use crate::base::Result;
use crate::base::geometry::{Point, Rect};
use crate::engine::Job;
use crate::engine::sparse::tiles::{TileId, Tiles};
use crate::kernel::TILE_SIDE;
use crate::pattern::Soup;
use crate::pattern::store::{CellRun, bit_runs};

pub(super) struct TileGrid {
    job: Job,
    tiles: Tiles,
    counts: TileCounts,
}

impl TileGrid {
    pub fn new(job: &Job) -> Result<Self> {
        Ok(Self { job: job.clone(), tiles: Tiles::new(job)?, counts: TileCounts::default() })
    }

    /// Starts again, with these cells.
    pub fn load_cells(&mut self, cells: &Shape) -> Result<()> {
        self.tiles.clear();
        cells.runs().iter().try_for_each(|&run| self.tiles.fill(run))?;
        self.recount();
        Ok(())
    }

    /// Advances by one generation, from an even or an `odd` one.
    pub fn step(&mut self, odd: bool) -> Result<()> {
        self.tiles.step(1, odd)?;
        self.recount();
        Ok(())
    }

    fn recount(&mut self) {
        self.counts.reset(&self.tiles);
        self.counts.update(&self.tiles);
    }

    /// The rectangles around the cells of each tile but one.
    fn others(&self, tile: TileId) -> impl Iterator<Item = Rect> {
        self.counts.occupied().filter(move |(id, _)| *id != tile).map(|(_, other)| other.rect)
    }
}

impl SoupGrid for TileGrid {
    type Candidate = TileId;

    fn load(&mut self, soup: &Soup) -> Result<()> {
        let area = soup.area();
        let side = TILE_SIDE as i64;
        Tiles::check_soup(&self.job, soup)?;
        self.tiles.clear();
        // A small soup starts in the middle of a tile, so that it takes longest to wake others.
        let corner = area.corner() + Point::new(side / 2, side / 2);
        soup.words(&area.into(), |bits, at| self.tiles.fill_bits(at + corner, bits))?;
        self.counts.reset(&self.tiles);
        Ok(())
    }

    fn advance(&mut self) -> Result<bool> {
        // Making room may renumber the tiles.
        if self.tiles.make_room()? {
            self.counts.reset(&self.tiles);
        }
        let step = self.tiles.kernel().longest_tile_step();
        for _ in 0..INTERVAL / u64::from(step) {
            self.counts.mark_awake(&self.tiles);
            self.tiles.step(step, false)?;
        }
        self.counts.update(&self.tiles);
        Ok(true)
    }

    fn population(&self) -> u64 {
        self.counts.population
    }

    fn is_asleep(&self) -> bool {
        self.tiles.awake().is_empty()
    }

    fn cells(&self) -> Shape {
        let mut runs = Vec::with_capacity(self.counts.population as usize);
        self.counts.occupied().for_each(|(id, _)| self.counts.visit(&self.tiles, id, |run| runs.push(run)));
        Shape::from_unsorted(runs)
    }

    fn changes(&self) -> impl Iterator<Item = Rect> + Clone {
        let counts = self.counts.changed.iter().map(|&id| self.counts.count(id));
        counts.filter(|count| count.population > 0).map(|count| count.rect)
    }

    fn candidates(&self) -> &[TileId] {
        &self.counts.candidates
    }

    fn isolated(&self, tile: TileId) -> Option<Shape> {
        let surroundings = self.counts.count(tile).rect.grown(SAFE_DISTANCE);
        let is_alone = self.others(tile).all(|other| other.intersection(&surroundings).is_none());
        is_alone.then(|| self.counts.shape(&self.tiles, tile))
    }

    fn has_clear_path(&self, tile: TileId, ship: &Component) -> bool {
        !self.others(tile).any(|other| approaches(ship, other))
    }

    fn remove(&mut self, tile: TileId) -> Result<()> {
        let shape = self.counts.shape(&self.tiles, tile);
        self.counts.forget(tile);
        shape.runs().iter().try_for_each(|&run| self.tiles.fill(CellRun { state: 0, ..run }))
    }

    fn insert(&mut self, run: CellRun) -> Result<()> {
        self.tiles.fill(run)
    }
}

/// The live cells of one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TileCount {
    population: u64,
    rect: Rect,
}

impl TileCount {
    #[inline(always)]
    fn of(tiles: &Tiles, id: TileId) -> Self {
        let mut population = 0;
        // A bit for each column, and for each row, that has a live cell.
        let mut columns = 0_u64;
        let mut rows = 0_u64;
        for (y, &row) in tiles.cells(id)[..TILE_SIDE].iter().enumerate() {
            population += u64::from(row.count_ones());
            columns |= row;
            rows |= u64::from(row != 0) << y;
        }
        if population == 0 {
            return Self::default();
        }
        Self { population, rect: Rect::around_bits(tiles.rect(id).corner(), columns, rows) }
    }

    /// Whether this looks like `before` in another place.
    fn has_moved(&self, before: &Self) -> bool {
        let form = |count: &Self| (count.population, count.rect.width(), count.rect.height());
        form(self) == form(before) && self.rect != before.rect
    }
}

/// A count for each of some [`Tiles`] of two states, kept up to date for the price of the tiles that change.
#[derive(Default)]
struct TileCounts {
    population: u64,
    /// The tiles that may have changed between the last two updates.
    changed: Vec<TileId>,
    /// Those of them that seem to hold nothing but a spaceship.
    candidates: Vec<TileId>,
    counts: Vec<TileCount>,
    /// For each tile, whether it is among the `stale` ones.
    is_stale: Vec<bool>,
    /// The tiles that may have changed since the last update.
    stale: Vec<TileId>,
}

impl TileCounts {
    /// Starts again, on tiles that are new or have been renumbered.
    fn reset(&mut self, tiles: &Tiles) {
        self.population = 0;
        self.counts.clear();
        self.is_stale.clear();
        self.stale.clear();
        self.mark(tiles, tiles.ids());
    }

    /// Notes the tiles that the next step may change. It must be called before each step.
    #[inline]
    fn mark_awake(&mut self, tiles: &Tiles) {
        self.mark(tiles, tiles.awake().iter().copied());
    }

    #[inline]
    fn mark(&mut self, tiles: &Tiles, ids: impl Iterator<Item = TileId>) {
        self.is_stale.resize(tiles.ids().end as usize, false);
        for id in ids {
            // Whether a tile is new here cannot be predicted, so it is not branched on.
            self.stale.push(id);
            let is_known = std::mem::replace(&mut self.is_stale[id as usize], true);
            self.stale.truncate(self.stale.len() - usize::from(is_known));
        }
    }

    /// Counts the stale tiles again.
    fn update(&mut self, tiles: &Tiles) {
        std::mem::swap(&mut self.changed, &mut self.stale);
        self.stale.clear();
        self.candidates.clear();
        self.counts.resize(tiles.ids().end as usize, TileCount::default());
        tiles.kernel().isa().vectorized(
            #[inline(always)]
            || {
                for &id in &self.changed {
                    let count = TileCount::of(tiles, id);
                    let before = std::mem::replace(&mut self.counts[id as usize], count);
                    self.population = self.population + count.population - before.population;
                    self.is_stale[id as usize] = false;
                    if count.has_moved(&before) {
                        self.candidates.push(id);
                    }
                }
            },
        );
    }

    fn count(&self, id: TileId) -> &TileCount {
        &self.counts[id as usize]
    }

    /// The tiles that had cells at the last update.
    fn occupied(&self) -> impl Iterator<Item = (TileId, &TileCount)> {
        (0..).zip(&self.counts).filter(|(_, count)| count.population > 0)
    }

    /// Notes that a tile has been emptied.
    fn forget(&mut self, id: TileId) {
        self.population -= std::mem::take(&mut self.counts[id as usize]).population;
    }

    /// The cells of one tile.
    fn shape(&self, tiles: &Tiles, id: TileId) -> Shape {
        let mut shape = Shape::default();
        self.visit(tiles, id, |run| shape.push(run));
        shape
    }

    /// Visits the cells of one tile, in reading order.
    fn visit(&self, tiles: &Tiles, id: TileId, mut visit: impl FnMut(CellRun)) {
        let corner = tiles.rect(id).corner();
        let rows = tiles.cells(id);
        let live = self.count(id).rect;
        for y in live.top..live.bottom {
            bit_runs(rows[(y - corner.y) as usize], Point::new(corner.x, y)).for_each(&mut visit);
        }
    }
}
