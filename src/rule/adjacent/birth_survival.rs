//! Rules written as lists of counts: `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`, `345/2/4`, `g4b2s345`.

use super::conditions::Conditions;
use super::{AdjacentRule, Shape};
use crate::error::{Error, Result};
use crate::rule::state_count::parse_states;

/// A range holds at most 2 to this power of rules. All Life-like rules together are 2^18.
const MAX_RANGE_STEPS: usize = 20;

#[derive(Clone, Copy, Debug)]
struct BirthSurvival {
    birth: Conditions,
    survival: Conditions,
    shape: Shape,
    /// Given only in a Generations rule, which Golly spells in another way even with two states.
    states: Option<usize>,
}

pub(super) fn parse(text: &str) -> Option<Result<AdjacentRule>> {
    is_meant(text).then(|| BirthSurvival::parse(text).map(BirthSurvival::into_rule))
}

/// Whether `text` starts as this notation does, and not as a name.
fn is_meant(text: &str) -> bool {
    let rest = text.trim_start_matches(['B', 'b', 'S', 's', 'G', 'g', 'C', 'c']);
    match rest.chars().next() {
        Some(next) => next.is_ascii_digit() || matches!(next, '/' | '_'),
        None => !text.is_empty(),
    }
}

impl BirthSurvival {
    fn parse(text: &str) -> Result<Self> {
        let is_number = |text: &str| text.parse::<u16>().is_ok();
        if !text.contains(['/', '_']) && text.rsplit_once('C').is_some_and(|(_, tail)| is_number(tail)) {
            return Err(Error::input("write /C before a number of states, or a small c for Hensel's letter"));
        }
        let text = text.to_ascii_lowercase();
        if !text.contains(['/', '_', 'b', 's']) {
            return Err(Error::input("say which counts give birth and which survival, as in B3/S23"));
        }
        let (shape, parts) = split_shape(&text)?;
        let [survival, birth, states] = assign_fields(&parts)?;
        Ok(Self {
            birth: Conditions::parse(birth.unwrap_or(""), shape)?,
            survival: Conditions::parse(survival.unwrap_or(""), shape)?,
            shape,
            states: states.map(parse_states).transpose()?,
        })
    }

    fn name(&self) -> String {
        let Self { birth, survival, .. } = self;
        let shape = match self.shape {
            Shape::Hexagonal => "H",
            Shape::VonNeumann => "V",
            _ => "",
        };
        match self.states {
            Some(states) => format!("{survival}/{birth}/{states}{shape}"),
            None => format!("B{birth}/S{survival}{shape}"),
        }
    }

    fn into_rule(self) -> AdjacentRule {
        AdjacentRule::new(self.name(), self.shape, self.states.unwrap_or(2), |alive, arrangement| {
            if alive { self.survival.admits(arrangement) } else { self.birth.admits(arrangement) }
        })
    }
}

/// The neighbourhood, whose letter may end any part, and the parts between the slashes without it.
fn split_shape(text: &str) -> Result<(Shape, Vec<&str>)> {
    let mut shape = Shape::Moore;
    let mut parts: Vec<&str> = text.split(['/', '_']).collect();
    for part in &mut parts {
        if let Some(rest) = part.strip_suffix(['h', 'v']) {
            if shape != Shape::Moore {
                return Err(Error::input("it names its neighbourhood twice; put one H or V at the end"));
            }
            shape = if part.ends_with('h') { Shape::Hexagonal } else { Shape::VonNeumann };
            *part = rest;
        }
    }
    Ok((shape, parts))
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

/// The names of all rules that have every condition of `low` and none beyond those of `high`, from
/// `low` to `high`. They differ by whole counts, or by single letters if either end has letters.
pub(crate) fn between(low: &str, high: &str) -> Result<Vec<String>> {
    let refusal = |cause: &str| Error::input(format!("cannot list the rules from {low:?} to {high:?}: {cause}"));
    let read = |text: &str| {
        let text: String = crate::rule::names::meaning(text).unwrap_or(text).split_whitespace().collect();
        if !is_meant(&text) {
            return Err(refusal("both ends must be birth and survival rules, as in B3/S23..B36/S238"));
        }
        BirthSurvival::parse(&text).map_err(|cause| refusal(&cause.to_string()))
    };
    let (low, high) = (read(low)?, read(high)?);
    if (low.shape, low.states) != (high.shape, high.states) {
        return Err(refusal("both ends must have the same neighbourhood and number of states"));
    }
    if (low.birth.union(&high.birth), low.survival.union(&high.survival)) != (high.birth, high.survival) {
        return Err(refusal("the second must have every birth and survival condition of the first"));
    }
    let by_letter = [low.birth, low.survival, high.birth, high.survival].iter().any(Conditions::has_letters);
    let (births, survivals) =
        (low.birth.steps_to(&high.birth, by_letter), low.survival.steps_to(&high.survival, by_letter));
    let steps = births.len() + survivals.len();
    if steps > MAX_RANGE_STEPS {
        let cause = format!("they are 2^{steps}, and the limit is 2^{MAX_RANGE_STEPS}; bring the ends closer");
        return Err(Error::limit(refusal(&cause)));
    }
    let (births, survivals) = (every_union(low.birth, &births), every_union(low.survival, &survivals));
    let pairs = births.iter().flat_map(|&birth| survivals.iter().map(move |&survival| (birth, survival)));
    Ok(pairs.map(|(birth, survival)| BirthSurvival { birth, survival, ..low }.name()).collect())
}

/// `least` with each subset of `steps`.
fn every_union(least: Conditions, steps: &[Conditions]) -> Vec<Conditions> {
    steps.iter().fold(vec![least], |unions, step| {
        unions.iter().copied().chain(unions.iter().map(|union| union.union(step))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_every_rule_between_its_ends() {
        assert_eq!(between("Life", "B36/S238").unwrap(), ["B3/S23", "B3/S238", "B36/S23", "B36/S238"]);
        assert_eq!(between("B2/S", "b2s").unwrap(), ["B2/S"]);
        assert_eq!(between("B2a/S", "B2aci/S").unwrap(), ["B2a/S", "B2ac/S", "B2ai/S", "B2aci/S"]);
        assert_eq!(between("/2/3H", "B2/S6/C3H").unwrap(), ["/2/3H", "6/2/3H"]);
        assert_eq!(between("B/S", "B012345678/S012345678").unwrap().len(), 1 << 18);
    }

    #[test]
    fn a_range_without_a_meaning_is_refused() {
        for (low, high, cause) in [
            ("B36/S23", "B3/S23", "every birth and survival condition"),
            ("B3/S23", "B3/S23H", "same neighbourhood"),
            ("B3/S23", "W30", "both ends must be birth and survival"),
            ("B3/S23", "B39/S23", "9 neighbours"),
            ("B2a/S", "B2345/S", "2^38"),
        ] {
            let message = between(low, high).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
