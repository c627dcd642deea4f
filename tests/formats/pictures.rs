//! Pictures as patterns.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use life::{ErrorKind, Pattern};

use crate::{corner, drawing, gzip, read};

const GLIDER: &str = ".O./..O/OOO";

/// A glider of two colours at (1, 1), on a wide background.
fn glider(background: impl Fn(u32) -> [u8; 4]) -> DynamicImage {
    let color = |x, y| match (x, y) {
        (2, 1) | (3, 2) => [0, 0, 0, 255],
        (1..=3, 3) => [200, 30, 30, 255],
        _ => background(x),
    };
    RgbaImage::from_fn(70, 5, |x, y| Rgba(color(x, y))).into()
}

fn encode(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn what_differs_from_the_commonest_colour_lives() {
    let picture = glider(|_| [255; 4]);
    let files = [
        encode(&picture, ImageFormat::Png),
        encode(&picture.to_luma16().into(), ImageFormat::Png),
        encode(&picture, ImageFormat::Gif),
        encode(&picture.to_rgb8().into(), ImageFormat::Bmp),
        gzip(encode(&picture, ImageFormat::Bmp)),
        b"P1\n# a comment\n5 5\n00000 00100 00010 01110 00000".to_vec(),
        b"P4\n5 5\n\xf8\xd8\xe8\x88\xf8".to_vec(),
    ];
    for pattern in files.map(read) {
        assert_eq!((drawing(&pattern).as_str(), corner(&pattern)), (GLIDER, (1, 1)));
    }
}

#[test]
fn all_transparent_pixels_are_one_colour() {
    assert_eq!(drawing(&read(encode(&glider(|x| [x as u8, 0, 0, 0]), ImageFormat::Png))), GLIDER);
}

#[test]
fn a_tie_between_colours_is_mentioned() {
    let pattern = read("P1 2 2 0 1 1 0");
    assert_eq!((drawing(&pattern).as_str(), pattern.warnings().len()), (".O/O.", 1));
}

#[test]
fn a_damaged_or_enormous_picture_is_refused() {
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp] {
        let whole = encode(&glider(|_| [255; 4]), format);
        assert!(Pattern::from_bytes(&whole[..whole.len() * 2 / 3]).unwrap_err().to_string().contains("cut short"));
    }
    assert_eq!(Pattern::from_bytes(b"P4\n60000 60000\n").unwrap_err().kind(), ErrorKind::Limit);
}
