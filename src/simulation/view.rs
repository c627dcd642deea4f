//! The trait for whatever is shown a run.

use super::schedule::Schedule;
use super::snapshot::Snapshot;
use crate::base::geometry::{Bounds, Point};
use crate::base::{Count, Result};
use crate::board::Board;

/// Receives the frames of a run. A view never sees the engine, or how the rule works.
///
/// A run calls [`begin`](View::begin), then [`show`](View::show) for each frame, then
/// [`finish`](View::finish). A run that is interrupted or runs out of memory finishes too, at the generation that
/// it reached. A view that fails is not called again, and the others go on.
///
/// ```
/// use life::{Count, Life, Pattern, Schedule, Simulation, Snapshot, Topology, View};
///
/// struct Populations(Vec<Count>);
///
/// impl View for Populations {
///     fn show(&mut self, frame: &Snapshot<'_>) -> life::Result<()> {
///         self.0.push(frame.population());
///         Ok(())
///     }
/// }
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let mut populations = Populations(Vec::new());
/// Simulation::new(Topology::unbounded(), Life, r_pentomino)?.run(&Schedule::new(3), &mut [&mut populations])?;
/// assert_eq!(populations.0, [5, 6, 7, 9]);
/// # Ok::<(), life::Error>(())
/// ```
pub trait View {
    /// Takes one frame. The last generation is always one.
    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()>;

    /// Called before the view is asked which frames it wants, since that may depend on the board.
    fn meet(&mut self, _board: &dyn Board) {}

    /// Called before any frame, with the first generation and what this view is going to be shown. An error here
    /// fails the whole run, not just this view. If the preview is cut short, the view is begun again for a shorter run.
    fn begin(&mut self, _start: &Snapshot<'_>, _outline: &Outline) -> Result<()> {
        Ok(())
    }

    /// Called after the last frame.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether to be shown every frame, or only the last. When no view wants every frame, the
    /// engine goes straight to the first that one does want.
    fn wants_every_frame(&self) -> bool {
        true
    }

    /// How many frames before the last to be shown as well, if not every frame.
    fn lead_in(&self) -> u64 {
        0
    }

    /// Whether frames should come with their [changes](Snapshot::changes), which cost a copy of the cells each.
    fn wants_changes(&self) -> bool {
        false
    }

    /// Whether to see the frames once beforehand, as a camera must that has to fit them all. It is
    /// asked after [`begin`](View::begin), and costs a second run.
    fn wants_preview(&self) -> bool {
        false
    }

    /// Whether the preview tells the view all that it needs of the earlier frames, as it tells a plot their populations.
    /// The view is then shown only the last frame and its [lead-in](View::lead_in).
    fn is_content_with_preview(&self) -> bool {
        false
    }

    /// Takes one frame of the preview, which has all the frames that the view wants.
    fn preview(&mut self, _frame: &Snapshot<'_>) -> Result<()> {
        Ok(())
    }
}

/// What a [`View`] is told of a run before its first frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// How many frames the view will be shown, unless the run is cut short.
    pub frames: Count,
    /// What the last of them is.
    pub end: End,
    /// The window around the [core](crate::Camera::Core), if a [`Run`](crate::Run) has looked for one and found it.
    pub core: Option<Bounds>,
    /// All frames of the run, counted from generation 0.
    pub(crate) schedule: Schedule,
}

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

impl End {
    /// Whether it is the end of a loop in which the cells move on.
    pub(crate) fn moves(&self) -> bool {
        matches!(self, Self::Loop { displacement, .. } if *displacement != Point::default())
    }
}
