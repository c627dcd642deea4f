//! The engine that the others are tested against: one cell at a time, for any board and rule.

use hashbrown::{HashMap, HashSet};

use super::{Engine, Job, Slice};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Point, Position, Rect};
use crate::pattern::cells::{Cells, Run};
use crate::pattern::run_list::RunList;
use crate::rule::State;

/// A generous guess at what a cell takes in the maps and lists below.
const BYTES_PER_CELL: f64 = 256.0;

pub(super) struct Reference {
    job: Job,
    /// The cells that differ from the background.
    cells: RunList,
    /// The state of empty space in this generation and the next.
    backgrounds: [State; 2],
}

impl Reference {
    pub fn new(job: &Job, cells: &dyn Cells, odd: bool) -> Result<Self> {
        let mut backgrounds = if job.is_endless() { job.rule.backgrounds()? } else { [0, 0] };
        backgrounds.rotate_left(odd.into());
        let mut reference = Self { job: job.clone(), cells: RunList::default(), backgrounds };
        reference.afford(cells.population().to_f64())?;
        if let Some(bounds) = cells.bounds() {
            let origin = if job.board.is_unbounded() { bounds.corner.clone() } else { Position::default() };
            let placed = bounds.to_window().and_then(|window| Some((window.corner.offset_from(&origin)?, window)));
            let (corner, window) = placed.ok_or(Error::limit(
                "the pattern is spread too widely for the reference engine; use --engine hashlife",
            ))?;
            cells.runs(&window, &mut |run| {
                reference.cells.push(Run { x: run.x + corner.x, y: run.y + corner.y, ..run })
            });
            reference.cells.origin = origin;
        }
        Ok(reference)
    }

    fn afford(&self, cells: f64) -> Result<()> {
        self.job.afford(cells * BYTES_PER_CELL, || "the reference engine".to_owned())
    }

    /// Every cell that might differ from the background in the next generation.
    fn candidates(&self, live: &HashMap<Point, State>) -> Result<Vec<Point>> {
        let board = &*self.job.board;
        if let Some(area) = board.finite_area() {
            self.afford(area.width() as f64 * area.height() as f64)?;
            return Ok(area.points().collect());
        }
        self.afford(live.len() as f64)?;
        let range = self.job.rule.range();
        let near = live.keys().flat_map(|&cell| Rect::new(cell, 1, 1).grown(range).points());
        Ok(near.filter_map(|point| board.cell_at(point)).collect::<HashSet<_>>().into_iter().collect())
    }
}

impl Engine for Reference {
    fn advance(&mut self, _limit: &Count, _slice: Slice) -> Result<Count> {
        let Job { board, rule, .. } = &self.job;
        let [now, then] = self.backgrounds;
        let live: HashMap<_, _> =
            self.cells.iter().flat_map(|run| run.points().map(move |cell| (cell, run.state))).collect();
        let state = |point: Point| board.cell_at(point).and_then(|cell| live.get(&cell).copied()).unwrap_or(0) ^ now;

        let (mut next, mut neighbors) = (Vec::new(), Vec::new());
        for cell in self.candidates(&live)? {
            neighbors.clear();
            neighbors.extend(rule.neighborhood().iter().map(|&offset| state(cell + offset)));
            match rule.next(state(cell), &neighbors).min((rule.states() - 1) as State) ^ then {
                0 => {}
                state => next.push(Run::cell(cell, state)),
            }
        }

        let origin = std::mem::take(&mut self.cells.origin);
        self.cells = RunList::from_unsorted(next);
        self.cells.origin = origin;
        self.backgrounds = [then, now];
        Ok(1.into())
    }

    fn cells(&self) -> &dyn Cells {
        &self.cells
    }

    fn describe(&self) -> String {
        "reference".to_owned()
    }
}
