//! The one place that decides which engine runs a job.

use super::job::Job;
use super::kind::EngineKind;
use super::{dense, sparse};
use crate::base::{Cause, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, Cells};

/// A board of this many cells is done sooner than anything could be decided about it.
const SMALL_BOARD: f64 = (1 << 16) as f64;
/// On a board with a shorter side, a pattern is never far enough from the edges for HashLife to pay.
const HUGE_SIDE: u64 = 1 << 13;
/// With more cells than this in each run, a tree is far smaller than tiles.
const LONG_RUN: f64 = (1 << 12) as f64;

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
    /// Decides, or refuses a job that the engine cannot run. No cell is computed or stored.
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
                let (pair, side) = (EnginePair::new(job, pattern)?, job.board.width().min(job.board.height()));
                Ok(
                    match side
                        .filter(|side| *side >= HUGE_SIDE && job.rule.range() == 1 && pair.first == Candidate::Sparse)
                    {
                        Some(side) => Self::FarFromEdges { side },
                        None => Self::Auto(pair),
                    },
                )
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
            None if job.board.is_unbounded() && job.rule.range() == 1 => match suits_tree(pattern) {
                true => Self { first: Candidate::HashLife, second: Some(Candidate::Sparse) },
                false => Self { first: Candidate::Sparse, second: Some(Candidate::HashLife) },
            },
            None => Self { first: Candidate::Sparse, second: None },
        };
        if pair.first == Candidate::Sparse {
            sparse::check_memory(job, pattern)?;
        }
        Ok(pair)
    }

    fn on_finite_board(cells: f64, job: &Job, pattern: &Pattern) -> Result<Self> {
        let soup_cells = pattern.soup().map(|soup| soup.area().cells());
        let covered = soup_cells.unwrap_or_else(|| 32.0 * pattern.population().to_f64());
        let (needs_dense, dense_fits) = (job.rule.fills_empty_space(), dense::check_memory(job));
        // A soup over most of the board takes more memory as tiles, so the dense engine's refusal stands.
        if needs_dense || soup_cells.is_some_and(|soup| soup >= cells / 2.0) {
            dense_fits.clone()?;
        }
        let is_dense_only = needs_dense || cells <= SMALL_BOARD || job.board.has_unknown_joins();
        Ok(match dense_fits {
            Err(_) => Self { first: Candidate::Sparse, second: None },
            Ok(()) if is_dense_only => Self { first: Candidate::Dense, second: None },
            Ok(()) if cells <= SMALL_BOARD + 4.0 * covered => {
                Self { first: Candidate::Dense, second: Some(Candidate::Sparse) }
            }
            Ok(()) => Self { first: Candidate::Sparse, second: Some(Candidate::Dense) },
        })
    }
}

fn suits_tree(pattern: &Pattern) -> bool {
    match pattern.body() {
        Body::Tree(_) => true,
        Body::Runs(runs) => runs.population().to_f64() > LONG_RUN * (runs.size() + 1) as f64,
        Body::Raster(_) | Body::Soup(_) => false,
    }
}
