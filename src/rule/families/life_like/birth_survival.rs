//! Rules written as lists of counts: `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`, `345/2/4`, `g4b2s345`.

use super::conditions::Conditions;
use super::rule::LifeLike;
use crate::base::{Error, Result};
use crate::rule::parts::{Neighborhood, parse_states};

#[derive(Clone, Copy, Debug)]
pub(super) struct BirthSurvival {
    pub birth: Conditions,
    pub survival: Conditions,
    pub neighborhood: Neighborhood,
    /// Only a Generations rule gives this. Golly spells such a rule `23/3/2`, even if it has just two states.
    pub states: Option<usize>,
}

pub(super) fn parse(text: &str) -> Option<Result<LifeLike>> {
    is_meant(text).then(|| BirthSurvival::parse(text).map(BirthSurvival::into_rule))
}

/// Whether `text` starts as this notation does, and not as a name.
pub(super) fn is_meant(text: &str) -> bool {
    let rest = text.trim_start_matches(['B', 'b', 'S', 's', 'G', 'g', 'C', 'c']);
    match rest.chars().next() {
        Some(next) => next.is_ascii_digit() || matches!(next, '/' | '_'),
        None => !text.is_empty(),
    }
}

impl BirthSurvival {
    pub fn parse(text: &str) -> Result<Self> {
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        if !text.contains(['/', '_']) && text.rsplit_once('C').is_some_and(|(_, tail)| is_number(tail)) {
            return Err(Error::input("write /C before a number of states, or a small c for Hensel's letter"));
        }
        let text = text.to_ascii_lowercase();
        if !text.contains(['/', '_', 'b', 's']) {
            return Err(Error::input("say which counts give birth and which survival, as in B3/S23"));
        }
        let (neighborhood, parts) = split_neighborhood(&text)?;
        let [survival, birth, states] = assign_fields(&parts)?;
        Ok(Self {
            birth: Conditions::parse(birth.unwrap_or(""), neighborhood)?,
            survival: Conditions::parse(survival.unwrap_or(""), neighborhood)?,
            neighborhood,
            states: states.map(parse_states).transpose()?,
        })
    }

    pub fn name(&self) -> String {
        let Self { birth, survival, .. } = self;
        let neighborhood = match self.neighborhood {
            Neighborhood::Hexagonal => "H",
            Neighborhood::VonNeumann => "V",
            _ => "",
        };
        match self.states {
            Some(states) => format!("{survival}/{birth}/{states}{neighborhood}"),
            None => format!("B{birth}/S{survival}{neighborhood}"),
        }
    }

    fn into_rule(self) -> LifeLike {
        LifeLike::new(self.name(), self.neighborhood, self.states, |alive, arrangement| {
            if alive { self.survival.admits(arrangement) } else { self.birth.admits(arrangement) }
        })
    }
}

/// Splits the text at its slashes, and takes off the `h` or `v` that names the neighbourhood. That letter may end any
/// part, as in `b2h/s34`.
fn split_neighborhood(text: &str) -> Result<(Neighborhood, Vec<&str>)> {
    let mut neighborhood = Neighborhood::Moore;
    let mut parts: Vec<&str> = text.split(['/', '_']).collect();
    for part in &mut parts {
        if let Some(rest) = part.strip_suffix(['h', 'v']) {
            if neighborhood != Neighborhood::Moore {
                return Err(Error::input("it names its neighbourhood twice; put one H or V at the end"));
            }
            neighborhood = if part.ends_with('h') { Neighborhood::Hexagonal } else { Neighborhood::VonNeumann };
            *part = rest;
        }
    }
    Ok((neighborhood, parts))
}

/// The texts for survival, birth and states. Fields without a letter fill the gaps in that order.
fn assign_fields<'a>(parts: &[&'a str]) -> Result<[Option<&'a str>; 3]> {
    let mut fields = [None; 3];
    let mut unlabelled = Vec::new();
    for field in parts.iter().flat_map(|part| split_before_labels(part)) {
        let (place, meaning) = match field.chars().next() {
            Some('s') => (0, "survival"),
            Some('b') => (1, "birth"),
            Some('g' | 'c') => (2, "the number of states"),
            _ => {
                unlabelled.push(field);
                continue;
            }
        };
        if fields[place].replace(&field[1..]).is_some() {
            return Err(Error::input(format!("it gives {meaning} twice")));
        }
    }
    for field in unlabelled {
        let gap = fields.iter_mut().find(|field| field.is_none());
        *gap.ok_or_else(|| Error::input("it has more parts than birth, survival and states"))? = Some(field);
    }
    Ok(fields)
}

/// `g4b2s345` gives `g4`, `b2` and `s345`. A `c` starts no field here: it is also Hensel's letter.
fn split_before_labels(mut part: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    while let Some(label @ 1..) = part.rfind(['b', 's', 'g']) {
        fields.push(&part[label..]);
        part = &part[..label];
    }
    fields.push(part);
    fields
}
