//! From greys to cells: resizing, and cutting at a brightness or dithering. The dark pixels live.

use image::GrayImage;
use image::imageops::{self, BiLevel, FilterType};

use super::decode::check_size;
use crate::base::{Budget, Cause, Notice, Reservation, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::options::Binarization;

/// The greys as a picture, scaled to `columns` if that is given, and the reservation of its memory.
pub(super) fn resized(
    (width, height): (u32, u32),
    greys: impl Iterator<Item = u8>,
    columns: Option<u32>,
) -> Result<(GrayImage, Reservation)> {
    let mut memory = Budget::process().reserve(f64::from(width) * f64::from(height))?;
    let picture = GrayImage::from_vec(width, height, greys.collect()).unwrap_or_default();
    let Some(columns) = columns.filter(|columns| *columns != width) else {
        return Ok((picture, memory));
    };
    let rows = (f64::from(height) * f64::from(columns) / f64::from(width)).round().max(1.0);
    check_size(columns.into(), rows as u64)?;
    // The library scales the height first, into a copy with four floats for each pixel.
    memory.resize(memory.bytes() + rows * (16.0 * f64::from(width) + f64::from(columns)))?;
    Ok((imageops::resize(&picture, columns, rows as u32, FilterType::Triangle), memory))
}

/// Whether each pixel lives. Without a `cut`, those darker than the mean do, and a warning says so.
pub(super) fn cut(
    mut greys: GrayImage,
    cut: Option<Binarization>,
    metadata: &mut Metadata,
) -> impl Iterator<Item = bool> + use<> {
    let threshold = match cut {
        Some(Binarization::Threshold(threshold)) => threshold,
        Some(Binarization::Dither) => {
            // The library's error diffusion needs two columns.
            if greys.width() > 1 {
                imageops::dither(&mut greys, &BiLevel);
            }
            0.5
        }
        None => {
            let mean = greys.iter().map(|grey| u64::from(*grey)).sum::<u64>() as f64 / greys.len() as f64 / 255.0;
            // With two decimals, the user can give the very threshold that the warning names.
            let mean = (mean * 100.0).round().clamp(5.0, 95.0) / 100.0;
            metadata.source.warnings.push(
                Notice::warning(format_args!("this is taken for a photograph, whose pixels darker than {mean} live"))
                    .because(Cause::ThresholdGuessed),
            );
            mean
        }
    };
    greys.into_raw().into_iter().map(move |grey| f64::from(grey) < 255.0 * threshold)
}
