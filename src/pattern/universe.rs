//! A rule and a board, both resolved.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;

use crate::base::geometry::{Bounds, MAX_SIDE, Window};
use crate::base::{Error, Result};
use crate::board::Board;
use crate::rule::chance::Chance;
use crate::rule::{LONGEST_RANGE, Lattice, Rule};

/// The rule and the board that cells live under. Golly uses the word in the same sense.
#[derive(Clone)]
pub(crate) struct Universe {
    pub rule: Arc<dyn Rule>,
    pub board: Arc<dyn Board>,
    /// The chances that the rule is run with, if any. The board is then finite.
    pub chance: Option<Chance>,
    /// The name is spelled out on first use, since most runs of a sweep never print it.
    name: OnceLock<String>,
}

impl Universe {
    /// Refuses a board or a rule that breaks the terms of its trait.
    pub fn new(board: Arc<dyn Board>, rule: Arc<dyn Rule>) -> Result<Self> {
        let mut sides = [board.width(), board.height()].into_iter().flatten();
        if sides.any(|side| !(1..=MAX_SIDE as u64).contains(&side)) {
            return Err(Error::usage("a board's sides must be from 1 to 2^60 cells long"));
        }
        let refuse = |fault: &str| Err(Error::usage(format!("{} {fault}", rule.name())));
        if !(2..=256).contains(&rule.states()) {
            return refuse(&format!("has {} states, but a rule must have from 2 to 256", rule.states()));
        }
        if rule.range() > LONGEST_RANGE {
            return refuse(&format!("has neighbours more than {LONGEST_RANGE} cells away"));
        }
        if rule.totals().is_some_and(|totals| totals.weights.len() != rule.neighborhood().len()) {
            return refuse("must have one weight for each neighbour");
        }
        Ok(Self::known(board, rule))
    }

    /// A board and a rule that have been checked already.
    pub fn known(board: Arc<dyn Board>, rule: Arc<dyn Rule>) -> Self {
        Self { rule, board, chance: None, name: OnceLock::new() }
    }

    /// The same rule and board with these chances, which must be known to suit both.
    pub fn with_chance(self, chance: Option<Chance>) -> Self {
        Self { chance, ..self }
    }

    /// The rule and the board as a pattern file names them: `B3/S23:T30,20`. This is for files and people, and is
    /// never parsed again.
    pub fn name(&self) -> &str {
        self.name.get_or_init(|| match self.board.suffix() {
            Some(suffix) => format!("{}:{suffix}", self.rule.name()),
            None => self.rule.name(),
        })
    }

    /// The whole board, or `None` if a side of it is infinite.
    pub fn bounds(&self) -> Option<Bounds> {
        self.board.finite_area().map(|area| Window::from(area).into())
    }

    /// Whether the cells are triangles that are upside down where x + y is even, and not where it is odd.
    ///
    /// As in Golly, the top left cell of a finite board points the way that (0, 0) does in unbounded space.
    pub fn turns_triangles_over(&self) -> bool {
        self.rule.lattice() == Lattice::Triangular
            && self.board.finite_area().is_some_and(|area| area.corner().is_odd())
    }

    /// Stretches or cuts `area` so that it reaches from edge to edge along each finite side of the board.
    pub fn with_finite_sides(&self, mut area: Bounds) -> Bounds {
        if let Some(width) = self.board.width() {
            area.corner.x = -BigInt::from(width / 2);
            area.width = width.into();
        }
        if let Some(height) = self.board.height() {
            area.corner.y = -BigInt::from(height / 2);
            area.height = height.into();
        }
        area
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
