//! One of the patterns that a start is made of, and what is done to it first.

use std::sync::Arc;

use crate::base::geometry::{Bounds, Point};
use crate::base::{Cause, Count, Error, Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::format::{ReadOptions, expand_folders};
use crate::pattern::{Configuration, Editor, Flip, Paste, Pattern, Rotation};
use crate::rule::Rule;
use crate::simulation::Simulation;

#[derive(Clone, Debug)]
enum Origin {
    Named(String),
    Text(String),
    Pattern(Box<Pattern>),
}

/// One of the patterns that a start is made of. Whatever order its settings are given in, it is read,
/// inverted, cropped, advanced, flipped, rotated, moved and pasted in this order.
///
/// ```
/// use life::{Flip, Part, Point, Run};
///
/// let oncoming = Part::named("glider").flip(Flip::X).at(Point::new(22, 3));
/// let simulation = Run::builder().part(Part::named("glider")).part(oncoming).simulation()?;
/// assert_eq!(simulation.snapshot().population(), 10);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Part {
    origin: Origin,
    reading: ReadOptions,
    is_inverted: bool,
    window: Option<Bounds>,
    phase: Count,
    flips: Vec<Flip>,
    rotation: Option<Rotation>,
    pub(super) at: Option<Point>,
    pub(super) paste: Paste,
}

impl Part {
    /// A pattern at hand.
    pub fn new(pattern: Pattern) -> Self {
        Self::of(Origin::Pattern(pattern.into()))
    }

    /// The pattern that [`Pattern::open`] finds.
    pub fn named(name: impl Into<String>) -> Self {
        Self::of(Origin::Named(name.into()))
    }

    /// The pattern of [`Pattern::from_text`].
    pub fn text(words: impl Into<String>) -> Self {
        Self::of(Origin::Text(words.into()))
    }

    fn of(origin: Origin) -> Self {
        Self {
            origin,
            reading: ReadOptions::default(),
            is_inverted: false,
            window: None,
            phase: Count::ZERO,
            flips: Vec::new(),
            rotation: None,
            at: None,
            paste: Paste::Or,
        }
    }

    /// Says what its file leaves open.
    pub fn read_options(self, reading: ReadOptions) -> Self {
        Self { reading, ..self }
    }

    /// As [`Editor::invert`].
    pub fn invert(self) -> Self {
        Self { is_inverted: true, ..self }
    }

    /// As [`Editor::crop`], in the coordinates of its file.
    pub fn crop(self, window: Bounds) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Advances it alone, in unbounded space. Its top left corner and the run's generation stay as they are.
    pub fn phase(self, generations: impl Into<Count>) -> Self {
        Self { phase: generations.into(), ..self }
    }

    /// As [`Editor::flip`]. Both flips may be given.
    pub fn flip(mut self, flip: Flip) -> Self {
        self.flips.push(flip);
        self
    }

    /// As [`Editor::rotate`].
    pub fn rotate(self, rotation: Rotation) -> Self {
        Self { rotation: Some(rotation), ..self }
    }

    /// Puts the top left corner of its cells there. By default it lies where it would lie alone.
    pub fn at(self, corner: Point) -> Self {
        Self { at: Some(corner), ..self }
    }

    /// Sets how it joins the parts before it.
    pub fn paste(self, paste: Paste) -> Self {
        Self { paste, ..self }
    }

    /// The name by which it is opened, if it has one.
    pub(super) fn name(&self) -> Option<&str> {
        if let Origin::Named(name) = &self.origin { Some(name) } else { None }
    }

    /// Adds its name to an error.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        if let Some(name) = self.name() { error.in_file(name) } else { error }
    }

    /// The name, if nothing is done to what it names.
    pub(super) fn as_plain_name(&self) -> Option<&str> {
        let is_plain = !self.is_inverted
            && self.window.is_none()
            && self.phase.is_zero()
            && self.flips.is_empty()
            && self.rotation.is_none()
            && self.at.is_none()
            && self.reading == ReadOptions::default();
        self.name().filter(|_| is_plain)
    }

    /// The part itself, or if it names a folder, a part for each pattern in that.
    pub(super) fn expanded(&self) -> Result<Vec<Self>> {
        let Origin::Named(name) = &self.origin else { return Ok(vec![self.clone()]) };
        let names = expand_folders(std::slice::from_ref(name))?;
        Ok(names.into_iter().map(|name| Self { origin: Origin::Named(name), ..self.clone() }).collect())
    }

    /// The same part with its pattern at hand.
    pub(super) fn loaded(&self, defaults: &ReadOptions) -> Result<Self> {
        Ok(Self { origin: Origin::Pattern(self.read(defaults)?.into()), ..self.clone() })
    }

    /// The pattern as it is read. The reader's warnings are passed on, except one about the dead colour of a picture,
    /// which inverting the part settles.
    pub(super) fn open(&self, defaults: &ReadOptions, resources: &Resources) -> Result<Pattern> {
        let pattern = self.read(defaults)?;
        for warning in pattern.warnings() {
            if !(self.is_inverted && warning.cause() == Some(&Cause::DeadColorGuessed)) {
                resources.notify(warning.clone());
            }
        }
        Ok(pattern)
    }

    pub(super) fn read(&self, defaults: &ReadOptions) -> Result<Pattern> {
        match &self.origin {
            Origin::Named(name) => Pattern::open_with(name, &self.reading.or(defaults)),
            Origin::Text(words) => Pattern::from_text(words),
            Origin::Pattern(pattern) => Ok(Pattern::clone(pattern)),
        }
    }

    /// Hands the edits that were asked for to the editor of the part's cells, in their fixed order.
    pub(super) fn edit(&self, mut cells: Editor, rule: &Arc<dyn Rule>, resources: &Resources) -> Editor {
        if self.is_inverted {
            cells = cells.invert();
        }
        if let Some(window) = &self.window {
            cells = cells.crop(window);
        }
        if !self.phase.is_zero() {
            cells = cells.replace(|pattern| self.advanced(pattern, rule, resources));
        }
        cells = self.flips.iter().copied().fold(cells, Editor::flip);
        self.rotation.into_iter().fold(cells, Editor::rotate)
    }

    fn advanced(&self, pattern: &Pattern, rule: &Arc<dyn Rule>, resources: &Resources) -> Result<Pattern> {
        if self.phase.is_odd() && rule.flashes() {
            return Err(Error::usage(format!("under {} empty space flashes, so a phase must be even", rule.name())));
        }
        let alone = Configuration::new(Topology::unbounded(), rule.clone(), pattern.clone())?;
        let mut simulation = Simulation::of(&alone, EngineKind::Auto, resources)?;
        simulation.advance(&self.phase)?;
        simulation.snapshot().copy()
    }
}
