//! One of the patterns that a start is made of, and what is done to it first.

use crate::count::Count;
use crate::error::Error;
use crate::format::ReadOptions;
use crate::geometry::{Bounds, Point};
use crate::pattern::{Flip, Paste, Pattern, Rotation};

#[derive(Clone, Debug)]
pub(crate) enum Origin {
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
    pub(crate) origin: Origin,
    pub(super) reading: ReadOptions,
    pub(super) is_inverted: bool,
    pub(super) window: Option<Bounds>,
    pub(super) phase: Count,
    pub(super) flips: Vec<Flip>,
    pub(super) rotation: Option<Rotation>,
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

    /// As [`Pattern::inverted`].
    pub fn invert(self) -> Self {
        Self { is_inverted: true, ..self }
    }

    /// As [`Pattern::cropped`], in the coordinates of its file.
    pub fn crop(self, window: Bounds) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Advances it alone, in unbounded space. Its top left corner and the run's generation stay as they are.
    pub fn phase(self, generations: impl Into<Count>) -> Self {
        Self { phase: generations.into(), ..self }
    }

    /// As [`Pattern::flipped`]. Both flips may be given.
    pub fn flip(mut self, flip: Flip) -> Self {
        self.flips.push(flip);
        self
    }

    /// As [`Pattern::rotated`].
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
    pub(crate) fn locate_error(&self, error: Error) -> Error {
        if let Some(name) = self.name() { error.in_file(name) } else { error }
    }

    /// The name, if nothing is done to what it names.
    pub(crate) fn as_plain_name(&self) -> Option<&str> {
        let is_plain = !self.is_inverted
            && self.window.is_none()
            && self.phase.is_zero()
            && self.flips.is_empty()
            && self.rotation.is_none()
            && self.at.is_none()
            && self.reading == ReadOptions::default();
        self.name().filter(|_| is_plain)
    }
}
