//! The one place that decides which engine runs a job.

use std::str::FromStr;

use super::interface::Job;
use super::{dense, sparse};
use crate::base::suggest::find_keyword;
use crate::base::{Cause, Error, Keyword, Result};
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::pattern::store::{Body, Cells};

/// A board of up to this many cells goes to the dense engine alone, since a step of it takes less time than weighing
/// the engines would.
const SMALL_BOARD: f64 = (1 << 16) as f64;
/// On a board with a shorter side, a pattern is never far enough from the edges for HashLife to pay.
const HUGE_SIDE: u64 = 1 << 13;
/// A pattern whose runs have more cells than this on average is far smaller as a tree than as tiles.
const LONG_RUN: f64 = (1 << 12) as f64;
/// About how many cells of the board a pattern covers for each of its live cells.
const AREA_PER_LIVE_CELL: f64 = 32.0;
/// The dense engine goes first on a board that is at most this many times as large as what the pattern covers.
const BOARD_PER_COVERED_CELL: f64 = 4.0;

/// How a job is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Reference,
    Dense,
    Sparse,
    HashLife,
    Auto(EnginePair),
    /// A huge, mostly empty board runs as unbounded space while it can. `side` is its shorter side.
    FarFromEdges {
        side: u64,
    },
}

/// The engines that take turns. One of them is the sparse engine, if there are two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EnginePair {
    pub first: Candidate,
    pub second: Option<Candidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Candidate {
    Dense,
    Sparse,
    HashLife,
}

impl Choice {
    /// Chooses how to run a job, or refuses one that the wanted engine cannot run. No cell is computed or stored.
    pub fn new(kind: EngineKind, job: &Job, pattern: &Pattern) -> Result<Self> {
        if job.is_infinite() {
            job.rule.backgrounds()?;
        }
        let unsuitable =
            |message: &str, suitable| Err(Error::usage(message).because(Cause::UnsuitableEngine { suitable }));
        match kind {
            EngineKind::Reference => Ok(Self::Reference),
            EngineKind::Dense if job.is_infinite() => unsuitable("the dense engine needs a finite board", "sparse"),
            EngineKind::Dense => dense::check_memory(job).map(|()| Self::Dense),
            // The other engines save work where cells do what they did before, which chance never lets them count on.
            EngineKind::Auto if job.chance.is_some() => dense::check_memory(job).map(|()| Self::Dense),
            EngineKind::Sparse | EngineKind::HashLife if job.chance.is_some() => {
                unsuitable(&format!("the {} engine cannot run noise or a synchrony below 1", kind.name()), "dense")
            }
            EngineKind::Sparse if !job.is_infinite() && job.rule.fills_empty_space() => {
                unsuitable("the sparse engine cannot run birth on zero neighbours on a finite board", "dense")
            }
            EngineKind::Sparse => sparse::check_memory(job, pattern).map(|()| Self::Sparse),
            EngineKind::HashLife if !job.board.is_unbounded() => {
                unsuitable("the hashlife engine needs an unbounded board", "auto")
            }
            EngineKind::HashLife if job.rule.range() > 1 => {
                unsuitable("the hashlife engine runs only rules of range 1", "sparse")
            }
            EngineKind::HashLife => Ok(Self::HashLife),
            EngineKind::Auto => {
                let pair = EnginePair::new(job, pattern)?;
                let could_leap = job.rule.range() == 1 && pair.first == Candidate::Sparse;
                Ok(match job.board.width().min(job.board.height()) {
                    Some(side) if could_leap && side >= HUGE_SIDE => Self::FarFromEdges { side },
                    _ => Self::Auto(pair),
                })
            }
        }
    }

    /// Whether the run starts on the dense engine.
    #[cfg(feature = "mpi")]
    pub fn is_dense(self) -> bool {
        matches!(self, Self::Dense | Self::Auto(EnginePair { first: Candidate::Dense, .. }))
    }
}

impl EnginePair {
    pub fn new(job: &Job, pattern: &Pattern) -> Result<Self> {
        let pair = match job.board.finite_area() {
            Some(area) => Self::on_finite_board(area.cells(), job, pattern)?,
            None if job.board.is_unbounded() && job.rule.range() == 1 => {
                // Tiles of bytes are so slow that only chaos is worth starting on them.
                let is_slow_as_tiles = matches!(*job.kernel()?, Kernel::Bytes(_)) && pattern.soup().is_none();
                if suits_tree(pattern) || is_slow_as_tiles {
                    Self { first: Candidate::HashLife, second: Some(Candidate::Sparse) }
                } else {
                    Self { first: Candidate::Sparse, second: Some(Candidate::HashLife) }
                }
            }
            None => Self { first: Candidate::Sparse, second: None },
        };
        if pair.first == Candidate::Sparse {
            sparse::check_memory(job, pattern)?;
        }
        Ok(pair)
    }

    fn on_finite_board(cells: f64, job: &Job, pattern: &Pattern) -> Result<Self> {
        let soup_cells = pattern.soup().map(|soup| soup.area().cells());
        let covered = soup_cells.unwrap_or_else(|| AREA_PER_LIVE_CELL * pattern.population().to_f64());
        let needs_dense = job.rule.fills_empty_space();
        let dense_fits = dense::check_memory(job);
        // If the dense engine does not fit, the sparse one can usually take over. But it cannot run birth on zero here,
        // and a soup over most of the board would take still more memory as tiles.
        if needs_dense || soup_cells.is_some_and(|soup| soup >= cells / 2.0) {
            dense_fits.clone()?;
        }
        let is_dense_only = needs_dense || cells <= SMALL_BOARD || job.board.has_unknown_joins();
        Ok(match dense_fits {
            Err(_) => Self { first: Candidate::Sparse, second: None },
            Ok(()) if is_dense_only => Self { first: Candidate::Dense, second: None },
            Ok(()) if cells <= SMALL_BOARD + BOARD_PER_COVERED_CELL * covered => {
                Self { first: Candidate::Dense, second: Some(Candidate::Sparse) }
            }
            Ok(()) => Self { first: Candidate::Sparse, second: Some(Candidate::Dense) },
        })
    }
}

/// Whether a pattern should start in HashLife, because it is a tree already or would be vast as tiles.
fn suits_tree(pattern: &Pattern) -> bool {
    match pattern.body() {
        Body::Tree(_) => true,
        Body::Runs(runs) => runs.population().to_f64() > LONG_RUN * (runs.size() + 1) as f64,
        Body::Raster(_) | Body::Soup(_) => false,
    }
}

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
