//! The population of all frames as a curve over numbered axes, and perhaps the births and deaths too.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::style::{Pens, Style};
use super::ticks::{Tick, share, spelled, ticks};
use crate::base::Count;
use crate::output::render::figure::items::{Area, Item, Stroke, Text};
use crate::output::render::figure::label::Numbers;
use crate::output::render::figure::shape::{Extent, Size};
use crate::output::render::palette::Ink;
use crate::output::render::text::Typesetter;

/// The most samples that are kept. In a longer run, neighbouring frames share one, so that memory does not grow with it.
const MAX_SAMPLES: u64 = 8192;

/// The curves in the order of the legend. The first is drawn last, over the others.
const CURVES: [(&str, Ink); 3] = [("population", Ink::Population), ("births", Ink::Births), ("deaths", Ink::Deaths)];

/// The numbers of a run, gathered frame by frame.
pub(in crate::output::render::figure) struct Plot {
    frames: u64,
    added: u64,
    /// How many of the [`CURVES`] are drawn.
    curves: usize,
    samples: Vec<Sample>,
    last_generation: Count,
}

/// A stretch of frames, from this generation on.
struct Sample {
    generation: Count,
    /// The least and the greatest value of each curve, so that no peak is lost.
    ranges: [Option<(f64, f64)>; 3],
}

/// A plot that has been laid out. Pixels are measured from its corner.
pub(in crate::output::render::figure) struct Chart {
    pub items: Arc<[Item]>,
    /// The rectangle within the axes, and the generations at its left and its right.
    room: Extent,
    generations: [BigInt; 2],
    pen: f64,
}

impl Plot {
    pub fn new(frames: u64, has_changes: bool) -> Self {
        let curves = if has_changes { CURVES.len() } else { 1 };
        Self { frames: frames.max(1), added: 0, curves, samples: Vec::new(), last_generation: Count::ZERO }
    }

    /// The inks that the curves need.
    pub fn inks(&self) -> impl Iterator<Item = Ink> {
        CURVES[..self.curves].iter().map(|(_, ink)| *ink)
    }

    pub fn add(&mut self, Numbers { generation, population, changes }: &Numbers) {
        if self.added * self.frames.min(MAX_SAMPLES) / self.frames >= self.samples.len() as u64 {
            self.samples.push(Sample { generation: generation.clone(), ranges: [None; 3] });
        }
        let values =
            [population].into_iter().chain(changes.iter().flat_map(|changes| [&changes.births, &changes.deaths]));
        let ranges = self.samples.last_mut().into_iter().flat_map(|sample| &mut sample.ranges);
        for (range, value) in ranges.zip(values).take(self.curves) {
            let value = value.to_f64().min(f64::MAX);
            *range = Some(range.map_or((value, value), |(least, most)| (least.min(value), most.max(value))));
        }
        self.added += 1;
        self.last_generation = generation.clone();
    }

    pub fn highest(&self) -> f64 {
        self.samples.iter().flat_map(|sample| sample.ranges).flatten().fold(1.0, |highest, (_, most)| highest.max(most))
    }

    /// Lays the plot out at this size, with values from 0 to the `highest`. Lines and numbers that would crowd the curves
    /// out of a small plot are left out.
    pub fn chart(&self, size: Size, highest: f64, style: Style, pens: Pens, typesetter: &mut Typesetter) -> Chart {
        let Style { numbers: em, pen, .. } = style;
        let margin = style.padding();
        let tick = (0.3 * em).round();
        let line = (1.3 * em).round();
        let has_title = size.height >= 8.0 * em;
        let top = margin + line;
        let bottom = (size.height - margin - tick - line * if has_title { 2.0 } else { 1.0 }).max(top + 1.0);

        let height = BigInt::from_f64(highest).unwrap_or_default();
        let mut levels = ticks([&BigInt::ZERO, &height], &height, bottom - top, &mut |_| 1.6 * em);
        if levels.len() < 2 {
            levels.push(Tick { text: spelled(&height), value: height.clone() });
        }
        let widest = levels.iter().fold(0.0, |widest: f64, level| widest.max(typesetter.width(&level.text)));
        let left = (margin + (widest * em).ceil() + 2.0 * tick).min((size.width / 2.0).floor());
        let first = BigInt::from(self.samples.first().map(|sample| sample.generation.0.clone()).unwrap_or_default());
        let last = BigInt::from(self.last_generation.0.clone()).max(&first + 1);
        let mut times = |pixels: f64| {
            ticks([&first, &last], &(&last - &first), pixels, &mut |text| (typesetter.width(text) + 1.5) * em)
        };
        // The last number may stand at the very end, and half of it then reaches beyond.
        let last_text = times(size.width - left).pop().map(|time| time.text).unwrap_or_default();
        let overhang = (0.32 * em * last_text.len() as f64).ceil().min((size.width / 4.0).floor());
        let right = (size.width - margin - overhang).max(left + 1.0);
        let times = times(right - left);

        let mut chart =
            Chart { items: Arc::new([]), room: [left, top, right, bottom], generations: [first, last], pen };
        let rectangle = |edges: Extent, color: u8| Item::Rectangle(Area::between(edges), color);
        let mut items = Vec::new();
        for Tick { value, text } in levels {
            let y = (bottom - (bottom - top) * share(&value, &height)).round();
            let block = typesetter.block(&text, em, f64::INFINITY);
            let start = left - 2.0 * tick - block.width();
            items.extend([
                rectangle([left, y, right, y + pen], pens.faint),
                rectangle([left - tick - pen, y, left, y + pen], pens.grey),
            ]);
            items.extend((start >= 0.0).then(|| Item::Text(Text::beside(block, start, y + pen / 2.0))));
        }
        items.push(rectangle([left - pen, top, left, bottom + pen], pens.grey));
        items.push(rectangle([left, bottom, right, bottom + pen], pens.grey));
        for Tick { value, text } in times {
            let x = chart.place_of(&value).round();
            let block = typesetter.block(&text, em, f64::INFINITY);
            let half = block.width() / 2.0;
            items.push(rectangle([x - pen, bottom, x, bottom + pen + tick], pens.grey));
            if 2.0 * half <= size.width {
                let middle = (x - pen / 2.0).clamp(half, size.width - half);
                items.push(Item::Text(Text::centered(block, middle, bottom + tick, 0.0)));
            }
        }
        let title = typesetter.block("generation", em, f64::INFINITY);
        if has_title && title.width() <= right - left {
            items.push(Item::Text(Text::centered(title, left.midpoint(right), bottom + tick + line, 0.0)));
        }
        let width = (em / 9.0).max(1.25);
        items.extend(self.legend([left, size.width - margin], margin + 0.45 * em, em, width, typesetter));
        items.extend((0..self.curves).rev().map(|curve| {
            Item::Stroke(Stroke { points: self.points(curve, &chart, highest), width, ink: CURVES[curve].1 })
        }));
        chart.items = items.into();
        chart
    }

    /// The names of the curves in a row, which shrink if they must. Several are told apart by a stroke before each.
    fn legend(
        &self,
        [left, right]: [f64; 2],
        level: f64,
        em: f64,
        width: f64,
        typesetter: &mut Typesetter,
    ) -> Vec<Item> {
        const STROKE: f64 = 1.0;
        const SPACE: f64 = 0.4;
        let lead = if self.curves > 1 { STROKE + SPACE } else { 0.0 };
        let names = &CURVES[..self.curves];
        let ems: f64 = names.iter().map(|(name, _)| lead + typesetter.width(name) + 2.0 * SPACE).sum();
        let em = em.min((right - left) / (ems - 2.0 * SPACE)).max(1.0);
        let mut items = Vec::new();
        let mut x = left;
        for &(name, ink) in names {
            let points = vec![(x + width, level), (x + STROKE * em, level)];
            items.extend((lead > 0.0).then_some(Item::Stroke(Stroke { points, width: 1.5 * width, ink })));
            let block = typesetter.block(name, em, f64::INFINITY);
            let next = x + (lead + 2.0 * SPACE) * em + block.width();
            items.push(Item::Text(Text::beside(block, x + lead * em, level)));
            x = next;
        }
        items
    }

    /// The points of one curve. Where several samples fall on half a pixel, only the lowest and the highest are kept.
    fn points(&self, curve: usize, chart: &Chart, highest: f64) -> Vec<(f64, f64)> {
        let [_, top, _, bottom] = chart.room;
        let level = |value: f64| bottom + chart.pen / 2.0 - (bottom - top) * (value / highest);
        let placed =
            |sample: &Sample| Some((chart.place_of(&sample.generation.0.clone().into()), sample.ranges[curve]?));
        let samples = Vec::from_iter(self.samples.iter().filter_map(placed));
        let mut points: Vec<(f64, f64)> = Vec::new();
        for column in samples.chunk_by(|a, b| (2.0 * a.0).floor() == (2.0 * b.0).floor()) {
            let (x, _) = column[0];
            let low = level(column.iter().fold(f64::MAX, |least, (_, range)| least.min(range.0)));
            let high = level(column.iter().fold(0.0, |most: f64, (_, range)| most.max(range.1)));
            let comes_from_above = points.last().is_some_and(|(_, y)| *y < low.midpoint(high));
            points.extend(if comes_from_above { [(x, high), (x, low)] } else { [(x, low), (x, high)] });
        }
        // A single frame keeps both its points, which make a dot.
        if points.len() > 2 {
            points.dedup();
        }
        points
    }
}

impl Chart {
    fn place_of(&self, generation: &BigInt) -> f64 {
        let [left, _, right, _] = self.room;
        let [first, last] = &self.generations;
        left + (right - left) * share(&(generation - first), &(last - first)).clamp(0.0, 1.0)
    }

    /// The upright line that marks a generation.
    pub fn marker(&self, generation: &Count) -> Extent {
        let x = self.place_of(&generation.0.clone().into()).round();
        [x - self.pen, self.room[1], x, self.room[3]]
    }
}
