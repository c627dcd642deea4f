//! A view of the part of the plane in which anything has lived, which need not be a rectangle of cells.
//!
//! It serves two kinds of picture. A camera that zooms passes through scales that are not whole numbers. And columns of
//! hexagons slant, so the rectangle of cells around a pattern would be a rhombus with two empty corners.

use num_traits::ToPrimitive;

use super::aim::{FURTHEST, Look};
use crate::base::geometry::Position;
use crate::base::{Budget, Buffer, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::output::render::figure::shape::{CellShape, Extent, Size, size_of, union};
use crate::pattern::store::for_each_run;
use crate::simulation::Snapshot;

/// A zoom looks this many frames ahead, so that it starts to move early.
const FRAMES_AHEAD: usize = 16;
/// In a short run it looks ahead by less: the number of frames divided by this.
const PARTS_OF_RUN: usize = 8;

/// The most hexagons that are visited one by one. For a larger pattern, the whole rectangle of cells around it is
/// shown.
const MAX_VISITED: u64 = 1 << 22;

/// The number of a frame after the last, at which the view shows all that has ever lived.
const AFTER_ALL_FRAMES: usize = usize::MAX;

pub(in crate::output::render::figure) struct Growth {
    shape: CellShape,
    margin: f64,
    /// The cell that places are measured from.
    origin: Option<Position>,
    /// The part of the plane in which anything has lived.
    touched: Option<Extent>,
    /// If the camera zooms, what `touched` was after each frame.
    growth: Option<Buffer<Option<Extent>>>,
}

impl Growth {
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
    fn scale_at(&self, number: usize, size: Size) -> f64 {
        // A margin of cells would vanish when zoomed out, so it is then counted in pixels, and takes half the side at
        // most.
        let along = |cells: f64, pixels: f64| {
            (pixels / (cells + 2.0 * self.margin)).min((pixels - 2.0 * self.margin).max(pixels / 2.0) / cells)
        };
        let cells = size_of(self.edges_at(number));
        along(cells.width, size.width).min(along(cells.height, size.height))
    }

    /// Looks at the cells of the frame `number`: at a `fixed` number of pixels to a cell, or else so that they just fit.
    pub(super) fn look(&self, number: u64, size: Size, fixed: Option<f64>) -> Look {
        let [left, top, right, bottom] = self.edges_at(number as usize);
        Look {
            origin: self.origin.clone().unwrap_or_default(),
            middle: (left.midpoint(right), top.midpoint(bottom)),
            pixels_per_cell: fixed.unwrap_or_else(|| self.scale_at(number as usize, size)),
        }
    }
}
