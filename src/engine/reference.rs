//! The engine that the others are tested against: one cell at a time, for any board and rule.

use super::{Engine, Job};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Window};
use crate::pattern::Pattern;
use crate::pattern::cells::{Cells, Run};
use crate::pattern::run_list::RunList;

pub(super) struct Reference {
    job: Job,
    cells: RunList,
}

impl Reference {
    pub fn new(job: &Job, pattern: &Pattern) -> Result<Self> {
        let cells = match pattern.bounds() {
            Some(bounds) => RunList::copy(pattern.cells(), &bounds.to_window().ok_or(Error::limit("too wide"))?),
            None => RunList::default(),
        };
        Ok(Self { job: job.clone(), cells })
    }
}

impl Engine for Reference {
    fn advance(&mut self, _limit: &Count) -> Result<Count> {
        let Job { board, rule, .. } = &self.job;
        let live = self.cells.bounds().and_then(|b| b.to_window()?.seen_from(&Default::default())).unwrap_or_default();
        let area: Rect = board.finite_area().unwrap_or(live.grown(rule.range()));
        let mut states = vec![0; (area.width() * area.height()) as usize];
        self.cells.paint(&Window::from(area), &mut states);
        let state = |point: Point| {
            let point =
                if area.contains(point) { Some(point) } else { board.finite_area().and_then(|_| board.wrap(point)) };
            point.map_or(0, |point| states[((point.y - area.top) * area.width() + point.x - area.left) as usize])
        };
        let mut next = RunList::default();
        let mut neighbors = Vec::new();
        for point in area.points() {
            neighbors.clear();
            neighbors.extend(rule.neighborhood().iter().map(|&offset| state(point + offset)));
            match rule.next(state(point), &neighbors) {
                0 => {}
                state => next.push(Run::cell(point, state)),
            }
        }
        self.cells = next;
        Ok(1.into())
    }

    fn cells(&self) -> &dyn Cells {
        &self.cells
    }

    fn describe(&self) -> String {
        "reference".to_owned()
    }
}
