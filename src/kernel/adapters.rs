//! Rules as a kernel must see them: upside down, or against a background that is alive.

use std::sync::Arc;

use crate::base::Result;
use crate::base::geometry::Point;
use crate::rule::{Lattice, Rule, RuleFile, State, Totals};

/// A rule whose neighbourhood is mirrored from top to bottom, as it is for every second cell of a triangular lattice.
pub(crate) struct UpsideDown {
    rule: Arc<dyn Rule>,
    neighborhood: Vec<Point>,
}

impl UpsideDown {
    pub fn new(rule: Arc<dyn Rule>) -> Self {
        Self { neighborhood: rule.neighborhood().iter().map(|at| Point::new(at.x, -at.y)).collect(), rule }
    }
}

impl Rule for UpsideDown {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        self.rule.next(cell, neighbors)
    }

    fn states(&self) -> usize {
        self.rule.states()
    }

    fn neighborhood(&self) -> &[Point] {
        &self.neighborhood
    }

    fn totals(&self) -> Option<&Totals> {
        self.rule.totals()
    }

    fn decays(&self) -> bool {
        self.rule.decays()
    }

    fn lattice(&self) -> Lattice {
        self.rule.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        self.rule.fingerprint().map(|upright| format!("{upright} upside down"))
    }

    fn files(&self) -> Vec<RuleFile> {
        self.rule.files()
    }
}

/// The rules that advance the cells which differ from the background.
///
/// A rule with birth on zero neighbours fills infinite space, so an engine can store only how the cells differ from
/// that. If the background stays as it is, one rule does for all generations. If it flashes, there are two: the first
/// leads from an even generation to an odd one, and the second back.
pub(super) fn against_background(rule: &Arc<dyn Rule>) -> Result<Vec<Arc<dyn Rule>>> {
    let flipped = |before, after| Arc::new(AgainstBackground::new(rule.clone(), before, after)) as Arc<dyn Rule>;
    Ok(match rule.backgrounds()? {
        [0, 0] => vec![rule.clone()],
        [1, 1] => vec![flipped(1, 1)],
        _ => vec![flipped(0, 1), flipped(1, 0)],
    })
}

/// A two-state rule seen against backgrounds of the given states, before and after a step.
struct AgainstBackground {
    rule: Arc<dyn Rule>,
    before: State,
    after: State,
    totals: Option<Totals>,
}

impl AgainstBackground {
    pub fn new(rule: Arc<dyn Rule>, before: State, after: State) -> Self {
        let totals = rule.totals().map(|totals| totals_against_background(totals, before == 1, after == 1));
        Self { rule, before, after, totals }
    }
}

/// The totals at which a cell comes to differ from the background, if only the neighbours that differ are counted.
fn totals_against_background(totals: &Totals, is_alive_before: bool, is_alive_after: bool) -> Totals {
    let (least, most) = totals.extremes();
    let all_weights: i32 = totals.weights.iter().sum();
    let ranges = |differs: bool| {
        let differs_next = |&total: &i32| {
            let live_total = if is_alive_before { all_weights - total } else { total };
            totals.lives(differs != is_alive_before, live_total) != is_alive_after
        };
        let differing: Vec<i32> = (least..=most).filter(differs_next).collect();
        differing.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
    };
    Totals::new(totals.weights.clone(), ranges(false), ranges(true))
}

impl Rule for AgainstBackground {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let neighbors: Vec<State> = neighbors.iter().map(|state| state ^ self.before).collect();
        self.rule.next(cell ^ self.before, &neighbors).min(1) ^ self.after
    }

    fn neighborhood(&self) -> &[Point] {
        self.rule.neighborhood()
    }

    fn totals(&self) -> Option<&Totals> {
        self.totals.as_ref()
    }

    fn files(&self) -> Vec<RuleFile> {
        self.rule.files()
    }
}
