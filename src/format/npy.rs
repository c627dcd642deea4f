//! numpy's arrays.

use super::common::metadata::Metadata;
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn is_npy(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub(super) fn read(bytes: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let Array { kind, is_fortran, shape, data } =
        Array::parse(bytes).ok_or_else(|| Error::input("the npy header is damaged or cut short"))?;
    let (size, value) = item(kind)
        .ok_or_else(|| Error::input(format!("the array holds {}, not booleans or numbers", excerpt(kind))))?;
    let (frames, height, width) = match shape[..] {
        [width] => (1, 1, width),
        [height, width] => (1, height, width),
        [frames, height, width] => (frames, height, width),
        _ => return Err(Error::input(format!("the array has {} axes, but a board has 2, and a run 3", shape.len()))),
    };
    match shape.iter().try_fold(size, |bytes, length| bytes.checked_mul(*length)) {
        Some(0) => return Err(Error::input("the array is empty, so there is no pattern in it")),
        Some(bytes) if bytes <= data.len() => {}
        _ => return Err(Error::input("the npy file is cut short: it has fewer items than its shape says")),
    }
    if frames > 1 {
        metadata.warn_of_file(format!("the array has {frames} frames, of which the last is read"));
    }
    let steps = if is_fortran { [1, frames, frames * height] } else { [height * width, width, 1] };
    let mut runs = RunList::new(&Budget::process());
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let mut bits = [0; 8];
        bits[..size].copy_from_slice(&data[((frames - 1) * steps[0] + y * steps[1] + x * steps[2]) * size..][..size]);
        if kind.starts_with('>') {
            bits[..size].reverse();
        }
        let state = value(u64::from_le_bytes(bits));
        if state != f64::from(state as State) {
            return Err(Error::input(format!("the item in row {y}, column {x} is not a state from 0 to 255")));
        }
        if state != 0.0 {
            runs.push(CellRun::cell(Point::new(x as i64, y as i64), state as State))?;
        }
    }
    metadata.set_board(width as i64, height as i64);
    Ok(Body::Runs(runs))
}

/// The value of an item with these bits.
type Value = fn(u64) -> f64;

/// The size of an item of a type such as `<i8`. Any negative integer comes out as no state.
fn item(kind: &str) -> Option<(usize, Value)> {
    Some(match kind.get(1..)? {
        "b1" | "u1" => (1, |bits| bits as f64),
        "i1" => (1, |bits| (bits as i8).into()),
        "i2" | "u2" => (2, |bits| bits as f64),
        "i4" | "u4" => (4, |bits| bits as f64),
        "i8" | "u8" => (8, |bits| bits as f64),
        "f4" => (4, |bits| f32::from_bits(bits as u32).into()),
        "f8" => (8, f64::from_bits),
        _ => return None,
    })
}

struct Array<'a> {
    kind: &'a str,
    is_fortran: bool,
    shape: Vec<usize>,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    /// The header is a line such as `{'descr': '|u1', 'fortran_order': False, 'shape': (3, 3), }`.
    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (length, rest) = match bytes.strip_prefix(MAGIC)? {
            [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
            [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
            _ => return None,
        };
        let (header, data) = rest.split_at_checked(length as usize)?;
        let after = |key: &str| Some(str::from_utf8(header).ok()?.split_once(key)?.1.split_once(':')?.1.trim_start());
        let lengths = after("shape")?
            .strip_prefix('(')?
            .split_once(')')?
            .0
            .split([',', ' ', 'L'])
            .filter(|length| !length.is_empty());
        Some(Self {
            kind: after("descr")?.trim_start_matches(['\'', '"']).split(['\'', '"']).next()?,
            is_fortran: after("fortran_order")?.starts_with("True"),
            shape: lengths.take(64).map(|length| length.parse().ok()).collect::<Option<_>>()?,
            data,
        })
    }
}
