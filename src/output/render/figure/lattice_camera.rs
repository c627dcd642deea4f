//! A camera that frames a part of the plane, and not a rectangle of cells. It zooms through scales that need not be
//! whole, and fits hexagons, whose columns slant.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::lattice::{Extent, size_of, union};
use super::options::CellShape;
use crate::base::geometry::Position;
use crate::base::{Budget, Buffer, Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::pattern::store::{Zoom, for_each_run};
use crate::simulation::Snapshot;

/// A zoom looks this far ahead, so that it starts to move early.
const FRAMES_AHEAD: usize = 16;
/// In a short run it looks ahead by the number of frames divided by this.
const PARTS_OF_RUN: usize = 8;

/// More hexagons than this are not visited one by one, and are framed with the whole rectangle of cells around them.
const MAX_VISITED: u64 = 1 << 22;

pub(super) struct LatticeViewport {
    shape: CellShape,
    margin: f64,
    /// The cell that places are measured from.
    origin: Option<Position>,
    /// All that has lived.
    touched: Option<Extent>,
    /// If it zooms, all that has lived by each frame.
    growth: Option<Buffer<Option<Extent>>>,
}

/// The tiles that cover a picture.
pub(super) struct Cover {
    pub tiles: Zoom,
    /// In pixels, the middle of the top left tile and a tile's side.
    pub origin: (f64, f64),
    pub side: f64,
}

impl LatticeViewport {
    pub fn new(options: &OutputOptions, budget: &Budget) -> Self {
        let growth = (options.camera == Camera::Zoom).then(|| Buffer::new(budget));
        Self { shape: options.figure.shape, margin: options.margin.into(), origin: None, touched: None, growth }
    }

    pub fn add(&mut self, frame: &Snapshot<'_>, is_shown: bool) -> Result<()> {
        if is_shown && let Some(own) = self.edges_of(frame) {
            if !own.iter().all(|edge| edge.abs() < 1e300) {
                return Err(Error::limit("the pattern grows too large for a camera that zooms, or for hexagons"));
            }
            self.touched = Some(union(own, self.touched.unwrap_or(own)));
        }
        self.growth.iter_mut().try_for_each(|growth| growth.push(self.touched))
    }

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
    pub fn extent(&self) -> (f64, f64) {
        let (width, height) = size_of(self.edges_at(usize::MAX));
        (width + 2.0 * self.margin, height + 2.0 * self.margin)
    }

    /// What a frame must show, without the margin.
    fn edges_at(&self, number: usize) -> Extent {
        let growth = self.growth.as_deref().unwrap_or_default();
        let frames = 1 + number.min(FRAMES_AHEAD).min(growth.len() / PARTS_OF_RUN);
        // Each holds those before it, so a mean of those to come holds the present one.
        let ahead = Vec::from_iter(growth.iter().skip(number).take(frames).flatten());
        if ahead.is_empty() {
            return self.touched.unwrap_or(self.shape.edges_of([0.0, 0.0, 1.0, 1.0]));
        }
        [0, 1, 2, 3].map(|side| ahead.iter().map(|edges| edges[side]).sum::<f64>() / ahead.len() as f64)
    }

    /// The pixels to a cell with which a zoom fits a frame in a picture of this size.
    pub fn scale_at(&self, number: usize, size: (f64, f64)) -> f64 {
        // When zoomed out, the margin is in pixels, so that it is still seen.
        let along = |cells: f64, pixels: f64| {
            (pixels / (cells + 2.0 * self.margin)).min((pixels - 2.0 * self.margin).max(pixels / 2.0) / cells)
        };
        let cells = size_of(self.edges_at(number));
        along(cells.0, size.0).min(along(cells.1, size.1))
    }

    /// Covers a picture of this size, at `scale` pixels to a cell, with the frame in its middle.
    pub fn cover(&self, number: usize, size: (f64, f64), scale: f64) -> Cover {
        let [left, top, right, bottom] = self.edges_at(number);
        let (x, y) = (left.midpoint(right) - size.0 / scale / 2.0, top.midpoint(bottom) - size.1 / scale / 2.0);
        // Tiles keep their cells until the span doubles, so that shades do not flicker.
        let span = (1.0 / scale).max(1.0).log2().floor().exp2();
        let cells = self.shape.cells_over([x, y, x + size.0 / scale, y + size.1 / scale]);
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
