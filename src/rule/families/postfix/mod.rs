//! History, Super and Investigator: words after a two-state rule that give it further states.

mod history;
mod investigator;
mod super_rule;

use std::sync::Arc;

pub(crate) use history::BOUNDARY;

use crate::base::geometry::Point;
use crate::base::{Error, Result};
use crate::rule::color::rgb;
use crate::rule::{Lattice, Rule, State};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rule) enum Postfix {
    History,
    Super,
    Investigator,
}

impl Postfix {
    /// The base rule's text and the postfix, in whatever case that is written.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        [Self::History, Self::Super, Self::Investigator].into_iter().find_map(|postfix| {
            let (base, ending) = text.split_at_checked(text.len().checked_sub(postfix.word().len())?)?;
            ending.eq_ignore_ascii_case(postfix.word()).then(|| (base.trim_end(), postfix))
        })
    }

    pub fn apply(self, base: Arc<dyn Rule>) -> Result<Arc<dyn Rule>> {
        match base.states() {
            2 => Ok(Arc::new(Postfixed { base, postfix: self })),
            states => {
                let (word, name) = (self.word(), base.name());
                Err(Error::input(format!("{word} needs a rule of two states, but {name} has {states}")))
            }
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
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
        let next = match <[State; 8]>::try_from(neighbors) {
            Ok(moore) => self.base.next(cell & 1, &moore.map(as_seen)),
            Err(_) => self.base.next(cell & 1, &neighbors.iter().copied().map(as_seen).collect::<Vec<_>>()),
        };
        next == 1
    }
}

impl Rule for Postfixed {
    fn name(&self) -> String {
        let base = self.base.name();
        format!("{}{}", if base == "B3/S23" { "Life" } else { &base }, self.postfix.word())
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let lives = self.lives(cell, neighbors);
        match self.postfix {
            Postfix::History => history::next(cell, neighbors, lives),
            Postfix::Super => super_rule::next(cell, neighbors, lives),
            Postfix::Investigator => investigator::next(cell, neighbors, lives),
        }
    }

    fn states(&self) -> usize {
        match self.postfix {
            Postfix::History => history::STATES,
            Postfix::Super => super_rule::STATES,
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

    fn color(&self, state: State) -> Option<[u8; 3]> {
        let color = match self.postfix {
            Postfix::History => history::color(state),
            Postfix::Super => super_rule::COLORS.get(usize::from(state)).copied(),
            Postfix::Investigator => investigator::COLORS.get(usize::from(state)).copied(),
        };
        color.map(rgb)
    }

    fn lattice(&self) -> Lattice {
        self.base.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("{} {}", self.base.fingerprint()?, self.postfix.word()))
    }
}

/// A History or Super rule that keeps only the live cells and the boundary cells, which kill those.
pub(crate) struct LiveCells(pub Arc<dyn Rule>);

impl LiveCells {
    pub fn state(marked: State) -> State {
        if marked == BOUNDARY { BOUNDARY } else { marked & 1 }
    }
}

impl Rule for LiveCells {
    fn name(&self) -> String {
        self.0.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        Self::state(self.0.next(cell, neighbors))
    }

    fn states(&self) -> usize {
        usize::from(BOUNDARY) + 1
    }

    fn neighborhood(&self) -> &[Point] {
        self.0.neighborhood()
    }

    fn lattice(&self) -> Lattice {
        self.0.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("live cells of {}", self.0.fingerprint()?))
    }
}
