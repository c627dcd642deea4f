//! The fast grid for small soups: one bitmap, and windows that follow the activity.
//!
//! A step is [`MARGIN`] generations, in which still lifes and blinkers come back. A cell whose surroundings are as they
//! were a step ago would therefore become what it is already. So a step computes only some square windows, placed on
//! what the step before changed. The sparse engine's tiles sleep in the same way, but they lie on a fixed grid, and a
//! patch of activity that one window covers usually straddles two or four of them.

use std::sync::Arc;

use super::bitmap::Bitmap;
use super::grid::{INTERVAL, SoupGrid, approaches};
use crate::analysis::ash::component::Component;
use crate::analysis::shape::Shape;
use crate::base::geometry::{Point, Rect};
use crate::base::{Reservation, Result};
use crate::engine::Job;
use crate::kernel::{Kernel, MARGIN, TILE_SIDE, Windows};
use crate::pattern::Soup;
use crate::pattern::store::CellRun;

/// The side of a window.
const WINDOW: i64 = TILE_SIDE as i64;

/// With more windows than this in a step, placing them costs more than tiles would.
const MAX_WINDOWS: usize = 64;

/// Cells with a wider gap between them cannot touch within a step, even if both spread at full speed.
const ISOLATION: i64 = 2 * MARGIN as i64 + 2;

/// Sleeping cells spread for less than a step, so they cannot touch a spaceship that passes farther off.
const CLEARANCE: i64 = MARGIN as i64 + 2;

/// A spaceship's path is searched in stretches of this many generations.
const STRETCH: i64 = 2 * INTERVAL as i64;

pub(super) struct WindowGrid {
    kernel: Arc<Kernel>,
    cells: Bitmap,
    population: u64,
    /// Whether some cells have been left out for want of room.
    is_outgrown: bool,
    /// The rectangle around all cells that have lived.
    extent: Rect,
    /// The rectangles around the changes since the previous sample, step after step.
    changes: Vec<Rect>,
    /// The index in `changes` of the first one of the latest step. The next step's windows must cover those from there
    /// on.
    latest: usize,
    /// The changes as they were at the previous sample.
    earlier: Vec<Rect>,
    /// The latest changes that have the size of one at the previous sample, but another place.
    candidates: Vec<Rect>,
    /// The rectangles that the next step must compute. This is kept only for its memory.
    areas: Vec<Rect>,
    windows: Windows,
    _memory: Reservation,
}

impl WindowGrid {
    pub fn new(job: &Job) -> Result<Self> {
        Ok(Self {
            _memory: job.budget().reserve(Bitmap::BYTES as f64)?,
            kernel: job.kernel()?,
            cells: Bitmap::new()?,
            population: 0,
            is_outgrown: false,
            extent: Rect::default(),
            changes: Vec::new(),
            latest: 0,
            earlier: Vec::new(),
            candidates: Vec::new(),
            areas: Vec::new(),
            windows: Windows::default(),
        })
    }

    /// As [`SoupGrid::advance`]. It is inlined, so that it is compiled for the instruction set of its caller.
    #[inline(always)]
    fn run_interval(&mut self) -> bool {
        let first_earlier = self.latest;
        for step in 0..INTERVAL as usize / MARGIN {
            if self.is_outgrown || !self.place_windows() {
                return false;
            }
            if step == 0 {
                std::mem::swap(&mut self.changes, &mut self.earlier);
                self.changes.clear();
            }
            self.latest = self.changes.len();
            let gain = self.cells.step(self.kernel.bits(), &mut self.windows, &mut self.changes);
            self.population = self.population.wrapping_add_signed(gain);
        }
        self.candidates.clear();
        for now in &self.changes[self.latest..] {
            if self.earlier[first_earlier..].iter().any(|before| is_moved_copy(now, before)) {
                self.candidates.push(*now);
            }
        }
        true
    }

    /// Places windows on all that can feel the latest changes, and says whether that was possible.
    #[inline(always)]
    fn place_windows(&mut self) -> bool {
        // Changes that lie close together are gathered into one area, where that takes no more windows.
        self.areas.clear();
        for change in &self.changes[self.latest..] {
            let mut area = change.grown(MARGIN as i64);
            while let Some(index) = self.areas.iter().position(|other| are_better_joined(&area, other)) {
                area = area.union(&self.areas.swap_remove(index));
            }
            self.areas.push(area);
        }
        // Each area is covered by a block of windows that is centred on it.
        self.windows.corners.clear();
        for area in &self.areas {
            self.extent = self.extent.union(area);
            let (across, down) = (windows_along(area.width()), windows_along(area.height()));
            let left = area.left - (across * WINDOW - area.width()) / 2;
            let top = area.top - (down * WINDOW - area.height()) / 2;
            // The processor predicts the end of one loop better than those of a loop over rows and one over columns.
            let mut corner = Point::new(left, top);
            while corner.y < area.bottom {
                self.windows.corners.push(corner);
                let is_last_in_row = corner.x + WINDOW >= area.right;
                corner.x = if is_last_in_row { left } else { corner.x + WINDOW };
                corner.y += WINDOW * i64::from(is_last_in_row);
            }
        }
        Bitmap::INTERIOR.encloses(&self.extent) && self.windows.corners.len() <= MAX_WINDOWS
    }

    /// Whether no cell lives in `rect`, apart from those of a candidate.
    fn is_vacant(&self, rect: Rect, candidate: Rect) -> bool {
        rect.without(candidate).all(|part| self.cells.is_vacant(part))
    }
}

impl SoupGrid for WindowGrid {
    type Candidate = Rect;

    fn load(&mut self, soup: &Soup) -> Result<()> {
        let area = soup.area();
        let middle = (Bitmap::INTERIOR.left + Bitmap::INTERIOR.right) / 2;
        self.cells.clear();
        self.extent = Rect::new(area.corner() + Point::new(middle, middle), area.width(), area.height());
        self.changes.clear();
        self.changes.push(self.extent);
        self.candidates.clear();
        self.latest = 0;
        self.population = 0;
        self.is_outgrown = !Bitmap::INTERIOR.encloses(&self.extent) || windows_for(&self.extent) > MAX_WINDOWS;
        if !self.is_outgrown {
            soup.for_each_word(&area.into(), |bits, at| {
                self.cells.add(at + self.extent.corner(), bits);
                self.population += u64::from(bits.count_ones());
            });
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<bool> {
        Ok(self.kernel.isa().vectorized(
            #[inline(always)]
            || self.run_interval(),
        ))
    }

    fn population(&self) -> u64 {
        self.population
    }

    fn is_asleep(&self) -> bool {
        self.latest == self.changes.len()
    }

    fn cells(&self) -> Shape {
        let mut cells = Shape::with_capacity(self.population as usize);
        self.kernel.isa().vectorized(
            #[inline(always)]
            || self.cells.visit(|run| cells.push(run)),
        );
        cells
    }

    fn changes(&self) -> impl Iterator<Item = Rect> + Clone {
        self.changes.iter().copied()
    }

    fn candidates(&self) -> &[Rect] {
        &self.candidates
    }

    fn isolated(&self, candidate: Rect) -> Option<Shape> {
        let mut shape = Shape::default();
        if self.is_vacant(candidate.grown(ISOLATION), candidate) {
            self.cells.visit_within(candidate, |run| shape.push(run));
        }
        (!shape.is_empty()).then_some(shape)
    }

    fn has_clear_path(&self, candidate: Rect, ship: &Component) -> bool {
        if self.changes[self.latest..].iter().any(|&change| change != candidate && approaches(ship, change)) {
            return false;
        }
        // Sleeping cells are among no changes, so the path itself is searched, until it leaves all that has ever lived.
        let mut ship = *ship;
        loop {
            let start = ship.track.bounding_box;
            ship.travel(STRETCH);
            let stretch = start.union(&ship.track.bounding_box).grown(CLEARANCE);
            let Some(stretch) = stretch.intersection(&self.extent) else { return true };
            if !self.is_vacant(stretch, candidate) {
                return false;
            }
        }
    }

    fn remove(&mut self, candidate: Rect) -> Result<()> {
        self.cells.visit_within(candidate, |run| self.population -= run.length as u64);
        self.cells.erase(candidate);
        // The other cells never felt the ship, so its going is no change that they must wake for.
        if let Some(index) = self.changes[self.latest..].iter().position(|&change| change == candidate) {
            self.changes.swap_remove(self.latest + index);
        }
        Ok(())
    }

    fn insert(&mut self, run: CellRun) -> Result<()> {
        let rect = Rect::new(Point::new(run.x, run.y), run.length, 1);
        self.is_outgrown |= !Bitmap::INTERIOR.encloses(&rect);
        if !self.is_outgrown {
            run.points().for_each(|cell| self.cells.add(cell, 1));
            self.population += run.length as u64;
            self.changes.push(rect);
        }
        Ok(())
    }
}

/// How many windows it takes to cover a length. The division is cheaper in 32 bits.
fn windows_along(length: i64) -> i64 {
    ((length + WINDOW - 1) as u32 / WINDOW as u32).into()
}

fn windows_for(area: &Rect) -> usize {
    (windows_along(area.width()) * windows_along(area.height())) as usize
}

fn are_better_joined(a: &Rect, b: &Rect) -> bool {
    windows_for(&a.union(b)) <= windows_for(a) + windows_for(b)
}

fn is_moved_copy(a: &Rect, b: &Rect) -> bool {
    (a.width(), a.height()) == (b.width(), b.height()) && a != b
}
