//! How a caption is broken into lines, and drawn in the bitmap font.

use super::surface::{Area, Surface};
use crate::pattern::lettering::glyph;

/// A letter's side, the distance between lines, and the room above the first line, all in dots of the font.
const LETTER_DOTS: usize = 8;
pub(in crate::output) const LINE_DOTS: usize = 11;
const PADDING_DOTS: usize = 5;

/// The size and layout that the captions of all frames share.
#[derive(Clone, Copy)]
pub(in crate::output) struct Lettering {
    /// The pixels along a dot's side.
    pub dot: usize,
    width: usize,
    lines: usize,
    /// The letters in the longest line of any frame, if captions change during an animation. All lines then start where
    /// that one would, since centring each would make the text jitter.
    steady: Option<usize>,
}

/// A line of a caption, and its letters' place in the strip.
pub(in crate::output) struct Line<'a> {
    pub text: &'a str,
    pub area: Area,
}

impl Lettering {
    /// Fits the `longest` caption to a strip of this width. The dots first shrink, to as little as half their
    /// `default` size. If that is not enough, the lines are broken.
    pub fn new(longest: &str, width: usize, default: usize, is_steady: bool) -> Self {
        let letters = longest.lines().map(length).max().unwrap_or(0);
        let dot = (width / (LETTER_DOTS * (letters + 1))).clamp(default.div_ceil(2), default);
        let lettering = Self { dot, width, lines: 1, steady: None };
        let lines = lettering.broken(longest);
        let steady = lines.iter().copied().map(length).max().filter(|_| is_steady);
        Self { lines: lines.len().max(1), steady, ..lettering }
    }

    pub fn height(&self) -> usize {
        (PADDING_DOTS + self.lines * LINE_DOTS) * self.dot
    }

    /// Breaks `text` after spaces, and within a word that is longer than a line.
    fn broken<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let most = (self.width / (LETTER_DOTS * self.dot)).max(1);
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while let Some((end, letter)) = rest.trim_end().char_indices().nth(most) {
                let space = rest[..end + letter.len_utf8()].rfind(' ');
                let (line, later) = rest.split_at(space.map_or(end, |space| space + 1));
                lines.push(line);
                rest = later;
            }
            lines.push(rest);
        }
        lines
    }

    pub fn lines<'a>(&self, text: &'a str) -> impl Iterator<Item = Line<'a>> {
        let side = LETTER_DOTS * self.dot;
        self.broken(text).into_iter().zip(0..).map(move |(text, number)| {
            let left = self.width.saturating_sub(self.steady.unwrap_or(0).max(length(text)) * side) / 2;
            let top = (PADDING_DOTS + number * LINE_DOTS) * self.dot;
            Line { text, area: Area { left, top, width: length(text) * side, height: side } }
        })
    }

    pub(super) fn draw(&self, text: &str, strip: &mut Surface<'_>, color: u8) {
        for Line { text, area } in self.lines(text) {
            for (letter, left) in text.chars().zip((area.left..).step_by(area.height)) {
                let rows = glyph(letter).or_else(|_| glyph('?')).unwrap_or_default();
                let dots = (0..LETTER_DOTS).flat_map(|y| (0..LETTER_DOTS).map(move |x| (x, y)));
                for (x, y) in dots.filter(|(x, y)| rows[*y] >> x & 1 == 1) {
                    let (left, top) = (left + x * self.dot, area.top + y * self.dot);
                    strip.fill(Area { left, top, width: self.dot, height: self.dot }, color);
                }
            }
        }
    }
}

fn length(line: &str) -> usize {
    line.trim_end().chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_shrink_before_lines_break() {
        let fitted = |text: &'static str, width: usize| {
            let lettering = Lettering::new(text, width, 4, false);
            (lettering.dot, lettering.broken(text))
        };
        assert_eq!(fitted("one two", 256), (4, vec!["one two"]));
        assert_eq!(fitted("one two", 112), (2, vec!["one two"]));
        assert_eq!(fitted("one two", 48), (2, vec!["one ", "two"]));
        assert_eq!(fitted("élève\nun", 48), (2, vec!["élè", "ve", "un"]));
    }
}
