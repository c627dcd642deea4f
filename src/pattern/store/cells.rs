//! The questions that any store of cells can answer.

use std::any::Any;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::CellRun;
use super::tree::Tree;
use crate::base::geometry::{Bounds, Point, Position, Window};
use crate::base::{Cause, Count, Error, Result};
use crate::board::Board;
use crate::rule::State;

/// A visitor that is given runs one by one. An error from it ends the visit.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(CellRun) -> Result<()>;

/// Read-only cells, wherever they are kept. Patterns and engines all offer this, so a writer or a
/// picture never needs a copy. The provided methods go through [`Cells::runs`]; a store overrides
/// those that it can answer faster.
pub(crate) trait Cells {
    /// The number of cells in any state but 0.
    fn population(&self) -> Count;

    /// The smallest rectangle around them.
    fn bounds(&self) -> Option<Bounds>;

    /// Some rectangle that holds them all. A store overrides this if it knows one without looking at the cells.
    fn extent(&self) -> Option<Bounds> {
        self.bounds()
    }

    /// Visits the runs in `window` in reading order, measured from its corner. Runs that touch may
    /// come in pieces. The only errors are the visitor's.
    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()>;

    /// Fills `states` with the window's cells, row by row.
    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        for_each_run(self, window, |run| {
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
        shade_by_runs(self.bounds(), zoom, shares, |window, visit| for_each_run(self, window, visit));
    }

    /// The tree that holds the cells, if they are kept in one, and where its top left cell lies.
    fn as_tree(&self) -> Option<(&dyn Tree, Position)> {
        None
    }

    /// Whether the cells are kept as a list of runs. A window then costs as much as all the rows that it touches, and a
    /// run of any length costs as little as one cell.
    fn is_listed(&self) -> bool {
        false
    }

    /// A copy in the store's own layout, if putting the cells in reading order would be far slower, and there is room.
    fn duplicate(&self) -> Option<Box<dyn Cells>> {
        None
    }

    /// How many cells live here and not `before`, if that is a [duplicate](Cells::duplicate) of this store.
    fn births_since(&self, _before: &dyn Cells) -> Option<u64> {
        None
    }

    /// The store as its own type, if it has to recognise its duplicates.
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }
}

/// As [`Cells::runs`], for a visitor that cannot fail.
pub(crate) fn for_each_run(cells: &(impl Cells + ?Sized), window: &Window, mut visit: impl FnMut(CellRun)) {
    _ = cells.runs(window, &mut |run| {
        visit(run);
        Ok(())
    });
}

/// A place from which the cells can be measured in 64 bits: near them on an unbounded board, else
/// the board's own (0, 0). Its coordinates are even, so that a triangular lattice keeps its parity.
pub(crate) fn choose_origin(cells: &dyn Cells, board: &dyn Board) -> Position {
    if !board.is_unbounded() {
        return Position::default();
    }
    cells.extent().map(|extent| extent.corner.even()).unwrap_or_default()
}

/// The centre of the tree that holds the cells, or else their corner. A copy of a tree about its own centre has the
/// same squares, and so is quickly made.
pub(crate) fn choose_center(cells: &dyn Cells) -> Position {
    match cells.as_tree() {
        Some((tree, corner)) => corner.forward_by(tree.root().1 - 1),
        None => cells.extent().map(|extent| extent.corner).unwrap_or_default(),
    }
}

/// Visits all runs in reading order, measured from `origin`.
pub(crate) fn runs_from(
    cells: &dyn Cells,
    origin: &Position,
    mut visit: impl FnMut(CellRun) -> Result<()>,
) -> Result<()> {
    let Some(extent) = cells.extent() else { return Ok(()) };
    let (corner, window) = extent.corner.offset_from(origin).zip(extent.to_window()).ok_or_else(|| {
        Error::limit("the pattern is spread too widely to list")
            .because(Cause::UnsuitableEngine { suitable: "hashlife" })
    })?;
    cells.runs(&window, &mut |run| visit(run.moved(corner)))
}

/// Does [`Cells::paint_bits`] through [`Cells::runs`], for a store that has no faster way at hand.
pub(crate) fn paint_bits_by_runs(cells: &(impl Cells + ?Sized), window: &Window, words: &mut [u64]) {
    words.fill(0);
    let stride = (window.width as usize).div_ceil(64);
    for_each_run(cells, window, |run| {
        set_bits(&mut words[run.y as usize * stride..], run.x as usize, run.length as usize);
    });
}

/// Each byte's bits as eight bytes, lowest first.
pub(crate) const BITS_AS_BYTES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8)) as u8 & 1;
        index += 1;
    }
    table
};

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

/// Sets `length` bits in a row of words, from bit `start` on.
pub(crate) fn set_bits(words: &mut [u64], mut start: usize, length: usize) {
    let end = start + length;
    while start < end {
        let count = (64 - start % 64).min(end - start);
        words[start / 64] |= (u64::MAX >> (64 - count)) << (start % 64);
        start += count;
    }
}

/// Rounds the live share of a pixel, but never to 0. One glider under a pixel of 2^100 cells must still show.
pub(crate) fn visible_share(share: f64) -> f32 {
    (share as f32).clamp(f32::MIN_POSITIVE, 1.0)
}

/// Shades cells within `bounds` by adding each of their `runs` to the pixels over it.
fn shade_by_runs(
    bounds: Option<Bounds>,
    zoom: &Zoom,
    shares: &mut [f32],
    runs: impl FnOnce(&Window, &mut dyn FnMut(CellRun)),
) {
    shares.fill(0.0);
    let Some(live) = bounds.and_then(|bounds| bounds.to_window()) else { return };
    let span = BigInt::from(zoom.span.0.clone());
    // Along one axis: where the picture begins among the live cells, and the edge of each pixel measured from there.
    // The edges are clamped to the live cells, so they fit 64 bits however large a pixel is.
    let edges = |start: BigInt, pixels: usize, side: i64| {
        let edge = |pixel: usize| (&start + &span * pixel).clamp(0.into(), side.into()).to_i64().unwrap_or(side);
        let first = edge(0);
        (first, (0..=pixels).map(|pixel| edge(pixel) - first).collect::<Vec<_>>())
    };
    let (left, columns) = edges(&zoom.corner.x - &live.corner.x, zoom.width, live.width);
    let (top, rows) = edges(&zoom.corner.y - &live.corner.y, zoom.height, live.height);
    let window = Window {
        corner: live.corner.plus(Point::new(left, top)),
        width: columns[zoom.width],
        height: rows[zoom.height],
    };
    let mut counts = vec![0.0_f64; shares.len()];
    let (mut row, mut column) = (0, 0);
    runs(&window, &mut |run| {
        while rows[row + 1] <= run.y {
            row += 1;
        }
        let mut x = run.x;
        while x < run.end() {
            if !(columns[column]..columns[column + 1]).contains(&x) {
                column = columns.partition_point(|&edge| edge <= x) - 1;
            }
            let stop = run.end().min(columns[column + 1]);
            counts[row * zoom.width + column] += (stop - x) as f64;
            x = stop;
        }
    });
    let area = zoom.span.to_f64().powi(2);
    for (share, count) in shares.iter_mut().zip(counts).filter(|(_, count)| *count > 0.0) {
        *share = visible_share(count / area);
    }
}

/// A picture of `width` by `height` pixels, each over `span` by `span` cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zoom {
    pub corner: Position,
    pub span: Count,
    pub width: usize,
    pub height: usize,
}
