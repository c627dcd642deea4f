//! Taking a simulation to its goal for some views: look ahead, play the plan, and finish whatever is cut short.

use std::slice;

use super::goal::{Goal, StopCondition};
use super::plan::look_ahead;
use super::safekeeping::keeper::Keeper;
use crate::base::geometry::Bounds;
use crate::base::{Cause, Error, Notice, Result};
use crate::output::OutputOptions;
use crate::simulation::{Audience, CutShort, End, Schedule, Simulation, Stop, View, play};

impl Simulation {
    /// Advances through a schedule, and shows its frames to the views.
    ///
    /// An interrupt or the memory limit makes the generation reached the last frame. If that happens during a
    /// [preview](View::wants_preview), the frames up to there are still shown, however long that takes.
    ///
    /// # Errors
    ///
    /// As [`Simulation::advance`], or if a view fails. With several failures,
    /// [`Error::others`](crate::Error::others) has the rest.
    pub fn run(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<()> {
        let goal = Goal { schedule: schedule.delayed(self.generation()), stop: StopCondition::Generation };
        views.iter_mut().for_each(|view| view.meet(&*self.universe().board));
        let views = views.iter_mut().map(|view| &mut **view as &mut dyn View);
        perform(self, &goal, &OutputOptions::default(), views, &Keeper::idle()).outcome.map(drop)
    }
}

/// How a run went.
pub(super) struct Performance {
    /// What the last frame was meant to be, or all that failed.
    pub outcome: Result<End>,
    /// Whether the run reached its last frame, even if a view failed there.
    pub is_complete: bool,
}

/// Shows the views a run to a goal whose generations are counted from 0.
pub(super) fn perform<'a>(
    simulation: &mut Simulation,
    goal: &Goal,
    options: &OutputOptions,
    views: impl IntoIterator<Item = &'a mut dyn View>,
    keeper: &Keeper,
) -> Performance {
    let interrupt = simulation.resources().interrupt().separate();
    let mut performer = Performer { options, audience: Audience::new(views, &interrupt) };
    let drawn_board = drawn_board(simulation).filter(|_| options.reports);
    let ending = performer.go(simulation, goal, End::Generation, keeper);
    simulation.set_finishing(false);
    if let Some(board) = drawn_board.filter(|_| ending.is_ok())
        && simulation.snapshot().bounds().is_some_and(|live| board.union(&live) != board)
    {
        let note = Notice::note("cells have left the pattern's rows and columns, since space is unbounded");
        simulation.resources().notify(note.because(Cause::FrameIgnored));
    }

    let is_complete = ending.as_ref().is_ok_and(|ending| ending.is_complete);
    let (end, failure) = match ending {
        Ok(Ending { end, out_of_memory, .. }) => (end, out_of_memory),
        Err(error) => (End::Generation, Some(error)),
    };
    Performance { outcome: performer.audience.into_result(failure).map(|()| end), is_complete }
}

/// The rows and columns of a matrix or a grid that starts in unbounded space, and whose author may have meant a board.
fn drawn_board(simulation: &Simulation) -> Option<Bounds> {
    simulation.start().filter(|start| start.source.is_board && simulation.universe().board.is_unbounded())?.frame()
}

struct Performer<'o, 'a> {
    options: &'o OutputOptions,
    audience: Audience<'a>,
}

/// How a run ended whose views were all given a last frame.
struct Ending {
    end: End,
    is_complete: bool,
    out_of_memory: Option<Error>,
}

impl Performer<'_, '_> {
    fn go(&mut self, simulation: &mut Simulation, goal: &Goal, end: End, keeper: &Keeper) -> Result<Ending> {
        let plan = match look_ahead(simulation, goal, end.clone(), self.options, &mut self.audience, keeper)? {
            Ok(plan) => plan,
            Err(cut_short) => return self.finish(simulation, goal, end, *cut_short, keeper),
        };
        keeper.dismiss_follower();
        let stop = play(slice::from_mut(simulation), &plan, &mut self.audience, |cells| keeper.at_stop(cells))?;
        let is_complete = *simulation.generation() >= plan.schedule.generations;
        Ok(Ending { end: plan.end, is_complete, out_of_memory: stop.and_then(Stop::into_error) })
    }

    /// Ends a run at the generation that its look ahead has reached. The views that need only that generation are finished
    /// at once, so that the state is safe. For the others the run is made again up to there, which an interrupt no longer
    /// stops.
    fn finish(
        &mut self,
        simulation: &mut Simulation,
        goal: &Goal,
        end: End,
        CutShort { reached, out_of_memory }: CutShort,
        keeper: &Keeper,
    ) -> Result<Ending> {
        if simulation.resources().interrupt().is_cancelled() {
            return Err(Error::interrupted());
        }
        let is_at_end = goal.stop == StopCondition::Generation && *reached.generation() >= goal.schedule.generations;
        if let Some(error) = out_of_memory.as_ref().filter(|_| is_at_end) {
            // A shorter run would be the same one, and would fail in the same way.
            return Err(error.clone());
        }
        let mut reached = keeper.cut_short(reached);
        let last = reached.generation().clone();
        let end = if goal.stop == StopCondition::Stable { End::NotStable } else { end };
        let up_to_last = |schedule| Goal { schedule, stop: StopCondition::Generation };

        // Until a loop is found it has no frames, so there every view is given just the last one.
        if goal.stop != StopCondition::Loop {
            self.audience.serve_stills_first();
        }
        reached.set_finishing(true);
        let only_last = Schedule { from: last.clone(), generations: last.clone(), ..goal.schedule.clone() };
        self.go(&mut reached, &up_to_last(only_last), end.clone(), &Keeper::idle())?;

        let mut out_of_memory = out_of_memory;
        if self.audience.serve_the_rest() {
            drop(reached);
            simulation.set_finishing(true);
            let goal = up_to_last(Schedule { generations: last, ..goal.schedule.clone() });
            out_of_memory = self.go(simulation, &goal, end.clone(), &Keeper::idle())?.out_of_memory.or(out_of_memory);
        } else {
            *simulation = reached;
        }
        Ok(Ending { end, is_complete: false, out_of_memory })
    }
}
