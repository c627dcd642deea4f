//! Which cells each frame shows.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::velocity::Velocity;
use crate::base::Count;
use crate::base::geometry::{Bounds, Position};
use crate::simulation::Snapshot;

/// A window of one size, and the way it moves.
pub(in crate::output) struct Viewport {
    pub(super) window: Bounds,
    pub(super) motion: Motion,
}

pub(super) enum Motion {
    Fixed,
    /// At a spaceship's own speed, from the generation of the first frame on.
    Steady {
        velocity: Velocity,
        since: Count,
    },
    /// Only as far as it must to keep the pattern in sight, so that it never jitters.
    Pushed {
        margin: u32,
    },
}

/// Where a camera points in one frame.
pub(super) struct Aim {
    pub corner: Position,
    /// The pixels by which it has moved on towards the next cell.
    pub offset: (usize, usize),
}

impl Viewport {
    pub fn size(&self) -> (&Count, &Count) {
        (&self.window.width, &self.window.height)
    }

    /// Keeps only the middle of the window, if that is wider or higher than this. Opposite sides lose as much.
    pub fn narrow(&mut self, width: &Count, height: &Count) {
        let Bounds { corner, width: own_width, height: own_height } = &mut self.window;
        for (start, own, most) in [(&mut corner.x, own_width, width), (&mut corner.y, own_height, height)] {
            let cut = own.saturating_sub(most).0 / 2_u8;
            own.0 -= &cut * 2_u8;
            *start += BigInt::from(cut);
        }
    }

    /// Whether it is ever between cells.
    pub fn moves_smoothly(&self) -> bool {
        matches!(self.motion, Motion::Steady { .. })
    }

    /// Turns to the next frame, in which a cell is `pixels` wide.
    pub(super) fn aim(&mut self, frame: &Snapshot<'_>, pixels: usize) -> Aim {
        match &self.motion {
            Motion::Fixed => {}
            Motion::Steady { velocity, since } => {
                let distance = velocity.distance(&frame.generation.saturating_sub(since), pixels);
                let [(x, right), (y, down)] = [distance.x, distance.y].map(|d| d.div_mod_floor(&pixels.into()));
                let corner = Position { x: x + &self.window.corner.x, y: y + &self.window.corner.y };
                return Aim { corner, offset: (right.to_usize().unwrap_or(0), down.to_usize().unwrap_or(0)) };
            }
            Motion::Pushed { margin } => {
                if let Some(live) = frame.bounds() {
                    push_over(&mut self.window, &live.grown(*margin));
                }
            }
        }
        Aim { corner: self.window.corner.clone(), offset: (0, 0) }
    }
}

/// `area` grown about its middle, until it is as wide and as high as `other`.
pub(in crate::output) fn widened(area: &Bounds, other: &Bounds) -> Bounds {
    let (width, height) = ((&area.width).max(&other.width).clone(), (&area.height).max(&other.height).clone());
    let start = |start: &BigInt, old: &Count, new: &Count| start - BigInt::from(&new.0 / 2_u8 - &old.0 / 2_u8);
    let corner =
        Position { x: start(&area.corner.x, &area.width, &width), y: start(&area.corner.y, &area.height, &height) };
    Bounds { corner, width, height }
}

/// Moves `window` the shortest way that puts `area` in it.
fn push_over(window: &mut Bounds, area: &Bounds) {
    let (window_end, area_end) = (window.end(), area.end());
    let push = |start: &mut BigInt, overhang: BigInt, limit: &BigInt| {
        *start = (&*start + overhang.max(BigInt::ZERO)).min(limit.clone());
    };
    push(&mut window.corner.x, area_end.x - window_end.x, &area.corner.x);
    push(&mut window.corner.y, area_end.y - window_end.y, &area.corner.y);
}
