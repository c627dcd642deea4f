//! Work shared among the ranks of an MPI job.
//!
//! The first rank runs the command as a single process would, and writes every output. The others
//! wait for its [`Order`]s.

mod band;
mod census;
mod query;
mod rows;
mod split;
mod sweep;
mod world;

use serde::{Deserialize, Serialize};

pub(crate) use self::band::Division;
pub(crate) use self::census::{follow_census, lead_census};
pub(crate) use self::query::{Brief, follow_run};
pub(crate) use self::split::Split;
pub(crate) use self::sweep::{follow_sweep, lead_sweep};
pub(crate) use self::world::World;

/// What the first rank wants of the others. They have its arguments, so this holds only what they
/// cannot work out from those.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Sweep { seed: Option<u64>, settings: crate::sweep::Settings },
    Census { seed: u64 },
    Run(Brief),
    Leave,
}
