//! The grid for soups of any size: the sparse engine's tiles.

use super::grid::{INTERVAL, SAFE_DISTANCE, SoupGrid, approaches};
use super::tile_counts::TileCounts;
use crate::analysis::component::Component;
use crate::analysis::shape::Shape;
use crate::base::Result;
use crate::base::geometry::{Point, Rect};
use crate::engine::Job;
use crate::engine::sparse::tiles::{TileId, Tiles};
use crate::kernel::TILE_SIDE;
use crate::pattern::Soup;
use crate::pattern::run::CellRun;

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

    /// Where the cells of all tiles but one are.
    fn others(&self, tile: TileId) -> impl Iterator<Item = Rect> {
        self.counts.occupied().filter(move |(id, _)| *id != tile).map(|(_, other)| other.rect)
    }
}

impl SoupGrid for TileGrid {
    type Candidate = TileId;

    fn load(&mut self, soup: &Soup) -> Result<()> {
        let (area, side) = (soup.area(), TILE_SIDE as i64);
        Tiles::check_soup(&self.job, soup)?;
        self.tiles.clear();
        let corner = area.corner() + Point::new(side / 2, side / 2);
        soup.words(&area.into(), |bits, at| self.tiles.fill_bits(at + corner, bits))?;
        self.counts.reset(&self.tiles);
        Ok(())
    }

    fn advance(&mut self) -> Result<bool> {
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
