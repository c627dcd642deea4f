//! Which colour of a picture is dead.

use hashbrown::HashMap;

use super::decode::{Picture, Pixel};
use crate::base::{Cause, Notice};
use crate::format::common::metadata::Metadata;

/// Further colours are not counted, since only a photograph has this many.
const MAX_COLORS: usize = 1 << 16;

/// Begins the tag in the pictures that `life` writes, within their first bytes.
const TAG: &str = "life; dead cells are #";
const TAGGED_BYTES: usize = 2048;

/// The dead and the live colour of the pictures that the first release wrote, which have no tag.
const CORAL: [[u8; 3]; 2] = [[0x18; 3], [0xff, 0x75, 0x6b]];
const WHITE: [u8; 3] = [255; 3];

/// The text by which a picture's dead colour is known when it is read again.
pub(crate) fn dead_color_tag(dead: [u8; 3]) -> String {
    format!("{TAG}{}", hex(dead))
}

/// `None` for a photograph, in which no colour covers a third.
pub(super) fn dead_color(picture: &Picture, file: &[u8], metadata: &mut Metadata) -> Option<Pixel> {
    let (mut counts, mut pixels) = (HashMap::<Pixel, u64>::new(), 0);
    for color in picture.colors() {
        pixels += 1;
        if counts.len() < MAX_COLORS || counts.contains_key(&color) {
            *counts.entry(color).or_default() += 1;
        }
    }
    let find = |rgb: [u8; 3]| counts.keys().copied().filter(|color| picture.rgb(*color) == rgb).min();
    let is_bitmap = file.starts_with(b"P1") || file.starts_with(b"P4");
    let is_coral = find(CORAL[1]).is_some();
    let known = tagged_color(file).or(is_bitmap.then_some(WHITE)).or(is_coral.then_some(CORAL[0]));
    if let Some(dead) =
        known.and_then(|rgb| find(rgb).or((counts.len() == 1).then(|| !picture.colors().next().unwrap_or(0))))
    {
        return Some(dead);
    }

    let most = counts.values().copied().max().unwrap_or(0);
    let dead = picture.colors().find(|color| counts.get(color) == Some(&most)).filter(|_| 3 * most >= pixels)?;
    let name = hex(picture.rgb(dead));
    if counts.values().filter(|&&count| count == most).count() > 1 {
        metadata.source.warnings.push(
            Notice::warning(format_args!(
                "no colour is the commonest, so the first of those that tie, #{name}, is taken for dead"
            ))
            .because(Cause::DeadColorGuessed),
        );
    } else if picture.rgb(dead) != WHITE {
        metadata.source.warnings.push(
            Notice::warning(format_args!("the commonest colour, #{name}, is taken for dead"))
                .because(Cause::DeadColorGuessed),
        );
    }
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
