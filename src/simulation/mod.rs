//! A board, a rule and views, composed.

mod frame_pass;
mod playback;
mod schedule;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod simulation;

pub(crate) use playback::Shortfall;
pub use schedule::Schedule;
pub(crate) use simulation::ProgressReport;
pub use simulation::Simulation;
