//! Rules written as their whole table: `MAP` with base64, and Wolfram's numbers as `W30` or `Rule 30`.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::rule::LifeLike;
use crate::base::{Error, Result};
use crate::rule::parts::{Neighborhood, parse_states};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone),
);

/// The number of base64 digits for each neighbourhood.
const LENGTHS: [(usize, Neighborhood); 3] =
    [(86, Neighborhood::Moore), (22, Neighborhood::Hexagonal), (6, Neighborhood::VonNeumann)];

/// How the table of a two-state hexagonal rule is ordered, which in Golly depends on the algorithm that runs it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rule) enum MapOrder {
    /// The rows above and below the cell are exchanged. This is the order of a rule that stands alone.
    QuickLife,
    /// Reading order, as in every other table. This is the order of a rule before a postfix such as History.
    Reading,
}

fn spell(table: &[u8]) -> String {
    format!("MAP{}", BASE64.encode(table))
}

pub(super) fn parse_map(text: &str, order: MapOrder) -> Option<Result<LifeLike>> {
    let (prefix, body) = text.split_at_checked(3)?;
    prefix.eq_ignore_ascii_case("MAP").then(|| map(body, order))
}

fn map(body: &str, order: MapOrder) -> Result<LifeLike> {
    // A slash is also a base64 digit, so only the length tells whether a number of states follows.
    let sized = |digits: &str| LENGTHS.into_iter().find(|(length, _)| digits.trim_end_matches('=').len() == *length);
    let (digits, states) = match body.rsplit_once('/') {
        Some((digits, states)) if sized(body).is_none() && sized(digits).is_some() => {
            (digits, Some(parse_states(states)?))
        }
        _ => (body, None),
    };
    let Some((length, neighborhood)) = sized(digits) else {
        let found = digits.trim_end_matches('=').chars().count();
        return Err(Error::input(format!("MAP takes 86, 22 or 6 base64 digits, not {found}")));
    };
    let table = BASE64.decode(&digits[..length]);
    let table = table.map_err(|_| Error::input("MAP takes only the digits A-Z, a-z, 0-9, + and /"))?;
    let name = spell(&table) + &states.map(|states| format!("/{states}")).unwrap_or_default();
    let upside_down = neighborhood == Neighborhood::Hexagonal && states.is_none() && order == MapOrder::QuickLife;
    Ok(LifeLike::new(name, neighborhood, states, |alive, bits| {
        let arrangement = if upside_down { (bits & 0b11) << 4 | (bits & 0b1100) | bits >> 4 } else { bits };
        // The table's index has the cell itself in the middle of its neighbours.
        let half = neighborhood.offsets().len() / 2;
        let before = usize::from(arrangement) >> half;
        let after = usize::from(arrangement) % (1 << half);
        let index = (before << 1 | usize::from(alive)) << half | after;
        table[index / 8] >> (7 - index % 8) & 1 == 1
    }))
}

pub(super) fn parse_wolfram(text: &str) -> Option<Result<LifeLike>> {
    let digits = text.strip_prefix(['W', 'w']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some(match digits.parse::<u8>() {
        // As in Golly, live cells stay, so that the rows downwards are the rule's history.
        Ok(number) if number % 2 == 0 => {
            Ok(LifeLike::new(format!("W{number}"), Neighborhood::RowAbove, None, |alive, above| {
                alive || number >> above & 1 == 1
            }))
        }
        _ => Err(Error::input("W takes an even number from 0 to 254; an odd one would fill every empty row at once")),
    })
}

/// The notation of the elementary rule that a name such as `Rule 30` stands for. In these rules a cell ignores the rows
/// above and below, and MAP is the only notation in which Golly can say that.
pub(in crate::rule) fn elementary_notation(name: &str) -> Option<String> {
    elementary_digits(name)?.parse().ok().map(spell_elementary)
}

pub(super) fn spell_elementary(number: u8) -> String {
    spell(&elementary_table(number).to_be_bytes())
}

/// The name, such as `Rule 30`, of the elementary rule that has this canonical notation.
pub(in crate::rule) fn elementary_name(notation: &str) -> Option<String> {
    let bytes = BASE64.decode(notation.strip_prefix("MAP")?).ok()?;
    let table = u32::from_be_bytes(bytes.try_into().ok()?);
    // The answers for a dead north and a dead south are the bits of the number.
    let number = (0..8).fold(0, |number, row| number | u8::from(table >> (31 - 2 * row) & 1 == 1) << row);
    (elementary_table(number) == table).then(|| format!("Rule {number}"))
}

/// The von Neumann table of an elementary rule, with its first entry in the highest bit. An index into it has the bits
/// of north, west, the cell, east and south.
fn elementary_table(number: u8) -> u32 {
    (0..32).fold(0, |table, index| table << 1 | u32::from(number >> (index >> 1 & 0b111) & 1))
}

/// The number in a name such as `Rule 30`, `rule110` or `Rule-90`.
pub(in crate::rule) fn elementary_digits(name: &str) -> Option<&str> {
    let (word, rest) = name.split_at_checked(4)?;
    let digits = rest.trim_start_matches([' ', '-', '_']);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (word.eq_ignore_ascii_case("Rule") && is_number).then_some(digits)
}
