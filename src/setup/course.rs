//! How far a run goes. An end that depends on the cells is searched for first, and then run to, so
//! that every output knows its number of frames beforehand.

use num_integer::Integer;

use crate::analysis::{find_cycle_or_stop, settle_or_stop};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::schedule::Schedule;
use crate::simulation::Simulation;
use crate::view::{Ending, Output, Repetition, View};

/// What ends a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The schedule's last generation.
    Generation,
    /// The first generation from which the pattern only repeats.
    Stability,
    /// The end of the first period of a cycle, which is all that is shown.
    Cycle,
}

/// The frames of a run. With any goal but a generation, the schedule's end is the limit of the search.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub schedule: Schedule,
    pub goal: Goal,
}

/// A course whose end is known.
pub(crate) struct Route {
    pub schedule: Schedule,
    pub ending: Option<Ending>,
    pub cycle: Option<Repetition>,
}

impl Course {
    /// Finds where the run ends, and tells the outputs. If the search is interrupted, the simulation
    /// is left where that had got to, for the outputs to keep.
    pub fn survey(&self, simulation: &mut Simulation, outputs: &mut [Output]) -> Result<Route> {
        let mut route = Route { schedule: self.schedule.clone(), ending: None, cycle: None };
        if self.goal == Goal::Generation {
            return Ok(route);
        }
        simulation.check()?;
        outputs.iter().try_for_each(|output| output.check(&simulation.snapshot()))?;
        let limit = &self.schedule.generations;
        if self.goal == Goal::Stability {
            let settled = settle_or_stop(simulation, limit)?;
            route.schedule.generations = settled.as_ref().map_or(limit, |settled| settled.generations()).clone();
            route.ending = Some(Ending {
                generation: simulation.snapshot().generation() + &route.schedule.generations,
                stable: settled.is_some(),
                period: settled.map(|settled| settled.period().clone()),
            });
        } else if let Some(cycle) = find_cycle_or_stop(simulation, limit)? {
            route.schedule = self.one_period(cycle.start(), cycle.period())?;
            route.cycle = Some(Repetition { period: cycle.period().clone(), displacement: cycle.displacement() });
        } else if !simulation.job.interrupt.is_raised() {
            return Err(Error::input(format!(
                "--loop found no cycle within {limit} generations; raise --gens, or use a finite board if the \
                 pattern grows or gives off spaceships"
            )));
        }
        for output in outputs {
            (output.options.ending, output.options.cycle) = (route.ending.clone(), route.cycle.clone());
        }
        Ok(route)
    }

    /// The frame after the last would be the first again.
    fn one_period(&self, start: &Count, period: &Count) -> Result<Schedule> {
        let every = &self.schedule.every;
        if !period.0.is_multiple_of(&every.0) {
            return Err(Error::usage(format!(
                "the period is {period}, so --every {every} would leave a seam; choose a divisor"
            )));
        }
        Ok(Schedule::new((start + period).saturating_sub(every)).starting_at(start).every(every))
    }
}

/// The outputs as a run takes them.
pub(crate) fn as_views(outputs: &mut [Output]) -> Vec<&mut dyn View> {
    outputs.iter_mut().map(|output| output as &mut dyn View).collect()
}
