//! Deciding which colour of a drawing is dead.

use hashbrown::HashMap;

use super::decode::{Picture, Pixel};
use crate::base::{Cause, Notice};
use crate::format::common::metadata::Metadata;

/// Further colours are not counted, since only a photograph has this many.
const MAX_COLORS: usize = 1 << 16;

/// A picture that `life` writes has a comment of this text and six hexadecimal digits, within its first bytes.
const TAG: &str = "life; dead cells are #";
const TAGGED_BYTES: usize = 2048;

/// The colours of the first release's pictures, which have no tag.
const CORAL_DEAD: [u8; 3] = [0x18; 3];
const CORAL_ALIVE: [u8; 3] = [0xff, 0x75, 0x6b];
const WHITE: [u8; 3] = [255; 3];

/// The text by which a picture's dead colour is known when it is read again.
pub(crate) fn dead_color_tag(dead: [u8; 3]) -> String {
    format!("{TAG}{}", hex(dead))
}

/// How many pixels have each colour.
type Counts = HashMap<Pixel, u64>;

/// The dead colour, or `None` for a photograph, in which no colour covers a third.
pub(super) fn dead_color(picture: &Picture, file: &[u8], metadata: &mut Metadata) -> Option<Pixel> {
    let mut counts = Counts::new();
    for color in picture.colors() {
        if counts.len() < MAX_COLORS || counts.contains_key(&color) {
            *counts.entry(color).or_default() += 1;
        }
    }
    known_color(picture, file, &counts).or_else(|| commonest_color(picture, &counts, metadata))
}

/// The dead colour of a file that states it, or whose kind settles it. Such a picture is right however full it is.
fn known_color(picture: &Picture, file: &[u8], counts: &Counts) -> Option<Pixel> {
    let find = |rgb: [u8; 3]| counts.keys().copied().filter(|color| picture.rgb(*color) == rgb).min();
    let is_bitmap = file.starts_with(b"P1") || file.starts_with(b"P4");
    let rgb = match tagged_color(file) {
        Some(rgb) => rgb,
        None if is_bitmap => WHITE,
        None if find(CORAL_ALIVE).is_some() => CORAL_DEAD,
        None => return None,
    };
    match find(rgb) {
        // The picture has a single colour, and it is not the dead one. Any other value makes every cell live.
        None if counts.len() == 1 => counts.keys().next().map(|only| !only),
        found => found,
    }
}

/// The commonest colour, if it covers a third. Unless it is white and the only such colour, a warning names it.
fn commonest_color(picture: &Picture, counts: &Counts, metadata: &mut Metadata) -> Option<Pixel> {
    let (width, height) = picture.size();
    let most = counts.values().copied().max()?;
    if 3 * most < u64::from(width) * u64::from(height) {
        return None;
    }
    let dead = picture.colors().find(|color| counts.get(color) == Some(&most))?;
    let name = hex(picture.rgb(dead));
    let message = if counts.values().filter(|&&count| count == most).count() > 1 {
        format!("no colour is the commonest, so the first of those that tie, #{name}, is taken for dead")
    } else if picture.rgb(dead) != WHITE {
        format!("the commonest colour, #{name}, is taken for dead")
    } else {
        return Some(dead);
    };
    metadata.source.warnings.push(Notice::warning(message).because(Cause::DeadColorGuessed));
    Some(dead)
}

fn tagged_color(file: &[u8]) -> Option<[u8; 3]> {
    let mut places = file[..file.len().min(TAGGED_BYTES)].windows(TAG.len() + 6);
    let digits = str::from_utf8(places.find_map(|place| place.strip_prefix(TAG.as_bytes()))?).ok()?;
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}
