//! A board's joins, as the stretches of points around it that stand for a line of its cells.
//!
//! A torus has eight such stretches, one for each edge and each corner, whatever its size. A plane has none.

use crate::base::geometry::{Point, Rect};
use crate::base::{Cause, Error, Resources, Result};
use crate::board::Board;

/// The most stretches that a page takes. Only a board whose edges are shuffled cell by cell has so many.
const MAX_STRETCHES: usize = 1 << 15;

/// The stretches around `area`, which is the board as far as the page reaches. Each is the first point's x and y and the
/// step to the next point, then the same four numbers for the cells that the points stand for, and last the length.
pub(super) fn stretches(board: &dyn Board, area: Rect, resources: &Resources) -> Result<Vec<[i64; 9]>> {
    let refusal = |fault: &str| Error::limit(format!("a live page cannot {fault}")).because(Cause::NotOnLivePage);
    if board.topology().is_none() && !board.has_unknown_joins() && !board.is_unbounded() {
        return Err(refusal("learn how a board of your own is joined if a side is longer than 2^20 cells"));
    }
    let mut stretches = Vec::new();
    for edge in edges(board, area) {
        let mut done = 0;
        while done < edge.length {
            if resources.interrupt().is_cancelled() {
                return Err(Error::interrupted());
            }
            let rest = Line { first: edge.point(done), length: edge.length - done, ..edge };
            let (cells, length) = first_stretch(board, rest);
            if let Some(Line { first, step, .. }) = cells {
                let Line { first: from, step: along, .. } = rest;
                stretches.push([from.x, from.y, along.x, along.y, first.x, first.y, step.x, step.y, length]);
            }
            if stretches.len() > MAX_STRETCHES {
                return Err(refusal(&format!("hold a board whose edges are joined in over {MAX_STRETCHES} pieces")));
            }
            done += length;
        }
    }
    Ok(stretches)
}

/// Points that are an equal step apart.
#[derive(Clone, Copy)]
struct Line {
    first: Point,
    step: Point,
    length: i64,
}

impl Line {
    fn point(&self, index: i64) -> Point {
        self.first + self.step.times(index)
    }
}

/// The lines of points just beyond the board's edges, and its four corners if it has any.
fn edges(board: &dyn Board, area: Rect) -> Vec<Line> {
    let columns = Vec::from_iter(board.width().into_iter().flat_map(|_| [area.left - 1, area.right]));
    let rows = Vec::from_iter(board.height().into_iter().flat_map(|_| [area.top - 1, area.bottom]));
    let downwards = |x, y, length| Line { first: Point::new(x, y), step: Point::new(0, 1), length };
    let mut edges = Vec::new();
    for &x in &columns {
        edges.push(downwards(x, area.top, area.height()));
        edges.extend(rows.iter().map(|&y| downwards(x, y, 1)));
    }
    for &y in &rows {
        edges.push(Line { first: Point::new(area.left, y), step: Point::new(1, 0), length: area.width() });
    }
    edges
}

/// The longest start of `points` that is all dead or that stands for a line of adjacent cells: that line, if any, and
/// the length.
fn first_stretch(board: &dyn Board, points: Line) -> (Option<Line>, i64) {
    let cell = |index: i64| board.cell_at(points.point(index));
    let cells = cell(0).map(|first| {
        let step = cell(1).map(|second| Point::new(second.x - first.x, second.y - first.y));
        let step = step.filter(|step| step.x.abs() <= 1 && step.y.abs() <= 1).unwrap_or_default();
        Line { first, step, length: points.length }
    });
    let is_in_line = |index: &i64| cell(*index) == cells.map(|cells| cells.point(*index));
    if board.topology().is_none() {
        return (cells, 1 + (1..points.length).take_while(is_in_line).count() as i64);
    }
    // The edge of a built-in board may be too long to walk along. Once it has left a line it never returns to it, so
    // halving finds that place.
    let mut known = 1;
    let mut most = points.length;
    while known < most {
        let middle = (known + most) / 2;
        if is_in_line(&middle) { known = middle + 1 } else { most = middle }
    }
    (cells, known)
}
