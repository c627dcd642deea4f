//! Deciding which colours of a drawing live.
//!
//! A drawing has a ground, which is the colour along its border, and a few inks. Its other colours are soft edges, which
//! lie between the ground and an ink. A pixel lives if it is nearer to its ink than to the ground.

use hashbrown::{HashMap, HashSet};

use super::decode::{Picture, Pixel};
use super::record::not_whole;
use crate::base::{Cause, Error, Notice, Result};
use crate::format::common::metadata::Metadata;
use crate::pattern::doubt::Doubt;

/// Only a photograph has more colours than this, or more inks.
const MAX_COLORS: usize = 1 << 16;
const MAX_INKS: usize = 16;
/// A picture without a ground is a photograph if it has more colours than this, and is refused if not.
const MAX_FLAT_COLORS: usize = 16;
/// The share of the border that a ground covers.
const GROUND_SHARE: f64 = 0.9;
/// Two colours count as one if they differ by less than this share of the contrast between the ground and the ink.
const TOLERANCE: f32 = 0.12;

/// A picture that `life` writes has a comment of this text and six hexadecimal digits, within its first bytes.
const TAG: &str = "life; dead cells are #";
const TAGGED_BYTES: usize = 2048;

/// The colours of the first release's pictures, which have no tag.
const CORAL_DEAD: [u8; 3] = [0x18; 3];
const CORAL_ALIVE: [u8; 3] = [0xff, 0x75, 0x6b];
const WHITE: [u8; 3] = [255; 3];

/// The text by which a picture's dead colour is known when it is read again, also after it has been resized.
pub(crate) fn dead_color_tag(dead: [u8; 3]) -> String {
    format!("{TAG}{}", hex(dead))
}

/// How many pixels have each colour.
type Counts = HashMap<Pixel, u64>;

/// The colours that live, or `None` for a photograph.
pub(super) fn live_colors(picture: &Picture, file: &[u8], metadata: &mut Metadata) -> Result<Option<HashSet<Pixel>>> {
    let Some(counts) = count(picture.colors()) else { return Ok(None) };
    if let Some(dead) = known_ground(picture, file, &counts) {
        let live: HashSet<_> = counts.keys().copied().filter(|color| picture.rgb(*color) != dead).collect();
        return if live.len() > 1 { Err(not_whole("more than two colours")) } else { Ok(Some(live)) };
    }
    let Some(ground) = clear_ground(picture, &counts) else {
        if counts.len() > MAX_FLAT_COLORS {
            return Ok(None);
        }
        let message = "no colour is clearly the ground along the border of this picture, so any could be dead";
        return Err(Error::input(message).because(Cause::AmbiguousPicture));
    };
    let Some(Inks { live, has_one_tone }) = Inks::find(picture, ground, &counts) else { return Ok(None) };
    if !is_white(picture, ground) {
        let message = format!("the colour along the border, #{}, is taken for dead", hex(picture.rgb(ground)));
        metadata.source.warnings.push(Notice::warning(message).because(Cause::DeadColorGuessed));
    }
    if !has_one_tone {
        let message = "the picture has several colours, and nothing says which state of this rule each stands for";
        metadata.source.doubt = Some(Doubt::under(3..=256, Error::input(message).because(Cause::AmbiguousPicture)));
    }
    Ok(Some(live))
}

/// `None` if there are too many colours to count.
fn count(colors: impl Iterator<Item = Pixel>) -> Option<Counts> {
    let mut counts = Counts::new();
    for color in colors {
        *counts.entry(color).or_default() += 1;
        if counts.len() > MAX_COLORS {
            return None;
        }
    }
    Some(counts)
}

/// The dead colour of a file that states it, or whose kind settles it. Such a picture is right however full it is.
fn known_ground(picture: &Picture, file: &[u8], counts: &Counts) -> Option<[u8; 3]> {
    let has = |rgb: [u8; 3]| counts.keys().any(|color| picture.rgb(*color) == rgb);
    let is_bitmap = file.starts_with(b"P1") || file.starts_with(b"P4");
    let is_coral = has(CORAL_ALIVE);
    let dead = tagged_color(file).or(is_bitmap.then_some(WHITE)).or(is_coral.then_some(CORAL_DEAD))?;
    // If the picture has several colours and none is the dead one, another program has recoloured it.
    (has(dead) || counts.len() == 1).then_some(dead)
}

/// The colour that covers nearly all of the border.
///
/// Unless it is white, it must be the commonest too. A dark line around a light board is an outline, and no ground.
fn clear_ground(picture: &Picture, counts: &Counts) -> Option<Pixel> {
    let border = count(picture.border())?;
    let ground = commonest(&border)?;
    let contrast = counts.keys().map(|color| distance(picture, *color, ground)).fold(0.0, f32::max);
    let is_ground = |color: Pixel| color == ground || distance(picture, color, ground) < TOLERANCE * contrast;
    let share = |counts: &Counts| {
        let covered: u64 = counts.iter().filter(|(color, _)| is_ground(**color)).map(|(_, count)| count).sum();
        covered as f64 / counts.values().sum::<u64>() as f64
    };
    (share(&border) >= GROUND_SHARE && (is_white(picture, ground) || share(counts) >= 0.5)).then_some(ground)
}

fn commonest(counts: &Counts) -> Option<Pixel> {
    counts.iter().max_by_key(|(color, count)| (**count, **color)).map(|(color, _)| *color)
}

/// Whether a colour is that of paper, which a scan or a lossy format leaves a little short of white.
fn is_white(picture: &Picture, color: Pixel) -> bool {
    picture.rgb(color).iter().all(|channel| *channel >= 245)
}

struct Inks {
    live: HashSet<Pixel>,
    /// Whether every colour is close to the ground or to one ink, so that none can be meant as a further state.
    has_one_tone: bool,
}

impl Inks {
    /// `None` if the picture has too many inks to be a drawing.
    fn find(picture: &Picture, ground: Pixel, counts: &Counts) -> Option<Self> {
        let mut colors: Vec<_> = counts.keys().copied().filter(|color| *color != ground).collect();
        // Two colours may be too close to tell apart here, as 0 and 1 of 65,535 are.
        if colors.len() == 1 {
            return Some(Self { live: colors.into_iter().collect(), has_one_tone: true });
        }
        // The colour farthest from the ground is an ink, and so is each later one that no ink so far explains.
        let depth = |color: &Pixel| distance(picture, *color, ground);
        colors.sort_by(|a, b| depth(b).total_cmp(&depth(a)).then(a.cmp(b)));
        let tolerance = TOLERANCE * colors.first().map_or(0.0, depth);
        let mut inks: Vec<Pixel> = Vec::new();
        let mut found = Self { live: HashSet::new(), has_one_tone: true };
        for color in colors.into_iter().take_while(|color| depth(color) > tolerance) {
            let strength = inks.iter().find_map(|ink| strength(picture, color, ground, *ink, tolerance));
            if strength.is_none() {
                inks.push(color);
            }
            if inks.len() > MAX_INKS {
                return None;
            }
            found.live.extend(strength.is_none_or(|strength| strength > 0.5).then_some(color));
            found.has_one_tone &= distance(picture, color, inks[0]) <= tolerance;
        }
        Some(found)
    }
}

/// How far a colour lies along the line from the ground to an ink, from 0 to 1, if it lies on that line.
fn strength(picture: &Picture, color: Pixel, ground: Pixel, ink: Pixel, tolerance: f32) -> Option<f32> {
    let (own, full) = (difference(picture, color, ground), difference(picture, ink, ground));
    let along = dot(own, full) / dot(full, full);
    let aside = std::array::from_fn(|channel| own[channel] - along * full[channel]);
    (dot(aside, aside).sqrt() <= tolerance && along > 0.0).then_some(along)
}

fn difference(picture: &Picture, color: Pixel, from: Pixel) -> [f32; 4] {
    let (color, from) = (picture.rgba(color), picture.rgba(from));
    std::array::from_fn(|channel| f32::from(color[channel]) - f32::from(from[channel]))
}

fn distance(picture: &Picture, color: Pixel, from: Pixel) -> f32 {
    let difference = difference(picture, color, from);
    dot(difference, difference).sqrt()
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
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
