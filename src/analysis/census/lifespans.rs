//! When one soup after another settles, at nearly the speed of a census.

use super::runner::SoupRunner;
use crate::analysis::Settled;
use crate::analysis::ash::Prover;
use crate::analysis::space::Space;
use crate::base::Count;
use crate::kernel::RuleKey;
use crate::pattern::Pattern;
use crate::simulation::Simulation;

/// Keeps a runner for as long as the soups have the same rule.
#[derive(Default)]
pub(crate) struct Lifespans(Option<(RuleKey, SoupRunner, Prover)>);

impl Lifespans {
    /// What [`settle`](crate::settle) would find, if the simulation starts from a soup in unbounded space for which
    /// that is quickly found. The limit must be the same each time.
    pub fn settle(&mut self, simulation: &Simulation, limit: &Count) -> Option<Settled> {
        let job = simulation.job();
        let soup = simulation.start().and_then(Pattern::soup).filter(|_| job.board.is_unbounded())?;
        if self.0.as_ref().is_none_or(|(key, ..)| *key != job.key) {
            self.0 = None;
            let space = Space::new(&Simulation::for_job(job.clone(), Pattern::from_cells([])));
            self.0 = Some((job.key.clone(), SoupRunner::new(&space, limit).ok()??, Prover::new(space)));
        }
        let (_, runner, prover) = self.0.as_mut()?;
        runner.settle(soup, prover).ok()?.filter(|settled| settled.generations() <= limit)
    }
}
