//! What a figure must learn from all frames before the first is drawn.

use super::label::Label;
use super::lattice_viewport::LatticeViewport;
use super::parts::Plot;
use super::shape::CellShape;
use crate::base::{Budget, Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::pattern::lettering::glyph;
use crate::rule::Lattice;
use crate::simulation::{Scene, Snapshot};

/// Takes the frames of the preview for a figure's plot, caption and camera.
pub(in crate::output) struct FigureSurvey {
    pub(super) plot: Option<Plot>,
    /// The viewport, if no one rectangle of cells would fit the pattern well: under a zoom, or on hexagons.
    pub(super) viewport: Option<LatticeViewport>,
    pub(super) label: Option<Label>,
    /// The greatest generation and population that a caption shows, which make the longest caption.
    last_generation: Count,
    greatest_population: Count,
}

impl FigureSurvey {
    /// Refuses options that do not go together. A format that `has_text` shows any letter, while the others need the
    /// label's letters to be in the built-in font.
    pub fn new(options: &OutputOptions, scene: &Scene, budget: &Budget, frames: u64, has_text: bool) -> Result<Self> {
        let figure = &options.figure;
        let label = figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?;
        if let Some(template) = &figure.label
            && !has_text
        {
            for letter in template.chars().filter(|letter| !letter.is_control()) {
                glyph(letter)?;
            }
        }
        check_lattice(figure.shape, scene)?;
        let is_zooming = options.camera == Camera::Zoom;
        if is_zooming && options.scale.is_some() {
            return Err(Error::usage("a camera that zooms sets the scale itself; give the picture a size instead"));
        }
        let is_slanted =
            figure.shape == CellShape::Hex && options.camera == Camera::Fit && scene.universe.board.is_unbounded();
        Ok(Self {
            plot: figure.has_plot.then(|| Plot::new(frames)),
            viewport: (is_zooming || is_slanted).then(|| LatticeViewport::new(options, budget)),
            label,
            last_generation: Count::ZERO,
            greatest_population: Count::ZERO,
        })
    }

    /// Whether the figure's layout depends on the frames.
    pub fn needs_frames(&self) -> bool {
        self.plot.is_some() || self.viewport.is_some() || self.label.as_ref().is_some_and(Label::changes)
    }

    /// Takes the next frame. If it `is_in_sight`, its cells and its caption must fit. Otherwise it only counts in the
    /// plot.
    pub fn add(&mut self, frame: &Snapshot<'_>, is_in_sight: bool) -> Result<()> {
        if let Some(plot) = &mut self.plot {
            plot.add(frame.population().to_f64());
        }
        if is_in_sight && self.label.is_some() {
            self.last_generation = frame.generation.clone();
            self.greatest_population = frame.population().max(self.greatest_population.clone());
        }
        if let Some(viewport) = &mut self.viewport {
            viewport.add(frame, is_in_sight)?;
        }
        Ok(())
    }

    pub(super) fn longest_caption(&self) -> Option<String> {
        Some(self.label.as_ref()?.text(&self.last_generation, &self.greatest_population))
    }
}

/// Refuses hexagons or triangles for a rule whose cells lie on another lattice.
fn check_lattice(shape: CellShape, scene: &Scene) -> Result<()> {
    let (lattice, name) = match shape {
        CellShape::Hex => (Lattice::Hexagonal, "hexagonal"),
        CellShape::Triangle => (Lattice::Triangular, "triangular"),
        CellShape::Square | CellShape::Circle => return Ok(()),
    };
    let rule = &scene.universe.rule;
    if rule.lattice() != lattice {
        return Err(Error::usage(format!("{name} cells need a {name} rule, and {} is none", rule.name())));
    }
    Ok(())
}
