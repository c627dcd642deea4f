//! The spellings of Larger than Life rules: `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58` and `R5,C2,S33-57,B34-45`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::base::text::excerpt;
use crate::base::{Error, Result};

const MAX_RANGE: i32 = 500;

type CountRanges = Vec<RangeInclusive<i32>>;

/// What the text of a Larger than Life rule says.
pub(super) struct Notation {
    pub range: i64,
    pub states: usize,
    /// The `M` of Larger than Life. HROT has none, and never counts the cell itself.
    pub counts_itself: Option<bool>,
    pub survival: CountRanges,
    pub birth: CountRanges,
    /// What follows the `N`, in capitals.
    pub neighborhood: String,
}

impl Notation {
    /// Returns `None` unless the text starts as these notations do: with a range and a comma.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        let after_range = text.trim_start_matches(['R', 'r']).strip_prefix(|c: char| c.is_ascii_digit())?;
        if !after_range.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(',') {
            return None;
        }
        let text = text.to_ascii_uppercase();
        Some(if text.starts_with('R') { Self::from_fields(&text) } else { Self::from_five_numbers(&text) })
    }

    /// Kellie Evans's notation.
    fn from_five_numbers(text: &str) -> Result<Self> {
        let [range, birth_from, birth_to, survival_from, survival_to] = text.split(',').collect::<Vec<_>>()[..] else {
            return Err(Error::input("a rule of numbers and commas has five: range, births from and to, survivals"));
        };
        Self::from_fields(&format!("R{range},M1,S{survival_from}..{survival_to},B{birth_from}..{birth_to}"))
    }

    fn from_fields(text: &str) -> Result<Self> {
        let [range, states, middle, survival, birth, neighborhood] = split_fields(text)?;
        let (Some(range), Some(survival), Some(birth)) = (range, survival, birth) else {
            return Err(Error::input("it needs R, S and B, as in R5,C2,S33-57,B34-45"));
        };
        if middle.is_none() && text.contains("..") {
            return Err(Error::input("with .. it needs M1 or M0, to say whether a cell counts itself"));
        }
        let survival = parse_counts(survival)?;
        let birth = parse_counts(birth)?;
        if middle.is_some() && (survival.len(), birth.len()) != (1, 1) {
            return Err(Error::input("with M, both S and B take one range; lists go without M, as in R2,C2,S4,6-9,B7"));
        }
        Ok(Self {
            range: parse_number(range, "the range R", 1..=MAX_RANGE)?.into(),
            states: parse_number(states.unwrap_or("2"), "the number of states C", 0..=256)?.max(2) as usize,
            counts_itself: middle.map(|middle| parse_number(middle, "M", 0..=1)).transpose()?.map(|m| m == 1),
            survival,
            birth,
            neighborhood: neighborhood.unwrap_or("M").to_owned(),
        })
    }
}

/// What follows each of R, C, M, S, B and N. A field runs up to the next comma before a letter.
fn split_fields(text: &str) -> Result<[Option<&str>; 6]> {
    const LABELS: &str = "RCMSBN";
    let mut fields = [None; 6];
    let mut rest = text;
    while let Some(label) = rest.chars().next() {
        let Some(place) = LABELS.find(label) else {
            return Err(Error::input(format!("found {label:?} where one of R, C, M, S, B and N should be")));
        };
        let mut commas = rest.match_indices(',').map(|(comma, _)| comma);
        // The weights of states are hex digits, so after NW a letter starts only a field that is still missing.
        let is_missing = |label: char| LABELS.find(label).is_some_and(|place| fields[place].is_none());
        let is_weight = |c: char| rest.starts_with("NW") && c.is_ascii_hexdigit() && !is_missing(c);
        let goes_on = |c: char| c.is_ascii_digit() || c == ',' || is_weight(c);
        let end = commas.find(|comma| !rest[comma + 1..].starts_with(goes_on));
        let (field, after) = end.map_or((rest, ""), |comma| (&rest[..comma], &rest[comma + 1..]));
        if fields[place].replace(&field[1..]).is_some() {
            return Err(Error::input(format!("it gives {label} twice")));
        }
        rest = after;
    }
    Ok(fields)
}

fn parse_number(text: &str, meaning: &str, allowed: RangeInclusive<i32>) -> Result<i32> {
    text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
        Error::input(format!("{meaning} must be from {} to {}, not {}", allowed.start(), allowed.end(), excerpt(text)))
    })
}

/// Reads counts and ranges of counts, and returns them in order, joined where they touch.
fn parse_counts(text: &str) -> Result<CountRanges> {
    let mut listed = Vec::new();
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let (from, to) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        match (from.parse::<i32>(), to.parse()) {
            (Ok(from @ 0..), Ok(to)) if from <= to => listed.push((from, to)),
            _ => {
                return Err(Error::input(format!("{} is neither a count nor a rising range of counts", excerpt(item))));
            }
        }
    }
    listed.sort_unstable();
    let mut counts = CountRanges::new();
    for (from, to) in listed {
        match counts.last_mut() {
            Some(last) if from - 1 <= *last.end() => *last = *last.start()..=to.max(*last.end()),
            _ => counts.push(from..=to),
        }
    }
    Ok(counts)
}

/// Golly's spelling, which keeps to the notation given and writes two states as `C0`.
impl Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |counts: &CountRanges| {
            let items = counts.iter().map(|counts| match (counts.start(), counts.end()) {
                (from, to) if self.counts_itself.is_some() => format!("{from}..{to}"),
                (from, to) if from < to => format!("{from}-{to}"),
                (count, _) => count.to_string(),
            });
            items.collect::<Vec<_>>().join(",")
        };
        write!(f, "R{},C{}", self.range, if self.states == 2 { 0 } else { self.states })?;
        if let Some(counts_itself) = self.counts_itself {
            write!(f, ",M{}", u8::from(counts_itself))?;
        }
        write!(f, ",S{},B{}", spell(&self.survival), spell(&self.birth))?;
        if self.counts_itself.is_some() || self.neighborhood != "M" {
            write!(f, ",N{}", self.neighborhood)?;
        }
        Ok(())
    }
}
