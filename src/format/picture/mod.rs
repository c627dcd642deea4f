//! Pictures as patterns, with a cell for each pixel.
//!
//! `decode` gives the pixels. If one colour is plainly the ground, the picture is a `drawing`, in which that colour is
//! dead and all others live. Any other picture is a `photograph`, in which the dark pixels live.

mod decode;
mod drawing;
mod photograph;

use image::ImageFormat;

pub(crate) use drawing::dead_color_tag;

use self::decode::Picture;
use super::common::metadata::Metadata;
use super::common::options::Binarization;
use super::common::reader::{InputFormat, Recognition, not_a_pattern};
use crate::base::geometry::Point;
use crate::base::{Budget, Result};
use crate::pattern::store::{Body, RunList, bit_runs};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "pictures",
    extensions: &[],
    doubtful_extensions: &["png", "gif", "bmp", "pbm", "jpg", "jpeg", "webp"],
    recognition: Recognition::FirstBytes { is_start: is_picture, read },
};

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    decode::detect(bytes).is_some()
}

/// Reads a picture, or the first frame of an animation.
fn read(bytes: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let format = decode::detect(bytes).ok_or_else(|| not_a_pattern("this is no picture"))?;
    let picture = Picture::decode(bytes, format)?;
    let size = picture.size();
    // Lossy compression smears a flat ground into many colours.
    let may_be_drawing = metadata.options.cut.is_none() && !matches!(format, ImageFormat::Jpeg | ImageFormat::WebP);
    let dead = if may_be_drawing { drawing::dead_color(&picture, bytes, metadata) } else { None };
    let Some(dead) = dead else {
        let greys = picture.colors().map(|color| picture.grey(color));
        return cells_of_greys(size, greys, metadata.options.cut, metadata);
    };
    let lives = picture.colors().map(|color| color != dead);
    if metadata.options.width.is_none() {
        return cells(size, lives, metadata);
    }
    // A drawing is resized in black and white, so that a cell lives if most of what it covers did.
    let greys = lives.map(|lives| if lives { 0 } else { 255 });
    cells_of_greys(size, greys, Some(Binarization::Threshold(0.5)), metadata)
}

fn cells_of_greys(
    size: (u32, u32),
    greys: impl Iterator<Item = u8>,
    cut: Option<Binarization>,
    metadata: &mut Metadata,
) -> Result<Body> {
    let (greys, _memory) = photograph::resized(size, greys, metadata.options.width)?;
    cells(greys.dimensions(), photograph::cut(greys, cut, metadata), metadata)
}

/// Makes a board of pixels in reading order. They are packed into words, in which whole runs are found at once.
fn cells((width, height): (u32, u32), mut lives: impl Iterator<Item = bool>, metadata: &mut Metadata) -> Result<Body> {
    let (width, height) = (i64::from(width), i64::from(height));
    let mut runs = RunList::new(&Budget::process());
    for y in 0..height {
        for x in (0..width).step_by(64) {
            let bits = (0..64.min(width - x)).zip(&mut lives);
            let word = bits.fold(0, |word, (bit, lives)| word | u64::from(lives) << bit);
            runs.extend(bit_runs(word, Point::new(x, y)))?;
        }
    }
    metadata.set_board(width, height);
    Ok(Body::Runs(runs))
}
