//! Where the panels of a figure lie.
//!
//! Each run has a *group* of panels: one, or on a sheet one for each frame. A gallery has a group for each of its runs.
//!
//! ```text
//!         +-------+ gap +-------+   between   +-------+ gap +-------+
//! border  | run 0 |     | run 0 |   groups    | run 1 |     | run 1 |  border
//!         +-------+     +-------+             +-------+     +-------+
//! ```

use super::shape::{Extent, Size};
use crate::output::options::FigureOptions;

const DEFAULT_GAP: u32 = 8;

/// The width and height in pixels that a gallery fills by default, if its cells are few enough.
pub(super) const SCREEN: (u64, u64) = (1600, 900);

/// Each pair of numbers is for across and for down. They are floats, since a figure that is going to be refused may be
/// too large for any integer type.
#[derive(Clone, Copy)]
pub(super) struct Arrangement {
    groups: [f64; 2],
    /// The panels of one group.
    frames: [f64; 2],
    pub gap: f64,
    between_groups: f64,
    /// The pixels around all panels.
    pub border: f64,
}

impl Arrangement {
    /// Arranges so many runs of so many frames, whose cells have this `shape` in each panel.
    pub fn new(options: &FigureOptions, runs: usize, frames: u64, shape: Size) -> Self {
        /// About this much of a panel's width is added to its height for a caption.
        const CAPTION: f64 = 0.15;
        let in_rows = |count: u64, across: u64| {
            let across = count.clamp(1, across.max(1));
            [across as f64, count.div_ceil(across) as f64]
        };
        let frames = options.sheet.map_or([1.0; 2], |across| in_rows(frames, across.into()));
        let runs = runs as u64;
        let (width, height) = options.size.map_or(SCREEN, |(width, height)| (width.into(), height.into()));
        // The best number of columns shows the cells largest, and leaves few slots unused.
        let merit = |across: &u64| {
            let [columns, rows] = in_rows(runs, *across);
            let scale_across = width as f64 / (columns * frames[0] * shape.width);
            let scale_down = height as f64 / (rows * frames[1] * (shape.height + CAPTION * shape.width));
            scale_across.min(scale_down) * runs as f64 / (columns * rows)
        };
        let best = || (1..=runs).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
        let gap = f64::from(options.gap.unwrap_or(DEFAULT_GAP));
        let between_groups = if options.sheet.is_some() { 3.0 * gap } else { gap };
        Self {
            groups: in_rows(runs, options.columns.map_or_else(best, u64::from)),
            frames,
            gap,
            between_groups,
            border: 0.0,
        }
    }

    /// Widens the gaps by a factor.
    pub fn spread(&mut self, factor: f64) {
        self.gap = (self.gap * factor).round();
        self.between_groups = (self.between_groups * factor).round();
    }

    /// The panels along an axis.
    pub fn count(&self, axis: usize) -> f64 {
        self.groups[axis] * self.frames[axis]
    }

    /// The pixels along an axis that belong to no panel.
    fn spacing(&self, axis: usize) -> f64 {
        let groups = self.groups[axis];
        groups * (self.frames[axis] - 1.0) * self.gap + (groups - 1.0) * self.between_groups + 2.0 * self.border
    }

    /// The size of the figure, given that of a panel.
    pub fn whole(&self, panel: Size) -> Size {
        let along = |axis: usize, side: f64| self.count(axis) * side + self.spacing(axis);
        Size { width: along(0, panel.width), height: along(1, panel.height) }
    }

    /// The largest panel that a figure of this size has room for.
    pub fn panel_within(&self, whole: Size) -> Size {
        let along = |axis: usize, side: f64| ((side - self.spacing(axis)) / self.count(axis)).floor();
        Size { width: along(0, whole.width), height: along(1, whole.height) }
    }

    /// The rectangle around all panels, which are centred together in the figure.
    pub fn block(&self, panel: Size, whole: Size) -> Extent {
        let own = self.whole(panel);
        let left = ((whole.width - own.width) / 2.0).floor() + self.border;
        let top = ((whole.height - own.height) / 2.0).floor() + self.border;
        [left, top, left + own.width - 2.0 * self.border, top + own.height - 2.0 * self.border]
    }

    /// Where the panel for a run's frame lies. Groups and frames both fill rows from the top.
    pub fn place(&self, run: usize, frame: u64, panel: Size, whole: Size) -> Extent {
        let slot = |number: f64, [across, down]: [f64; 2]| [number % across, (number / across).floor().min(down - 1.0)];
        let group = slot(run as f64, self.groups);
        let frame = slot(frame as f64, self.frames);
        let block = self.block(panel, whole);
        let start = |axis: usize, side: f64| {
            let pitch_of_groups = self.frames[axis] * (side + self.gap) - self.gap + self.between_groups;
            block[axis] + group[axis] * pitch_of_groups + frame[axis] * (side + self.gap)
        };
        let [left, top] = [start(0, panel.width), start(1, panel.height)];
        [left, top, left + panel.width, top + panel.height]
    }
}
