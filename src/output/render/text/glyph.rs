//! The outline of one glyph.

use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};

use super::font::Font;

/// An outline that reaches further than this from its origin is damaged, and would take a vast area to draw.
const FURTHEST: f32 = 6.0;

/// A glyph of a font. Its origin lies on the baseline.
pub(in crate::output) struct Glyph {
    /// The font and the glyph's number in it. A glyph that is made of dots has none.
    pub source: Option<(Font, u16)>,
    pub advance: f64,
    pub outline: Vec<Segment>,
}

/// A piece of an outline, which starts where the one before it has ended. Every contour ends at its start.
#[derive(Clone, Copy)]
pub(in crate::output) enum Segment {
    Move([f32; 2]),
    Line([f32; 2]),
    /// A cubic curve: two control points, and the end.
    Curve([[f32; 2]; 3]),
}

impl Segment {
    pub fn points(&self) -> &[[f32; 2]] {
        match self {
            Self::Move(point) | Self::Line(point) => std::slice::from_ref(point),
            Self::Curve(points) => points,
        }
    }
}

impl Glyph {
    pub(super) fn of_font(font: &Font, id: u16) -> Self {
        let face = font.face();
        let unit = 1.0 / f32::from(face.units_per_em());
        let mut tracer = Tracer { unit, outline: Vec::new(), start: [0.0; 2], present: [0.0; 2] };
        let is_traced = face.outline_glyph(GlyphId(id), &mut tracer).is_some();
        let is_near = tracer.outline.iter().flat_map(Segment::points).flatten().all(|place| place.abs() < FURTHEST);
        Self {
            source: Some((font.clone(), id)),
            advance: f64::from(f32::from(face.glyph_hor_advance(GlyphId(id)).unwrap_or(0)) * unit),
            outline: if is_traced && is_near { tracer.outline } else { Vec::new() },
        }
    }

    /// A glyph from rows of eight dots, each with its leftmost dot in the lowest bit.
    pub(super) fn of_dots(rows: [u8; 8]) -> Self {
        const DOT: f32 = 0.125;
        let dots = (0..8_u8).flat_map(|y| (0..8_u8).map(move |x| (x, y)));
        let square = |(x, y): (u8, u8)| {
            // The last row lies below the baseline.
            let corner = |right: u8, down: u8| [f32::from(x + right) * DOT, (f32::from(y + down) - 7.0) * DOT];
            let sides = [corner(1, 0), corner(1, 1), corner(0, 1), corner(0, 0)].map(Segment::Line);
            [Segment::Move(corner(0, 0))].into_iter().chain(sides)
        };
        let outline = dots.filter(|(x, y)| rows[usize::from(*y)] >> x & 1 == 1).flat_map(square).collect();
        Self { source: None, advance: 1.0, outline }
    }
}

/// Collects an outline in ems, with y growing downwards.
struct Tracer {
    unit: f32,
    outline: Vec<Segment>,
    start: [f32; 2],
    present: [f32; 2],
}

impl Tracer {
    fn point(&self, x: f32, y: f32) -> [f32; 2] {
        [x * self.unit, -y * self.unit]
    }
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.start = self.point(x, y);
        self.present = self.start;
        self.outline.push(Segment::Move(self.start));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.present = self.point(x, y);
        self.outline.push(Segment::Line(self.present));
    }

    /// PDF has only cubic curves. One whose control points lie two thirds of the way to the quadratic's is the same.
    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let control = self.point(control_x, control_y);
        let end = self.point(x, y);
        let toward_control = |from: [f32; 2]| [0, 1].map(|axis| (from[axis] + 2.0 * control[axis]) / 3.0);
        self.outline.push(Segment::Curve([toward_control(self.present), toward_control(end), end]));
        self.present = end;
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.present = self.point(x, y);
        self.outline.push(Segment::Curve([self.point(first_x, first_y), self.point(second_x, second_y), self.present]));
    }

    fn close(&mut self) {
        self.present = self.start;
        self.outline.push(Segment::Line(self.start));
    }
}
