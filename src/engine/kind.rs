//! The engines by name.

use std::str::FromStr;

use crate::base::suggest::find_keyword;
use crate::base::{Error, Result};

/// Which engine runs a simulation. The result never depends on the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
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

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_keyword("engine", text)
    }
}
