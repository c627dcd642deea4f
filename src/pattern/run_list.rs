//! Cells listed as runs.

use super::cells::{Cells, Run};
use crate::count::Count;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::rule::State;

/// Runs in reading order, measured from an origin. No two overlap, and no two that touch have the
/// same state, so equal cells make equal lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunList {
    pub origin: Position,
    runs: Vec<Run>,
}

impl RunList {
    /// Lists runs given in any order. Runs may overlap where they have the same state.
    pub fn from_unsorted(mut runs: Vec<Run>) -> Self {
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        let mut list = Self::default();
        runs.into_iter().for_each(|run| list.push(run));
        list
    }

    /// Copies the cells in a window.
    pub fn copy(cells: &(impl Cells + ?Sized), window: &Window) -> Self {
        let mut list = Self { origin: window.corner.clone(), runs: Vec::new() };
        cells.runs(window, &mut |run| list.push(run));
        list
    }

    /// Adds a run that starts no earlier than the last one.
    pub fn push(&mut self, run: Run) {
        match self.runs.last_mut() {
            Some(last) if last.y == run.y && last.state == run.state && last.end() >= run.x => {
                last.length = last.length.max(run.end() - last.x);
            }
            _ => self.runs.push(run),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Run> + '_ {
        self.runs.iter().copied()
    }

    pub fn highest_state(&self) -> State {
        self.iter().map(|run| run.state).max().unwrap_or(0)
    }

    /// The smallest rectangle around the cells, measured from the origin.
    pub fn rect(&self) -> Option<Rect> {
        self.iter().map(|run| Rect::new(Point::new(run.x, run.y), run.length, 1)).reduce(|a, b| a.union(&b))
    }
}

impl Cells for RunList {
    fn population(&self) -> Count {
        Count(self.iter().map(|run| run.length as u128).sum::<u128>().into())
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Window::at(&self.origin, self.rect()?).into())
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        let Some(rect) = window.seen_from(&self.origin) else { return };
        let first = self.runs.partition_point(|run| run.y < rect.top);
        for run in self.runs[first..].iter().take_while(|run| run.y < rect.bottom) {
            let (start, end) = (run.x.max(rect.left), run.end().min(rect.right));
            if start < end {
                visit(Run { x: start - rect.left, y: run.y - rect.top, length: end - start, state: run.state });
            }
        }
    }
}
