//! Ranges of birth and survival rules.

use super::birth_survival::{BirthSurvival, is_meant};
use super::conditions::Conditions;
use crate::base::{Error, Result};
use crate::rule::lookup::names::meaning;
use crate::rule::parts::Neighborhood;
use crate::rule::{Rule, square_bit};

/// A range holds at most 2 to this power of rules. All Life-like rules together are 2^18.
const MAX_RANGE_STEPS: usize = 20;

/// All rules that have every condition of one and none beyond those of another, from the first to the
/// second. They differ by whole counts, or by single letters if either end has letters.
pub(crate) struct RuleRange {
    low: BirthSurvival,
    /// The conditions that a rule may add.
    births: Vec<Conditions>,
    survivals: Vec<Conditions>,
}

impl RuleRange {
    pub fn len(&self) -> u64 {
        1 << (self.births.len() + self.survivals.len())
    }

    /// The name of a rule. The low bits of its index say which survival conditions it adds, and the rest which births.
    pub fn get(&self, index: u64) -> String {
        let add = |least: Conditions, steps: &[Conditions], chosen: u64| {
            steps
                .iter()
                .enumerate()
                .filter(|(bit, _)| chosen >> bit & 1 == 1)
                .fold(least, |all, (_, step)| all.union(step))
        };
        let birth = add(self.low.birth, &self.births, index >> self.survivals.len());
        BirthSurvival { birth, survival: add(self.low.survival, &self.survivals, index), ..self.low }.name()
    }
}

pub(crate) fn between(low: &str, high: &str) -> Result<RuleRange> {
    let refusal = |cause: &str| Error::input(format!("cannot list the rules from {low:?} to {high:?}: {cause}"));
    let read = |text: &str| {
        let text: String = meaning(text).unwrap_or(text).split_whitespace().collect();
        if !is_meant(&text) {
            return Err(refusal("both ends must be birth and survival rules, as in B3/S23..B36/S238"));
        }
        BirthSurvival::parse(&text).map_err(|cause| refusal(&cause.to_string()))
    };
    let (low, high) = (read(low)?, read(high)?);
    if (low.neighborhood, low.states) != (high.neighborhood, high.states) {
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
    Ok(RuleRange { low, births, survivals })
}

/// The rules with the fewest and the most conditions that agree with `rule` on some 3x3 squares, which are
/// numbered as in its truth table. `None` unless it can be written with counts, or `by_letter` with letters.
pub(crate) fn least_and_most(rule: &dyn Rule, squares: &[bool; 512], by_letter: bool) -> Option<[String; 2]> {
    let known = [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann];
    let neighborhood = known.into_iter().find(|known| known.offsets() == rule.neighborhood())?;
    let lives = Some(rule).filter(|rule| !rule.fills_empty_space())?.truth_table();
    let arrangement = |square: usize| {
        neighborhood.offsets().iter().fold(0, |bits, at| bits << 1 | u8::from(square & square_bit(at) != 0))
    };
    // The births and the survivals of the squares that pass a test.
    let conditions = |test: &dyn Fn(usize) -> bool| {
        [0, 1].map(|cell| {
            let own = (0..512).filter(|&square| square >> 4 & 1 == cell && test(square));
            own.fold(Conditions::none(neighborhood), |all, square| all.with(arrangement(square), by_letter))
        })
    };
    let admits = |conditions: [Conditions; 2], square: usize| conditions[square >> 4 & 1].admits(arrangement(square));
    let (all, forbidden) =
        (conditions(&|square| lives[square]), conditions(&|square| squares[square] && !lives[square]));
    let ends =
        [conditions(&|square| squares[square] && lives[square]), conditions(&|square| !admits(forbidden, square))];
    (0..512)
        .all(|square| admits(all, square) == lives[square])
        .then(|| ends.map(|[birth, survival]| BirthSurvival { birth, survival, neighborhood, states: None }.name()))
}

#[cfg(test)]
mod tests {
    use super::*;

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
        for (low, high, cause) in [
            ("B36/S23", "B3/S23", "every birth and survival condition"),
            ("B3/S23", "B3/S23H", "same neighbourhood"),
            ("B3/S23", "W30", "both ends must be birth and survival"),
            ("B3/S23", "B39/S23", "9 neighbours"),
            ("B2a/S", "B2345/S", "2^38"),
        ] {
            let message = between(low, high).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
