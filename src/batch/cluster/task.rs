//! What the first rank wants of the others.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::band::Division;
use crate::batch::settings::Settings;

/// The ranks have the same settings, so this holds only what the others cannot work out from those.
#[derive(Serialize, Deserialize)]
pub(super) enum RankTask {
    Sweep { seed: Option<u64>, settings: Settings },
    Census { seed: Option<u64>, soups: Range<u64> },
    Run(RunStart),
    Leave,
}

/// How a run starts. Only the first rank reads the pattern.
#[derive(Serialize, Deserialize)]
pub(super) struct RunStart {
    pub division: Division,
    /// The rule's name and the pattern's folder, in which its file may lie.
    pub rule: (String, Option<PathBuf>),
    /// The seed of a random start. Any other start is sent as rows.
    pub seed: Option<u64>,
}
