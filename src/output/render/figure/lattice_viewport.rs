//! A viewport on a part of the plane, and not on a rectangle of cells.
//!
//! It serves two kinds of picture. A camera that zooms passes through scales that are not whole numbers. And columns of
//! hexagons slant, so the rectangle of cells around a pattern would be a rhombus with two empty corners.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::shape::{CellShape, Extent, Size, size_of, union};
use crate::base::geometry::Position;
use crate::base::{Budget, Buffer, Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::pattern::store::{Zoom, for_each_run};
use crate::simulation::Snapshot;

/// A zoom looks this many frames ahead, so that it starts to move early.
const FRAMES_AHEAD: usize = 16;
/// In a short run it looks ahead by less: the number of frames divided by this.
const PARTS_OF_RUN: usize = 8;

/// The most hexagons that are visited one by one. For a larger pattern, the whole rectangle of cells around it is
/// shown.
const MAX_VISITED: u64 = 1 << 22;

/// The number of a frame after the last, at which the viewport shows all that has ever lived.
pub(super) const AFTER_ALL_FRAMES: usize = usize::MAX;

/// Places in the plane are floats. A pattern that reaches beyond this is refused, before any sum of them could
/// overflow.
const FURTHEST: f64 = 1e300;

pub(super) struct LatticeViewport {
    shape: CellShape,
    margin: f64,
    /// The cell that places are measured from.
    origin: Option<Position>,
    /// The part of the plane in which anything has lived.
    touched: Option<Extent>,
    /// If the camera zooms, what `touched` was after each frame.
    growth: Option<Buffer<Option<Extent>>>,
}

/// The tiles that cover a picture.
pub(super) struct Cover {
    pub tiles: Zoom,
    /// The middle of the top left tile, in pixels.
    pub origin: (f64, f64),
    /// The pixels along a tile's side.
    pub side: f64,
}

impl LatticeViewport {
    pub fn new(options: &OutputOptions, budget: &Budget) -> Self {
        let growth = (options.camera == Camera::Zoom).then(|| Buffer::new(budget));
        Self { shape: options.figure.shape, margin: options.margin.into(), origin: None, touched: None, growth }
    }

    pub fn add(&mut self, frame: &Snapshot<'_>, is_in_sight: bool) -> Result<()> {
        if is_in_sight && let Some(own) = self.edges_of(frame) {
            if !own.iter().all(|edge| edge.abs() < FURTHEST) {
                return Err(Error::limit("the pattern grows too large for a camera that zooms, or for hexagons"));
            }
            self.touched = Some(union(own, self.touched.unwrap_or(own)));
        }
        if let Some(growth) = &mut self.growth {
            growth.push(self.touched)?;
        }
        Ok(())
    }

    /// The part of the plane that a frame's live cells take.
    fn edges_of(&mut self, frame: &Snapshot<'_>) -> Option<Extent> {
        let bounds = frame.bounds()?;
        let origin = self.origin.get_or_insert_with(|| bounds.corner.clone());
        let (near, far) = (&bounds.corner - origin, &bounds.end() - origin);
        let cells = [near.x, near.y, far.x, far.y].map(|edge| edge.to_f64().unwrap_or(f64::INFINITY));
        let is_visited = self.shape == CellShape::Hex && frame.population() <= MAX_VISITED.into();
        let Some(window) = bounds.to_window().filter(|_| is_visited) else { return Some(self.shape.edges_of(cells)) };
        let mut all = None;
        for_each_run(frame.cells, &window, |run| {
            let (left, top) = (cells[0] + run.x as f64, cells[1] + run.y as f64);
            let own = self.shape.edges_of([left, top, left + run.length as f64, top + 1.0]);
            all = Some(union(own, all.unwrap_or(own)));
        });
        all
    }

    /// The width and height of all that has lived and its margin.
    pub fn extent(&self) -> Size {
        let Size { width, height } = size_of(self.edges_at(AFTER_ALL_FRAMES));
        Size { width: width + 2.0 * self.margin, height: height + 2.0 * self.margin }
    }

    /// The part of the plane that the frame `number` shows, without the margin.
    fn edges_at(&self, number: usize) -> Extent {
        let growth = self.growth.as_deref().unwrap_or_default();
        let frames = 1 + number.min(FRAMES_AHEAD).min(growth.len() / PARTS_OF_RUN);
        // Averaging over the frames to come makes the zoom smooth. Each extent contains those before it, so the mean
        // still contains the present frame.
        let ahead = Vec::from_iter(growth.iter().skip(number).take(frames).flatten());
        if ahead.is_empty() {
            return self.touched.unwrap_or(self.shape.edges_of([0.0, 0.0, 1.0, 1.0]));
        }
        [0, 1, 2, 3].map(|side| ahead.iter().map(|edges| edges[side]).sum::<f64>() / ahead.len() as f64)
    }

    /// The pixels for each cell at which the frame `number` just fits a picture of this size.
    pub fn scale_at(&self, number: usize, size: Size) -> f64 {
        // A margin of cells would vanish when zoomed out, so it is then counted in pixels, and takes half the side at
        // most.
        let along = |cells: f64, pixels: f64| {
            (pixels / (cells + 2.0 * self.margin)).min((pixels - 2.0 * self.margin).max(pixels / 2.0) / cells)
        };
        let cells = size_of(self.edges_at(number));
        along(cells.width, size.width).min(along(cells.height, size.height))
    }

    /// Covers a picture of this size, at `scale` pixels to a cell, with the cells of the frame `number` in its middle.
    pub fn cover(&self, number: usize, size: Size, scale: f64) -> Cover {
        let [left, top, right, bottom] = self.edges_at(number);
        let (x, y) =
            (left.midpoint(right) - size.width / scale / 2.0, top.midpoint(bottom) - size.height / scale / 2.0);
        // The cells along a tile's side are a power of two. A tile then keeps its cells through many frames of a zoom,
        // so its shade does not flicker.
        let span = (1.0 / scale).max(1.0).log2().floor().exp2();
        let cells = self.shape.cells_over([x, y, x + size.width / scale, y + size.height / scale]);
        let [column, row] = [cells[0], cells[1]].map(|edge| (edge / span).floor() * span);
        let [width, height] = [cells[2] - column, cells[3] - row].map(|cells| (cells / span).ceil() as usize);
        let first = self.shape.middle(column + (span - 1.0) / 2.0, row + (span - 1.0) / 2.0);
        let [column, row] = [column, row].map(|edge| BigInt::from_f64(edge).unwrap_or_default());
        let corner = &self.origin.clone().unwrap_or_default() + &Position { x: column, y: row };
        Cover {
            tiles: Zoom { corner, span: Count(BigUint::from_f64(span).unwrap_or_default()), width, height },
            origin: ((first.0 - x) * scale, (first.1 - y) * scale),
            side: span * scale,
        }
    }
}
