//! Notes as they are drawn: an outline around the cells, a text, and a line from one to the other.
//!
//! The texts stand in a band above the cells and in another below them, so they hide nothing in any frame. Each band
//! keeps its texts in the order of their cells, so no two lines cross.

use super::style::{Pens, Style};
use crate::base::geometry::Bounds;
use crate::output::render::figure::items::{Area, Item, Stroke, Text};
use crate::output::render::figure::label::printable;
use crate::output::render::figure::note::Note;
use crate::output::render::figure::shape::{Extent, grown, intersection};
use crate::output::render::figure::shot::Aim;
use crate::output::render::palette::Ink;
use crate::output::render::text::{Block, Typesetter};

/// The room between two texts, and the height in which a line slants towards its text, in ems.
const SPACE: f64 = 1.0;
const SLANT: f64 = 0.7;

/// The notes of a figure, with their texts set.
pub(in crate::output::render::figure) struct Callouts {
    notes: Vec<Callout>,
    /// The pixels that the bands above and below take.
    pub heights: [f64; 2],
    style: Style,
}

struct Callout {
    cells: Bounds,
    text: Block,
    /// 0 for the band above, and 1 for the one below.
    band: usize,
}

/// Whether a note's text goes above the cells, which it does unless they lie in the lower half of the view.
fn is_above(note: &Note, view: &Bounds) -> bool {
    &note.cells.corner.y + note.cells.end().y <= &view.corner.y + view.end().y
}

impl Callouts {
    /// The pixels across that the texts need if none of their words is to be broken.
    pub fn least_width(notes: &[Note], view: &Bounds, style: Style, typesetter: &mut Typesetter) -> f64 {
        let mut bands = [(0.0_f64, 0.0); 2];
        for note in notes.iter().filter(|note| !note.text.is_empty()) {
            let (longest, count) = &mut bands[usize::from(!is_above(note, view))];
            *longest = longest.max(typesetter.longest_word(&printable(&note.text)));
            *count += 1.0;
        }
        let width = |(longest, count): (f64, f64)| (count * (longest + SPACE) - SPACE) * style.text;
        width(bands[0]).max(width(bands[1])).ceil()
    }

    /// Sets the texts of each band side by side in this `width`. Those that are too long for that share what the short
    /// ones leave, and are broken into lines.
    pub fn new(notes: &[Note], view: &Bounds, width: f64, style: Style, typesetter: &mut Typesetter) -> Self {
        let needed = Self::least_width(notes, view, style, typesetter);
        let size = if needed > width { (style.text * width / needed).max(style.least_text()) } else { style.text };
        let space = SPACE * size;
        let mut notes = Vec::from_iter(notes.iter().map(|note| {
            let text = typesetter.block(&printable(&note.text), size, f64::INFINITY);
            (note, Callout { cells: note.cells.clone(), text, band: usize::from(!is_above(note, view)) })
        }));
        notes.sort_by(|(_, a), (_, b)| a.text.width().total_cmp(&b.text.width()));
        let mut heights = [0.0_f64; 2];
        for (band, height) in heights.iter_mut().enumerate() {
            let members =
                Vec::from_iter(notes.iter_mut().filter(|(note, own)| own.band == band && !note.text.is_empty()));
            let mut left = width + space;
            for (waiting, (note, callout)) in (1..=members.len()).rev().zip(members) {
                callout.text = typesetter.block(&printable(&note.text), size, left / waiting as f64 - space);
                left -= callout.text.width() + space;
                *height = height.max(callout.text.height() + (SLANT * size).round());
            }
        }
        Self { notes: notes.into_iter().map(|(_, callout)| callout).collect(), heights, style }
    }

    /// The notes whose cells an aim puts on the `drawn` pixels, and where their lines cross the top of those. The bands
    /// lie just above and below the `inner` rectangle, and reach from its left to its right.
    pub fn items(&self, aim: &Aim, [drawn, inner]: [Extent; 2], pens: Pens) -> (Vec<Item>, Vec<f64>) {
        let pen = (self.style.text / 12.0).round().max(1.0);
        let seen = Vec::from_iter(self.notes.iter().filter_map(|note| {
            let cells = aim.pixels_of(aim.tiles_of(&note.cells));
            let [left, top, right, bottom] = cells;
            let is_seen = right >= drawn[0] && left < drawn[2] && bottom >= drawn[1] && top < drawn[3];
            let whole = [left.floor(), top.floor(), right.ceil(), bottom.ceil()];
            // The outline keeps a little away from the cells, unless it would then leave the picture.
            is_seen.then(|| (note, intersection(grown(whole, 2.0 * pen), grown(drawn, -pen))))
        }));

        let mut lines = Vec::from_iter(seen.iter().map(|(_, outline)| (*outline, pen)));
        let mut texts = Vec::new();
        let mut top_leaders = Vec::new();
        for band in 0..2 {
            let edge = inner[1 + 2 * band];
            let mut leaders: Vec<(f64, &Block)> = Vec::new();
            for (note, outline) in seen.iter().filter(|(note, _)| note.band == band && !note.text.lines.is_empty()) {
                let [top, bottom] = if band == 0 { [edge, outline[1] - pen] } else { [outline[3] + pen, edge] };
                let others = seen.iter().map(|(_, other)| *other).filter(|other| other[1] < bottom && other[3] > top);
                let x = self.foot(*outline, aim, &others.collect::<Vec<_>>(), &leaders);
                let from = (x - pen / 2.0).round();
                lines.push(([from, top, from + pen, bottom], 0.0));
                leaders.push((from + pen / 2.0, &note.text));
            }
            leaders.sort_by(|a, b| a.0.total_cmp(&b.0));
            texts.extend(self.band(&leaders, [inner[0], inner[2]], edge, band == 0, pen));
            top_leaders.extend(leaders.iter().map(|(x, _)| *x).filter(|_| band == 0));
        }

        // Every line has a casing of dead space, without which it would be lost among live cells of its own colour.
        let mut items = Vec::new();
        let casing = self.style.pen;
        for (color, spare, limit) in [(0, casing, drawn), (pens.ink, 0.0, inner)] {
            for &(edges, width) in &lines {
                if width > 0.0 {
                    items.extend(Pens::outline(grown(edges, -spare), width + 2.0 * spare, limit, color));
                } else {
                    let [left, top, right, bottom] = edges;
                    let area = Area::between(intersection([left - spare, top, right + spare, bottom], limit));
                    items.push(Item::Rectangle(area, color));
                }
            }
        }
        items.extend(texts);
        (items, top_leaders)
    }

    /// Where a line meets a note's `outline`: as near to the middle as it can be without running through other outlines
    /// or along other lines. It keeps to the edge between two columns, which is clear of their numbers.
    fn foot(&self, outline: Extent, aim: &Aim, others: &[Extent], leaders: &[(f64, &Block)]) -> f64 {
        let [left, _, right, _] = outline;
        let (first_edge, _) = aim.pixel_at(0.0, 0.5);
        let snapped = |x: f64| first_edge + ((x - first_edge) / aim.side).round() * aim.side;
        let places =
            [0.5, 0.35, 0.65, 0.2, 0.8, 0.0, 1.0].map(|part| snapped(left + (right - left) * part).clamp(left, right));
        let clearance = self.style.text / 2.0;
        let faults = |x: &f64| {
            let crossed =
                others.iter().filter(|other| (other[0] - clearance..other[2] + clearance).contains(x)).count();
            crossed + 2 * leaders.iter().filter(|(other, _)| (other - x).abs() < clearance).count()
        };
        places.into_iter().min_by_key(faults).unwrap_or(left)
    }

    /// The texts of one band, each as near to its line as the others allow, and the slanting ends of those lines.
    fn band(
        &self,
        leaders: &[(f64, &Block)],
        [left, right]: [f64; 2],
        edge: f64,
        is_above: bool,
        pen: f64,
    ) -> Vec<Item> {
        let mut starts = Vec::new();
        let mut free = left;
        for (x, text) in leaders {
            starts.push(free.max(x - text.width() / 2.0));
            free = starts[starts.len() - 1] + text.width() + SPACE * text.size;
        }
        let mut items = Vec::new();
        let mut free = right;
        for (&(x, text), start) in leaders.iter().zip(starts).rev() {
            let half = text.width() / 2.0;
            let middle = start.min(free - 2.0 * half) + half;
            free = middle - half - SPACE * text.size;
            let slant = (SLANT * text.size).round();
            let end = if is_above { edge - slant } else { edge + slant };
            let play = (half - text.size / 2.0).max(0.0);
            let points = vec![(x, edge), (x.clamp(middle - play, middle + play), end)];
            items.push(Item::Stroke(Stroke { points, width: pen, ink: Ink::Text }));
            let top = if is_above { end - text.height() } else { end };
            items.push(Item::Text(Text::centered(text.clone(), middle, top, 0.0)));
        }
        items
    }
}
