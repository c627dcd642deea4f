//! The population of all frames, as a curve.

use super::surface::{Area, Surface};
use crate::output::render::Palette;

/// The most ranges that are kept. In a longer run, neighbouring frames share one, so that memory does not grow with it.
const MAX_RANGES: u64 = 8192;

/// The populations of a run, gathered frame by frame.
pub(in crate::output::render::figure) struct Plot {
    frames: u64,
    added: u64,
    /// The least and the greatest population in each stretch of frames.
    ranges: Vec<(f64, f64)>,
}

/// A plot laid out in a strip. Lengths are in pixels.
pub(in crate::output) struct Curve {
    /// The side of the square pen that draws the curve.
    pub pen: usize,
    /// The area within which the pen's top left corner moves.
    pub room: Area,
    /// The pen's highest and lowest place in each column of that area.
    pub columns: Vec<(f64, f64)>,
    frames: u64,
}

impl Plot {
    pub fn new(frames: u64) -> Self {
        Self { frames: frames.max(1), added: 0, ranges: Vec::new() }
    }

    pub fn add(&mut self, population: f64) {
        let (at, population) = (self.added * self.frames.min(MAX_RANGES) / self.frames, population.min(f64::MAX));
        match self.ranges.get_mut(at as usize) {
            Some((least, most)) => (*least, *most) = (least.min(population), most.max(population)),
            None => self.ranges.push((population, population)),
        }
        self.added += 1;
    }

    /// Lays the plot out in a strip, with a population of 0 at the bottom. In each column the curve reaches from the
    /// least to the greatest population there, so that no peak is lost.
    pub fn curve(&self, strip: Area, pen: usize) -> Curve {
        let margin = 4 * pen;
        let [width, height] = [strip.width, strip.height].map(|side| side.saturating_sub(2 * margin + pen));
        let highest = self.ranges.iter().fold(1.0, |highest: f64, range| highest.max(range.1));
        let level = |population: f64| margin as f64 + height as f64 * (1.0 - population / highest);
        let last = self.ranges.len() - 1;
        let between = |place: f64| {
            let middle = |at: usize| self.ranges[at.min(last)].0.midpoint(self.ranges[at.min(last)].1);
            middle(place as usize) * (1.0 - place.fract()) + middle(place as usize + 1) * place.fract()
        };
        let span = |column: usize| {
            let [from, to] = [column, column + 1].map(|column| (column * last) as f64 / width as f64);
            let inside = &self.ranges[from.ceil() as usize..(to as usize + 1).min(last + 1)];
            let levels = inside.iter().flat_map(|range| [range.0, range.1]).chain([from, to].map(between)).map(level);
            levels.fold((f64::MAX, 0.0_f64), |(top, bottom), level| (top.min(level), bottom.max(level)))
        };
        let room = Area { left: margin, top: margin, width, height };
        Curve { pen, room, columns: (0..width).map(span).collect(), frames: self.added }
    }
}

impl Curve {
    /// Two rectangles: the horizontal axis, and the upright line that marks the frame `number`.
    pub fn marks(&self, number: u64) -> [Area; 2] {
        let (pen, room, last) = (self.pen, self.room, self.frames - 1);
        let column = (number.min(last) * room.width as u64 / last.max(1)) as usize;
        [
            Area { top: room.top + room.height + pen, width: room.width + pen, height: pen.div_ceil(2), ..room },
            Area { left: room.left + column, width: pen, height: room.height + pen, ..room },
        ]
    }

    pub(super) fn draw(&self, number: u64, strip: &mut Surface<'_>, palette: &Palette) {
        for (&(top, bottom), left) in self.columns.iter().zip(self.room.left..) {
            let [top, bottom] = [top, bottom].map(|level| level.round() as usize);
            strip.fill(Area { left, top, width: self.pen, height: bottom - top + self.pen }, palette.curve);
        }
        self.marks(number).into_iter().for_each(|mark| strip.fill(mark, palette.ink));
    }
}
