//! Steady motion, and how to notice it in a run's frames.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::Count;
use crate::base::geometry::{Bounds, Position};
use crate::simulation::End;

/// So far in this many generations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Velocity {
    displacement: Position,
    period: BigInt,
}

/// Where the live cells of one frame are.
#[derive(Clone, Debug)]
pub(super) struct FrameBounds {
    /// Generations since the first frame.
    pub time: Count,
    pub bounds: Bounds,
}

impl Velocity {
    pub fn of_loop(end: &End) -> Option<Self> {
        let End::Loop { period, displacement } = end else { return None };
        Some(Self { displacement: (*displacement).into(), period: period.0.clone().into() })
    }

    /// The shortest period after which every frame comes again, moved by the same amount.
    pub fn of(frames: &[FrameBounds]) -> Option<Self> {
        // The last frame may come sooner than the others did, and then says nothing.
        let stride = |pair: &[FrameBounds; 2]| pair[1].elapsed_since(&pair[0]);
        let is_cut_short = stride(frames.last_chunk()?) != stride(frames.first_chunk()?);
        let regular = &frames[..frames.len() - usize::from(is_cut_short)];
        (1..regular.len()).find_map(|lag| {
            let mut steps = regular.iter().zip(&regular[lag..]).map(|(early, late)| Self::between(early, late));
            let first = steps.next()??;
            steps.all(|step| step.as_ref() == Some(&first)).then_some(first)
        })
    }

    fn between(early: &FrameBounds, late: &FrameBounds) -> Option<Self> {
        let (from, to) = (&early.bounds, &late.bounds);
        ((&from.width, &from.height) == (&to.width, &to.height)).then(|| Self {
            displacement: Position { x: &to.corner.x - &from.corner.x, y: &to.corner.y - &from.corner.y },
            period: late.elapsed_since(early),
        })
    }

    /// How far the motion has gone at `time`, in `parts` to a cell, rounded down.
    pub fn distance(&self, time: &Count, parts: usize) -> Position {
        let along = |step: &BigInt| (step * BigInt::from(time.0.clone()) * parts).div_floor(&self.period);
        Position { x: along(&self.displacement.x), y: along(&self.displacement.y) }
    }

    /// The cells that a frame touches as seen by someone who moves at this velocity.
    pub fn relative(&self, FrameBounds { time, bounds }: &FrameBounds) -> Bounds {
        let exact = |step: &BigInt| step * BigInt::from(time.0.clone());
        let Position { x, y } = &self.displacement;
        let corner = Position {
            x: &bounds.corner.x - exact(x).div_ceil(&self.period),
            y: &bounds.corner.y - exact(y).div_ceil(&self.period),
        };
        let (end, behind) = (bounds.end(), self.distance(time, 1));
        Bounds::between(corner, &Position { x: end.x - behind.x, y: end.y - behind.y })
    }
}

impl FrameBounds {
    fn elapsed_since(&self, earlier: &Self) -> BigInt {
        self.time.saturating_sub(&earlier.time).max(1.into()).0.into()
    }
}
