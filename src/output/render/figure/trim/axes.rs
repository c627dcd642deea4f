//! The numbers of the columns, above the cells, and those of the rows, to their left.

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::style::{Pens, Style};
use super::ticks::{Tick, share, spelled, ticks};
use crate::base::geometry::Bounds;
use crate::output::render::figure::items::{Area, Item, Text};
use crate::output::render::figure::shape::{Extent, grown};
use crate::output::render::figure::shot::Aim;
use crate::output::render::text::Typesetter;

/// The room between two numbers side by side, and the height that each of a column of numbers takes, in ems.
const SPACE: f64 = 0.4;
const ROW_HEIGHT: f64 = 1.1;

/// Numbers shrink as far as this many pixels, if every cell can then have one.
const LEAST_SIZE: f64 = 9.0;

/// The room that the axes take, in pixels.
#[derive(Clone, Copy)]
pub(in crate::output::render::figure) struct Axes {
    pub width: f64,
    pub height: f64,
    style: Style,
}

impl Axes {
    /// Axes for the cells within `reach`. If the picture `shows_more` than those, a row's number may be a little longer.
    pub fn new(reach: &Bounds, shows_more: bool, style: Style, typesetter: &mut Typesetter) -> Self {
        /// No picture has room for more numbers than this along an axis.
        const MOST_TICKS: f64 = 200.0;
        let last = reach.end().y - 1;
        let height = reach.height.0.clone().into();
        let mut numbers = ticks([&reach.corner.y, &last], &height, MOST_TICKS, &mut |_| 1.0);
        numbers.extend(
            shows_more.then(|| -(&height * 2_u8).min(999.into())).map(|value| Tick { text: spelled(&value), value }),
        );
        let widest = numbers.iter().fold(0.0, |widest: f64, tick| widest.max(typesetter.width(&tick.text)));
        let beside_numbers = 2.0 * Self::tick_length(style) + style.pen;
        Self {
            width: (widest * style.numbers).ceil() + beside_numbers,
            height: (0.9 * style.numbers).ceil() + beside_numbers,
            style,
        }
    }

    fn tick_length(style: Style) -> f64 {
        (0.25 * style.numbers).round()
    }

    /// The axes of the cells that an aim puts on the `drawn` pixels. No number leaves the `room`, or lies under one of the
    /// `leaders` that come down from notes.
    pub fn items(
        &self,
        aim: &Aim,
        [drawn, room]: [Extent; 2],
        leaders: &[f64],
        pens: Pens,
        typesetter: &mut Typesetter,
    ) -> Vec<Item> {
        let Style { numbers, pen, is_fixed, .. } = self.style;
        let rulers = [0, 1].map(|axis| Ruler::new(aim, drawn, axis));
        let mut ticks_at = |size: f64| {
            let columns = rulers[0].ticks(&mut |text| (typesetter.width(text) + SPACE) * size);
            [columns, rulers[1].ticks(&mut |_| ROW_HEIGHT * size)]
        };
        let sizes = std::iter::successors(Some(numbers), |size| Some(size - (numbers / 10.0).ceil()));
        let least = if is_fixed { numbers } else { (0.6 * numbers).max(LEAST_SIZE) };
        let has_every_one = |ticks: &[Tick]| ticks.array_windows().all(|[a, b]| &a.value + 1 == b.value);
        let mut choices = sizes.take_while(|size| *size >= least).map(|size| (size, ticks_at(size)));
        let dense = choices.find(|(_, ticks)| ticks.iter().all(|ticks| has_every_one(ticks)));
        let (size, [columns, rows]) = dense.unwrap_or_else(|| (numbers, ticks_at(numbers)));

        let mut items = Vec::from_iter(Pens::outline(drawn, pen, room, pens.grey));
        let [left, top, ..] = grown(drawn, pen);
        let length = Self::tick_length(self.style);
        let mark = |edges: Extent| Item::Rectangle(Area::between(edges), pens.grey);
        for Tick { value, text } in columns {
            let x = rulers[0].place_of(&value, aim);
            let block = typesetter.block(&text, size, f64::INFINITY);
            let half = block.width() / 2.0;
            let is_crossed = leaders.iter().any(|leader| (leader - x).abs() < half + pen / 2.0);
            if x - half >= room[0] && x + half <= room[2] && !is_crossed {
                let from = (x - pen / 2.0).round();
                items.push(mark([from, top - length, from + pen, top]));
                items.push(Item::Text(Text::beside(block, x - half, top - 2.0 * length - 0.37 * size)));
            }
        }
        for Tick { value, text } in rows {
            let y = rulers[1].place_of(&value, aim);
            let block = typesetter.block(&text, size, f64::INFINITY);
            let start = left - 2.0 * length - block.width();
            if start >= room[0] - 0.5 && y + size / 2.0 <= room[3] {
                let from = (y - pen / 2.0).round();
                items.push(mark([left - length, from, left, from + pen]));
                items.push(Item::Text(Text::beside(block, start, y)));
            }
        }
        items
    }
}

/// Where the columns lie along the top edge of the picture, or the rows along its left edge.
struct Ruler {
    /// The first coordinate of the anchor's tile, and the pixel at which that tile begins.
    anchor: BigInt,
    start: f64,
    /// The pixels from one tile to the next.
    pitch: f64,
    /// The first and the last coordinate whose middle is in sight.
    ends: [BigInt; 2],
    span: BigInt,
}

impl Ruler {
    fn new(aim: &Aim, drawn: Extent, axis: usize) -> Self {
        let (across, _) = aim.shape.middle(aim.side, 0.0);
        let (_, down) = aim.shape.middle(0.0, aim.side);
        // Columns of hexagons slant, so they are numbered where they meet the first row in sight.
        let first_row = ((drawn[1] - aim.origin.1) / down).ceil();
        let (x, _) = aim.pixel_at(0.0, first_row + 0.5);
        let (_, y) = aim.pixel_at(0.0, 0.0);
        let (anchor, start, pitch) = if axis == 0 { (&aim.anchor.x, x, across) } else { (&aim.anchor.y, y, down) };
        let span = BigInt::from(aim.span.0.clone());
        // Coordinates are worked out in 1024ths of a cell, and the middle of a cell lies half a cell on.
        let parts =
            |pixel: f64| BigInt::from_f64(((pixel - start) / pitch * 1024.0).round()).unwrap_or_default() * &span - 512;
        let first = anchor + ((parts(drawn[axis]) + 1023) >> 10_u8);
        let last = anchor + (parts(drawn[axis + 2]) >> 10_u8);
        Self { anchor: anchor.clone(), start, pitch, ends: [first, last], span }
    }

    fn ticks(&self, room: &mut dyn FnMut(&str) -> f64) -> Vec<Tick> {
        let [first, last] = &self.ends;
        let cells = (last - first + 1_u8).max(1.into());
        ticks([first, last], &cells, share(&cells, &self.span) * self.pitch, room)
    }

    /// The pixel at the middle of a column or a row.
    fn place_of(&self, coordinate: &BigInt, aim: &Aim) -> f64 {
        self.start + aim.in_tiles(&((coordinate - &self.anchor) * 2 + 1)) / 2.0 * self.pitch
    }
}
