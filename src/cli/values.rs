//! Parsers for the values of options.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{MAX_SIDE, Point};

/// Far above any machine's cores, and below what would exhaust its process table.
const MOST_THREADS: u64 = 4096;

/// A number in any spelling of a count, from `least` to `most`.
fn within(text: &str, least: u64, most: u64) -> Result<u64> {
    let number = text.parse::<Count>()?.to_u64().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Error::usage(format!("it must be from {least} to {most}")))
}

/// Any count that fits 64 bits.
pub(super) fn number(text: &str) -> Result<u64> {
    within(text, 0, u64::MAX)
}

/// A count other than 0.
pub(super) fn positive(text: &str) -> Result<Count> {
    Some(text.parse::<Count>()?).filter(|count| !count.is_zero()).ok_or_else(|| Error::usage("it must be at least 1"))
}

pub(super) fn threads(text: &str) -> Result<usize> {
    Ok(within(text, 1, MOST_THREADS)? as usize)
}

pub(super) fn margin(text: &str) -> Result<u32> {
    Ok(within(text, 0, u32::MAX.into())? as u32)
}

/// A folder that exists.
pub(super) fn folder() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| if path.is_dir() { Ok(path) } else { Err("there is no such folder") })
}

/// A side of a board or soup.
pub(super) fn side(text: &str) -> Result<u64> {
    within(text, 1, MAX_SIDE as u64)
}

/// `WxH`, or one side of a square.
pub(super) fn size(text: &str) -> Result<(u64, u64)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text| side(text).map_err(|error| Error::usage(format!("not a size such as 16x16: {error}")));
    Ok((side(width)?, side(height)?))
}

/// `X,Y`, where either may be negative.
pub(super) fn point(text: &str) -> Result<Point> {
    let coordinate = |text: &str| {
        let (sign, digits) = text.trim().strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        Some(sign * within(digits, 0, MAX_SIDE as u64).ok()? as i64)
    };
    let point = text.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
    point.ok_or_else(|| Error::usage("it must be two whole numbers within 2^60 of 0, such as -9,3"))
}

pub(super) fn density(text: &str) -> Result<f64> {
    let density = text.trim().parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.ok_or_else(|| Error::usage("it must be a chance from 0 to 1, such as 0.3"))
}

/// An amount of memory: `500M`, `1.5G`, `2GiB`, or bytes. Every unit is a power of 1024.
pub(super) fn bytes(text: &str) -> Result<u64> {
    let text = text.trim().to_ascii_uppercase();
    let short = text.strip_suffix("IB").or(text.strip_suffix('B')).unwrap_or(&text);
    let bytes = match "KMGTP".chars().zip(1..).find_map(|(unit, power)| Some((short.strip_suffix(unit)?, power))) {
        Some((amount, power)) => amount.trim().parse().ok().map(|amount: f64| (amount * 1024_f64.powi(power)) as u64),
        None => number(short).ok(),
    };
    bytes.filter(|bytes| *bytes > 0).ok_or_else(|| Error::usage("it must be an amount such as 500M or 8G"))
}

/// One of a table's names, in either case. Help and completions list them, and a slip gets the nearest.
pub(super) fn one_of<T: Clone + Send + Sync>(table: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|(name, _)| PossibleValue::new(name))).try_map(|typed| {
        let entry = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
        entry.map(|(_, value)| value.clone()).ok_or("unknown name")
    })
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
