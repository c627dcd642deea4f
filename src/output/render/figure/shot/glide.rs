//! A camera that glides along a path.

use num_traits::ToPrimitive;

use super::aim::{FURTHEST, Look};
use crate::base::geometry::{Bounds, Position};
use crate::base::{Count, Error, Result};
use crate::output::render::CameraPath;
use crate::output::render::figure::shape::{CellShape, Extent, Size, size_of};
use crate::simulation::{Schedule, Snapshot};

pub(in crate::output::render::figure) struct Glide {
    stops: Vec<Stop>,
    schedule: Schedule,
    shape: CellShape,
    margin: u32,
}

/// A keyframe, in the terms of the run.
struct Stop {
    generation: Count,
    window: Bounds,
    /// Whether the window is to fit the pattern, and has not yet seen it at its generation.
    is_open: bool,
    has_cells: bool,
}

impl Glide {
    pub fn new(path: &CameraPath, schedule: &Schedule, shape: CellShape, margin: u32) -> Result<Self> {
        let stops = path.0.iter().map(|keyframe| Stop {
            generation: &schedule.start + &keyframe.time,
            window: keyframe.window.clone().unwrap_or(Bounds::new(0, 0, 1, 1)),
            is_open: keyframe.window.is_none(),
            has_cells: false,
        });
        let glide = Self { stops: stops.collect(), schedule: schedule.clone(), shape, margin };
        glide.check_reach().map(|()| glide)
    }

    pub fn needs_frames(&self) -> bool {
        self.stops.iter().any(|stop| stop.is_open)
    }

    /// Takes the next frame. A stop that lies between two frames fits them both, and one beyond all fits the nearest.
    pub fn add(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        if !self.needs_frames() {
            return Ok(());
        }
        let live = frame.bounds().map(|live| live.grown(self.margin));
        for stop in self.stops.iter_mut().filter(|stop| stop.is_open) {
            let is_past = *frame.generation > stop.generation;
            if let Some(live) = &live {
                stop.window = if is_past && stop.has_cells { stop.window.union(live) } else { live.clone() };
                stop.has_cells = true;
            }
            stop.window = frame.scene.universe.with_finite_sides(stop.window.clone());
            stop.is_open = *frame.generation < stop.generation;
        }
        self.check_reach()
    }

    fn check_reach(&self) -> Result<()> {
        let all = self.reach();
        if all.width.to_f64().max(all.height.to_f64()) < FURTHEST {
            return Ok(());
        }
        Err(Error::limit("the views are too large, or too far apart, for a camera that moves"))
    }

    /// The rectangle around all the windows.
    pub fn reach(&self) -> Bounds {
        self.stops.iter().fold(self.stops[0].window.clone(), |all, stop| all.union(&stop.window))
    }

    /// The width and height of the first window, whose proportions the picture has by default.
    pub fn first_size(&self) -> Size {
        let window = &self.stops[0].window;
        size_of(self.edges_of(window, &window.corner))
    }

    fn edges_of(&self, window: &Bounds, origin: &Position) -> Extent {
        let (near, far) = (&window.corner - origin, &window.end() - origin);
        self.shape.edges_of([near.x, near.y, far.x, far.y].map(|edge| edge.to_f64().unwrap_or(FURTHEST)))
    }

    /// The pixels for each cell at which a window just fits an area.
    fn scale_of(&self, window: &Bounds, area: Size) -> f64 {
        let cells = size_of(self.edges_of(window, &window.corner));
        (area.width / cells.width).min(area.height / cells.height)
    }

    pub(super) fn look(&self, generation: &Count, area: Size) -> Look {
        let passed = self.stops.partition_point(|stop| stop.generation <= *generation);
        let before = &self.stops[passed.saturating_sub(1)];
        let after = self.stops.get(passed).unwrap_or(before);
        // The way is measured in frames, so that the pace is even on the screen even if the run speeds up.
        let [start, now, end] =
            [&before.generation, generation, &after.generation].map(|at| self.schedule.place_of(at));
        let progress = if end > start { ((now - start) / (end - start)).clamp(0.0, 1.0) } else { 0.0 };

        // Places are measured from the nearer of the two views, where an error would show most.
        let zooms_out = self.scale_of(&before.window, area) >= self.scale_of(&after.window, area);
        let (near, far, progress) = if zooms_out { (before, after, progress) } else { (after, before, 1.0 - progress) };
        let [near_scale, far_scale] = [near, far].map(|stop| self.scale_of(&stop.window, area));
        let zoom = near_scale.ln() - far_scale.ln();
        // The middle moves in step with the width of the view. One point of the plane then keeps its place in the picture,
        // and a view that lies within the other never leaves it.
        let moved = if zoom > 1e-9 { (zoom * progress).exp_m1() / zoom.exp_m1() } else { progress };
        let [from, to] = [near, far].map(|stop| self.edges_of(&stop.window, &near.window.corner));
        let [x, y] = [0, 1].map(|axis| {
            let [from, to] = [from, to].map(|edges| edges[axis].midpoint(edges[axis + 2]));
            from + (to - from) * moved
        });
        let pixels_per_cell = if progress == 1.0 { far_scale } else { near_scale * (-zoom * progress).exp() };
        Look { origin: near.window.corner.clone(), middle: (x, y), pixels_per_cell }
    }
}
