//! Whole numbers of any size, for generations and populations.

use std::fmt::{self, Display};
use std::ops::{Add, AddAssign};
use std::str::FromStr;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Error, Result};

/// The most binary digits that a written number may have, so that `2^2^40` cannot exhaust memory.
pub(crate) const MAX_BITS: u64 = 4096;

/// An exact, non-negative number of any size.
///
/// ```
/// use life::Count;
///
/// let count: Count = "2^70".parse()?;
/// assert_eq!(count.to_string(), "1180591620717411303424");
/// assert_eq!("1e6".parse::<Count>()?, 1_000_000);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number 0.
    pub const ZERO: Self = Self(BigUint::ZERO);

    /// The number, if it fits 64 bits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The nearest floating-point number, which may be infinity.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::INFINITY)
    }

    /// Whether this is zero.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The number, or `cap` if that is less.
    pub(crate) fn at_most(&self, cap: u64) -> u64 {
        self.to_u64().map_or(cap, |count| count.min(cap))
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.0.bit(0)
    }

    /// The difference, or zero if `other` is larger.
    pub fn saturating_sub(&self, other: &Self) -> Self {
        if other > self { Self::ZERO } else { Self(&self.0 - &other.0) }
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl From<BigUint> for Count {
    fn from(count: BigUint) -> Self {
        Self(count)
    }
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        count.0
    }
}

impl From<&Count> for Count {
    fn from(count: &Count) -> Self {
        count.clone()
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl Add for &Count {
    type Output = Count;

    fn add(self, other: Self) -> Count {
        Count(&self.0 + &other.0)
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Count) {
        self.0 += &other.0;
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A count is serialized as a number with all its digits. Beyond 64 bits, only `serde_json`'s serializer can do that.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(small) => serializer.serialize_u64(small),
            None => serialize_digits(self, serializer),
        }
    }
}

/// Serializes a number that no integer type holds.
pub(crate) fn serialize_digits<S: Serializer>(number: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_string(number.to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer)
}

impl FromStr for Count {
    type Err = Error;

    /// Reads `1000000`, `1_000_000`, `1e6`, `2.5e3` or `2^20`.
    fn from_str(text: &str) -> Result<Self> {
        let plain = text.trim().replace('_', "");
        let count = if plain.len() as u64 > MAX_BITS {
            Err(ParseError::TooLarge)
        } else if let Some((base, exponent)) = plain.split_once('^') {
            digits(base).and_then(|base| power(base, exponent))
        } else {
            scientific(&plain)
        };
        match count {
            Ok(count) if count.bits() <= MAX_BITS => Ok(Self(count)),
            Ok(_) | Err(ParseError::TooLarge) => {
                Err(Error::limit(format!("too large a number: counts must be below 2^{MAX_BITS}")))
            }
            Err(ParseError::NotWhole) => {
                Err(Error::input(format!("{text:?} is not a whole number such as 1000, 1_000, 1e3 or 2^10")))
            }
        }
    }
}

enum ParseError {
    NotWhole,
    TooLarge,
}

fn digits(text: &str) -> Result<BigUint, ParseError> {
    let only_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| only_digits).ok_or(ParseError::NotWhole)
}

fn power(base: BigUint, exponent: &str) -> Result<BigUint, ParseError> {
    let exponent = digits(exponent)?.to_u32().ok_or(ParseError::TooLarge)?;
    if base.bits().saturating_sub(1) * u64::from(exponent) > MAX_BITS {
        return Err(ParseError::TooLarge);
    }
    Ok(base.pow(exponent))
}

fn scientific(text: &str) -> Result<BigUint, ParseError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // In many countries `1.000` is a thousand, so a decimal point is allowed only together with an exponent.
    if mantissa == text && whole != text {
        return Err(ParseError::NotWhole);
    }
    let ten = BigUint::from(10_u8);
    let divisor = ten.pow(fraction.len() as u32);
    let scaled = digits(&format!("{whole}{fraction}"))? * power(ten, exponent.strip_prefix('+').unwrap_or(exponent))?;
    if (&scaled % &divisor).is_zero() { Ok(scaled / divisor) } else { Err(ParseError::NotWhole) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in ["2500", "2_500", "2.5e3", "25E+2", "50^2"] {
            assert_eq!(text.parse::<Count>().unwrap(), 2500, "{text}");
        }
        assert_eq!("1e30".parse::<Count>().unwrap().to_string(), format!("1{}", "0".repeat(30)));
    }

    #[test]
    fn refuses_fractions_signs_and_huge_numbers() {
        for text in
            ["", "1.5", "1.000", "-1", "+1", "1.25e1", "1e-3", "e3", "2^", "2^4096", "9^999999999", "1e99999999999"]
        {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }
}
