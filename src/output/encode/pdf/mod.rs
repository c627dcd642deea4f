//! PDF: one page of vectors and text, for LaTeX and for print.
//!
//! The pdf-writer crate writes the file's structure, and `fonts` embeds the glyphs that the page uses. A file has no
//! date in it, so the same command makes the same bytes.

mod fonts;
mod objects;

use std::collections::BTreeSet;

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Name, Rect, Str, TextStr};

use self::fonts::Fonts;
use self::objects::Objects;
use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::options::Transparency;
use crate::output::render::Palette;
use crate::output::render::figure::{Area, PathStyle, Text, VectorBackEnd, trace};
use crate::output::sink::DynSink;

/// An inch has 72 points, and 96 pixels as in SVG.
const POINTS_PER_PIXEL: f32 = 0.75;

pub(in crate::output) struct Pdf;

impl Encoder for Pdf {
    type Packet = Vec<u8>;

    const NAME: &'static str = "PDF";
    /// Readers take pages of up to 200 inches.
    const LONGEST_SIDE: u64 = 19_200;
    const IS_VECTOR: bool = true;
    const TRANSPARENCY: Transparency = Transparency::Graded;

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        let RenderSettings { raster, palette, .. } = settings;
        let whole = Area { left: 0, top: 0, width: raster.width(), height: raster.height() };
        let [width, height] = [whole.width, whole.height].map(|pixels| pixels as f32 * POINTS_PER_PIXEL);
        let mut page = Page { content: Content::new(), palette, fonts: Fonts::default(), opacities: BTreeSet::new() };
        // A page's own y grows upwards.
        page.content.transform([POINTS_PER_PIXEL, 0.0, 0.0, -POINTS_PER_PIXEL, 0.0, height]);
        page.rectangles(0, &[whole]);
        frame.figure.iter().for_each(|figure| trace(&figure.items, palette, &mut page));

        let mut file = Objects::new();
        let [catalog, pages, first_page, information] = [(); 4].map(|()| file.next_id());
        let content = file.stream(&page.content.finish(), None)?;
        let fonts = page.fonts.embed(&mut file)?;
        let pdf = &mut file.pdf;
        // pdfLaTeX warns of any file that is newer than those that it writes.
        pdf.set_version(1, 5);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([first_page]).count(1);
        pdf.document_info(information)
            .title(TextStr(&settings.scene.title()))
            .subject(TextStr(&format!("{}, generation {}", settings.scene.description(), frame.generation)))
            .creator(TextStr("life"));
        {
            let mut dictionary = pdf.page(first_page);
            dictionary.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(content);
            let mut resources = dictionary.resources();
            resources.fonts().pairs(fonts.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
            let mut states = resources.ext_g_states();
            for opacity in page.opacities {
                let share = f32::from(opacity) / 255.0;
                let mut state = states.insert(Name(name_of_opacity(opacity).as_bytes())).dict();
                state.pair(Name(b"ca"), share).pair(Name(b"CA"), share);
            }
        }
        Ok(file.pdf.finish())
    }

    fn append(&mut self, file: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(&file)?)
    }
}

fn name_of_opacity(opacity: u8) -> String {
    format!("O{opacity}")
}

/// What is drawn on the page, and the resources that it needs.
struct Page<'a> {
    content: Content,
    palette: &'a Palette,
    fonts: Fonts,
    opacities: BTreeSet<u8>,
}

impl Page<'_> {
    /// Sets the colour of both fills and strokes. A grey is written as one, so that a press needs only black ink for it.
    fn set_color(&mut self, index: u8) {
        if self.palette.is_transparent {
            let opacity = self.palette.opacities[usize::from(index)];
            self.opacities.insert(opacity);
            self.content.set_parameters(Name(name_of_opacity(opacity).as_bytes()));
        }
        let channels = self.palette.colors[usize::from(index)].0;
        let [red, green, blue] = channels.map(|channel| f32::from(channel) / 255.0);
        if channels == [channels[0]; 3] {
            self.content.set_fill_gray(red).set_stroke_gray(red);
        } else {
            self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        }
    }

    fn add_rectangle(&mut self, Area { left, top, width, height }: Area) {
        self.content.rect(left as f32, top as f32, width as f32, height as f32);
    }

    /// Sets the pen's width, and whether its ends are round.
    fn set_pen(&mut self, width: f64, is_round: bool) {
        let ends = if is_round { LineCapStyle::RoundCap } else { LineCapStyle::ButtCap };
        self.content.set_line_width(width as f32).set_line_cap(ends).set_line_join(LineJoinStyle::RoundJoin);
    }
}

impl VectorBackEnd for Page<'_> {
    fn enter(&mut self, area: Area, [a, b, c, d, x, y]: [f64; 6]) {
        self.content.save_state();
        self.add_rectangle(area);
        self.content.clip_nonzero().end_path();
        self.content.transform([a, b, c, d, x + area.left as f64, y + area.top as f64].map(|entry| entry as f32));
    }

    fn leave(&mut self) {
        self.content.restore_state();
    }

    fn rectangles(&mut self, color: u8, rectangles: &[Area]) {
        if self.palette.opacities[usize::from(color)] > 0 {
            self.set_color(color);
            rectangles.iter().for_each(|area| self.add_rectangle(*area));
            self.content.fill_nonzero();
        }
    }

    /// A line of no length with round ends is a disc, and much shorter to write than four curves.
    fn discs(&mut self, color: u8, radius: f64, squares: &[(usize, usize)]) {
        self.set_color(color);
        self.set_pen(2.0 * radius, true);
        for (x, y) in squares.iter().map(|(x, y)| (*x as f32 + 0.5, *y as f32 + 0.5)) {
            self.content.move_to(x, y).line_to(x, y);
        }
        self.content.stroke();
    }

    fn paths(&mut self, color: u8, style: PathStyle, paths: &mut dyn Iterator<Item = Vec<(f64, f64)>>) {
        self.set_color(color);
        match style {
            PathStyle::Filled => {}
            PathStyle::Stroked(width) => self.set_pen(width, true),
            PathStyle::Ruled(width) => self.set_pen(width, false),
        }
        for (number, (x, y)) in paths.flat_map(|path| path.into_iter().enumerate()) {
            let [x, y] = [x, y].map(|place| ((place * 1e3).round() / 1e3) as f32);
            if number == 0 {
                self.content.move_to(x, y)
            } else {
                self.content.line_to(x, y)
            };
        }
        if matches!(style, PathStyle::Filled) {
            self.content.fill_nonzero()
        } else {
            self.content.stroke()
        };
    }

    fn text(&mut self, color: u8, Text { lines, size }: &Text) {
        self.set_color(color);
        self.content.begin_text();
        let mut font_in_use = None;
        for (line, (left, baseline)) in lines {
            // Where the glyph before has left the pen. A glyph that starts there needs no place of its own.
            let mut pen = None;
            for placed in &line.glyphs {
                let (font, code) = self.fonts.code_of(&placed.glyph, &placed.text);
                if font_in_use.replace(font) != Some(font) {
                    self.content.set_font(Name(Fonts::name(font).as_bytes()), *size as f32);
                }
                let [x, y] = [left + placed.x * size, baseline + placed.y * size];
                if pen.is_none_or(|(pen_x, pen_y): (f64, f64)| (pen_x - x).abs() + (pen_y - y).abs() > 1e-3) {
                    self.content.set_text_matrix([1.0, 0.0, 0.0, -1.0, x as f32, y as f32]);
                }
                self.content.show(Str(&code));
                pen = Some((x + placed.glyph.advance * size, y));
            }
        }
        self.content.end_text();
    }
}
