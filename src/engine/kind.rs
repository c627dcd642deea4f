//! The engines by name.

use std::str::FromStr;

use crate::base::suggest::find_named;
use crate::base::{Error, Result};

/// Which engine runs a simulation. The result never depends on the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Chooses by the job and by how the run is going.
    #[default]
    Auto,
    /// Computes every cell of a finite board in every generation.
    Dense,
    /// Computes only the tiles in which something changes.
    Sparse,
    /// Caches what each square becomes, and so skips far ahead in regular patterns.
    HashLife,
    /// Asks the rule about one cell at a time. Slow, and plainly right.
    Reference,
}

impl EngineKind {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Dense, Self::Sparse, Self::HashLife, Self::Reference];

    /// The name, in lower case, which `parse` takes.
    pub fn name(self) -> &'static str {
        ["auto", "dense", "sparse", "hashlife", "reference"][self as usize]
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_named("engine", text, Self::ALL, |kind| kind.name())
    }
}
