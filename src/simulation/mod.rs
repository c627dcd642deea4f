//! A board, a rule and views, composed.
//!
//! A [`Simulation`] holds the cells and the engine. To show it to [`View`]s, a `Plan` is made from a [`Schedule`], and
//! `playback` has the one loop that plays it. The `audience` decides which view is given which [`Snapshot`].

mod audience;
mod pace;
mod plan;
mod playback;
mod schedule;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod simulation;
mod snapshot;
mod view;

pub(crate) use audience::Audience;
pub use pace::Pace;
pub(crate) use plan::{Core, CutShort, Outlook, Plan};
pub(crate) use playback::{Stop, play, play_up_to, preview, with_all};
pub use schedule::Schedule;
pub(crate) use simulation::Observer;
pub use simulation::Simulation;
pub(crate) use snapshot::Scene;
pub use snapshot::{Changes, Snapshot};
pub use view::{End, Outline, View};
