//! Words as cells.

use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};

use super::store::{RunList, bit_runs};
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

/// The cells of a text with its top left corner at (0, 0), and the rectangle that its lines fill.
pub(super) fn typeset(words: &str, budget: &Budget) -> Result<(RunList, Bounds)> {
    let mut runs = RunList::new(budget);
    let (mut width, mut height) = (0, 0);
    for (line, top) in words.lines().zip((0..).step_by(LINE as usize)) {
        let glyphs = line.chars().map(glyph).collect::<Result<Vec<_>>>()?;
        for y in 0..SIDE {
            for (glyph, x) in glyphs.iter().zip((0..).step_by(SIDE as usize)) {
                runs.extend(bit_runs(glyph[y as usize].into(), Point::new(x, top + y)))?;
            }
        }
        width = width.max(glyphs.len() as u64 * SIDE as u64);
        height = (top + SIDE) as u64;
    }
    Ok((runs, Bounds::new(0, 0, width, height)))
}
