//! SVG, in which cells are shapes and a caption is text.

use std::fmt::{self, Display, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::options::Transparency;
use crate::output::render::Palette;
use crate::output::render::figure::{Area, PathStyle, Text, VectorBackEnd, trace};
use crate::output::render::text::Font;
use crate::output::sink::DynSink;

/// XML parsers refuse very long attributes, so a colour's shapes are split into paths of this many.
const SHAPES_PER_PATH: usize = 5000;

/// The attribute that smooths curves and slanting edges. Everything else has crisp edges.
const SMOOTH: &str = r#"shape-rendering="geometricPrecision""#;

/// A font that the user has named goes into the file, unless it is larger than this. Any other is only named.
const MAX_EMBEDDED_BYTES: usize = 2 << 20;

pub(in crate::output) struct Svg;

impl Encoder for Svg {
    type Packet = String;

    const NAME: &'static str = "SVG";
    const IS_VECTOR: bool = true;
    const TRANSPARENCY: Transparency = Transparency::Graded;
    const HAS_OWN_FONTS: bool = true;

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<String> {
        let RenderSettings { raster, palette, .. } = settings;
        let (width, height) = (raster.width(), raster.height());
        let mut svg = Document { text: String::new(), palette, embedded: None };
        svg.line(format_args!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#
        ));
        let mut description = vec![format!("{}, generation {}", settings.scene.description(), frame.generation)];
        description.extend(settings.scene.notes.author.iter().chain(&settings.scene.notes.comments).cloned());
        svg.line(format_args!("<title>{}</title>", escape(&settings.scene.title())));
        svg.line(format_args!("<desc>{}</desc>", escape(&description.join("\n"))));
        if !palette.is_transparent {
            svg.line(format_args!(r#"<rect width="{width}" height="{height}" fill="{}"/>"#, palette.colors[0]));
        }
        frame.figure.iter().for_each(|figure| trace(&figure.items, palette, &mut svg));
        svg.line(format_args!("</svg>"));
        Ok(svg.text)
    }

    fn append(&mut self, file: String, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(file.as_bytes())?)
    }
}

struct Document<'a> {
    text: String,
    palette: &'a Palette,
    embedded: Option<Font>,
}

impl Document<'_> {
    fn add(&mut self, text: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        _ = self.text.write_fmt(text);
    }

    fn line(&mut self, text: fmt::Arguments<'_>) {
        self.add(format_args!("{text}\n"));
    }

    /// The attributes that set `fill` or `stroke` to a colour of the palette.
    fn paint(&self, kind: &str, index: u8) -> String {
        let color = self.palette.colors[usize::from(index)];
        match self.palette.opacities[usize::from(index)] {
            u8::MAX => format!(r#"{kind}="{color}""#),
            0 => format!(r#"{kind}="none""#),
            opacity => format!(r#"{kind}="{color}" {kind}-opacity="{:.3}""#, f64::from(opacity) / 255.0),
        }
    }

    /// The families of a text's fonts, for CSS. Verdana comes next, since its letters are as wide as the built-in ones.
    fn families(&mut self, text: &Text) -> String {
        let mut families = Vec::new();
        for (font, _) in text.lines.iter().flat_map(|(line, _)| &line.glyphs).flat_map(|placed| &placed.glyph.source) {
            let is_plain = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
            let family = format!("'{}'", String::from_iter(font.family().chars().filter(is_plain)));
            if font.path().is_some() && font.bytes().len() <= MAX_EMBEDDED_BYTES && self.embedded.is_none() {
                self.embedded = Some(font.clone());
                let data = BASE64_STANDARD.encode(font.bytes());
                self.line(format_args!(
                    "<style>@font-face{{font-family:{family};src:url(data:font/ttf;base64,{data})}}</style>"
                ));
            }
            if !families.contains(&family) {
                // A viewer takes each character from the first family that has it, and the user's font must win.
                families.insert(if font.path().is_some() { 0 } else { families.len() }, family);
            }
        }
        families.push("Verdana, sans-serif".to_owned());
        families.join(", ")
    }
}

impl VectorBackEnd for Document<'_> {
    fn enter(&mut self, Area { left, top, width, height }: Area, [a, b, c, d, e, f]: [f64; 6]) {
        // A nested `svg` element clips what reaches beyond it.
        self.add(format_args!(r#"<svg x="{left}" y="{top}" width="{width}" height="{height}">"#));
        self.line(format_args!(r#"<g transform="matrix({a} {b} {c} {d} {e} {f})">"#));
    }

    fn leave(&mut self) {
        self.line(format_args!("</g></svg>"));
    }

    fn rectangles(&mut self, color: u8, rectangles: &[Area]) {
        let fill = self.paint("fill", color);
        for path in rectangles.chunks(SHAPES_PER_PATH) {
            self.add(format_args!(r#"<path {fill} d=""#));
            for Area { left, top, width, height } in path {
                self.add(format_args!("M{left} {top}h{width}v{height}H{left}z"));
            }
            self.line(format_args!(r#""/>"#));
        }
    }

    fn discs(&mut self, color: u8, radius: f64, squares: &[(usize, usize)]) {
        self.line(format_args!("<g {} {SMOOTH}>", self.paint("fill", color)));
        for (x, y) in squares {
            self.line(format_args!(r#"<circle cx="{x}.5" cy="{y}.5" r="{}"/>"#, Short(radius)));
        }
        self.line(format_args!("</g>"));
    }

    fn paths(&mut self, color: u8, style: PathStyle, paths: &mut dyn Iterator<Item = Vec<(f64, f64)>>) {
        let stroke = |width: f64| format!(r#"fill="none" {} stroke-width="{width}""#, self.paint("stroke", color));
        let attributes = match style {
            PathStyle::Filled => format!("{} {SMOOTH}", self.paint("fill", color)),
            PathStyle::Stroked(width) => {
                format!(r#"{} stroke-linejoin="round" stroke-linecap="round" {SMOOTH}"#, stroke(width))
            }
            PathStyle::Ruled(width) => stroke(width),
        };
        let mut paths = paths.peekable();
        while paths.peek().is_some() {
            self.add(format_args!(r#"<path {attributes} d=""#));
            for (number, (x, y)) in paths.by_ref().take(SHAPES_PER_PATH).flat_map(|path| path.into_iter().enumerate()) {
                self.add(format_args!("{}{} {}", if number == 0 { 'M' } else { ' ' }, Short(x), Short(y)));
            }
            self.line(format_args!(r#""/>"#));
        }
    }

    /// Each line is told its length, so that it stays within its room even if the viewer has only a wider font.
    fn text(&mut self, color: u8, text: &Text) {
        let families = self.families(text);
        let fill = self.paint("fill", color);
        self.add(format_args!(r#"<text font-family="{families}" font-size="{}" {fill}"#, Short(text.size)));
        self.add(format_args!(r#" xml:space="preserve""#));
        let is_single = text.lines.len() == 1;
        if !is_single {
            self.text.push('>');
        }
        for (line, (left, baseline)) in &text.lines {
            let length = line.width * text.size;
            let (x, direction) =
                if line.is_right_to_left { (left + length, r#" direction="rtl""#) } else { (*left, "") };
            let words = line.text.trim_end_matches(' ');
            let place = format!(
                r#" x="{}" y="{baseline}" textLength="{}" lengthAdjust="spacingAndGlyphs"{direction}"#,
                Short(x),
                Short(length)
            );
            if is_single {
                self.add(format_args!("{place}>{}", escape(words)));
            } else {
                self.add(format_args!("<tspan{place}>{}</tspan>{}", escape(words), &line.text[words.len()..]));
            }
        }
        self.line(format_args!("</text>"));
    }
}

/// A length to three decimals, which keeps the file short.
struct Short(f64);

impl Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.0 * 1e3).round() / 1e3).fmt(f)
    }
}

/// Escapes `text` for XML and HTML, so that it stays text both between tags and in a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    // XML has no way to write these characters, even as escapes.
    let is_forbidden = |character| matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    html_escape::encode_quoted_attribute(&text.replace(is_forbidden, "\u{fffd}")).into_owned()
}
