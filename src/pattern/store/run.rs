//! Runs of cells, which every store can list.

use crate::base::geometry::{Point, Rect};
use crate::rule::State;

/// Cells in one state other than 0, side by side in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub state: State,
}

impl CellRun {
    pub fn cell(point: Point, state: State) -> Self {
        Self { x: point.x, y: point.y, length: 1, state }
    }

    #[inline]
    pub fn end(&self) -> i64 {
        self.x + self.length
    }

    pub fn rect(&self) -> Rect {
        Rect::new(Point::new(self.x, self.y), self.length, 1)
    }

    pub fn contains(&self, cell: Point) -> bool {
        self.y == cell.y && (self.x..self.end()).contains(&cell.x)
    }

    /// The part that lies in a rectangle, measured from its corner.
    pub fn within(self, rect: Rect) -> Option<Self> {
        let start = self.x.max(rect.left);
        let end = self.end().min(rect.right);
        let part = Self { x: start - rect.left, y: self.y - rect.top, length: end - start, ..self };
        (start < end && (rect.top..rect.bottom).contains(&self.y)).then_some(part)
    }

    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    /// Joins `next` to this run if it touches or overlaps it in the same row and state, and says whether it did. `next`
    /// must start no earlier.
    #[inline]
    pub fn absorb(&mut self, next: &Self) -> bool {
        let continues = self.end() >= next.x && self.y == next.y && self.state == next.state;
        if continues {
            self.length = self.length.max(next.end() - self.x);
        }
        continues
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.x..self.end()).map(move |x| Point::new(x, self.y))
    }
}

/// The runs of set bits in `word`, whose lowest bit lies at `start`.
#[inline]
pub(crate) fn bit_runs(mut word: u64, start: Point) -> impl Iterator<Item = CellRun> {
    std::iter::from_fn(move || {
        let first = (word != 0).then(|| word.trailing_zeros())?;
        let length = (word >> first).trailing_ones();
        // The carry runs through the lowest stretch of ones, and so clears it.
        word &= word.wrapping_add(1 << first);
        Some(CellRun { x: start.x + i64::from(first), y: start.y, length: length.into(), state: 1 })
    })
}

/// The runs in `states`, whose first cell lies at `start`.
pub(crate) fn state_runs(states: &[State], Point { mut x, y }: Point) -> impl Iterator<Item = CellRun> {
    states.chunk_by(|a, b| a == b).filter_map(move |same| {
        let run = CellRun { x, y, length: same.len() as i64, state: same[0] };
        x = run.end();
        (run.state != 0).then_some(run)
    })
}

/// The places of the set bits, from the lowest up.
#[inline]
pub(crate) fn set_bit_indices(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index)
    })
}

/// The smallest rectangle around the set bits of a word that lies at `start`.
pub(crate) fn bit_extent(word: u64, start: Point) -> Option<Rect> {
    let first = i64::from(word.trailing_zeros());
    let last = i64::from(word.checked_ilog2()?);
    Some(Rect::new(start + Point::new(first, 0), last - first + 1, 1))
}

/// The smallest rectangle around the cells that are not 0 in a row that lies at `start`.
pub(crate) fn state_extent(states: &[State], start: Point) -> Option<Rect> {
    let first = states.iter().position(|&state| state != 0)?;
    let last = states.iter().rposition(|&state| state != 0)?;
    Some(Rect::new(start + Point::new(first as i64, 0), (last - first + 1) as i64, 1))
}
