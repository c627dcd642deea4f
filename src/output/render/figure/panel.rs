//! A figure's parts in their places, and their pixels.

use std::sync::Arc;

use super::lettering::Lettering;
use super::plot::Curve;
use super::surface::{Area, Surface};
use super::tiling::Tiling;
use crate::output::render::{Canvas, Palette};

#[derive(Clone)]
pub(in crate::output) struct Figure {
    pub size: (usize, usize),
    /// The colour around the panels.
    pub background: u8,
    /// One, or those of a sheet.
    pub panels: Vec<Panel>,
    /// The strips, each with its area within a panel.
    pub lettering: Option<(Lettering, Area)>,
    pub plot: Option<(Arc<Curve>, Area)>,
}

/// One frame's cells and strips.
#[derive(Clone)]
pub(in crate::output) struct Panel {
    pub area: Area,
    /// The frame's, counted from 0.
    pub number: u64,
    pub cells: Tiling,
    pub caption: String,
}

impl Figure {
    /// A canvas whose tiles are pixels.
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
