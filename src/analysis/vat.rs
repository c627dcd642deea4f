//! The vessel for soups of any size: the sparse engine's tiles.

use super::part::Part;
use super::shape::Shape;
use super::survey::Survey;
use super::vessel::{BERTH, LOOK, Vessel, heads_for};
use crate::engine::Job;
use crate::engine::sparse::tiles::{TileId, Tiles};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::kernel::TILE_SIDE;
use crate::pattern::Soup;
use crate::pattern::cells::Run;

/// Fewer tiles than this are not worth sweeping.
const FEW_TILES: usize = 1024;

pub(super) struct Vat {
    job: Job,
    tiles: Tiles,
    survey: Survey,
    sweep_at: usize,
}

impl Vat {
    pub fn new(job: &Job) -> Result<Self> {
        Ok(Self { job: job.clone(), tiles: Tiles::new(job.kernel()?, 1)?, survey: Survey::default(), sweep_at: 0 })
    }

    fn afford(&self, tiles: f64) -> Result<()> {
        self.job.afford(Tiles::bytes_for(self.tiles.packing(), tiles), || "each thread's soup".to_owned())
    }

    /// Where the cells of all tiles but one are.
    fn others(&self, tile: TileId) -> impl Iterator<Item = Rect> {
        self.survey.inhabited().filter(move |(id, _)| *id != tile).map(|(_, other)| other.rect)
    }
}

impl Vessel for Vat {
    type Traveller = TileId;

    fn pour(&mut self, soup: &Soup) -> Result<()> {
        let (area, side) = (soup.area(), TILE_SIDE as i64);
        self.afford((area.width() as f64 / side as f64).ceil() * (area.height() as f64 / side as f64).ceil())?;
        self.tiles.clear();
        self.sweep_at = FEW_TILES;
        let (corner, mut poured) = (area.corner() + Point::new(side / 2, side / 2), Ok(()));
        soup.words(&area.into(), |bits, at| {
            if poured.is_ok() {
                poured = self.tiles.fill_bits(at + corner, bits);
            }
        });
        self.survey.reset(&self.tiles);
        poured
    }

    fn advance(&mut self) -> Result<bool> {
        if self.tiles.ids().len() > self.sweep_at {
            self.tiles.sweep();
            self.survey.reset(&self.tiles);
            self.sweep_at = 2 * self.tiles.ids().len() + FEW_TILES;
            self.afford(self.tiles.ids().len() as f64)?;
        }
        let step = self.tiles.kernel().longest_tile_step();
        for _ in 0..LOOK / u64::from(step) {
            self.survey.mark_awake(&self.tiles);
            self.tiles.step(step, false)?;
        }
        self.survey.update(&self.tiles);
        Ok(true)
    }

    fn population(&self) -> u64 {
        self.survey.population
    }

    fn is_asleep(&self) -> bool {
        self.tiles.awake().is_empty()
    }

    fn cells(&self) -> Shape {
        let mut runs = Vec::with_capacity(self.survey.population as usize);
        self.survey.inhabited().for_each(|(id, _)| self.survey.visit(&self.tiles, id, |run| runs.push(run)));
        Shape::from_unsorted(runs)
    }

    fn changes(&self) -> impl Iterator<Item = Rect> + Clone {
        let patches = self.survey.changed.iter().map(|&id| self.survey.patch(id));
        patches.filter(|patch| patch.population > 0).map(|patch| patch.rect)
    }

    fn travellers(&self) -> &[TileId] {
        &self.survey.travellers
    }

    fn isolated(&self, tile: TileId) -> Option<Shape> {
        let berth = self.survey.patch(tile).rect.grown(BERTH);
        let is_alone = self.others(tile).all(|other| other.intersection(&berth).is_none());
        is_alone.then(|| self.survey.shape(&self.tiles, tile))
    }

    fn has_clear_path(&self, tile: TileId, ship: &Part) -> bool {
        !self.others(tile).any(|other| heads_for(ship, other))
    }

    fn remove(&mut self, tile: TileId) -> Result<()> {
        let shape = self.survey.shape(&self.tiles, tile);
        self.survey.forget(tile);
        shape.runs().iter().try_for_each(|&run| self.tiles.fill(Run { state: 0, ..run }))
    }

    fn insert(&mut self, run: Run) -> Result<()> {
        self.tiles.fill(run)
    }
}
