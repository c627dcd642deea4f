//! Pictures as patterns.
//!
//! `decode` gives the pixels. A picture that `life` wrote has a `record` of how to read them. In any other, a pixel is a
//! cell: if one colour is plainly the ground, the picture is a `drawing`, in which the ink lives, and if not it is a
//! `photograph`, in which the dark pixels do. A picture that turns out to be made of large squares has a cell for each.

mod decode;
mod drawing;
mod photograph;
mod record;

use image::ImageFormat;
use num_integer::Integer;

pub(crate) use drawing::dead_color_tag;
pub(crate) use record::{PictureRecord, WholePicture};

use self::decode::Picture;
use super::common::metadata::{Extent, Metadata};
use super::common::options::Binarization;
use super::common::reader::{InputFormat, Recognition, not_a_pattern};
use crate::base::geometry::Point;
use crate::base::{Budget, Result};
use crate::pattern::store::{Body, CellRun, RunList, bit_runs};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "pictures",
    extensions: &[],
    doubtful_extensions: &["png", "gif", "bmp", "pbm", "pgm", "jpg", "jpeg", "webp"],
    recognition: Recognition::FirstBytes { is_start: is_picture, read },
};

/// Smaller squares than this may be cells that happen to lie together, as those of a block do.
const SMALLEST_SQUARE: i64 = 4;

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    decode::detect(bytes).is_some()
}

/// Reads a picture, or the first frame of an animation.
fn read(bytes: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let format = decode::detect(bytes).ok_or_else(|| not_a_pattern("this is no picture"))?;
    let picture = Picture::decode(bytes, format)?;
    let may_have_record = metadata.options.cut.is_none() && matches!(format, ImageFormat::Png | ImageFormat::Gif);
    match may_have_record.then(|| PictureRecord::find(bytes)).flatten() {
        Some(PictureRecord::Has(what)) => return Err(record::not_whole(&what)),
        Some(PictureRecord::Whole(whole)) if metadata.options.width.is_none() => {
            if let Some(runs) = whole.read(&picture, metadata)? {
                return Ok(Body::Runs(runs));
            }
        }
        Some(PictureRecord::Whole(_)) | None => {}
    }

    let (mut runs, mut board) = read_pixels(&picture, bytes, metadata)?;
    let side = if metadata.options.is_for_picture() { 1 } else { side_of_squares(&runs, board) };
    if side >= SMALLEST_SQUARE {
        let first_rows = runs.iter().filter(|run| run.y % side == 0);
        let shrunk =
            first_rows.map(|run| CellRun { x: run.x / side, y: run.y / side, length: run.length / side, ..run });
        runs = RunList::from_sorted(shrunk, &Budget::process())?;
        board = Extent { width: board.width / side, height: board.height / side };
    }
    metadata.set_board(board.width, board.height);
    Ok(Body::Runs(runs))
}

/// A cell for each pixel, after any resizing.
fn read_pixels(picture: &Picture, file: &[u8], metadata: &mut Metadata) -> Result<(RunList, Extent)> {
    let size = picture.size();
    let cut = metadata.options.cut;
    let live = if cut.is_none() { drawing::live_colors(picture, file, metadata)? } else { None };
    let Some(live) = live else {
        return cells_of_greys(size, picture.colors().map(|color| picture.grey(color)), cut, metadata);
    };
    // Most pixels have the colour of the one before, and need not be looked up.
    let mut known = None;
    let lives = picture.colors().map(|color| match known {
        Some((before, lives)) if before == color => lives,
        _ => known.insert((color, live.contains(&color))).1,
    });
    if metadata.options.width.is_none() {
        return cells(size, lives);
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
) -> Result<(RunList, Extent)> {
    let (greys, _memory) = photograph::resized(size, greys, metadata.options.width)?;
    cells(greys.dimensions(), photograph::cut(greys, cut, metadata))
}

/// Makes a board of pixels in reading order. They are packed into words, in which whole runs are found at once.
fn cells((width, height): (u32, u32), mut lives: impl Iterator<Item = bool>) -> Result<(RunList, Extent)> {
    let (width, height) = (i64::from(width), i64::from(height));
    let mut runs = RunList::new(&Budget::process());
    for y in 0..height {
        for x in (0..width).step_by(64) {
            let bits = (0..64.min(width - x)).zip(&mut lives);
            let word = bits.fold(0, |word, (bit, lives)| word | u64::from(lives) << bit);
            runs.extend(bit_runs(word, Point::new(x, y)))?;
        }
    }
    Ok((runs, Extent { width, height }))
}

/// The side of the largest squares of which the whole board is made. A board of one colour has none.
fn side_of_squares(runs: &RunList, board: Extent) -> i64 {
    let mut side = board.width.gcd(&board.height);
    let mut has_edge = false;
    let mut remaining = runs.iter().peekable();
    let mut row_above = Vec::new();
    for y in 0..board.height {
        if side < SMALLEST_SQUARE {
            return 1;
        }
        let row: Vec<_> =
            std::iter::from_fn(|| remaining.next_if(|run| run.y == y)).map(|run| (run.x, run.end())).collect();
        if row != row_above {
            side = row.iter().fold(side.gcd(&y), |side, (start, end)| side.gcd(start).gcd(end));
            has_edge |= y > 0 || row != [(0, board.width)];
            row_above = row;
        }
    }
    if has_edge { side } else { 1 }
}
