//! Parsers for the values of options.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use life::front_end::{MAX_CELLS_ACROSS, MAX_SIDE, MAX_THREADS};
use life::{Count, Error, ErrorKind, Keyword, Point, Result};

/// Says why a value is refused. clap adds the option and the value.
fn refusal(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, reason)
}

/// A number in any spelling of a count, from `least` to `most`.
fn within(text: &str, least: u64, most: u64) -> Result<u64> {
    let number = text.parse::<Count>()?.to_u64().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| refusal(format!("it must be from {least} to {most}")))
}

/// Any count that fits 64 bits.
pub(crate) fn number(text: &str) -> Result<u64> {
    within(text, 0, u64::MAX)
}

pub(crate) fn threads(text: &str) -> Result<usize> {
    Ok(within(text, 1, MAX_THREADS as u64)? as usize)
}

/// A number of cells or pixels, which may be 0.
pub(crate) fn margin(text: &str) -> Result<u32> {
    Ok(within(text, 0, u32::MAX.into())? as u32)
}

/// A folder that exists.
pub(crate) fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| if path.is_dir() { Ok(path) } else { Err("there is no such folder") })
}

/// A side of a board or soup.
pub(crate) fn side(text: &str) -> Result<u64> {
    within(text, 1, MAX_SIDE)
}

/// `WxH`, or one side of a square.
pub(crate) fn size(text: &str) -> Result<(u64, u64)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text| side(text).map_err(|error| refusal(format!("not a size such as 16x16: {error}")));
    Ok((side(width)?, side(height)?))
}

/// `X,Y`, where either may be negative.
pub(crate) fn point(text: &str) -> Result<Point> {
    let coordinate = |text: &str| {
        let (sign, digits) = match text.trim().strip_prefix('-') {
            Some(digits) => (-1, digits),
            None => (1, text),
        };
        Some(sign * within(digits, 0, MAX_SIDE).ok()? as i64)
    };
    let point = text.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
    point.ok_or_else(|| refusal("it must be two whole numbers within 2^60 of 0, such as -9,3"))
}

/// `X,Y,W,H`.
pub(crate) fn window(text: &str) -> Result<life::Bounds> {
    match text.parse() {
        Ok(life::Camera::Window(window)) => Ok(window),
        _ => Err(refusal("it must be a window X,Y,W,H such as -5,0,20,10")),
    }
}

/// A number of cells or of frames side by side.
pub(crate) fn picture_width(text: &str) -> Result<u32> {
    Ok(within(text, 1, MAX_CELLS_ACROSS.into())? as u32)
}

pub(crate) fn grey(text: &str) -> Result<f64> {
    density(text).map_err(|_| refusal("it must be a grey from 0 to 1, such as 0.4"))
}

pub(crate) fn density(text: &str) -> Result<f64> {
    let density = text.trim().parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or_else(|| refusal("it must be a chance from 0 to 1, such as 0.3"))
}

/// An amount of memory: `500M`, `1.5G`, `2GiB`, or bytes. Every unit is a power of 1024.
pub(crate) fn bytes(text: &str) -> Result<u64> {
    let mut bytes = number(text.trim_end_matches(['B', 'b'])).ok();
    // Without a unit, parse_size would also take a fraction of a byte, such as 1.5.
    if bytes.is_none() && text.ends_with(char::is_alphabetic) {
        bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    }
    bytes.filter(|bytes| *bytes > 0).ok_or_else(|| refusal("it must be an amount such as 500M or 8G"))
}

/// One of the choices by its name, in either case. Help and completions list them, and a slip gets the nearest.
pub(crate) fn keyword<T: Keyword + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::all().map(T::name)).try_map(|typed| T::named(&typed).ok_or("unknown name"))
}

/// A time such as `60` or `0.5`.
pub(crate) fn seconds(text: &str) -> std::result::Result<std::time::Duration, &'static str> {
    let time = text.trim().parse().ok().and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds, such as 60, or 0 for never")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_memory() {
        for (text, wanted) in
            [("500M", 500 << 20), ("1.5g", 3 << 29), ("2 GiB", 2 << 30), ("64kb", 65536), ("1e6", 1_000_000)]
        {
            assert_eq!(bytes(text).unwrap(), wanted, "{text}");
        }
        for text in ["", "0", "G", "-1G", "nanG", "8X", "1.5"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_points_and_sizes() {
        assert_eq!(point("-9, 1e3").unwrap(), Point::new(-9, 1000));
        assert_eq!([size("30x2").unwrap(), size("2^4").unwrap()], [(30, 2), (16, 16)]);
        assert!(["1", "1,2,3", "--1,2", "2^61,0"].iter().all(|text| point(text).is_err()));
        assert!(["0x4", "4x", "4x4x4"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn a_density_is_a_chance() {
        assert!(["0", "1", ".25", "1e-3"].iter().all(|text| density(text).is_ok()));
        assert!(["1.5", "-0.1", "NaN", "30%"].iter().all(|text| density(text).is_err()));
    }
}
