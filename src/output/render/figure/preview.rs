//! What a figure must know of all frames before it draws the first.

use super::label::Label;
use super::lattice_camera::LatticeViewport;
use super::options::CellShape;
use super::plot::Plot;
use crate::base::{Budget, Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::pattern::lettering::glyph;
use crate::rule::Lattice;
use crate::simulation::{Scene, Snapshot};

pub(in crate::output) struct Preview {
    pub(super) plot: Option<Plot>,
    /// Where no rectangle of cells would fit the pattern well.
    pub(super) camera: Option<LatticeViewport>,
    pub(super) label: Option<Label>,
    /// The greatest generation and population that a caption shows.
    greatest: (Count, Count),
}

impl Preview {
    /// Refuses options that do not go together. A format that `has_text` needs no font.
    pub fn new(options: &OutputOptions, scene: &Scene, budget: &Budget, frames: u64, has_text: bool) -> Result<Self> {
        let (figure, is_zooming) = (&options.figure, options.camera == Camera::Zoom);
        let label = figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?;
        let mut letters = figure.label.iter().filter(|_| !has_text).flat_map(|template| template.chars());
        letters.try_for_each(|letter| if letter.is_control() { Ok(()) } else { glyph(letter).map(drop) })?;
        let needed = match figure.shape {
            CellShape::Hex => Some((Lattice::Hexagonal, "hexagonal")),
            CellShape::Triangle => Some((Lattice::Triangular, "triangular")),
            CellShape::Square | CellShape::Circle => None,
        };
        if let Some((_, name)) = needed.filter(|(lattice, _)| *lattice != scene.universe.rule.lattice()) {
            return Err(Error::usage(format!(
                "{name} cells need a {name} rule, and {} is none",
                scene.universe.rule.name()
            )));
        }
        if is_zooming && options.scale.is_some() {
            return Err(Error::usage("a camera that zooms sets the scale itself; give the picture a size instead"));
        }
        let is_slanted =
            figure.shape == CellShape::Hex && options.camera == Camera::Fit && scene.universe.board.is_unbounded();
        Ok(Self {
            plot: figure.has_plot.then(|| Plot::new(frames)),
            camera: (is_zooming || is_slanted).then(|| LatticeViewport::new(options, budget)),
            label,
            greatest: Default::default(),
        })
    }

    pub fn needs_frames(&self) -> bool {
        self.plot.is_some() || self.camera.is_some() || self.label.as_ref().is_some_and(Label::changes)
    }

    /// Takes the next frame. One that `is_shown` must fit; any other only counts in the plot.
    pub fn add(&mut self, frame: &Snapshot<'_>, is_shown: bool) -> Result<()> {
        self.plot.iter_mut().for_each(|plot| plot.add(frame.population().to_f64()));
        if is_shown && self.label.is_some() {
            self.greatest = (frame.generation.clone(), frame.population().max(self.greatest.1.clone()));
        }
        self.camera.iter_mut().try_for_each(|camera| camera.add(frame, is_shown))
    }

    pub(super) fn longest_caption(&self) -> Option<String> {
        Some(self.label.as_ref()?.text(&self.greatest.0, &self.greatest.1))
    }
}
