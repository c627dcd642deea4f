//! numpy's arrays: a board with one or two axes, or a run with three, of which the last frame is read.
//!
//! A file is a signature, a version, the length of a header, the header, and the items. The header is a Python literal
//! such as `{'descr': '|u1', 'fortran_order': False, 'shape': (3, 3), }`. npyz reads the header and the items, but it
//! trusts the file, so [`checked_header`] looks at the header first.

use npyz::{DType, Deserialize, NpyHeader, TypeChar, TypeRead};

use super::common::metadata::Metadata;
use super::common::reader::{InputFormat, Recognition, truncated};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "npy",
    extensions: &["npy"],
    doubtful_extensions: &[],
    recognition: Recognition::FirstBytes { is_start: |bytes| bytes.starts_with(SIGNATURE), read },
};

const SIGNATURE: &[u8] = b"\x93NUMPY";

/// numpy refuses a longer header too. It writes about a hundred bytes.
const MAX_HEADER_BYTES: usize = 10_000;
/// An array of numbers has two opening brackets in its header, and only one of records has more.
const MAX_BRACKETS: usize = 6;

fn read(file: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let (header, items) = split_header(file)?;
    let kind = header.dtype();
    let (Some(value_of), Some(item_bytes)) = (item_reader(&kind), kind.num_bytes()) else {
        let kind = excerpt(kind.descr().trim_matches('\''));
        return Err(Error::input(format!("the array holds {kind}, not booleans or numbers")));
    };
    let [frames, rows, columns] = axes(&header)?;
    if header.len() == 0 {
        return Err(Error::input("the array is empty, so there is no pattern in it"));
    }
    if header.len() > (items.len() / item_bytes) as u64 {
        return Err(truncated("the npy file is cut short: it has fewer items than its shape says"));
    }
    if frames.length > 1 {
        metadata.warn_of_file(format!("the array has {} frames, of which the last is read", frames.length));
    }
    let last_frame = (frames.length - 1) * frames.stride;
    let mut runs = RunList::new(&Budget::process());
    for y in 0..rows.length {
        for x in 0..columns.length {
            let index = last_frame + y * rows.stride + x * columns.stride;
            let value = value_of(&items[index * item_bytes..]);
            let state = value as State;
            if value != f64::from(state) {
                return Err(Error::input(format!("the item in row {y}, column {x} is not a state from 0 to 255")));
            }
            if state != 0 {
                runs.push(CellRun::cell(Point::new(x as i64, y as i64), state))?;
            }
        }
    }
    metadata.set_board(columns.length as i64, rows.length as i64);
    Ok(Body::Runs(runs))
}

#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    /// How many items apart two neighbours along this axis lie in the file.
    stride: usize,
}

/// The axes of the frames, the rows and the columns. One that the array lacks has a length of 1.
fn axes(header: &NpyHeader) -> Result<[Axis; 3]> {
    let mut axes = [Axis { length: 1, stride: 0 }; 3];
    let count = header.shape().len();
    if !(1..=axes.len()).contains(&count) {
        return Err(Error::input(format!("the array has {count} axes, but a board has 2, and a run 3")));
    }
    let first = axes.len() - count;
    for (axis, (&length, &stride)) in axes[first..].iter_mut().zip(header.shape().iter().zip(header.strides())) {
        *axis = Axis { length: length as usize, stride: stride as usize };
    }
    Ok(axes)
}

/// Gives the value of the item that some bytes begin with.
type ItemReader = Box<dyn Fn(&[u8]) -> f64>;

/// `None` unless the items are booleans, integers or floats.
fn item_reader(kind: &DType) -> Option<ItemReader> {
    let DType::Plain(plain) = kind else { return None };
    match (plain.type_char(), plain.size_field()) {
        // numpy takes any byte but 0 for true, and npyz only 1. Pillow's bitmaps have 255.
        (TypeChar::Bool, 1) => Some(Box::new(|item| f64::from(item[0] != 0))),
        (TypeChar::Uint, 1) => number_reader::<u8>(kind),
        (TypeChar::Uint, 2) => number_reader::<u16>(kind),
        (TypeChar::Uint, 4) => number_reader::<u32>(kind),
        (TypeChar::Uint, 8) => number_reader::<u64>(kind),
        (TypeChar::Int, 1) => number_reader::<i8>(kind),
        (TypeChar::Int, 2) => number_reader::<i16>(kind),
        (TypeChar::Int, 4) => number_reader::<i32>(kind),
        (TypeChar::Int, 8) => number_reader::<i64>(kind),
        (TypeChar::Float, 4) => number_reader::<f32>(kind),
        (TypeChar::Float, 8) => number_reader::<f64>(kind),
        _ => None,
    }
}

fn number_reader<T: Deserialize + num_traits::AsPrimitive<f64>>(kind: &DType) -> Option<ItemReader> {
    let reader = T::reader(kind).ok()?;
    Some(Box::new(move |item| reader.read_one(item).map_or(f64::NAN, T::as_)))
}

/// The header, and the bytes of the items after it.
fn split_header(file: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let cut_short = || truncated("the npy file is cut short within its header");
    // npyz would allocate as much as the length says before it finds that the file is shorter.
    let (length, rest) = match file[SIGNATURE.len()..] {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        [] | [1..=3, ..] => return Err(cut_short()),
        _ => return Err(damaged()),
    };
    let (text, items) = rest.split_at_checked(length as usize).ok_or_else(cut_short)?;
    let before_text = &file[..file.len() - rest.len()];
    let header = [before_text, &checked_header(text)?].concat();
    Ok((NpyHeader::from_reader(&header[..]).map_err(|_| damaged())?, items))
}

/// The header's text as it is safe to give to npyz, at the same length.
fn checked_header(text: &[u8]) -> Result<Vec<u8>> {
    if text.len() > MAX_HEADER_BYTES {
        return Err(Error::limit(format!("the npy header is longer than the limit of {MAX_HEADER_BYTES} bytes")));
    }
    // The parser's time can double with each level of brackets, and it panics at a type that is not ASCII.
    let brackets = text.iter().filter(|byte| b"([{".contains(byte)).count();
    if brackets > MAX_BRACKETS || !text.is_ascii() || text.contains(&b'\\') {
        return Err(Error::input("the npy header is damaged, or the array holds records and not booleans or numbers"));
    }
    let mut text = text.to_vec();
    // npyz multiplies the lengths of the axes without checking for overflow. This is more than that product can be.
    let mut bound = 1_u64;
    for word in text.split_mut(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
        if !word.first().is_some_and(u8::is_ascii_digit) {
            continue;
        }
        // Python 2 wrote a shape as `(3L, 3L)`.
        if let [.., last @ b'L'] = word {
            *last = b' ';
        }
        let number: u64 = String::from_utf8_lossy(word).trim_end().parse().map_err(|_| damaged())?;
        bound = bound
            .checked_mul(number.saturating_add(1))
            .ok_or_else(|| truncated("the npy file is cut short: no file has as many items as its shape says"))?;
    }
    Ok(text)
}

fn damaged() -> Error {
    Error::input("the npy header is damaged")
}
