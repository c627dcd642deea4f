//! Wolfram's 256 elementary rules: `Rule 30`.

use super::map;

/// The notation of the elementary rule that `name` stands for. Golly has none but MAP for these rules, in
/// which a cell ignores the rows above and below.
pub(in crate::rule) fn elementary_notation(name: &str) -> Option<String> {
    let number = elementary_digits(name)?.parse::<u8>().ok()?;
    // An index into a von Neumann table has the bits of north, west, the cell, east and south.
    let table = (0..32).fold(0_u32, |table, index| table << 1 | u32::from(number >> (index >> 1 & 0b111) & 1));
    Some(map::spell(&table.to_be_bytes()))
}

/// The number in a name such as `Rule 30`, `rule110` or `Rule-90`.
pub(in crate::rule) fn elementary_digits(name: &str) -> Option<&str> {
    let (word, rest) = name.split_at_checked(4)?;
    let digits = rest.trim_start_matches([' ', '-', '_']);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (word.eq_ignore_ascii_case("Rule") && is_number).then_some(digits)
}
