//! Pictures as patterns.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use life::{Cause, ErrorKind, Pattern};

use crate::{DAMAGED, TRUNCATED, corner, drawing, gzip, read, refused};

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
fn what_differs_from_the_ground_lives() {
    let picture = glider(|_| [255; 4]);
    let files = [
        encode(&picture, ImageFormat::Png),
        encode(&picture.to_luma16().into(), ImageFormat::Png),
        encode(&picture, ImageFormat::Gif),
        encode(&picture.to_rgb8().into(), ImageFormat::Bmp),
        gzip(encode(&picture, ImageFormat::Bmp)),
        b"P1\n# a comment\n5 5\n00000 00100 00010 01110 00000".to_vec(),
        b"P4\n5 5\n\x00\x20\x10\x70\x00".to_vec(),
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
fn a_picture_without_a_clear_ground_is_refused() {
    for text in ["P2 2 2 1 0 1 1 0", "P2 3 3 255 0 255 0 0 0 255 255 255 255"] {
        assert_eq!(Pattern::from_bytes(text.as_bytes()).unwrap_err().cause(), Some(&Cause::AmbiguousPicture));
    }
}

#[test]
fn a_pixel_lives_if_it_is_nearer_to_its_ink_than_to_the_ground() {
    let colors =
        [[0, 0, 0], [100, 100, 100], [160, 160, 160], [250, 250, 250], [255, 255, 0], [255, 255, 200], [9, 9, 9]];
    let color = |x: u32, y| colors.get(x.wrapping_sub(1) as usize).filter(|_| y == 1).copied().unwrap_or([255; 3]);
    let pattern = read(encode(&image::RgbImage::from_fn(9, 3, |x, y| color(x, y).into()).into(), ImageFormat::Png));
    assert_eq!((drawing(&pattern).as_str(), pattern.warnings()), ("OO..O.O", &[][..]));
    let under_wireworld = life::Run::builder().pattern(pattern).rule("WireWorld").configuration();
    assert_eq!(under_wireworld.unwrap_err().cause(), Some(&Cause::AmbiguousPicture));
}

#[test]
fn a_picture_of_large_squares_has_a_cell_for_each() {
    let small = glider(|_| [255; 4]);
    let enlarged = |side: u32| small.resize_exact(70 * side, 5 * side, image::imageops::FilterType::Nearest);
    let pattern = read(encode(&enlarged(6), ImageFormat::Png));
    assert_eq!((drawing(&pattern).as_str(), pattern.frame()), (GLIDER, Some(life::Bounds::new(0, 0, 70, 5))));
    assert_eq!(read(encode(&enlarged(3), ImageFormat::Png)).population(), 5 * 9);
}

#[test]
fn a_bitmap_and_our_own_pictures_are_never_inverted() {
    assert_eq!(drawing(&read("P1 3 3 010 001 111")), GLIDER);
    let scratch = crate::common::Scratch::new();
    scratch.output("run --width 9 --seed 1 --density 0.9 --gens 0 --scale 1 --theme paper -o a.png -o a.gif -o a.rle");
    for name in ["a.png", "a.gif"] {
        let outcome = scratch.call(&format!("diff {name} a.rle"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
    }
    let coral = |x| if x == 0 { Rgba([0x18, 0x18, 0x18, 255]) } else { Rgba([0xff, 0x75, 0x6b, 255]) };
    let unmarked = RgbaImage::from_fn(4, 1, |x, _| coral(x));
    assert_eq!(drawing(&read(encode(&unmarked.into(), ImageFormat::Png))), "OOO");
    assert!(read(encode(&glider(|_| [0, 0, 99, 255]), ImageFormat::Png)).warnings()[0].to_string().contains("#000063"));
}

#[test]
fn the_dark_pixels_of_a_photograph_live() {
    let ramp = DynamicImage::from(image::GrayImage::from_fn(256, 64, |x, _| [x as u8].into()));
    let share = |file: &[u8], options: life::ReadOptions| {
        let pattern = Pattern::from_bytes_with(file, &options.with_width(128)).unwrap();
        assert_eq!((pattern.frame(), corner(&pattern)), (Some(life::Bounds::new(0, 0, 128, 32)), (0, 0)));
        (100.0 * pattern.population().to_f64() / 4096.0).round()
    };
    for file in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP].map(|format| encode(&ramp, format)) {
        assert_eq!(read(&file).warnings()[0].cause(), Some(&Cause::ThresholdGuessed));
        let options = life::ReadOptions::default;
        let shares =
            [options(), options().with_threshold(0.25), options().with_dither()].map(|options| share(&file, options));
        assert!(
            shares.iter().zip([50.0, 25.0, 50.0]).all(|(found, wanted)| (found - wanted).abs() <= 1.0),
            "{shares:?}"
        );
    }
}

#[test]
fn a_damaged_or_enormous_picture_is_refused() {
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp] {
        let whole = encode(&glider(|_| [255; 4]), format);
        refused(&whole[..whole.len() * 2 / 3], DAMAGED, None, &[]);
    }
    let whole = encode(&glider(|_| [255; 4]).to_rgb8().into(), ImageFormat::Jpeg);
    refused(&whole[..whole.len() - 20], TRUNCATED, None, &[]);
    assert_eq!(Pattern::from_bytes(b"P4\n60000 60000\n").unwrap_err().kind(), ErrorKind::Limit);
}
