//! The trait for whatever is shown a run.

use super::snapshot::Snapshot;
use crate::count::Count;
use crate::error::Result;
use crate::geometry::Bounds;

/// Receives the frames of a run. A view never sees the engine, or how the rule works.
///
/// A run calls [`begin`](View::begin), then [`show`](View::show) for each frame, then
/// [`finish`](View::finish). An interrupted run finishes too, at the generation that it reached;
/// a failed one does not.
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

    /// Called before any work, with the first generation and the number of frames that this view
    /// will be shown unless the run is interrupted. An error here refuses the run.
    fn begin(&mut self, _start: &Snapshot<'_>, _frames: &Count) -> Result<()> {
        Ok(())
    }

    /// Called first of all with the window to show, if a [`Run`](crate::Run) has looked for the
    /// [core](crate::Framing::Core) and found one.
    fn set_window(&mut self, _window: Bounds) {}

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

    /// Takes one frame of the preview, which has the same frames as the view is then shown.
    fn preview(&mut self, _frame: &Snapshot<'_>) -> Result<()> {
        Ok(())
    }
}
