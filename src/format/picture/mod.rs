//! Pictures as patterns. In a drawing one colour is dead, and a photograph is cut at a brightness.

mod decode;
mod drawing;
mod photograph;

use image::ImageFormat;

pub(super) use decode::detect;
pub(crate) use drawing::dead_color_tag;

use self::decode::Picture;
use super::common::metadata::Metadata;
use super::common::options::Binarization;
use crate::base::geometry::Point;
use crate::base::{Budget, Result};
use crate::pattern::store::{Body, RunList, bit_runs};

/// Reads a picture, or the first frame of an animation.
pub(super) fn read(bytes: &[u8], format: ImageFormat, metadata: &mut Metadata) -> Result<Body> {
    let picture = Picture::decode(bytes, format)?;
    let may_be_drawing = metadata.options.cut.is_none() && !matches!(format, ImageFormat::Jpeg | ImageFormat::WebP);
    let dead = if may_be_drawing { drawing::dead_color(&picture, bytes, metadata) } else { None };
    if let Some(dead) = dead.filter(|_| metadata.options.width.is_none()) {
        return cells(picture.size(), picture.colors().map(|color| color != dead), metadata);
    }
    let (greys, _memory) = match dead {
        Some(dead) => photograph::greys(
            picture.size(),
            picture.colors().map(|color| if color == dead { 255 } else { 0 }),
            metadata,
        )?,
        None => photograph::greys(picture.size(), picture.colors().map(|color| picture.grey(color)), metadata)?,
    };
    let cut = metadata.options.cut.or(dead.map(|_| Binarization::Threshold(0.5)));
    cells(greys.dimensions(), photograph::cut(greys, cut, metadata), metadata)
}

fn cells((width, height): (u32, u32), mut lives: impl Iterator<Item = bool>, metadata: &mut Metadata) -> Result<Body> {
    let (width, height, mut runs) = (i64::from(width), i64::from(height), RunList::new(&Budget::process()));
    for (y, x) in (0..height).flat_map(|y| (0..width).step_by(64).map(move |x| (y, x))) {
        let word = (0..64.min(width - x)).zip(&mut lives).fold(0, |word, (bit, lives)| word | u64::from(lives) << bit);
        runs.extend(bit_runs(word, Point::new(x, y)))?;
    }
    metadata.set_board(width, height);
    Ok(Body::Runs(runs))
}
