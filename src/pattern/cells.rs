//! The questions that any store of cells can answer.

use super::quadtree::Quadtree;
use super::shade::shade_by_runs;
use crate::count::Count;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::rule::State;

/// Cells in one state other than 0, side by side in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub state: State,
}

impl Run {
    pub fn cell(point: Point, state: State) -> Self {
        Self { x: point.x, y: point.y, length: 1, state }
    }

    #[inline]
    pub fn end(&self) -> i64 {
        self.x + self.length
    }

    /// The part that lies in a rectangle, measured from its corner.
    pub fn within(self, rect: Rect) -> Option<Self> {
        let (start, end) = (self.x.max(rect.left), self.end().min(rect.right));
        let part = Self { x: start - rect.left, y: self.y - rect.top, length: end - start, ..self };
        (start < end && (rect.top..rect.bottom).contains(&self.y)).then_some(part)
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.x..self.end()).map(move |x| Point::new(x, self.y))
    }
}

/// A picture of `width` by `height` pixels, each over `span` by `span` cells.
#[derive(Clone, Debug)]
pub(crate) struct Zoom {
    pub corner: Position,
    pub span: Count,
    pub width: usize,
    pub height: usize,
}

/// Read-only cells, wherever they are kept. Patterns and engines all offer this, so a writer or a
/// picture never needs a copy. The provided methods go through [`Cells::runs`]; a store overrides
/// those that it can answer faster.
pub(crate) trait Cells {
    /// The number of cells in any state but 0.
    fn population(&self) -> Count;

    /// The smallest rectangle around them.
    fn bounds(&self) -> Option<Bounds>;

    /// Visits the runs in `window` in reading order, measured from its corner. Runs that touch may
    /// come in pieces.
    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run));

    /// Fills `states` with the window's cells, row by row.
    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        self.runs(window, &mut |run| {
            let start = (run.y * window.width + run.x) as usize;
            states[start..start + run.length as usize].fill(run.state);
        });
    }

    /// Fills `words` with a bit for each cell that is not 0, lowest bit first. Every row starts a
    /// new word, and bits beyond the window are clear.
    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        paint_bits_by_runs(self, window, words);
    }

    /// Fills `shares` with the part of each pixel that lives, from 0 to 1. It is above 0 wherever
    /// anything lives, however little.
    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        shade_by_runs(self, zoom, shares);
    }

    /// The cells as a tree whose root is centred on `center`: that is the top left cell of the
    /// root's south-east quarter.
    fn tree(&self, center: &Position) -> Quadtree {
        Quadtree::from_runs(self).centered(center)
    }
}

pub(crate) fn paint_bits_by_runs(cells: &(impl Cells + ?Sized), window: &Window, words: &mut [u64]) {
    words.fill(0);
    let stride = (window.width as usize).div_ceil(64);
    cells.runs(window, &mut |run| {
        set_bits(&mut words[run.y as usize * stride..], run.x as usize, run.length as usize);
    });
}

/// Adds up to 64 cells, the first of them `at` a place in the window, to what [`Cells::paint_bits`] fills.
#[inline]
pub(crate) fn or_bits(words: &mut [u64], window: &Window, cells: u64, at: Point) {
    let index = at.y as usize * (window.width as usize).div_ceil(64) + at.x as usize / 64;
    let spread = u128::from(cells) << (at.x as usize % 64);
    words[index] |= spread as u64;
    if spread >> 64 != 0 {
        words[index + 1] |= (spread >> 64) as u64;
    }
}

pub(crate) fn set_bits(words: &mut [u64], mut start: usize, length: usize) {
    let end = start + length;
    while start < end {
        let count = (64 - start % 64).min(end - start);
        words[start / 64] |= (u64::MAX >> (64 - count)) << (start % 64);
        start += count;
    }
}

/// Visits the runs of set bits in `word`, whose lowest bit lies at `start`.
pub(crate) fn visit_bit_runs(mut word: u64, start: Point, visit: &mut (impl FnMut(Run) + ?Sized)) {
    while word != 0 {
        let first = word.trailing_zeros();
        let length = (word >> first).trailing_ones();
        visit(Run { x: start.x + i64::from(first), y: start.y, length: length.into(), state: 1 });
        word &= word.wrapping_add(1 << first);
    }
}

/// Visits the runs in `states`, whose first cell lies at `start`.
pub(crate) fn visit_state_runs(states: &[State], start: Point, visit: &mut (impl FnMut(Run) + ?Sized)) {
    let mut x = start.x;
    for same in states.chunk_by(|a, b| a == b) {
        let length = same.len() as i64;
        if same[0] != 0 {
            visit(Run { x, y: start.y, length, state: same[0] });
        }
        x += length;
    }
}
