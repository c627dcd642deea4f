//! A rule for each board of a batch.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::engine::Job;
use crate::engine::parallel::parallel_for;
use crate::kernel::CountingRule;
use crate::pattern::Universe;
use crate::rule::{Rule, square_bit};

/// A thread examines this many rules at a time, which takes about a millisecond.
const RULES_PER_SHARE: usize = 128;

pub(super) struct BoardRules {
    /// Each rule once, however many boards have it.
    pub distinct: Vec<BoardRule>,
    /// For each board, its rule's index in `distinct`.
    pub indexes: Vec<usize>,
}

pub(super) struct BoardRule {
    pub universe: Universe,
    /// The form in which the rule can share a vector with others, if it has one.
    pub counting: Option<CountingRule>,
}

impl BoardRules {
    /// Refuses a rule that does not suit the job's board or chances.
    pub fn new(job: &Job, rules: &[Arc<dyn Rule>]) -> Result<Self> {
        let mut known = HashMap::new();
        let mut distinct = Vec::new();
        let mut indexes = Vec::with_capacity(rules.len());
        for (board, rule) in rules.iter().enumerate() {
            let index = *known.entry(Arc::as_ptr(rule).cast::<()>()).or_insert(distinct.len());
            if index == distinct.len() {
                let universe = universe_of(job, rule).map_err(|error| error.prefixed(format_args!("board {board}")))?;
                distinct.push(BoardRule { universe, counting: None });
            }
            indexes.push(index);
        }
        let threads = job.threads().min(distinct.len() / RULES_PER_SHARE).max(1);
        parallel_for(&mut vec![(); threads], distinct.chunks_mut(RULES_PER_SHARE), |(), share| {
            for BoardRule { universe, counting } in share.iter_mut().take_while(|_| !job.resources.is_interrupted()) {
                *counting = CountingRule::of(&*universe.rule);
            }
        });
        job.check_interrupt().map(|()| Self { distinct, indexes })
    }

    pub fn of_board(&self, board: usize) -> &BoardRule {
        &self.distinct[self.indexes[board]]
    }
}

fn universe_of(job: &Job, rule: &Arc<dyn Rule>) -> Result<Universe> {
    let universe = Universe::new(job.board.clone(), rule.clone())?;
    job.chance.iter().try_for_each(|chance| chance.check(&**rule))?;
    Ok(universe.with_chance(job.chance))
}

/// Refuses a rule under which a cell depends on the rows above or below it.
///
/// An elementary rule has neighbours there, since no notation of Golly's can leave them out, but it ignores them.
pub(super) fn check_one_dimension(rule: &dyn Rule) -> Result<()> {
    let other_rows = || rule.neighborhood().iter().filter(|at| at.y != 0);
    let ignores_other_rows = || {
        let their_bits = other_rows().fold(0, |bits, at| bits | square_bit(at));
        let lives = rule.truth_table();
        (0..lives.len()).all(|square| lives[square] == lives[square & !their_bits])
    };
    if other_rows().next().is_none() || (rule.states() == 2 && rule.range() == 1 && ignores_other_rows()) {
        return Ok(());
    }
    Err(Error::usage(format!("{} looks at the rows above or below a cell, so it cannot run a lone row", rule.name())))
}
