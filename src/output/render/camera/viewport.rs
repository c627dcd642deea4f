//! A window on the cells, and the ways that it can move from frame to frame.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::Count;
use crate::base::geometry::{Bounds, Position};
use crate::simulation::{End, Snapshot};

/// A window of one size, and the way it moves.
pub(in crate::output) struct Viewport {
    pub(super) window: Bounds,
    pub(super) motion: Motion,
}

pub(super) enum Motion {
    Fixed,
    /// The window moves at a spaceship's own velocity, starting at the generation `since` of the first frame.
    Steady {
        velocity: Velocity,
        since: Count,
    },
    /// The window moves only as far as it must to keep the pattern and its margin in sight, so that it does not jitter.
    Pushed {
        margin: u32,
    },
}

/// Where the window is in one frame.
pub(in crate::output::render) struct Aim {
    /// The top left cell.
    pub corner: Position,
    /// The pixels by which the window has moved on from that cell, to the right and down.
    pub offset: (usize, usize),
}

impl Viewport {
    /// The window, which may move on from there.
    pub fn window(&self) -> &Bounds {
        &self.window
    }

    /// Grows the window about its middle, until it is as large as another.
    pub fn widen(&mut self, other: &Bounds) {
        self.window = widened(&self.window, other);
    }

    /// Keeps only the middle of the window, if that is wider or higher than this. Opposite sides lose the same
    /// number of cells, so one more than was asked for may stay.
    pub fn narrow(&mut self, width: &Count, height: &Count) {
        let Bounds { corner, width: own_width, height: own_height } = &mut self.window;
        for (start, own, most) in [(&mut corner.x, own_width, width), (&mut corner.y, own_height, height)] {
            let cut = own.saturating_sub(most).0 / 2_u8;
            own.0 -= &cut * 2_u8;
            *start += BigInt::from(cut);
        }
    }

    /// Whether the window can be between two cells.
    pub fn moves_smoothly(&self) -> bool {
        matches!(self.motion, Motion::Steady { .. })
    }

    /// Moves the window for the next frame, in which a cell is `pixels` wide.
    pub(in crate::output::render) fn aim(&mut self, frame: &Snapshot<'_>, pixels: usize) -> Aim {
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

/// A steady motion: the `displacement` in cells that is covered in each `period` of generations.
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
    /// The velocity of a run that is one period of a loop.
    pub fn of_loop(end: &End) -> Option<Self> {
        let End::Loop { period, displacement } = end else { return None };
        Some(Self { displacement: (*displacement).into(), period: period.0.clone().into() })
    }

    /// Finds the velocity from the bounds of the frames alone. It looks for the shortest lag after which the bounds of
    /// every frame come again with the same size, all moved by the same amount.
    pub fn of(frames: &[FrameBounds]) -> Option<Self> {
        // The last frame may come sooner than the others did, as in generations 0, 4, 8 and 10. It is then left out.
        let stride = |pair: &[FrameBounds; 2]| pair[1].elapsed_since(&pair[0]);
        let is_cut_short = stride(frames.last_chunk()?) != stride(frames.first_chunk()?);
        let regular = &frames[..frames.len() - usize::from(is_cut_short)];
        (1..regular.len()).find_map(|lag| {
            let mut steps = regular.iter().zip(&regular[lag..]).map(|(early, late)| Self::between(early, late));
            let first = steps.next()??;
            steps.all(|step| step.as_ref() == Some(&first)).then_some(first)
        })
    }

    /// The motion from one frame to a later one, if their bounds have the same size.
    fn between(early: &FrameBounds, late: &FrameBounds) -> Option<Self> {
        let (from, to) = (&early.bounds, &late.bounds);
        ((&from.width, &from.height) == (&to.width, &to.height)).then(|| Self {
            displacement: Position { x: &to.corner.x - &from.corner.x, y: &to.corner.y - &from.corner.y },
            period: late.elapsed_since(early),
        })
    }

    /// How far the motion has gone after `time` generations, rounded down. The unit is a cell divided into this many
    /// `parts`.
    pub fn distance(&self, time: &Count, parts: usize) -> Position {
        let along = |step: &BigInt| (step * BigInt::from(time.0.clone()) * parts).div_floor(&self.period);
        Position { x: along(&self.displacement.x), y: along(&self.displacement.y) }
    }

    /// The cells that a frame touches, as seen from a window that moves at this velocity. The window may be between two
    /// cells, so the bounds are rounded outwards.
    pub fn relative(&self, FrameBounds { time, bounds }: &FrameBounds) -> Bounds {
        let exact = |step: &BigInt| step * BigInt::from(time.0.clone());
        let Position { x, y } = &self.displacement;
        let corner = Position {
            x: &bounds.corner.x - exact(x).div_ceil(&self.period),
            y: &bounds.corner.y - exact(y).div_ceil(&self.period),
        };
        let end = bounds.end();
        let behind = self.distance(time, 1);
        Bounds::between(corner, &Position { x: end.x - behind.x, y: end.y - behind.y })
    }
}

impl FrameBounds {
    fn elapsed_since(&self, earlier: &Self) -> BigInt {
        self.time.saturating_sub(&earlier.time).max(1.into()).0.into()
    }
}
