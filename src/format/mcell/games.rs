//! Translating the rules of MCell's games into Golly's notations.
//!
//! A game whose rules look only at which of the nine cells are alive becomes a MAP rule, which lists the outcome of all
//! 512 neighbourhoods. The nine places are numbered in reading order, from 0 in the north-west to 8 in the south-east.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::base::text::excerpt;
use crate::base::{Error, Result};

/// The place of the cell itself among the nine.
const CENTER: usize = 4;

/// A game's rule in Golly's spelling. It is `None` for a game that has no such spelling, and an error for a rule that
/// is not one of its game's.
pub(super) fn translate(game: &str, rule: &str) -> Option<Result<String>> {
    let fields = Fields(rule.to_ascii_uppercase().replace(' ', ""));
    let translated = match game.to_ascii_lowercase().as_str() {
        "life" | "generations" | "larger than life" => Some(rule.to_owned()),
        "vote for life" | "vote" => vote(rule),
        "weighted life" => weighted_life(&fields),
        "weighted generations" => weighted_generations(&fields),
        "general binary" => general_binary(&fields),
        _ => return None,
    };
    Some(translated.ok_or_else(|| Error::input(format!("{} is not a rule of MCell's game {game}", excerpt(rule)))))
}

/// A rule's fields, each a label and a value, with commas between them, as in `NW2,HI3,RB2`.
struct Fields(String);

impl Fields {
    fn all<'a>(&'a self, label: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.split(',').filter_map(move |field| field.strip_prefix(label))
    }

    /// The numbers of all fields with this label. One field may list several, between semicolons.
    fn numbers(&self, label: &str) -> Option<Vec<i32>> {
        let numbers = self.all(label).flat_map(|list| list.split(';')).filter(|number| !number.is_empty());
        numbers.map(|number| number.parse::<i16>().ok().map(i32::from)).collect()
    }

    fn number(&self, label: &str, default: i32) -> Option<i32> {
        Some(self.numbers(label)?.last().copied().unwrap_or(default))
    }
}

/// The digits are the totals, the cell's own state included, with which a cell lives.
fn vote(rule: &str) -> Option<String> {
    // The counts of neighbours that give such a total, for a cell whose own state is `own`.
    let counts = |own: u8| {
        (0..=8)
            .filter(|count| rule.contains(char::from(b'0' + count + own)))
            .map(|count| count.to_string())
            .collect::<String>()
    };
    rule.bytes()
        .all(|byte| byte.is_ascii_digit() || b",/".contains(&byte))
        .then(|| format!("B{}/S{}", counts(0), counts(1)))
}

/// Each place has a weight, under a label such as `NW`. `RB` and `RS` are the totals for birth and survival, and `HI`
/// is the number of states.
fn weighted_life(fields: &Fields) -> Option<String> {
    const PLACES: [&str; 9] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];
    let weights =
        PLACES.iter().map(|place| fields.number(place, (*place != "ME").into())).collect::<Option<Vec<_>>>()?;
    let births = fields.numbers("RB")?;
    let survivals = fields.numbers("RS")?;
    Some(map(fields.number("HI", 0)?, |alive| {
        // MCell raises a negative total to 0, and allows no birth there.
        let total = (0..9).filter(|place| alive(*place)).map(|place| weights[place]).sum::<i32>().max(0);
        if alive(CENTER) { survivals.contains(&total) } else { total > 0 && births.contains(&total) }
    }))
}

/// Each of the eight neighbours has a weight (`PW`), and so has each state (`SW`). That is a weighted HROT rule.
fn weighted_generations(fields: &Fields) -> Option<String> {
    let states = fields.number("C", 2)?.clamp(2, 16);
    let mut by_place = fields.numbers("PW")?;
    if by_place.is_empty() {
        by_place = vec![1; 8];
    }
    let mut by_state = fields.numbers("SW")?;
    by_state.resize(states as usize, 0);
    if by_place.len() != 8 || by_place.iter().chain(&by_state).any(|weight| !(0..16).contains(weight)) {
        return None;
    }
    let most = by_place.iter().sum::<i32>() * by_state.iter().max()?;
    // MCell allows totals that can never occur, and HROT does not.
    let totals = |label| {
        let possible = fields.numbers(label)?.into_iter().filter(|total| (0..=most).contains(total));
        Some(possible.map(|total| total.to_string()).collect::<Vec<_>>().join(","))
    };
    by_place.insert(CENTER, 0);
    let by_place: String = by_place.iter().map(|weight| format!("{weight:02x}")).collect();
    let by_state: String = by_state.iter().map(|weight| format!("{weight:x}")).collect();
    Some(format!("R1,C{states},S{},B{},NW{by_place},{by_state}", totals("RS")?, totals("RB")?))
}

/// `S` and `B` list the outcome of each arrangement of the neighbours, for a live and for a dead cell. The neighbours
/// are the bits of an arrangement's number, clockwise from the north. There are eight, or four if the rule has `NN`.
fn general_binary(fields: &Fields) -> Option<String> {
    let clockwise: &[usize] = if fields.all("NN").next().is_some() { &[1, 5, 7, 3] } else { &[1, 2, 5, 8, 7, 6, 3, 0] };
    let outcomes = [outcomes(fields, "B")?, outcomes(fields, "S")?];
    Some(map(fields.number("C", 0)?, |alive| {
        let arrangement: usize =
            clockwise.iter().enumerate().map(|(bit, place)| usize::from(alive(*place)) << bit).sum();
        outcomes[usize::from(alive(CENTER))].get(arrangement) == Some(&true)
    }))
}

/// Whether each arrangement gives a live cell, from runs of `A` for dead and `B` for alive, as in `2AB`.
fn outcomes(fields: &Fields, label: &str) -> Option<Vec<bool>> {
    // More than this is never looked at, so a damaged count cannot take much memory.
    const ARRANGEMENTS: usize = 256;
    let mut outcomes = Vec::new();
    for run in fields.all(label).flat_map(|runs| runs.split_inclusive(['A', 'B'])).take(ARRANGEMENTS) {
        let count = run.strip_suffix(['A', 'B'])?;
        let count: u16 = if count.is_empty() { 1 } else { count.parse().ok()? };
        outcomes.extend(std::iter::repeat_n(run.ends_with('B'), ARRANGEMENTS.min(count.into())));
    }
    Some(outcomes)
}

/// The MAP rule in which a cell lives when `lives` says so. That is given a function which tells whether the cell at a
/// place is alive.
fn map(states: i32, lives: impl Fn(&dyn Fn(usize) -> bool) -> bool) -> String {
    let mut table = [0_u8; 64];
    for index in (0..512).filter(|index| lives(&|place| index >> (8 - place) & 1 == 1)) {
        table[index / 8] |= 0x80 >> (index % 8);
    }
    format!("MAP{}{}", STANDARD_NO_PAD.encode(table), if states > 2 { format!("/{states}") } else { String::new() })
}
