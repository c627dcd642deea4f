//! Running one soup after another until it is proved to be ash.
//!
//! Tiles of ash sleep, so spaceships would be most of the work. One that is clear of everything is
//! taken off the tiles and only kept track of. Should anything come near its path, it is put back in
//! time, so the outcome is exactly that of running it all along.

use super::ash::Prover;
use super::part::{Part, Track};
use super::pulse::{Effort, Pulse};
use super::shape::Shape;
use super::space::{Halt, Space, Step};
use super::survey::Survey;
use crate::count::Count;
use crate::engine::sparse::tiles::{TileId, Tiles};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::kernel::TILE_SIDE;
use crate::pattern::Soup;
use crate::pattern::cells::Run;

/// The generations from one look at the soup to the next. Most periods that occur divide it.
const LOOK: u64 = 24;

/// Cells farther than this from a spaceship cannot touch it before the next look.
const BERTH: Point = Point::new(LOOK as i64 + 2, LOOK as i64 + 2);

/// A soup with this many cells more than its area is taken to have exploded.
const MOST_GROWTH: u64 = 30_000;

/// Periods up to this are looked for however young the soup is.
const SHORT_PERIODS: u64 = 64;

/// Fewer tiles than this are not worth sweeping.
const FEW_TILES: usize = 1024;

pub(super) struct Kettle {
    pub prover: Prover,
    limit: u64,
    tiles: Tiles,
    survey: Survey,
    /// The spaceships that are off the tiles, where they are at the latest look.
    ships: Vec<Part>,
    ship_population: u64,
    sweep_at: usize,
}

impl Kettle {
    /// The rule must have two states and range 1.
    pub fn new(space: &Space, limit: &Count) -> Result<Self> {
        Ok(Self {
            prover: Prover::new(space.clone()),
            limit: limit.at_most(u64::MAX / 4),
            tiles: Tiles::new(space.job().kernel()?, 1)?,
            survey: Survey::default(),
            ships: Vec::new(),
            ship_population: 0,
            sweep_at: 0,
        })
    }

    /// Says whether the soup settles, and if so leaves its parts with the prover.
    pub fn boil(&mut self, soup: &Soup) -> Step<bool> {
        let most_cells = MOST_GROWTH + self.pour(soup)?;
        let (mut pulse, mut time) = (Pulse::default(), 0);
        loop {
            self.advance()?;
            time += LOOK;
            let population = self.survey.population + self.ship_population;
            if population > most_cells {
                return Ok(false);
            }
            let is_last = time >= self.limit;
            if let Some(effort) = pulse.read(population, self.tiles.awake().is_empty(), is_last)
                && self.prove(time, effort)?
            {
                return Ok(true);
            }
            if is_last {
                return Ok(false);
            }
            // A ship that has just come back is not in the survey yet.
            if !self.recall_ships()? {
                (0..self.survey.travellers.len()).try_for_each(|index| self.launch(self.survey.travellers[index]))?;
            }
        }
    }

    /// Starts on a soup, in the middle of a tile, and returns its area.
    fn pour(&mut self, soup: &Soup) -> Result<u64> {
        let area = soup.area();
        self.afford(
            (area.width() as f64 / TILE_SIDE as f64).ceil() * (area.height() as f64 / TILE_SIDE as f64).ceil(),
        )?;
        self.tiles.clear();
        self.ships.clear();
        (self.ship_population, self.sweep_at) = (0, FEW_TILES);
        let (corner, mut poured) = (area.corner() + Point::new(TILE_SIDE as i64 / 2, TILE_SIDE as i64 / 2), Ok(()));
        soup.words(&area.into(), |bits, at| {
            if poured.is_ok() {
                poured = self.tiles.fill_bits(at + corner, bits);
            }
        });
        self.survey.reset(&self.tiles);
        poured.map(|()| (area.width() * area.height()) as u64)
    }

    fn afford(&self, tiles: f64) -> Result<()> {
        let job = self.prover.orbits.space.job();
        job.afford(Tiles::bytes_for(self.tiles.packing(), tiles), || "each thread's soup".to_owned())
    }

    /// Goes on to the next look.
    fn advance(&mut self) -> Step<()> {
        if self.prover.orbits.space.job().interrupt.is_raised() {
            return Err(Halt::GaveUp);
        }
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
        self.ships.iter_mut().for_each(|ship| ship.travel(LOOK as i64));
        Ok(())
    }

    fn prove(&mut self, time: u64, effort: Effort) -> Step<bool> {
        let mut runs = Vec::with_capacity((self.survey.population + self.ship_population) as usize);
        self.survey.inhabited().for_each(|(id, _)| self.survey.visit(&self.tiles, id, |run| runs.push(run)));
        runs.extend(self.ships.iter().flat_map(|ship| ship.cells_at(&self.prover.orbits[ship.orbit], 0)));
        let (cells, longest) = (Shape::from_unsorted(runs), (time / 8).max(SHORT_PERIODS));
        match effort {
            Effort::Quick => self.prover.prove_across(&cells, self.prover.orbits.space.reach, SHORT_PERIODS),
            Effort::Thorough => self.prover.prove(&cells, time, longest),
        }
    }

    /// Takes the cells of a tile off it, if they are a spaceship with a clear path.
    fn launch(&mut self, tile: TileId) -> Step<()> {
        let patch = *self.survey.patch(tile);
        let others = || self.survey.inhabited().filter(|(id, _)| *id != tile).map(|(_, other)| other.rect);
        if others().any(|other| other.intersection(&patch.rect.grown(BERTH.x)).is_some()) {
            return Ok(());
        }
        let (orbits, mut shape) = (&mut self.prover.orbits, self.survey.shape(&self.tiles, tile));
        let place = orbits.space.lift(&mut shape);
        let orbit =
            orbits.find(&shape, LOOK)?.filter(|&id| orbits[id].moves() && LOOK.is_multiple_of(orbits[id].period()));
        let Some(ship) = orbit.map(|id| Part::new(id, &orbits[id], place)) else { return Ok(()) };
        let reach = orbits.space.within(orbits.space.reach);
        let is_blocked = others().any(|other| heads_for(&ship, other));
        if is_blocked || self.ships.iter().any(|other| ship.track.meets(&other.track, reach)) {
            return Ok(());
        }
        shape.shifted(place).try_for_each(|run| self.tiles.fill(Run { state: 0, ..run }))?;
        self.survey.forget(tile);
        self.ship_population += patch.population;
        self.ships.push(ship);
        Ok(())
    }

    /// Puts back the spaceships whose paths are no longer clear, and says whether there were any. Each
    /// was clear of every tile when it left, so only one that has changed since can be in its way.
    fn recall_ships(&mut self) -> Result<bool> {
        let away = self.ships.len();
        if away == 0 {
            return Ok(false);
        }
        let patches = self.survey.changed.iter().map(|&id| self.survey.patch(id));
        let changed = patches.filter(|patch| patch.population > 0).map(|patch| patch.rect);
        let Some(all) = changed.clone().reduce(|a, b| a.union(&b)) else { return Ok(false) };
        let is_threatened = |ship: &mut Part| heads_for(ship, all) && changed.clone().any(|rect| heads_for(ship, rect));
        for ship in self.ships.extract_if(.., is_threatened) {
            for run in ship.cells_at(&self.prover.orbits[ship.orbit], 0) {
                self.tiles.fill(run)?;
                self.ship_population -= run.length as u64;
            }
        }
        Ok(self.ships.len() < away)
    }
}

/// Whether a spaceship ever comes within the berth of a rectangle.
fn heads_for(ship: &Part, rect: Rect) -> bool {
    ship.track.meets(&Track::still(rect), BERTH)
}
