//! The automatic engine, which is made of the other engines and of wrappers around them.
//!
//! `race` lets two engines take turns, and gives most of the time to the faster. On a board with edges, `cycle` wraps
//! that, and skips ahead once the cells repeat. On a huge board, `far_from_edges` lies between the two, and ignores
//! the edges for as long as no life can reach them.

mod cycle;
mod far_from_edges;
mod race;

use self::cycle::{STRIDE, SkipCycles};
use self::far_from_edges::FarFromEdges;
use self::race::Race;
use super::choice::EnginePair;
use super::{Engine, Job};
use crate::base::Result;
use crate::pattern::Pattern;

/// A huge board is checked for a cycle after this many generations for each cell of its shorter side. A spaceship
/// takes a multiple of the side to go round, and this number is a multiple of the common periods.
const STRIDE_PER_SIDE: u64 = 120;

pub(super) fn start(job: &Job, pattern: &Pattern, pair: EnginePair) -> Result<Box<dyn Engine>> {
    let race = Box::new(Race::new(job, pattern, pair)?);
    Ok(SkipCycles::if_bounded(race, Race::boxed, job, STRIDE))
}

/// Starts on a huge, mostly empty board, whose shorter side is `side`.
pub(super) fn start_far_from_edges(job: &Job, pattern: &Pattern, side: u64) -> Result<Box<dyn Engine>> {
    let engine = FarFromEdges::boxed(job, pattern)?;
    Ok(SkipCycles::if_bounded(engine, FarFromEdges::boxed, job, side.saturating_mul(STRIDE_PER_SIDE)))
}
