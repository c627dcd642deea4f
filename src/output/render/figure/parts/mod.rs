//! The parts of a figure in their places, and how they are drawn in pixels.
//!
//! A [`Figure`] is a list of panels. Each has its cells as a `tiling`, and may have strips below them for the
//! `lettering` of a caption and for a `plot`. Every part draws itself on a `surface`. SVG reads the same parts, and
//! writes them as shapes and text.

mod lettering;
mod plot;
mod surface;
mod tiling;

use std::sync::Arc;

pub(in crate::output) use self::lettering::{LINE_DOTS, Lettering};
pub(in crate::output) use self::plot::Curve;
pub(super) use self::plot::Plot;
pub(in crate::output) use self::surface::Area;
use self::surface::Surface;
pub(in crate::output) use self::tiling::Tiling;
use crate::output::render::{Canvas, Palette};

/// One whole picture, laid out.
#[derive(Clone)]
pub(in crate::output) struct Figure {
    /// The width and height in pixels.
    pub size: (usize, usize),
    /// The palette index of the space around the panels.
    pub background: u8,
    /// A sheet has a panel for each frame, and any other figure has one.
    pub panels: Vec<Panel>,
    /// The strips, each with its area within a panel.
    pub lettering: Option<(Lettering, Area)>,
    pub plot: Option<(Arc<Curve>, Area)>,
}

/// One frame's cells and strips.
#[derive(Clone)]
pub(in crate::output) struct Panel {
    pub area: Area,
    /// The number of the frame, counted from 0.
    pub number: u64,
    pub cells: Tiling,
    pub caption: String,
}

impl Figure {
    /// Draws the figure on a canvas whose tiles are pixels.
    pub fn draw(&self, palette: &Palette) -> Canvas {
        let mut canvas =
            Canvas { columns: self.size.0, tiles: vec![self.background; self.size.0 * self.size.1], offset: None };
        for Panel { area, number, cells, caption } in &self.panels {
            if self.background != 0 {
                Surface::within(&mut canvas, *area).fill(Area { left: 0, top: 0, ..*area }, 0);
            }
            cells.draw(&mut Surface::within(&mut canvas, cells.area.within(*area)), palette);
            if let Some((lettering, strip)) = &self.lettering {
                lettering.draw(caption, &mut Surface::within(&mut canvas, strip.within(*area)), palette.ink);
            }
            if let Some((curve, strip)) = &self.plot {
                curve.draw(*number, &mut Surface::within(&mut canvas, strip.within(*area)), palette);
            }
        }
        canvas
    }
}
