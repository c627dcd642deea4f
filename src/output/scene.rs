//! What stays the same through a run, and how the run ends.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::board::Board;
use crate::count::Count;
use crate::geometry::{Bounds, Point};
use crate::pattern::source::Notes;
use crate::rule::Rule;

/// What a run's last frame is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The generation that was asked for.
    #[default]
    Generation,
    /// The first from which the pattern only repeats.
    Stable {
        /// That generation.
        generation: Count,
        /// The period of what stays.
        period: Count,
    },
    /// The last that a search for stability got to.
    NotStable,
    /// The last of one period, so that the first frame can follow it.
    Loop {
        /// The period in generations.
        period: Count,
        /// How far the cells move in it.
        displacement: Point,
    },
}

/// What stays the same through a run.
#[derive(Clone)]
pub(crate) struct Scene {
    pub board: Arc<dyn Board>,
    pub rule: Arc<dyn Rule>,
    pub notes: Arc<Notes>,
    pub end: End,
}

impl Scene {
    /// The rule and the board as a pattern file names them: `B3/S23:T30,20`.
    pub fn rule_and_board(&self) -> String {
        match self.board.suffix() {
            Some(suffix) => format!("{}:{suffix}", self.rule.name()),
            None => self.rule.name(),
        }
    }

    /// `area`, but from edge to edge along each finite side of the board.
    pub fn with_finite_sides(&self, mut area: Bounds) -> Bounds {
        if let Some(width) = self.board.width() {
            (area.corner.x, area.width) = (-BigInt::from(width / 2), width.into());
        }
        if let Some(height) = self.board.height() {
            (area.corner.y, area.height) = (-BigInt::from(height / 2), height.into());
        }
        area
    }
}
