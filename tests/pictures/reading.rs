//! Cells as they should be, and as pictures show them.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage, RgbImage};

use crate::common::Scratch;

/// A random start on a torus whose width is not a whole number of bytes or words.
pub const SOUP: &str = "run --width 70 --height 33 --topology torus --seed 9";

pub const ALIVE: [u8; 3] = [0xff, 0x75, 0x6b];
pub const DEAD: [u8; 3] = [0x18, 0x18, 0x18];

/// Rows of states.
pub type Grid = Vec<Vec<u8>>;

/// Generations 0 to `last` of [`SOUP`], stepped here.
pub fn soup_history(last: usize) -> Vec<Grid> {
    let text = Scratch::new().output(&format!("{SOUP} --gens 0 --format txt -o -"));
    let start = text.lines().map(|line| line.bytes().map(|cell| u8::from(cell == b'O')).collect()).collect();
    std::iter::successors(Some(start), |cells| Some(step(cells))).take(last + 1).collect()
}

fn step(cells: &Grid) -> Grid {
    let (width, height) = (cells[0].len(), cells.len());
    grid(width, height, |x, y| {
        let block: u8 = (0..9).map(|n| cells[(y + height + n / 3 - 1) % height][(x + width + n % 3 - 1) % width]).sum();
        u8::from(block == 3 || block == 4 && cells[y][x] == 1)
    })
}

pub fn grid<T>(width: usize, height: usize, cell: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
    (0..height).map(|y| (0..width).map(|x| cell(x, y)).collect()).collect()
}

pub fn population(cells: &Grid) -> usize {
    cells.iter().flatten().filter(|state| **state != 0).count()
}

pub fn still(path: &Path) -> RgbImage {
    image::open(path).unwrap().into_rgb8()
}

/// The frames of a GIF or an APNG as a viewer shows them, each with its milliseconds.
pub fn timed_frames(path: &Path) -> Vec<(RgbImage, f64)> {
    let file = BufReader::new(File::open(path).unwrap());
    let frames = match path.extension().unwrap().to_str() {
        Some("gif") => GifDecoder::new(file).unwrap().into_frames(),
        _ => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    let timed = |frame: image::Frame| {
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        (DynamicImage::from(frame.into_buffer()).into_rgb8(), f64::from(numerator) / f64::from(denominator))
    };
    frames.map(|frame| timed(frame.unwrap())).collect()
}

pub fn frames(path: &Path) -> Vec<RgbImage> {
    timed_frames(path).into_iter().map(|(picture, _)| picture).collect()
}

/// The cells of a picture, in which every pixel must have exactly its cell's colour.
pub fn cells(picture: &RgbImage, scale: u32) -> Grid {
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert!([ALIVE, DEAD].contains(&pixel.0), "pixel {x},{y} is {pixel:?}");
        assert_eq!(pixel, picture.get_pixel(x - x % scale, y - y % scale), "pixel {x},{y}");
    }
    let (width, height) = ((picture.width() / scale) as usize, (picture.height() / scale) as usize);
    grid(width, height, |x, y| u8::from(picture.get_pixel(x as u32 * scale, y as u32 * scale).0 == ALIVE))
}

pub fn animation(path: &Path, scale: u32) -> Vec<Grid> {
    frames(path).iter().map(|picture| cells(picture, scale)).collect()
}

/// The stdout of another program, which must succeed.
pub fn stdout_of(scratch: &Scratch, words: &[&str]) -> Vec<u8> {
    let done = Command::new(words[0]).args(&words[1..]).current_dir(scratch.folder()).output().unwrap();
    assert!(done.status.success(), "{words:?}: {}", String::from_utf8_lossy(&done.stderr));
    done.stdout
}

/// The left, top, right and bottom of the pixels that are not dead.
pub fn lit(picture: &RgbImage) -> [u32; 4] {
    let pixels = picture.enumerate_pixels().filter(|(.., color)| color.0 != DEAD);
    pixels.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

/// The number of pixels in the colour of live cells.
pub fn live_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == ALIVE).count()
}

/// The content of each `text` element of an SVG file, without its tags.
pub fn texts(svg: &str) -> Vec<String> {
    let without_tags = |element: &str| element.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    svg.split("<text").skip(1).map(|rest| without_tags(rest.split("</text>").next().unwrap())).collect()
}
