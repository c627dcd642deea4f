//! Words as cells.

use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};

use super::Pattern;
use super::source::Placement;
use super::store::{Body, RunList, bit_runs};
use crate::base::geometry::{Bounds, Point};
use crate::base::{Budget, Error, Result};

/// A letter's width and height.
const SIDE: i64 = 8;
/// The rows from one line to the next.
const LINE: i64 = SIDE + 1;

/// A letter's rows, each with its leftmost cell in the lowest bit.
pub(crate) fn glyph(letter: char) -> Result<[u8; SIDE as usize]> {
    let plain = match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' => '-',
        '\t' => ' ',
        other => other,
    };
    let fonts: [&dyn Fn(char) -> Option<[u8; 8]>; 6] = [
        &|c| BASIC_FONTS.get(c),
        &|c| LATIN_FONTS.get(c),
        &|c| GREEK_FONTS.get(c),
        &|c| HIRAGANA_FONTS.get(c),
        &|c| BOX_FONTS.get(c),
        &|c| BLOCK_FONTS.get(c),
    ];
    let found = fonts.iter().find_map(|font| font(plain)).filter(|_| !plain.is_control());
    found.ok_or_else(|| Error::input(format!("the font has no {letter:?}; it has Latin-1, Greek and hiragana")))
}

impl Pattern {
    /// Words in a bitmap font of 8x8 cells. Each line of the text is a line of the pattern.
    ///
    /// ```
    /// assert_eq!(life::Pattern::from_text("Life")?.frame(), Some(life::Bounds::new(0, 0, 32, 8)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the font lacks a letter.
    pub fn from_text(words: &str) -> Result<Self> {
        let (mut runs, mut width, mut height) = (RunList::new(&Budget::process()), 0, 0);
        for (line, top) in words.lines().zip((0..).step_by(LINE as usize)) {
            let glyphs = line.chars().map(glyph).collect::<Result<Vec<_>>>()?;
            for y in 0..SIDE {
                for (glyph, x) in glyphs.iter().zip((0..).step_by(SIDE as usize)) {
                    runs.extend(bit_runs(glyph[y as usize].into(), Point::new(x, top + y)))?;
                }
            }
            (width, height) = (width.max(glyphs.len() as u64 * SIDE as u64), (top + SIDE) as u64);
        }
        Ok(Self {
            placement: Placement::Loose,
            frame: Some(Bounds::new(0, 0, width, height)),
            ..Self::new(Body::Runs(runs))
        })
    }
}
