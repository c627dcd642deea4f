//! The `@COLORS` section.

use super::sections::section;
use crate::base::Result;
use crate::base::text::decode;

/// A rule file that is read for its colours alone.
pub(in crate::rule) struct ColorFile(String);

impl ColorFile {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(decode(bytes)?.into_owned()))
    }

    /// The file, if it says how states look and has no transitions.
    pub fn if_only_colors(bytes: &[u8]) -> Option<Self> {
        let text = decode(bytes).ok()?;
        let has = |titles: &[&str]| section(&text, titles).is_some();
        (!has(&["@TABLE", "@TREE"]) && has(&["@COLORS", "@ICONS", "@NAMES"])).then(|| Self(text.into_owned()))
    }

    pub fn colors(&self, states: usize) -> Vec<Option<[u8; 3]>> {
        parse(&self.0, states)
    }
}

/// The colour of each state that has one, or nothing if the file has no such section. A line is a state and its
/// red, green and blue, or two colours for a gradient over the live states. As in Golly, other lines and
/// trailing words are passed over: colours change no cell.
pub(super) fn parse(text: &str, states: usize) -> Vec<Option<[u8; 3]>> {
    let Some((_, lines)) = section(text, &["@COLORS"]) else { return Vec::new() };
    let mut colors = vec![None; states];
    for (_, line) in lines {
        let numbers: Vec<u8> = line.split_whitespace().map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b] => {
                let steps = (states - 2).max(1);
                for (step, color) in colors[1..].iter_mut().enumerate() {
                    let blend = |(from, to)| (usize::from(from) * (steps - step) + usize::from(to) * step) / steps;
                    *color = Some([(r, last_r), (g, last_g), (b, last_b)].map(|ends: (u8, u8)| blend(ends) as u8));
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => colors[usize::from(state)] = Some([r, g, b]),
            _ => {}
        }
    }
    colors
}
