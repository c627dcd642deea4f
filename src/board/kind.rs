//! The kinds of built-in boards, and their names.

use std::str::FromStr;

use crate::base::suggest::find_keyword;
use crate::base::{Error, Result};

/// A [`Topology`](crate::Topology) without its size.
///
/// ```
/// use life::{Topology, TopologyKind};
///
/// assert_eq!("torus".parse::<TopologyKind>()?, Topology::torus(8, 8).kind());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum TopologyKind {
    /// Dead cells lie beyond the edges.
    Plane,
    /// Opposite edges are joined.
    Torus,
    /// A Klein bottle: the top and bottom edges are joined with a twist.
    Klein,
    /// A cross-joins: both pairs of edges are joined with a twist.
    Cross,
    /// Adjacent edges are joined.
    Sphere,
    /// There are no edges.
    Unbounded,
}

impl FromStr for TopologyKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_keyword("topology", text)
    }
}
