//! Ranges of birth and survival rules, and of elementary ones.

use std::ops::RangeInclusive;

use super::birth_survival::{BirthSurvival, is_meant};
use super::conditions::Conditions;
use super::map::{elementary_digits, spell_elementary};
use crate::base::geometry::Point;
use crate::base::{Error, Result};
use crate::rule::lookup::names::meaning;
use crate::rule::parts::Neighborhood;
use crate::rule::{Rule, square_bit};

/// A range holds at most 2 to this power of rules. All Life-like rules together are 2^18.
const MAX_RANGE_STEPS: usize = 20;

/// The rules that lie between two others.
pub(crate) enum RuleRange {
    Conditions(Box<ConditionRange>),
    /// The elementary rules with these numbers.
    Elementary(RangeInclusive<u8>),
}

impl RuleRange {
    pub fn len(&self) -> u64 {
        match self {
            Self::Conditions(range) => range.len(),
            Self::Elementary(numbers) => numbers.len() as u64,
        }
    }

    /// The notation of a rule, which unlike a name no file can take over.
    pub fn get(&self, index: u64) -> String {
        match self {
            Self::Conditions(range) => range.get(index),
            Self::Elementary(numbers) => spell_elementary(numbers.start() + index as u8),
        }
    }
}

/// A range of birth and survival rules: each has every condition of the low end, and only conditions of the high end.
///
/// From `B3/S23` to `B36/S238` there are four, with and without each of `B6` and `S8`. The rules differ by whole
/// counts, or by single letters if either end has letters.
pub(crate) struct ConditionRange {
    low: BirthSurvival,
    /// The conditions that a rule may add.
    births: Vec<Conditions>,
    survivals: Vec<Conditions>,
}

impl ConditionRange {
    fn len(&self) -> u64 {
        1 << (self.births.len() + self.survivals.len())
    }

    /// The name of a rule. The low bits of its index say which survival conditions it adds, and the rest which births.
    fn get(&self, index: u64) -> String {
        let add = |mut conditions: Conditions, steps: &[Conditions], chosen: u64| {
            for (bit, step) in steps.iter().enumerate() {
                if chosen >> bit & 1 == 1 {
                    conditions = conditions.union(step);
                }
            }
            conditions
        };
        let birth = add(self.low.birth, &self.births, index >> self.survivals.len());
        let survival = add(self.low.survival, &self.survivals, index);
        BirthSurvival { birth, survival, ..self.low }.name()
    }
}

/// The range whose ends are spelt or named by these texts.
pub(crate) fn between(low: &str, high: &str) -> Result<RuleRange> {
    let refusal = |cause: &str| Error::input(format!("cannot list the rules from {low:?} to {high:?}: {cause}"));
    if let Some(first) = elementary_digits(low.trim()) {
        // The word need not be repeated, as in `Rule 0..255`.
        let last = elementary_digits(high.trim()).unwrap_or(high.trim());
        return match (first.parse::<u8>(), last.parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(RuleRange::Elementary(first..=last)),
            (Ok(_), Ok(_)) => Err(refusal("a range must go from low to high")),
            _ => Err(refusal("both ends must be elementary rules, from Rule 0 to Rule 255")),
        };
    }
    let read = |text: &str| {
        let text: String = meaning(text).unwrap_or(text).split_whitespace().collect();
        if !is_meant(&text) {
            return Err(refusal("both ends must be birth and survival rules, as in B3/S23..B36/S238"));
        }
        BirthSurvival::parse(&text).map_err(|cause| refusal(&cause.to_string()))
    };
    let low = read(low)?;
    let high = read(high)?;
    if (low.neighborhood, low.states) != (high.neighborhood, high.states) {
        return Err(refusal("both ends must have the same neighbourhood and number of states"));
    }
    if (low.birth.union(&high.birth), low.survival.union(&high.survival)) != (high.birth, high.survival) {
        return Err(refusal("the second must have every birth and survival condition of the first"));
    }
    let by_letter = [low.birth, low.survival, high.birth, high.survival].iter().any(Conditions::has_letters);
    let births = low.birth.steps_to(&high.birth, by_letter);
    let survivals = low.survival.steps_to(&high.survival, by_letter);
    let steps = births.len() + survivals.len();
    if steps > MAX_RANGE_STEPS {
        let cause = format!("they are 2^{steps}, and the limit is 2^{MAX_RANGE_STEPS}; bring the ends closer");
        return Err(Error::limit(refusal(&cause)));
    }
    Ok(RuleRange::Conditions(ConditionRange { low, births, survivals }.into()))
}

/// The ends of the range of rules under which a pattern evolves just as it does under `rule`.
///
/// `occurs` marks the 3x3 squares that ever occur in the pattern, numbered as in a truth table. The least rule has only
/// the conditions under which one of those squares lives. The greatest has every condition except those under which one
/// of them does not. The result is `None` unless `rule` can be written with counts, or if `by_letter` with letters.
pub(crate) fn least_and_most(rule: &dyn Rule, occurs: &[bool; 512], by_letter: bool) -> Option<[String; 2]> {
    let known = [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann];
    let neighborhood = known.into_iter().find(|known| known.offsets() == rule.neighborhood())?;
    if rule.fills_empty_space() {
        return None;
    }
    let lives = rule.truth_table();
    let is_alive = |square: usize, at: &Point| square & square_bit(at) != 0;
    let center = |square: usize| usize::from(is_alive(square, &Point::default()));
    let arrangement =
        |square| neighborhood.offsets().iter().fold(0, |bits, at| bits << 1 | u8::from(is_alive(square, at)));

    // The birth and the survival conditions of the squares that pass a test.
    let conditions = |test: &dyn Fn(usize) -> bool| {
        let mut found = [Conditions::none(neighborhood); 2];
        for square in (0..lives.len()).filter(|&square| test(square)) {
            found[center(square)] = found[center(square)].with(arrangement(square), by_letter);
        }
        found
    };
    let admits = |conditions: [Conditions; 2], square: usize| conditions[center(square)].admits(arrangement(square));

    let own = conditions(&|square| lives[square]);
    if (0..lives.len()).any(|square| admits(own, square) != lives[square]) {
        return None;
    }
    let least = conditions(&|square| occurs[square] && lives[square]);
    let forbidden = conditions(&|square| occurs[square] && !lives[square]);
    let most = conditions(&|square| !admits(forbidden, square));
    Some([least, most].map(|[birth, survival]| BirthSurvival { birth, survival, neighborhood, states: None }.name()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;

    #[test]
    fn a_range_holds_every_rule_between_its_ends() {
        let between = |low, high| {
            between(low, high).map(|range| (0..range.len()).map(|index| range.get(index)).collect::<Vec<_>>())
        };
        assert_eq!(between("Life", "B36/S238").unwrap(), ["B3/S23", "B3/S238", "B36/S23", "B36/S238"]);
        assert_eq!(between("B2/S", "b2s").unwrap(), ["B2/S"]);
        assert_eq!(between("B2a/S", "B2aci/S").unwrap(), ["B2a/S", "B2ac/S", "B2ai/S", "B2aci/S"]);
        assert_eq!(between("/2/3H", "B2/S6/C3H").unwrap(), ["/2/3H", "6/2/3H"]);
        assert_eq!(between("B/S", "B012345678/S012345678").unwrap().len(), 1 << 18);
    }

    #[test]
    fn a_range_without_a_meaning_is_refused() {
        for (low, high) in [("B36/S23", "B3/S23"), ("B3/S23", "B3/S23H"), ("B3/S23", "W30"), ("B3/S23", "B39/S23")] {
            let error = between(low, high).err().unwrap();
            assert_eq!(error.kind(), ErrorKind::Input, "{error}");
            assert!(error.to_string().contains(low) && error.to_string().contains(high), "{error}");
        }
        let too_many = between("B2a/S", "B2345/S").err().unwrap();
        assert_eq!(too_many.kind(), ErrorKind::Limit);
        assert!(too_many.to_string().contains("2^38"), "{too_many}");
    }
}
