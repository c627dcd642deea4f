//! The views of a run: which of them is given which frame, and which have failed.

use super::plan::Plan;
use super::schedule::Schedule;
use super::snapshot::Snapshot;
use super::view::View;
use crate::base::{Count, Error, ErrorKind, Interrupt, Result};

/// Which time through the frames it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Only the views that [want a preview](View::wants_preview) are given the frames.
    Preview,
    Show,
}

/// The views of a run. One that fails leaves, and the run goes on for the others.
pub(crate) struct Audience<'a> {
    seats: Vec<Seat<'a>>,
    /// The views that are served after the others; see [`Audience::serve_stills_first`].
    waiting: Vec<Seat<'a>>,
    errors: Vec<Error>,
    /// Whether any view has been finished without failing.
    has_finished: bool,
    /// Once this is cancelled, no view is called again, so that no output is finished.
    interrupt: Interrupt,
}

struct Seat<'a> {
    view: &'a mut dyn View,
    /// The generation of the first frame that the view wants.
    first_wanted: Count,
    /// The generation that the view was last given in this pass.
    last_given: Option<Count>,
}

impl<'a> Audience<'a> {
    pub fn new(views: impl IntoIterator<Item = &'a mut dyn View>, interrupt: &Interrupt) -> Self {
        let seats = views.into_iter().map(|view| Seat { view, first_wanted: Count::ZERO, last_given: None });
        Self {
            seats: seats.collect(),
            waiting: Vec::new(),
            errors: Vec::new(),
            has_finished: false,
            interrupt: interrupt.clone(),
        }
    }

    pub fn wants_every_frame(&self) -> bool {
        self.seats.iter().any(|seat| seat.view.wants_every_frame())
    }

    /// Lets the views wait that want more than the last frame, until [`Audience::serve_the_rest`].
    pub fn serve_stills_first(&mut self) {
        let is_still = |seat: &Seat<'_>| !seat.view.wants_every_frame() && seat.view.lead_in() == 0;
        (self.seats, self.waiting) = std::mem::take(&mut self.seats).into_iter().partition(is_still);
    }

    /// Brings back the views that have waited, and says whether there are any.
    pub fn serve_the_rest(&mut self) -> bool {
        self.seats = std::mem::take(&mut self.waiting);
        !self.seats.is_empty()
    }

    pub(super) fn wants_changes(&self) -> bool {
        self.seats.iter().any(|seat| seat.view.wants_changes())
    }

    pub(super) fn wants_preview(&self) -> bool {
        self.seats.iter().any(|seat| seat.view.wants_preview())
    }

    /// Whether every view has failed, so that there is nobody left to run for.
    pub(super) fn has_left(&self) -> bool {
        self.seats.is_empty() && !self.errors.is_empty()
    }

    /// Tells each view its part of the plan. No work has been done yet, so any view's error fails the whole run.
    pub(super) fn begin(&mut self, start: &Snapshot<'_>, plan: &Plan) -> Result<()> {
        self.seats.iter_mut().try_for_each(|seat| {
            let outline = plan.outline_for(seat.view);
            seat.view.begin(start, &outline)
        })
    }

    /// Starts a pass through a schedule.
    pub(super) fn rewind(&mut self, schedule: &Schedule, pass: Pass) {
        for seat in &mut self.seats {
            seat.last_given = None;
            let has_seen_enough = pass == Pass::Show && seat.view.is_content_with_preview();
            seat.first_wanted = match seat.view.wants_every_frame() && !has_seen_enough {
                true => schedule.first(),
                false => schedule.first_of_last(&seat.view.lead_in().saturating_add(1).into()),
            };
        }
    }

    /// The generation of the first frame that any view wants. It wants all later ones too.
    pub(super) fn first_wanted(&self) -> Option<&Count> {
        self.seats.iter().map(|seat| &seat.first_wanted).min()
    }

    /// Gives a frame of the schedule to the views that want it.
    pub(super) fn give(&mut self, frame: &Snapshot<'_>, pass: Pass) -> Result<()> {
        self.call_each(|seat| if *frame.generation() >= seat.first_wanted { seat.give(frame, pass) } else { Ok(()) })
    }

    /// Gives every view the generation at which a run was cut short.
    pub(super) fn give_last(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.call_each(|seat| seat.give(frame, Pass::Show))
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.call_each(|seat| seat.view.finish())?;
        self.has_finished |= !self.seats.is_empty();
        self.seats.clear();
        Ok(())
    }

    /// The failure of the run itself, if any, and those of the views, as one error. A reader that has closed its pipe
    /// is no failure of a run that had other views to serve.
    pub fn into_result(self, failure: Option<Error>) -> Result<()> {
        let (closed_pipes, others): (Vec<_>, Vec<_>) =
            failure.into_iter().chain(self.errors).partition(|error| error.kind() == ErrorKind::ClosedPipe);
        let closed_pipe = closed_pipes.into_iter().next().filter(|_| !self.has_finished);
        others.into_iter().reduce(Error::and).or(closed_pipe).map_or(Ok(()), Err)
    }

    /// Keeps the errors of the views that fail. The only error that it returns is that of a cancelled run.
    fn call_each(&mut self, mut call: impl FnMut(&mut Seat<'a>) -> Result<()>) -> Result<()> {
        let mut index = 0;
        while let Some(seat) = self.seats.get_mut(index) {
            if self.interrupt.is_cancelled() {
                return Err(Error::interrupted());
            }
            match call(seat) {
                Ok(()) => index += 1,
                Err(error) => {
                    self.errors.push(error);
                    self.seats.remove(index);
                }
            }
        }
        Ok(())
    }
}

impl Seat<'_> {
    /// Gives the view a frame, unless it has just had that one.
    fn give(&mut self, frame: &Snapshot<'_>, pass: Pass) -> Result<()> {
        if self.last_given.replace(frame.generation().clone()).as_ref() == Some(frame.generation()) {
            return Ok(());
        }
        match pass {
            Pass::Show => self.view.show(frame),
            Pass::Preview if self.view.wants_preview() => self.view.preview(frame),
            Pass::Preview => Ok(()),
        }
    }
}
