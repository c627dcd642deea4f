//! History, Super and Investigator: words after a two-state rule that give it further states, as in `B36/S23History`.
//!
//! The base rule is shown the neighbours as dead or alive, and says whether the cell lives. The postfix then chooses
//! the state: `markings` does so for History and Super, and `investigator` for the third.

mod investigator;
mod markings;

use std::sync::Arc;

pub(crate) use markings::{BOUNDARY, LiveCells};

use crate::base::geometry::Point;
use crate::base::{Error, Keyword, Result};
use crate::rule::parts::rgb;
use crate::rule::{DEFAULT_RULE, Lattice, Rule, RuleFile, State};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub(in crate::rule) enum Postfix {
    History,
    Super,
    Investigator,
}

impl Postfix {
    /// Splits `lifehistory` into the base rule's text and the postfix, which may be written in any case.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        Self::all().find_map(|postfix| {
            let (base, ending) = text.split_at_checked(text.len().checked_sub(postfix.name().len())?)?;
            ending.eq_ignore_ascii_case(postfix.name()).then(|| (base.trim_end(), postfix))
        })
    }

    /// This form of a rule, which must have two states.
    pub fn apply(self, base: Arc<dyn Rule>) -> Result<Arc<dyn Rule>> {
        let states = base.states();
        if states != 2 {
            let message = format!("{} needs a rule of two states, but {} has {states}", self.name(), base.name());
            return Err(Error::input(message));
        }
        Ok(Arc::new(Postfixed { base, postfix: self }))
    }
}

struct Postfixed {
    base: Arc<dyn Rule>,
    postfix: Postfix,
}

impl Postfixed {
    /// Whether the base rule makes the cell live.
    fn lives(&self, cell: State, neighbors: &[State]) -> bool {
        let as_seen = |state: State| match self.postfix {
            Postfix::History | Postfix::Super => state & 1,
            Postfix::Investigator => investigator::counts(cell, state).into(),
        };
        // The usual eight neighbours need no allocation.
        let next = match <[State; 8]>::try_from(neighbors) {
            Ok(moore) => self.base.next(cell & 1, &moore.map(as_seen)),
            Err(_) => self.base.next(cell & 1, &neighbors.iter().copied().map(as_seen).collect::<Vec<_>>()),
        };
        next == 1
    }
}

impl Rule for Postfixed {
    fn name(&self) -> String {
        // Golly writes `LifeHistory`, and every other base rule in its notation.
        let base = self.base.name();
        format!("{}{}", if base == DEFAULT_RULE { "Life" } else { &base }, self.postfix.name())
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let lives = self.lives(cell, neighbors);
        match self.postfix {
            Postfix::History => markings::next_in_history(cell, neighbors, lives),
            Postfix::Super => markings::next_in_super(cell, neighbors, lives),
            Postfix::Investigator => investigator::next(cell, neighbors, lives),
        }
    }

    fn states(&self) -> usize {
        match self.postfix {
            Postfix::History => markings::HISTORY_STATES,
            Postfix::Super => markings::SUPER_STATES,
            Postfix::Investigator => investigator::STATES,
        }
    }

    fn neighborhood(&self) -> &[Point] {
        self.base.neighborhood()
    }

    fn keeps_history(&self) -> bool {
        self.postfix == Postfix::History
    }

    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        (self.postfix != Postfix::Investigator).then(|| self.base.clone())
    }

    /// Super begins with the states of History, and Investigator with those of the base rule.
    fn restricted_to(&self, highest: State) -> Option<Arc<dyn Rule>> {
        match self.postfix {
            Postfix::Super if highest <= BOUNDARY => {
                Some(Arc::new(Self { base: self.base.clone(), postfix: Postfix::History }))
            }
            Postfix::Investigator if highest <= 1 => Some(self.base.clone()),
            _ => None,
        }
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        let color = match self.postfix {
            Postfix::History => markings::history_color(state),
            Postfix::Super => markings::SUPER_COLORS.get(usize::from(state)).copied(),
            Postfix::Investigator => investigator::COLORS.get(usize::from(state)).copied(),
        };
        color.map(rgb)
    }

    fn lattice(&self) -> Lattice {
        self.base.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("{} {}", self.base.fingerprint()?, self.postfix.name()))
    }

    fn files(&self) -> Vec<RuleFile> {
        self.base.files()
    }
}
