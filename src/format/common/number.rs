//! Numbers in pattern files, and how large they may be.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::base::count::MAX_BITS;
use crate::base::geometry::{MAX_SIDE, Point, Position};
use crate::base::text::excerpt;
use crate::base::{Count, Error, Result};

/// The most binary digits of a generation or a position, and the most levels of a macrocell tree.
///
/// One run advances by less than 2^`MAX_BITS` generations. The further bits let its result be saved and run on, over
/// and over.
pub(in crate::format) const MAX_FILE_BITS: u64 = MAX_BITS + 32;

/// A format that lists coordinates keeps them below this either way, so that any two are within [`MAX_SIDE`].
pub(in crate::format) const FARTHEST_LISTED: i64 = MAX_SIDE / 2;

pub(in crate::format) fn generation(text: &str) -> Result<Count> {
    magnitude(text.trim(), text.trim()).map(Count)
}

/// The two words of `x y` or `x,y`, whatever they are.
fn pair(text: &str) -> Option<[&str; 2]> {
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let pair = [words.next()?, words.next()?];
    words.next().is_none().then_some(pair)
}

/// Whether `text` is two whole numbers of any size.
pub(in crate::format) fn is_pair(text: &str) -> bool {
    pair(text).is_some_and(|words| words.iter().all(|word| is_digits(split_sign(word).1)))
}

/// A position of any size up to [`MAX_FILE_BITS`].
pub(in crate::format) fn position(text: &str) -> Result<Position> {
    let [x, y] = pair(text).ok_or_else(|| not_a_pair(text))?;
    Ok(Position { x: integer(x)?, y: integer(y)? })
}

/// A position within [`FARTHEST_LISTED`].
pub(in crate::format) fn point(text: &str) -> Result<Point> {
    let [x, y] = pair(text).ok_or_else(|| not_a_pair(text))?;
    Ok(Point::new(coordinate(x)?, coordinate(y)?))
}

pub(in crate::format) fn coordinate(word: &str) -> Result<i64> {
    // Only an unusual minus sign, an overflow or a mistake takes the slow way.
    let value = match word.parse() {
        Ok(value) => Some(value),
        Err(_) => integer(word)?.to_i64(),
    };
    value.filter(|value: &i64| value.unsigned_abs() < FARTHEST_LISTED as u64).ok_or_else(|| {
        let word = excerpt(word);
        let bits = FARTHEST_LISTED.ilog2();
        Error::limit(format!("{word} is too large a coordinate: the limit in this format is 2^{bits}"))
    })
}

pub(in crate::format) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(in crate::format) fn not_a_pair(text: &str) -> Error {
    Error::input(format!("found {} where two whole numbers, x and y, should be", excerpt(text.trim())))
}

/// Whether a word is negative, and its digits. Word processors and web pages put a minus sign or a dash for the hyphen.
fn split_sign(word: &str) -> (bool, &str) {
    match word.strip_prefix(['-', '−', '–', '‐', '‑']) {
        Some(digits) => (true, digits),
        None => (false, word.strip_prefix('+').unwrap_or(word)),
    }
}

fn integer(word: &str) -> Result<BigInt> {
    let (is_negative, digits) = split_sign(word);
    let magnitude = BigInt::from(magnitude(digits, word)?);
    Ok(if is_negative { -magnitude } else { magnitude })
}

/// The value of `digits`. An error quotes the whole `word`, with its sign.
fn magnitude(digits: &str, word: &str) -> Result<BigUint> {
    if !is_digits(digits) {
        return Err(Error::input(format!("found {} where a whole number should be", excerpt(word))));
    }
    // Parsing takes quadratic time, so a number with far too many digits is refused without it.
    if digits.len() as u64 <= MAX_FILE_BITS
        && let Ok(number) = digits.parse::<BigUint>()
        && number.bits() <= MAX_FILE_BITS
    {
        return Ok(number);
    }
    Err(Error::limit(format!("{} is too large a number: the limit is 2^{MAX_FILE_BITS}", excerpt(word))))
}
