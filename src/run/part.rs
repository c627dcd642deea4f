//! One of the patterns that a start is made of, and what is done to it first.

use std::path::Path;
use std::sync::Arc;

use crate::analysis::rewind;
use crate::base::files::is_written_in_place;
use crate::base::geometry::{Bounds, Point};
use crate::base::{Cause, Count, Error, Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::format::ReadOptions;
use crate::format::collection::{Member, members};
use crate::pattern::{Configuration, Editor, Flip, Paste, Pattern, Rotation};
use crate::rule::Rule;
use crate::simulation::Simulation;

#[derive(Clone, Debug)]
enum Origin {
    Named(String),
    /// One of the patterns that a name stands for.
    Member(Box<Member>),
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
    /// What it was called before it was read.
    label: Option<String>,
    reading: ReadOptions,
    is_inverted: bool,
    window: Option<Bounds>,
    phase: Count,
    /// Whether the phase lies before the pattern.
    goes_back: bool,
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
            label: None,
            reading: ReadOptions::default(),
            is_inverted: false,
            window: None,
            phase: Count::ZERO,
            goes_back: false,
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
        Self { phase: generations.into(), goes_back: false, ..self }
    }

    /// As [`Part::phase`], but runs it backwards. It must be made of objects that repeat, as a glider synthesis is. The
    /// result is checked by running it forwards, and otherwise the start is refused.
    ///
    /// ```
    /// use life::{Cause, Part, Run};
    ///
    /// assert!(Run::builder().part(Part::named("lwss").phase_back(3_u64)).configuration().is_ok());
    /// let refusal = Run::builder().part(Part::named("acorn").phase_back(1_u64)).configuration().unwrap_err();
    /// assert_eq!(refusal.cause(), Some(&Cause::NotReversible));
    /// ```
    pub fn phase_back(self, generations: impl Into<Count>) -> Self {
        Self { phase: generations.into(), goes_back: true, ..self }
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

    /// What to call it, if it was given by a name. The second of several patterns in `a.rle` is `a.rle#2`.
    pub fn label(&self) -> Option<String> {
        match &self.origin {
            Origin::Named(name) => Some(name.clone()),
            Origin::Member(member) => Some(member.name()),
            _ => self.label.clone(),
        }
    }

    /// The name by which it has yet to be opened, if it has one.
    pub(super) fn name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Named(name) => Some(name),
            Origin::Member(member) => member.unread_name(),
            _ => None,
        }
    }

    /// Whether it has yet to be read from something that can be read only once.
    pub(super) fn is_stream(&self) -> bool {
        self.name().is_some_and(|name| name == "-" || name == "/dev/stdin" || is_written_in_place(Path::new(name)))
    }

    /// Adds its name to an error.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        if let Some(name) = self.label() { error.in_file(name) } else { error }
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

    /// The part itself, or if it names a folder or a file with several RLE patterns, a part for each pattern in that.
    /// If it names standard input, that is read.
    pub(super) fn expanded(&self) -> Result<Vec<Self>> {
        let Origin::Named(name) = &self.origin else { return Ok(vec![self.clone()]) };
        let members = members(std::slice::from_ref(name))?;
        Ok(members.into_iter().map(|member| Self { origin: Origin::Member(member.into()), ..self.clone() }).collect())
    }

    /// The same part with its pattern at hand.
    pub(super) fn loaded(&self, defaults: &ReadOptions) -> Result<Self> {
        Ok(Self { origin: Origin::Pattern(self.read(defaults)?.into()), label: self.label(), ..self.clone() })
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
            Origin::Member(member) => member.open(&self.reading.or(defaults)),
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
        let mut cells = pattern.clone();
        if self.goes_back {
            // The generation is left as it is in the end, but must not stop at 0 on the way: its parity may matter.
            cells.generation += &(&self.phase + &self.phase);
        }
        let alone = Configuration::new(Topology::unbounded(), rule.clone(), cells)?;
        let mut simulation = Simulation::of(&alone, EngineKind::Auto, resources)?;
        if self.goes_back {
            return rewind(&simulation, &self.phase).map_err(|error| self.locate_error(error));
        }
        simulation.advance(&self.phase)?;
        simulation.snapshot().copy()
    }
}
