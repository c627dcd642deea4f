//! The back end that turns a figure into pixels.
//!
//! Little of an animation's figure changes from frame to frame, so whatever is slow to draw is drawn once and then
//! copied: a glyph, an inset, and in `cells` a disc. Everything is drawn on a `surface` of palette indices.

mod cells;
mod surface;

use std::collections::HashMap;
use std::sync::Arc;

use ab_glyph_rasterizer::{Rasterizer, point};

use self::surface::{Bands, Splits, Surface};
use super::items::{Area, Figure, Item, Stroke, Text};
use crate::output::render::palette::Ink;
use crate::output::render::text::{Glyph, Segment};
use crate::output::render::{Canvas, Palette};

/// A glyph starts at one of this many places across a pixel.
const PHASES: f64 = 4.0;

/// Draws the figures of one picture.
pub(in crate::output) struct PixelBackEnd {
    /// Where any frame so far has been split. Each frame keeps those splits, so that it can be compared with the one before.
    splits: Splits,
    /// The keys are a glyph's address, its size and its phase. Each stamp keeps its glyph, and so the address, in use.
    stamps: HashMap<(usize, u64, u8), Stamp>,
    /// The same for insets, by the address of their items.
    insets: HashMap<usize, (Arc<[Item]>, Canvas)>,
}

/// How much of each pixel a glyph covers.
struct Stamp {
    _glyph: Arc<Glyph>,
    /// The top left pixel, from the glyph's origin.
    corner: (isize, isize),
    width: usize,
    coverage: Vec<f32>,
}

impl PixelBackEnd {
    /// The back end for figures of this size. Their canvases have a tile for each pixel, unless they may have
    /// [bands and stripes](Canvas::row_edges).
    pub fn new(width: usize, height: usize, has_bands: bool) -> Self {
        let splits = if has_bands { Splits::none(width, height) } else { Splits::all(width, height) };
        Self { splits, stamps: HashMap::new(), insets: HashMap::new() }
    }

    /// Draws a figure on a canvas.
    pub fn draw(&mut self, figure: &Figure, palette: &Palette) -> Canvas {
        let canvas = self.canvas_of(&figure.items, Bands::new(&self.splits), palette);
        self.splits = Splits { rows: canvas.row_edges.clone(), columns: canvas.column_edges.clone() };
        canvas
    }

    fn canvas_of(&mut self, items: &[Item], mut bands: Bands, palette: &Palette) -> Canvas {
        let mut surface = bands.surface();
        for item in items {
            match item {
                Item::Rectangle(area, color) => surface.part(*area).fill(*color),
                Item::Cells(tiling) => cells::draw(tiling, &mut surface.part(tiling.area), palette),
                Item::Stroke(stroke) => draw_stroke(stroke, &mut surface, palette),
                Item::Text(text) => self.draw_text(text, &mut surface, palette.ramp(Ink::Text)),
                Item::Inset(area, items) => self.draw_inset(*area, items, &mut surface.part(*area), palette),
            }
        }
        bands.into_canvas()
    }

    fn draw_inset(&mut self, area: Area, items: &Arc<[Item]>, surface: &mut Surface<'_>, palette: &Palette) {
        let address = items.as_ptr().addr();
        if !self.insets.contains_key(&address) {
            let splits = Splits { rows: vec![0, area.height], ..Splits::all(area.width, area.height) };
            let canvas = self.canvas_of(items, Bands::new(&splits), palette);
            self.insets.insert(address, (items.clone(), canvas));
        }
        let (_, canvas) = &self.insets[&address];
        surface.split_into_pixels();
        for (&[top, bottom], pixels) in canvas.row_edges.array_windows().zip(canvas.rows()) {
            surface.draw_rows(top..bottom, |row| row.copy_from_slice(&pixels[..row.len()]));
        }
    }

    fn draw_text(&mut self, Text { lines, size }: &Text, surface: &mut Surface<'_>, ramp: &[u8]) {
        for (line, (left, baseline)) in lines {
            // Splitting is slow, so it is done for the whole line at once. That leaves only the glyphs that overhang it.
            surface.split_for_ink(*left as isize..(left + line.width * size).ceil() as isize);
            for placed in line.glyphs.iter().filter(|placed| !placed.glyph.outline.is_empty()) {
                let x = ((left + placed.x * size) * PHASES).round() / PHASES;
                let y = (baseline + placed.y * size).round();
                let shift = x - x.floor();
                let key = (Arc::as_ptr(&placed.glyph).addr(), size.to_bits(), (shift * PHASES) as u8);
                let stamp = self.stamps.entry(key).or_insert_with(|| Stamp::new(&placed.glyph, *size, shift));
                let first = x.floor() as isize + stamp.corner.0;
                surface.split_for_ink(first..first + stamp.width as isize);
                for (row, y) in stamp.coverage.chunks_exact(stamp.width).zip(y as isize + stamp.corner.1..) {
                    for (share, x) in row.iter().zip(first..) {
                        if *share > 0.0 {
                            surface.ink(x, y, *share, ramp);
                        }
                    }
                }
            }
        }
    }
}

impl Stamp {
    /// The stamp of a glyph with an outline, at `size` pixels to the em, and moved right by `shift` pixels.
    fn new(glyph: &Arc<Glyph>, size: f64, shift: f64) -> Self {
        /// Thin strokes would look faint if their shade were only their area.
        const BOLDNESS: f32 = 0.8;
        /// The rasteriser's running sum leaves errors of up to about this in empty pixels.
        const NOISE: f32 = 0.004;
        let in_pixels = |[x, y]: [f32; 2]| [x * size as f32 + shift as f32, y * size as f32];
        let places = |axis: usize| glyph.outline.iter().flat_map(Segment::points).map(move |at| in_pixels(*at)[axis]);
        let [left, top] = [0, 1].map(|axis| places(axis).fold(f32::MAX, f32::min).floor() - 1.0);
        let [right, bottom] = [0, 1].map(|axis| places(axis).fold(f32::MIN, f32::max).ceil() + 1.0);
        let place = |at: [f32; 2]| point(in_pixels(at)[0] - left, in_pixels(at)[1] - top);

        let width = (right - left) as usize;
        let mut rasterizer = Rasterizer::new(width, (bottom - top) as usize);
        let mut present = place([0.0; 2]);
        for segment in &glyph.outline {
            let end = place(segment.points()[segment.points().len() - 1]);
            match *segment {
                Segment::Move(_) => {}
                Segment::Line(_) => rasterizer.draw_line(present, end),
                Segment::Curve([first, second, _]) => rasterizer.draw_cubic(present, place(first), place(second), end),
            }
            present = end;
        }
        let mut coverage = Vec::new();
        rasterizer.for_each_pixel(|_, share| coverage.push(if share > NOISE { share.powf(BOLDNESS) } else { 0.0 }));
        Self { _glyph: glyph.clone(), corner: (left as isize, top as isize), width, coverage }
    }
}

/// Inks each pixel by how near it is to the line. Unlike a filled outline, that is right where the line crosses itself,
/// as the curve of a population does all the time.
fn draw_stroke(stroke: &Stroke, surface: &mut Surface<'_>, palette: &Palette) {
    let reach = stroke.width / 2.0 + 0.5;
    let pixels = |from: f64, to: f64| (from.min(to) - reach).floor() as isize..(from.max(to) + reach).ceil() as isize;
    let across = || stroke.points.iter().map(|(x, _)| *x);
    if let Some((left, right)) = across().reduce(f64::min).zip(across().reduce(f64::max)) {
        surface.split_for_ink(pixels(left, right));
    }
    for (&(left, top), &(right, bottom)) in stroke.points.iter().zip(stroke.points.iter().skip(1)) {
        let (across, down) = (right - left, bottom - top);
        let squared_length = (across * across + down * down).max(f64::MIN_POSITIVE);
        for y in pixels(top, bottom) {
            let depth = y as f64 + 0.5 - top;
            // Only the stretch of the line that is within reach of this row can touch it.
            let x_at = |depth: f64| left + across * (depth / down).clamp(0.0, 1.0);
            let columns =
                if down == 0.0 { pixels(left, right) } else { pixels(x_at(depth - reach), x_at(depth + reach)) };
            for x in columns {
                let offset = x as f64 + 0.5 - left;
                let along = ((offset * across + depth * down) / squared_length).clamp(0.0, 1.0);
                let distance = (offset - along * across).hypot(depth - along * down);
                surface.ink(x, y, (reach - distance) as f32, palette.ramp(stroke.ink));
            }
        }
    }
}
