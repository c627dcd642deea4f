//! Round numbers for an axis. They are exact, since coordinates and generations have no limit.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// Numbers with more bits than this get no ticks, since it would take long just to spell them.
const MAX_BITS: u64 = 4096;

/// A number on an axis, and how it is written.
pub(super) struct Tick {
    pub value: BigInt,
    pub text: String,
}

/// The multiples from `first` to `last` of the least round step that leaves each the `room` that its text needs. A round
/// step is 1, 2 or 5 times a power of ten. The numbers take this `length` of the axis, which has so many `pixels`.
pub(super) fn ticks(
    [first, last]: [&BigInt; 2],
    length: &BigInt,
    pixels: f64,
    room: &mut dyn FnMut(&str) -> f64,
) -> Vec<Tick> {
    if first.bits().max(last.bits()) > MAX_BITS || pixels < 1.0 {
        return Vec::new();
    }
    let most = (pixels / room("0")).max(1.0) as u64;
    let mut step = round_step(&(length / most));
    loop {
        let values = std::iter::successors(Some(first.div_ceil(&step) * &step), |value| Some(value + &step));
        let values = values.take_while(|value| value <= last);
        let ticks = Vec::from_iter(values.map(|value| Tick { text: spelled(&value), value }));
        let apart = share(&step, length) * pixels;
        if ticks.len() <= 1 || ticks.iter().all(|tick| room(&tick.text) <= apart + 1e-6) {
            return ticks;
        }
        step = round_step(&(step + 1));
    }
}

/// The least round step that is no less than a number.
fn round_step(least: &BigInt) -> BigInt {
    let power = BigInt::from(10).pow(least.to_string().len() as u32 - 1);
    [1, 2, 5].into_iter().map(|factor| &power * factor).find(|step| step >= least).unwrap_or(&power * 10)
}

/// One number divided by another, even if both are too large for floats.
pub(super) fn share(part: &BigInt, whole: &BigInt) -> f64 {
    const PLACES: u8 = 48;
    let quotient = (part << PLACES).checked_div(whole).unwrap_or_default();
    quotient.to_f64().unwrap_or(0.0) / 2_f64.powi(PLACES.into())
}

/// A number as an option would take it, but with a real minus sign. A long round one is written as `2.5e9`.
pub(super) fn spelled(number: &BigInt) -> String {
    const LONGEST_PLAIN: usize = 6;
    let sign = if number.is_negative() { "−" } else { "" };
    let digits = number.magnitude().to_string();
    let (first, rest) = digits.split_at(1);
    let rest = rest.trim_end_matches('0');
    let short = format!("{first}{}{rest}e{}", if rest.is_empty() { "" } else { "." }, digits.len() - 1);
    format!("{sign}{}", if digits.len() > LONGEST_PLAIN && short.len() < digits.len() { short } else { digits })
}
