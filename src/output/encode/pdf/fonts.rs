//! Embedding the glyphs that a page uses, with the characters that they stand for.
//!
//! A TrueType or CFF font is cut down to those glyphs, and embedded as what it is, since publishers ask for that. Glyphs
//! of any other kind go into a Type 3 font, in which each is a small drawing.

use std::collections::HashMap;
use std::sync::Arc;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Name, Rect, Ref, Str};
use rustybuzz::ttf_parser::{RawFace, Tag};
use subsetter::GlyphRemapper;

use super::objects::Objects;
use crate::base::digest::Digest;
use crate::base::{Error, Result};
use crate::output::render::text::{Font, Glyph, Segment};

/// A font's lengths are given in these parts of an em.
const UNITS: f32 = 1000.0;

/// Says that a glyph's code is just its number in the embedded font.
const IDENTITY: SystemInfo<'static> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The fonts of a page, which grow as its text is written.
#[derive(Default)]
pub(super) struct Fonts {
    fonts: Vec<PageFont>,
    /// The index of the font and the code of each glyph, by the glyph's address.
    codes: HashMap<usize, (usize, u16)>,
}

struct PageFont {
    /// The font that is cut down, or `None` for a font of drawings.
    source: Option<Font>,
    numbers: GlyphRemapper,
    /// Each glyph with its code and its characters.
    glyphs: Vec<(u16, Arc<Glyph>, Arc<str>)>,
}

impl Fonts {
    /// What the page calls the font with this index.
    pub fn name(index: usize) -> String {
        format!("F{index}")
    }

    /// The index of the font that shows a glyph, and the bytes that stand for it there.
    pub fn code_of(&mut self, glyph: &Arc<Glyph>, text: &Arc<str>) -> (usize, Vec<u8>) {
        let address = Arc::as_ptr(glyph).addr();
        let (index, code) = self.codes.get(&address).copied().unwrap_or_else(|| self.add(glyph, text));
        self.codes.insert(address, (index, code));
        (index, if self.fonts[index].source.is_some() { code.to_be_bytes().into() } else { vec![code as u8] })
    }

    fn add(&mut self, glyph: &Arc<Glyph>, text: &Arc<str>) -> (usize, u16) {
        let source = glyph.source.as_ref().filter(|(font, _)| font.face().tables().cff2.is_none());
        let takes_it = |font: &PageFont| match (&font.source, source) {
            (Some(own), Some((font, _))) => own.is(font),
            // The codes of a font of drawings are single bytes.
            (None, None) => font.glyphs.len() < 256,
            _ => false,
        };
        let index = self.fonts.iter().position(takes_it).unwrap_or_else(|| {
            let source = source.map(|(font, _)| font.clone());
            self.fonts.push(PageFont { source, numbers: GlyphRemapper::new(), glyphs: Vec::new() });
            self.fonts.len() - 1
        });
        let font = &mut self.fonts[index];
        let code = source.map_or(font.glyphs.len() as u16, |(_, id)| font.numbers.remap(*id));
        font.glyphs.push((code, glyph.clone(), text.clone()));
        (index, code)
    }

    /// Writes the fonts, and returns the name and the object of each.
    pub fn embed(&self, file: &mut Objects) -> Result<Vec<(String, Ref)>> {
        let mut embedded = Vec::new();
        for (index, font) in self.fonts.iter().enumerate() {
            let id = file.next_id();
            match &font.source {
                Some(source) => font.write_subset(source, id, file)?,
                None => font.write_drawings(id, file)?,
            }
            embedded.push((Self::name(index), id));
        }
        Ok(embedded)
    }
}

impl PageFont {
    fn write_subset(&self, font: &Font, id: Ref, file: &mut Objects) -> Result<()> {
        let subset = subsetter::subset(font.bytes(), font.index(), &self.numbers)
            .map_err(|error| Error::input(format!("the font {} cannot be embedded: {error}", font.family())))?;
        let compact = RawFace::parse(&subset, 0).ok().and_then(|tables| tables.table(Tag::from_bytes(b"CFF ")));
        let data = file.stream(compact.unwrap_or(&subset), compact.map(|_| &b"CIDFontType0C"[..]))?;
        let mut characters = UnicodeCmap::<u16>::new(Name(b"Characters"), IDENTITY);
        self.with_text().for_each(|(code, text)| characters.pair_with_multiple(code, text.chars()));
        let characters = file.stream(&characters.finish(), None)?;

        let name = name_of_subset(font, &subset);
        let name = Name(name.as_bytes());
        let [descendant, descriptor] = [(); 2].map(|()| file.next_id());
        let pdf = &mut file.pdf;
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(characters);
        {
            let mut dictionary = pdf.cid_font(descendant);
            dictionary.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
            match compact {
                Some(_) => dictionary.subtype(CidFontType::Type0),
                None => dictionary.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity")),
            };
            let mut widths = dictionary.widths();
            for (code, glyph, _) in &self.glyphs {
                widths.consecutive(*code, [glyph.advance as f32 * UNITS]);
            }
        }

        let face = font.face();
        let scaled = |length: i16| f32::from(length) * UNITS / f32::from(face.units_per_em());
        let all = face.global_bounding_box();
        let mut dictionary = pdf.font_descriptor(descriptor);
        dictionary
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(scaled(all.x_min), scaled(all.y_min), scaled(all.x_max), scaled(all.y_max)))
            .italic_angle(face.italic_angle())
            .ascent(scaled(face.ascender()))
            .descent(scaled(face.descender()))
            .cap_height(scaled(face.capital_height().unwrap_or(face.ascender())))
            // The thickness of stems is required, but serves only to imitate a font that is not embedded.
            .stem_v(80.0);
        if compact.is_some() {
            dictionary.font_file3(data)
        } else {
            dictionary.font_file2(data)
        };
        Ok(())
    }

    fn write_drawings(&self, id: Ref, file: &mut Objects) -> Result<()> {
        let mut drawings = Vec::new();
        for (code, glyph, _) in &self.glyphs {
            drawings.push((format!("g{code}"), file.stream(&drawing_of(glyph), None)?));
        }
        let mut characters = UnicodeCmap::<u8>::new(Name(b"Characters"), IDENTITY);
        self.with_text().for_each(|(code, text)| characters.pair_with_multiple(code as u8, text.chars()));
        let characters = file.stream(&characters.finish(), None)?;

        let mut dictionary = file.pdf.type3_font(id);
        dictionary
            .bbox(Rect::new(-UNITS, -UNITS, 2.0 * UNITS, 2.0 * UNITS))
            .matrix([1.0 / UNITS, 0.0, 0.0, 1.0 / UNITS, 0.0, 0.0])
            .first_char(0)
            .last_char((drawings.len() - 1) as u8)
            .widths(self.glyphs.iter().map(|(_, glyph, _)| glyph.advance as f32 * UNITS))
            .to_unicode(characters);
        dictionary.char_procs().pairs(drawings.iter().map(|(name, drawing)| (Name(name.as_bytes()), *drawing)));
        dictionary
            .encoding_custom()
            .differences()
            .consecutive(0, drawings.iter().map(|(name, _)| Name(name.as_bytes())));
        Ok(())
    }

    /// The codes that stand for characters, with those.
    fn with_text(&self) -> impl Iterator<Item = (u16, &str)> {
        self.glyphs.iter().map(|(code, _, text)| (*code, &**text)).filter(|(_, text)| !text.is_empty())
    }
}

/// A subset's name starts with six capitals that tell it from other subsets, so that a paper can hold several figures.
fn name_of_subset(font: &Font, subset: &[u8]) -> String {
    let mut digest = Digest::default();
    digest.add(subset);
    let tag = digest.value().to_le_bytes().map(|byte| char::from(b'A' + byte % 26));
    let family = font.family().chars().filter(char::is_ascii_alphanumeric).take(64);
    tag[..6].iter().copied().chain(['+']).chain(family).collect()
}

fn drawing_of(glyph: &Glyph) -> Vec<u8> {
    let mut content = Content::new();
    content.start_shape_glyph(glyph.advance as f32 * UNITS, -UNITS, -UNITS, 2.0 * UNITS, 2.0 * UNITS);
    content.transform([UNITS, 0.0, 0.0, -UNITS, 0.0, 0.0]);
    for segment in &glyph.outline {
        match *segment {
            Segment::Move([x, y]) => content.move_to(x, y),
            Segment::Line([x, y]) => content.line_to(x, y),
            Segment::Curve([[a, b], [c, d], [x, y]]) => content.cubic_to(a, b, c, d, x, y),
        };
    }
    if !glyph.outline.is_empty() {
        content.fill_nonzero();
    }
    content.finish().into_vec()
}
