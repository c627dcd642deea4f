//! The engine that computes only where something changes.
//!
//! `tiles` keeps infinite space as square tiles, and advances those that are awake. `edges` makes a finite board of
//! that space. This file takes the steps, and stops early when all tiles sleep.

mod edges;
pub(crate) mod tiles;

use self::edges::Edges;
use self::tiles::{TILES_PER_THREAD, Tiles};
use super::{Deadline, Engine, Job};
use crate::base::{Count, Result};
use crate::pattern::Pattern;
use crate::pattern::store::{Cells, choose_origin, runs_from};

/// The tile steps between two checks of the deadline.
const WORK_PER_CHECK: usize = 1 << 10;

/// Refuses a random start whose tiles could not fit, before any of it is made.
pub(super) fn check_memory(job: &Job, pattern: &Pattern) -> Result<()> {
    pattern.soup().map_or(Ok(()), |soup| Tiles::check_soup(job, soup))
}

pub(super) struct Sparse {
    tiles: Tiles,
    edges: Option<Edges>,
    threads: usize,
    odd: bool,
}

impl Sparse {
    pub fn new(job: &Job, cells: &dyn Cells, odd: bool) -> Result<Self> {
        let mut tiles = Tiles::new(job)?;
        if cells.as_tree().is_some() {
            // A tree may hold more cells than could be listed in hours. They need at least this many tiles, so a
            // pattern that cannot fit is refused at once.
            tiles.reserve(cells.population().to_f64() / tiles.packing().side.pow(2) as f64)?;
        }
        tiles.origin = choose_origin(cells, &*job.board);
        runs_from(cells, &tiles.origin.clone(), |run| {
            job.check_interrupt()?;
            tiles.reserve((tiles.ids().len() + run.length as usize / tiles.packing().side) as f64)?;
            tiles.fill(run)
        })?;
        let edges = (!job.board.is_unbounded()).then(|| Edges::new(job.board.clone()));
        Ok(Self { tiles, edges, threads: job.threads(), odd })
    }

    /// Takes one step of at most `limit` generations, and returns its length, or 0 if it was broken off.
    fn step(&mut self, limit: u64) -> Result<u64> {
        let mut generations = limit.min(self.tiles.kernel().longest_tile_step().into());
        if let Some(edges) = &mut self.edges
            && edges.are_near(&self.tiles)
        {
            generations = 1;
            edges.step(&mut self.tiles, self.odd)?;
        } else {
            self.tiles.step(generations as u32, self.odd)?;
        }
        if self.tiles.is_aborted() {
            return Ok(0);
        }
        self.odd ^= generations % 2 == 1;
        Ok(generations)
    }

    fn run(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        let most = limit.at_most(u64::MAX);
        let mut done = 0;
        let mut work = 0;
        while done < most {
            let room = self.tiles.make_room();
            let was_renumbered = !matches!(room, Ok(false));
            if was_renumbered && let Some(edges) = &mut self.edges {
                edges.forget();
            }
            if let Err(error) = room {
                // The caller must first learn of the generations taken so far. Its next call then fails again.
                return if done > 0 { Ok(done.into()) } else { Err(error) };
            }
            let generations = self.step(most - done)?;
            if generations == 0 {
                break;
            }
            done += generations;
            if self.tiles.awake().is_empty() && (generations % 2 == 0 || !self.tiles.kernel().alternates()) {
                // All tiles sleep, so every further step of this length leaves the cells as they are.
                let left = limit.saturating_sub(&done.into()).0;
                let skipped = &left - &left % generations;
                self.odd ^= skipped.bit(0);
                return Ok(Count(skipped + done));
            }
            work += 1 + self.tiles.awake().len() * self.tiles.kernel().tile_cost();
            if work >= WORK_PER_CHECK {
                work = 0;
                if deadline.is_over() {
                    break;
                }
            }
        }
        Ok(done.into())
    }
}

impl Engine for Sparse {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        self.tiles.watch(deadline.interrupt);
        let is_busy = self.tiles.awake().len() * self.tiles.kernel().tile_cost() >= TILES_PER_THREAD;
        super::parallel::in_pool(if is_busy { self.threads } else { 1 }, || self.run(limit, deadline))
    }

    fn cells(&self) -> &dyn Cells {
        &self.tiles
    }

    fn describe(&self) -> String {
        format!("sparse ({})", self.tiles.kernel().describe())
    }
}
