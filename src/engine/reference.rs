//! The engine that the others are tested against: one cell at a time, for any board and rule.

use hashbrown::{HashMap, HashSet};

use super::{Deadline, Engine, Job};
use crate::base::geometry::{Point, Rect};
use crate::base::{Count, Reservation, Result};
use crate::pattern::store::{CellRun, Cells, RunList, choose_origin, runs_from};
use crate::rule::chance::{Chance, Event};
use crate::rule::{Lattice, State};

/// A generous guess at the bytes that a cell takes in the maps and lists of a step.
const BYTES_PER_CELL: f64 = 256.0;

pub(super) struct Reference {
    job: Job,
    /// The cells that differ from the background.
    cells: RunList,
    /// The state of empty space in this generation and the next.
    backgrounds: [State; 2],
    /// The [number](Chance::generation_number) of this generation.
    generation: u64,
    memory: Reservation,
}

impl Reference {
    pub fn new(job: &Job, cells: &dyn Cells, generation: &Count) -> Result<Self> {
        let mut backgrounds = if job.is_infinite() { job.rule.backgrounds()? } else { [0, 0] };
        backgrounds.rotate_left(generation.is_odd().into());
        let memory = job.budget().reserve(cells.population().to_f64() * BYTES_PER_CELL)?;
        let origin = choose_origin(cells, &*job.board);
        let mut runs = RunList::new(job.budget());
        runs_from(cells, &origin, |run| job.check_interrupt().and_then(|()| runs.push(run)))?;
        runs.origin = origin;
        Ok(Self {
            job: job.clone(),
            cells: runs,
            backgrounds,
            generation: Chance::generation_number(generation),
            memory,
        })
    }

    /// Every cell that might differ from the background in the next generation.
    fn candidates(&mut self, live: &HashMap<Point, State>) -> Result<Vec<Point>> {
        let board = &*self.job.board;
        let range = self.job.rule.range();
        let area = board.finite_area();
        self.memory.resize(area.map_or(live.len() as f64, |area| area.cells()) * BYTES_PER_CELL)?;
        if let Some(area) = area {
            return Ok(area.points().collect());
        }
        // A live cell is felt around itself, and around each point beyond an edge that stands for it.
        let images = live.keys().flat_map(|&cell| board.points_across(Rect::new(cell, 1, 1), range));
        let near = live.keys().copied().chain(images).flat_map(|cell| Rect::new(cell, 1, 1).grown(range).points());
        let mut candidates = HashSet::new();
        for cell in near.filter_map(|point| board.cell_at(point)) {
            self.job.check_interrupt()?;
            candidates.insert(cell);
        }
        Ok(candidates.into_iter().collect())
    }

    /// What becomes of a cell that is in state `now`, and to which the rule gives the state `next`.
    fn after_chance(&self, cell: Point, now: State, next: State) -> State {
        let Some(chance) = &self.job.chance else { return next };
        let Point { x, y } = cell - self.job.board.area().corner();
        chance.draws(0, self.generation).fold(next, |next, draw| match draw.event {
            Event::Update if !draw.happens_at(x as u64, y as u64) => now,
            Event::Flip if draw.happens_at(x as u64, y as u64) => next ^ 1,
            _ => next,
        })
    }
}

impl Engine for Reference {
    fn advance(&mut self, _limit: &Count, _deadline: Deadline) -> Result<Count> {
        let job = self.job.clone();
        let board = &job.board;
        let rule = &job.rule;
        let budget = job.budget();
        let [now, then] = self.backgrounds;
        let mut live = HashMap::new();
        for run in self.cells.iter() {
            job.check_interrupt()?;
            live.extend(run.points().map(|cell| (cell, run.state)));
        }
        let state = |point: Point| board.cell_at(point).and_then(|cell| live.get(&cell).copied()).unwrap_or(0) ^ now;

        let mut next = Vec::new();
        let mut neighbors = Vec::new();
        for cell in self.candidates(&live)? {
            job.check_interrupt()?;
            neighbors.clear();
            let down = if rule.lattice() == Lattice::Triangular && cell.is_odd() { -1 } else { 1 };
            neighbors.extend(rule.neighborhood().iter().map(|at| state(cell + Point::new(at.x, down * at.y))));
            let by_rule = rule.next(state(cell), &neighbors).min((rule.states() - 1) as State);
            match self.after_chance(cell, state(cell), by_rule) ^ then {
                0 => {}
                state => next.push(CellRun::cell(cell, state)),
            }
        }

        let mut next = RunList::from_unsorted(&mut next, budget)?;
        next.origin = std::mem::take(&mut self.cells.origin);
        self.cells = next;
        self.backgrounds = [then, now];
        self.generation = self.generation.wrapping_add(1);
        Ok(1.into())
    }

    fn cells(&self) -> &dyn Cells {
        &self.cells
    }

    fn describe(&self) -> String {
        "reference".to_owned()
    }
}
