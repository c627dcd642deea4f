//! numpy's arrays: a board with one or two axes, or a run with three, of which the last frame is read.
//!
//! A file is a signature, a version, the length of a header, the header, and the items. The header is a Python literal
//! such as `{'descr': '|u1', 'fortran_order': False, 'shape': (3, 3), }`. npyz reads the header and the items, but it
//! trusts the file, so [`checked_header`] looks at the header first.

use npyz::{DType, Deserialize, NpyHeader, Order, TypeChar, TypeRead};

use super::common::metadata::Metadata;
use super::common::options::ReadAs;
use super::common::reader::{InputFormat, Recognition, truncated};
use super::plain::array;
use crate::base::text::excerpt;
use crate::base::{Cause, Error, Keyword, Result};
use crate::pattern::store::Body;

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "npy",
    extensions: &["npy"],
    doubtful_extensions: &[],
    recognition: Recognition::FirstBytes { is_start: |bytes| bytes.starts_with(SIGNATURE), read },
};

const SIGNATURE: &[u8] = b"\x93NUMPY";

/// The header of an npy file that `life` writes has this length.
const OWN_HEADER_BYTES: usize = 128;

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
    if header.len() == 0 {
        return Err(Error::input("the array is empty, so there is no pattern in it"));
    }
    if header.len() > (items.len() / item_bytes) as u64 {
        return Err(truncated("the npy file is cut short: it has fewer items than its shape says"));
    }
    let value = |index: usize| value_of(&items[index * item_bytes..]);
    let could_be_own =
        kind.descr() == "'|u1'" && header.order() == Order::C && file.len() - items.len() == OWN_HEADER_BYTES;
    let [frames, rows, columns] = board_axes(&header, could_be_own, &value, metadata)?;
    if frames.length > 1 {
        metadata.warn_of_file(format!("the array has {} frames, of which the last is read", frames.length));
    }
    let last_frame = (frames.length - 1) * frames.stride;
    let whole_number = |x: usize, y: usize| {
        let value = value(last_frame + y * rows.stride + x * columns.stride);
        // From 2^53 on, a float no longer holds every whole number.
        (value.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64 && value == value as i64 as f64).then_some(value as i64)
    };
    array::read(columns.length, rows.length, whole_number, metadata)
}

#[derive(Clone, Copy)]
struct Axis {
    length: usize,
    /// How many items apart two neighbours along this axis lie in the file.
    stride: usize,
}

/// The axes of the frames, the rows and the columns. One that the array lacks has a length of 1.
///
/// Programs for images and neural networks add a last axis for the channels of a pixel. It cannot be told from the
/// columns of a narrow board in a file that `life` could have written.
fn board_axes(
    header: &NpyHeader,
    could_be_own: bool,
    value: &dyn Fn(usize) -> f64,
    metadata: &mut Metadata,
) -> Result<[Axis; 3]> {
    let axis = |(&length, &stride): (&u64, &u64)| Axis { length: length as usize, stride: stride as usize };
    let mut axes: Vec<_> = header.shape().iter().zip(header.strides()).map(axis).collect();
    let shape = || header.shape().iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
    let has_frames = axes.len() == 3 && metadata.options.format.is_some();
    if let [_, _, .., last @ Axis { length: 1 | 3 | 4, .. }] = axes[..]
        && !has_frames
    {
        let first_of_pixel = |index: usize| index - index / last.stride % last.length * last.stride;
        let mut indices = 0..header.len() as usize;
        let is_channel = last.length < 4 && indices.clone().all(|index| value(index) == value(first_of_pixel(index)));
        let is_colored = !is_channel && indices.any(|index| value(index) == 255.0);
        if axes.len() == 3 && (is_channel && could_be_own || is_colored) {
            let message = format!(
                "the last axis of the shape ({}) could be columns or channels; save only the rows and columns",
                shape()
            );
            return Err(Error::input(message).because(Cause::NumbersMayBeCells { format: ReadAs::Matrix.name() }));
        }
        axes.truncate(axes.len() - usize::from(is_channel));
    }
    // PyTorch puts the channel before the rows, and a batch of one adds an axis too.
    while let Some(single) =
        axes[..axes.len().saturating_sub(2)].iter().position(|axis| axis.length == 1).filter(|_| axes.len() > 3)
    {
        axes.remove(single);
    }
    if axes.len() == 3 {
        // Only a list of cells without frames can be coordinates.
        metadata.options.format.get_or_insert(ReadAs::Matrix);
    }
    let single = Axis { length: 1, stride: 0 };
    match axes[..] {
        [columns] => Ok([single, single, columns]),
        [rows, columns] => Ok([single, rows, columns]),
        [frames, rows, columns] => Ok([frames, rows, columns]),
        _ => Err(Error::input(format!("the array has the shape ({}), but a board has 2 axes, and a run 3", shape()))),
    }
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
        (TypeChar::Float, 2) => {
            let bits_of =
                if plain.endianness() == npyz::Endianness::Big { u16::from_be_bytes } else { u16::from_le_bytes };
            Some(Box::new(move |item| half_float(bits_of([item[0], item[1]]))))
        }
        (TypeChar::Float, 4) => number_reader::<f32>(kind),
        (TypeChar::Float, 8) => number_reader::<f64>(kind),
        _ => None,
    }
}

/// The value of a float of 16 bits: a sign, 5 bits of exponent and 10 of fraction.
fn half_float(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff) / 1024.0;
    let magnitude = match bits >> 10 & 0x1f {
        0 => fraction * 2_f64.powi(-14),
        0x1f => f64::NAN,
        exponent => (1.0 + fraction) * 2_f64.powi(i32::from(exponent) - 15),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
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
