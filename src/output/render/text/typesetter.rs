//! Choosing fonts, shaping words and breaking lines.
//!
//! Shaping is slow beside the rest of a frame's work. So a line is cut into *pieces*, each of which is shaped only once
//! in a run. A piece is a word in one font, a space or a single digit, and a caption that counts generations soon needs
//! no new ones. Digits are thereby never kerned, which also keeps a changing number from jittering.

use std::collections::HashMap;
use std::sync::Arc;

use rustybuzz::{Direction, UnicodeBuffer};
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

use super::block::{Block, Line, PlacedGlyph};
use super::font::Font;
use super::glyph::Glyph;
use crate::pattern::lettering;

/// Sets the texts of one picture. It opens no font until it is given a character.
pub(in crate::output) struct Typesetter {
    /// The user's font, if any, then the built-in one, and then those of the system that have been needed.
    fonts: Vec<Font>,
    has_built_in: bool,
    sources: HashMap<char, Source>,
    /// The pieces that run from left to right, and those that run from right to left.
    pieces: [HashMap<String, Line>; 2],
    glyphs: HashMap<(usize, u16), Arc<Glyph>>,
}

/// Where the glyph of a character comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// The font with this index.
    Font(usize),
    /// The dots that spell words in cells, which have hiragana on a system without Japanese fonts.
    Dots,
    Missing,
}

impl Typesetter {
    pub fn new(font: Option<&Font>) -> Self {
        Self {
            fonts: Vec::from_iter(font.cloned()),
            has_built_in: false,
            sources: HashMap::new(),
            pieces: Default::default(),
            glyphs: HashMap::new(),
        }
    }

    /// The first character of a text that no font has.
    pub fn missing(&mut self, text: &str) -> Option<char> {
        text.chars().find(|&character| !is_invisible(character) && self.source_of(character) == Source::Missing)
    }

    /// Sets a text at `size` pixels to the em, in lines of at most `width` pixels.
    pub fn block(&mut self, text: &str, size: f64, width: f64) -> Block {
        // A text that was measured to fit exactly must not be broken by an error of rounding.
        let room = width / size + 1e-6;
        let lines = text.lines().flat_map(|line| self.broken(line, room)).collect();
        Block { lines, size }
    }

    /// The ems across a text if none of its lines is broken.
    pub fn width(&mut self, text: &str) -> f64 {
        self.block(text, 1.0, f64::INFINITY).width()
    }

    /// The ems across the longest part of a text that should not be broken.
    pub fn longest_word(&mut self, text: &str) -> f64 {
        text.lines().flat_map(words).fold(0.0, |longest: f64, word| longest.max(self.line(word).width))
    }

    /// Breaks a line between words, and within a word that is wider than the `room`.
    fn broken(&mut self, text: &str, room: f64) -> Vec<Line> {
        let whole = self.line(text);
        if whole.width <= room {
            return vec![whole];
        }
        let space = self.piece(" ", false).width;
        let mut lines = Vec::new();
        let mut start = 0;
        let mut end = 0;
        let mut taken = 0.0;
        for word in words(text) {
            let parts =
                if self.line(word).width <= room { vec![word] } else { cut_before(word, |_, next| !is_attached(next)) };
            for part in parts {
                let width = self.line(part).width;
                if end > start && taken + width > room {
                    lines.push(self.line(&text[start..end]));
                    start = end;
                    taken = 0.0;
                }
                end += part.len();
                taken += width + space * (part.len() - part.trim_end_matches(' ').len()) as f64;
            }
        }
        lines.push(self.line(&text[start..]));
        lines
    }

    /// Sets a text on one line. Spaces at its end take no room.
    fn line(&mut self, text: &str) -> Line {
        let mut line = Line { text: text.to_owned(), ..Line::default() };
        let text = text.trim_end_matches(' ');
        if text.is_ascii() {
            self.add_run(&mut line, text, false);
            return line;
        }
        let directions = ParagraphBidiInfo::new(text, None);
        line.is_right_to_left = directions.paragraph_level.is_rtl();
        let (levels, runs) = directions.visual_runs(0..text.len());
        for run in runs {
            self.add_run(&mut line, &text[run.clone()], levels[run.start].is_rtl());
        }
        line
    }

    /// Adds text that runs in one direction.
    fn add_run(&mut self, line: &mut Line, text: &str, is_right_to_left: bool) {
        let stands_alone = |character: char| character == ' ' || character.is_ascii_digit();
        let mut pieces = cut_before(text, |base, next| {
            let source = self.source_of(base);
            let is_of_font = matches!(source, Source::Font(_));
            !is_attached(next)
                && (stands_alone(base) || stands_alone(next) || !is_of_font || source != self.source_of(next))
        });
        if is_right_to_left {
            pieces.reverse();
        }
        for piece in pieces {
            let piece = self.piece(piece, is_right_to_left);
            let start = line.width;
            line.glyphs.extend(piece.glyphs.iter().map(|glyph| PlacedGlyph { x: start + glyph.x, ..glyph.clone() }));
            line.width += piece.width;
        }
    }

    fn piece(&mut self, text: &str, is_right_to_left: bool) -> &Line {
        let direction = usize::from(is_right_to_left);
        if !self.pieces[direction].contains_key(text) {
            let piece = self.new_piece(text, is_right_to_left);
            self.pieces[direction].insert(text.to_owned(), piece);
        }
        &self.pieces[direction][text]
    }

    fn new_piece(&mut self, text: &str, is_right_to_left: bool) -> Line {
        let Some(first) = text.chars().find(|character| !is_invisible(*character)) else { return Line::default() };
        match self.source_of(first) {
            Source::Font(font) => self.shaped(text, font, is_right_to_left),
            Source::Dots => {
                let glyph = Arc::new(Glyph::of_dots(lettering::glyph(first).unwrap_or_default()));
                let glyphs = vec![PlacedGlyph { glyph, x: 0.0, y: 0.0, text: text.into() }];
                Line { glyphs, width: 1.0, ..Line::default() }
            }
            // The sign for an unknown character is an em wide, as most of those are that a viewer of SVG may yet find.
            Source::Missing => self.piece("\u{fffd}", false).clone(),
        }
    }

    fn shaped(&mut self, text: &str, font_index: usize, is_right_to_left: bool) -> Line {
        let font = &self.fonts[font_index];
        let face = rustybuzz::Face::from_face(font.face());
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        let shaped = rustybuzz::shape(&face, &[], buffer);

        let in_ems = |units: i32| f64::from(units) / f64::from(face.units_per_em());
        // A cluster is known by the offset of its first character, and reaches to the next cluster.
        let mut starts = Vec::from_iter(shaped.glyph_infos().iter().map(|info| info.cluster as usize));
        if is_right_to_left {
            starts.reverse();
        }
        let mut piece = Line::default();
        let mut previous = None;
        for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let start = info.cluster as usize;
            let end = starts.get(starts.partition_point(|other| *other <= start)).copied().unwrap_or(text.len());
            let characters = text.get(start..end).filter(|_| previous.replace(start) != Some(start));
            let id = info.glyph_id as u16;
            let glyph = self.glyphs.entry((font_index, id)).or_insert_with(|| Arc::new(Glyph::of_font(font, id)));
            piece.glyphs.push(PlacedGlyph {
                glyph: glyph.clone(),
                x: piece.width + in_ems(position.x_offset),
                y: -in_ems(position.y_offset),
                text: characters.unwrap_or_default().into(),
            });
            piece.width += in_ems(position.x_advance);
        }
        piece
    }

    fn source_of(&mut self, character: char) -> Source {
        if let Some(source) = self.sources.get(&character) {
            return *source;
        }
        if !std::mem::replace(&mut self.has_built_in, true) {
            self.fonts.push(Font::built_in());
        }
        let found = self.fonts.iter().position(|font| font.has(character)).or_else(|| {
            self.fonts.push(Font::of_system_with(character)?);
            Some(self.fonts.len() - 1)
        });
        let last_resort = || if lettering::glyph(character).is_ok() { Source::Dots } else { Source::Missing };
        *self.sources.entry(character).or_insert(found.map_or_else(last_resort, Source::Font))
    }
}

/// Cuts a text before each character for which `is_cut` says so. It is also given the character before, apart from any
/// marks that are attached to that.
fn cut_before(text: &str, mut is_cut: impl FnMut(char, char) -> bool) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut base = None;
    for (at, character) in text.char_indices() {
        if base.is_some_and(|base| is_cut(base, character)) {
            parts.push(&text[start..at]);
            start = at;
        }
        if !is_attached(character) {
            base = Some(character);
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The words of a line, each with the spaces after it. Chinese and Japanese have no spaces, and break almost anywhere.
fn words(line: &str) -> Vec<&str> {
    const NEVER_FIRST: &str = " 、。，．・：；！？ー々」』）】〉》ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.:;!?)";
    const NEVER_LAST: &str = "「『（【〈《(";
    let is_ideograph =
        |character| matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ff60}' | '\u{20000}'..='\u{3ffff}');
    cut_before(line, |base, next| {
        let may_break = base == ' ' || is_ideograph(base) || is_ideograph(next);
        may_break && !is_attached(next) && !NEVER_FIRST.contains(next) && !NEVER_LAST.contains(base)
    })
}

/// Whether a character belongs to the one before it, as an accent does.
fn is_attached(character: char) -> bool {
    !character.is_ascii() && (is_invisible(character) || bidi_class(character) == BidiClass::NSM)
}

/// Whether a character only steers the shaping or the breaking of others, and so needs no glyph.
fn is_invisible(character: char) -> bool {
    matches!(character, '\n' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}
