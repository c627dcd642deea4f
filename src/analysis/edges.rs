//! The edges of a board, for code that otherwise thinks of cells as lying in a plane.
//!
//! Think of all space as tiled with copies of the board. An object that lies across a joined edge is in two pieces on
//! the board, but whole in that tiling. To *unfold* cells is to put them together there, and to *fold* them is to bring
//! each back onto the board. In unbounded space both do nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::partition::Partition;
use super::probe::SearchResult;
use super::shape::{Shape, runs_in};
use crate::base::geometry::{Point, Rect, Window};
use crate::base::{Buffer, Error, Interrupt, Result};
use crate::board::{Board, TopologyKind};
use crate::pattern::store::{CellRun, Cells};

/// Pieces that lie farther apart than this, across a join, are not put together.
const WIDEST_GAP: i64 = 64;

/// More cells than this are not unfolded. So many nearly always go all the way round the board.
const MAX_UNFOLDED: u64 = 1 << 16;

/// What lies beyond the edges of a board.
#[derive(Clone)]
pub(crate) struct Edges {
    board: Arc<dyn Board>,
    area: Rect,
    is_joined: bool,
}

impl Edges {
    pub fn new(board: &Arc<dyn Board>) -> Self {
        let is_plane = board.topology().is_some_and(|topology| topology.kind() == TopologyKind::Plane);
        Self { board: board.clone(), area: board.area(), is_joined: !board.is_unbounded() && !is_plane }
    }

    /// Whether all of a rectangle is on the board.
    pub fn enclose(&self, rect: Rect) -> bool {
        self.area.encloses(&rect)
    }

    /// Visits the index of each of the `runs` that has a cell within `distance` of `run`, across joins too. An index may
    /// come more than once. The runs are as [`runs_in`] takes them.
    pub fn near(&self, runs: &[CellRun], run: CellRun, distance: i64, visit: &mut dyn FnMut(usize)) {
        runs_in(runs, run.rect().grown(distance), visit);
        self.near_across_joins(runs, run, distance, visit);
    }

    /// As [`Edges::near`] for each of `others`, whose index is visited first. They must be in reading order too, and so
    /// each search goes on from where the last one ended.
    pub fn near_each(&self, runs: &[CellRun], others: &[CellRun], distance: i64, visit: &mut dyn FnMut(usize, usize)) {
        for rows_down in -distance..=distance {
            let mut first = 0;
            for (other, run) in others.iter().enumerate() {
                let y = run.y + rows_down;
                first += count_while(&runs[first..], |own| (own.y, own.end()) <= (y, run.x - distance));
                let near = runs[first..].iter().take_while(|own| own.y == y && own.x < run.end() + distance);
                (first..first + near.count()).for_each(|index| visit(other, index));
            }
        }
        for (other, &run) in others.iter().enumerate().filter(|_| self.is_joined) {
            self.near_across_joins(runs, run, distance, &mut |index| visit(other, index));
        }
    }

    fn near_across_joins(&self, runs: &[CellRun], run: CellRun, distance: i64, visit: &mut dyn FnMut(usize)) {
        let around = run.rect().grown(distance);
        if self.is_joined && !self.enclose(around) {
            for cell in around.without(self.area).flat_map(Rect::points).filter_map(|point| self.board.cell_at(point)) {
                runs_in(runs, Rect::new(cell, 1, 1), visit);
            }
        }
    }

    /// A partition of the runs, in which those are joined that have cells at most `gap` apart, across joins too.
    pub fn clusters(&self, cells: &Shape, gap: i64, interrupt: &Interrupt) -> SearchResult<Partition> {
        let mut clusters = Partition::default();
        cells.join_clusters(Point::new(gap, gap), &mut clusters, interrupt)?;
        for (index, &run) in cells.runs().iter().enumerate() {
            self.near_across_joins(cells.runs(), run, gap, &mut |other| clusters.join(index, other));
        }
        Ok(clusters)
    }

    /// The cells of the board that a run stands for. Those beyond a dead edge are left out.
    pub fn fold_run(&self, run: CellRun) -> impl Iterator<Item = CellRun> {
        let is_inside = self.enclose(run.rect());
        let outside = CellRun { length: if is_inside { 0 } else { run.length }, ..run };
        let cells = outside.points().filter_map(|point| self.board.cell_at(point));
        is_inside.then_some(run).into_iter().chain(cells.map(move |cell| CellRun::cell(cell, run.state)))
    }

    /// The cells of the board that these stand for. `None` if one lies beyond a dead edge, or two stand for the same.
    pub fn fold(&self, cells: Shape) -> Option<Shape> {
        if self.enclose(cells.rect()) {
            return Some(cells);
        }
        let folded = Shape::from_unsorted(cells.runs().iter().flat_map(|&run| self.fold_run(run)).collect());
        (folded.population() == cells.population() && !folded.has_overlap()).then_some(folded)
    }

    /// Puts cells of the board together, so that they reach beyond it where they lie across a join. Cells that would
    /// then be larger than the board stay as they are.
    pub fn unfold(&self, cells: Shape) -> Shape {
        if !self.is_joined || self.enclose(cells.rect().grown(WIDEST_GAP)) || cells.population() > MAX_UNFOLDED {
            return cells;
        }
        let fits = |rect: Rect| rect.width() <= self.area.width() && rect.height() <= self.area.height();
        self.flood(&cells).filter(|whole| fits(whole.rect())).unwrap_or(cells)
    }

    /// Spreads through the tiling from the last cell, always at the point nearest to the cells found so far, and takes
    /// each cell where it is first met. `None` if some are too far off.
    fn flood(&self, cells: &Shape) -> Option<Shape> {
        let mut missing: HashMap<_, _> = cells.cells().collect();
        let first = cells.points().last()?;
        let mut found = Vec::new();
        // The least distance at which each cell of the board has been met.
        let mut distances = HashMap::new();
        let mut front = BinaryHeap::from([Reverse((0, first.y, first.x))]);
        while !missing.is_empty() {
            let Reverse((mut distance, y, x)) = front.pop()?;
            let point = Point::new(x, y);
            let Some(cell) = self.board.cell_at(point) else { continue };
            if let Some(state) = missing.remove(&cell) {
                found.push(CellRun::cell(point, state));
                distance = 0;
            }
            if distance < *distances.get(&cell).unwrap_or(&WIDEST_GAP) {
                distances.insert(cell, distance);
                front.extend(Rect::new(point, 1, 1).ring(1).map(|next| Reverse((distance + 1, next.y, next.x))));
            }
        }
        Some(Shape::from_unsorted(found))
    }

    /// Moves unfolded cells by whole boards so that their top left corner is on the board, if they are then still the
    /// same cells. They may not be across a twisted join.
    pub fn anchor(&self, cells: &mut Shape) {
        let offset = cells.rect().corner() - self.area.corner();
        let across = Point::new(-offset.x.div_euclid(self.area.width()) * self.area.width(), 0);
        let down = Point::new(0, -offset.y.div_euclid(self.area.height()) * self.area.height());
        for shift in [across, down].into_iter().filter(|shift| *shift != Point::default()) {
            if cells.points().all(|point| self.board.cell_at(point + shift) == self.board.cell_at(point)) {
                cells.shift(shift);
            }
        }
    }

    /// Adds to `images` the copies of `cells` that lie beyond the joined edges, up to `depth` from the board.
    pub fn add_images(&self, cells: &dyn Cells, depth: i64, images: &mut Buffer<CellRun>) -> Result<()> {
        let Some(bounds) = cells.bounds().filter(|_| self.is_joined) else { return Ok(()) };
        let live = bounds.to_window().and_then(|window| window.seen_from(&Point::default().into()));
        let live = live.ok_or_else(|| Error::limit("the pattern is spread too widely to follow across the joins"))?;
        // Along an infinite side, only the stretch beside the cells has any images.
        let mut inner = self.area;
        if self.board.width().is_none() {
            (inner.left, inner.right) = (live.left, live.right);
        }
        if self.board.height().is_none() {
            (inner.top, inner.bottom) = (live.top, live.bottom);
        }
        let mut pending: Vec<_> = inner.grown(depth).without(self.area).collect();
        while let Some(rect) = pending.pop() {
            match self.copied_from(rect) {
                Some(Image { source, corner, right, down }) => cells.runs(&Window::from(source), &mut |run| {
                    run.points().try_for_each(|cell| {
                        let offset = source.corner() + cell - corner;
                        let along = |step: Point| offset.x * step.x + offset.y * step.y;
                        images.push(CellRun::cell(rect.corner() + Point::new(along(right), along(down)), run.state))
                    })
                })?,
                None if rect.width() > rect.height() => {
                    let middle = rect.left + rect.width() / 2;
                    pending.extend([Rect { right: middle, ..rect }, Rect { left: middle, ..rect }]);
                }
                None if rect.height() > 1 => {
                    let middle = rect.top + rect.height() / 2;
                    pending.extend([Rect { bottom: middle, ..rect }, Rect { top: middle, ..rect }]);
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The part of the board that a rectangle shows, if it shows just one, in some orientation. A board of the user's own
    /// may be joined in any way, so there only a single point is trusted to.
    fn copied_from(&self, rect: Rect) -> Option<Image> {
        let cell = |x, y| self.board.cell_at(rect.corner() + Point::new(x, y));
        let last = Point::new(rect.width() - 1, rect.height() - 1);
        let corner = cell(0, 0)?;
        let right = if last.x > 0 { cell(1, 0)? - corner } else { Point::default() };
        let down = if last.y > 0 { cell(0, 1)? - corner } else { Point::default() };
        let is_step = |step: Point| step.x.abs() + step.y.abs() <= 1;
        if !is_step(right) || !is_step(down) || last != Point::default() && self.board.topology().is_none() {
            return None;
        }
        let expected = |x, y| corner + right.times(x) + down.times(y);
        let corners = [(last.x, 0), (0, last.y), (last.x, last.y)];
        let source = Rect::new(corner, 1, 1).union(&Rect::new(expected(last.x, last.y), 1, 1));
        corners.iter().all(|&(x, y)| cell(x, y) == Some(expected(x, y))).then_some(Image {
            source,
            corner,
            right,
            down,
        })
    }
}

/// As `partition_point`, but it looks ever farther from the start, which is quicker if the answer is small.
fn count_while(runs: &[CellRun], holds: impl Fn(&CellRun) -> bool) -> usize {
    let mut end = 1;
    while runs.get(end - 1).is_some_and(&holds) {
        end *= 2;
    }
    end / 2 + runs[end / 2..(end - 1).min(runs.len())].partition_point(holds)
}

/// How a rectangle beyond the edges shows a part of the board.
struct Image {
    source: Rect,
    /// The cell that the rectangle's top left point stands for.
    corner: Point,
    /// The steps on the board for a step to the right in the rectangle, and for one down.
    right: Point,
    down: Point,
}
