//! The engine that computes only where something changes.

mod edges;
mod reading;
pub(crate) mod tiles;

use self::edges::Edges;
use self::tiles::{TILES_PER_THREAD, Tiles};
use super::{Engine, Job, Slice};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::pattern::cells::{Cells, Run};
use crate::pattern::{Body, Pattern};

/// The tile steps between two looks at the clock.
const WORK_PER_LOOK: usize = 1 << 10;

/// Refuses a random start whose tiles could not fit, before any of it is made.
pub(super) fn check(job: &Job, pattern: &Pattern) -> Result<()> {
    let Body::Soup(soup) = &*pattern.body else { return Ok(()) };
    let (packing, area) = (job.kernel()?.tile_packing(), soup.area());
    let across = |cells: i64| (cells as f64 / packing.side as f64).ceil();
    let bytes = Tiles::bytes_for(packing, across(area.width()) * across(area.height()));
    job.afford(bytes, || format!("a {}x{} random start", area.width(), area.height()))
}

pub(super) struct Sparse {
    pub job: Job,
    tiles: Tiles,
    edges: Option<Edges>,
    odd: bool,
    /// The number of tiles at which to forget the empty ones.
    sweep_at: usize,
}

impl Sparse {
    pub fn new(job: &Job, cells: &dyn Cells, odd: bool) -> Result<Self> {
        let tiles = Tiles::new(job.kernel()?, job.threads)?;
        let edges = (!job.board.is_unbounded()).then(|| Edges::new(job.board.clone()));
        let mut sparse = Self { job: job.clone(), tiles, edges, odd, sweep_at: 0 };
        let Some(bounds) = cells.bounds() else { return Ok(sparse) };
        // No layout holds the cells in fewer tiles than this, and listing them might never end.
        sparse.afford(cells.population().to_f64() / sparse.tiles.packing().side.pow(2) as f64)?;
        if sparse.edges.is_none() {
            sparse.tiles.origin = bounds.corner.clone();
        }
        let placed =
            bounds.to_window().and_then(|window| Some((window.corner.offset_from(&sparse.tiles.origin)?, window)));
        let Some((corner, window)) = placed else {
            return Err(Error::limit("the pattern is spread too widely for the sparse engine; use --engine hashlife"));
        };
        let mut loaded = Ok(());
        cells.runs(&window, &mut |run| {
            if loaded.is_ok() {
                let tiles = sparse.tiles.ids().len() as i64 + run.length / sparse.tiles.packing().side as i64;
                let run = Run { x: run.x + corner.x, y: run.y + corner.y, ..run };
                loaded = sparse.afford(tiles as f64).and_then(|()| sparse.tiles.fill(run));
            }
        });
        loaded.map(|()| sparse)
    }

    fn afford(&self, tiles: f64) -> Result<()> {
        self.job.afford(Tiles::bytes_for(self.tiles.packing(), tiles), || "the pattern".to_owned())
    }

    /// The memory in use.
    fn bytes(&self) -> f64 {
        Tiles::bytes_for(self.tiles.packing(), self.tiles.ids().len() as f64)
    }

    /// Forgets empty tiles when there may be many, and makes sure that the rest fit the memory.
    fn tidy(&mut self) -> Result<()> {
        if self.tiles.ids().len() > self.sweep_at || self.bytes() > self.job.memory as f64 {
            self.tiles.sweep();
            self.edges.iter_mut().for_each(Edges::forget);
            self.sweep_at = self.tiles.ids().len() * 3 / 2 + 16;
            self.afford(self.tiles.ids().len() as f64)?;
        }
        Ok(())
    }

    /// Takes one step of at most `limit` generations, and returns its length.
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
        self.odd ^= generations % 2 == 1;
        Ok(generations)
    }

    fn run(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        let (most, mut done, mut work) = (limit.at_most(u64::MAX), 0, 0);
        while done < most {
            match self.tidy() {
                // The generations taken so far must be counted first; the next call fails again.
                Err(_) if done > 0 => break,
                tidied => tidied?,
            }
            let generations = self.step(most - done)?;
            done += generations;
            if self.tiles.awake().is_empty() && (generations % 2 == 0 || !self.tiles.kernel().alternates()) {
                // Nothing will ever differ from one such step to the next.
                let left = limit.saturating_sub(&done.into()).0;
                let skipped = &left - &left % generations;
                self.odd ^= skipped.bit(0);
                return Ok(Count(skipped + done));
            }
            work += 1 + self.tiles.awake().len() * self.tiles.kernel().tile_cost();
            if work >= WORK_PER_LOOK {
                work = 0;
                if slice.is_over() {
                    break;
                }
            }
        }
        Ok(done.into())
    }
}

impl Engine for Sparse {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        let is_busy = self.tiles.awake().len() * self.tiles.kernel().tile_cost() >= TILES_PER_THREAD;
        super::workers::among(if is_busy { self.job.threads } else { 1 }, || self.run(limit, slice))
    }

    fn cells(&self) -> &dyn Cells {
        &self.tiles
    }

    fn describe(&self) -> String {
        format!("sparse ({})", self.tiles.kernel().describe())
    }
}
