//! The generations at which boards are copied to the caller's array.

use num_integer::Integer;

use crate::base::{Count, Error, Result};

/// Either the last generation alone, or every frame from the start to it.
pub(super) struct Stops {
    pub frames: usize,
    /// The generations from the start to the last frame.
    pub generations: Count,
    /// The most generations that lie before a frame. Only the last frame may come sooner.
    pub longest_stride: Count,
    last_stride: Count,
}

impl Stops {
    pub fn only_last(generations: Count) -> Self {
        Self { frames: 1, longest_stride: generations.clone(), last_stride: generations.clone(), generations }
    }

    pub fn every(every: &Count, generations: Count) -> Result<Self> {
        let frames = count_frames(&generations, every)?;
        let too_many = || Error::limit(format!("no array can hold {frames} frames"));
        let frames = frames.to_u64().ok_or_else(too_many)? as usize;
        let last_stride = generations.saturating_sub(&Count(&every.0 * frames.saturating_sub(2)));
        Ok(Self { frames, longest_stride: every.min(&generations).clone(), last_stride, generations })
    }

    /// The generations to advance before a frame, or `None` if that frame is the start.
    pub fn stride_before(&self, frame: usize) -> Option<&Count> {
        if frame + 1 == self.frames { Some(&self.last_stride) } else { (frame > 0).then_some(&self.longest_stride) }
    }
}

/// The start, the generations that are a multiple of `every`, and the last one.
pub(super) fn count_frames(generations: &Count, every: &Count) -> Result<Count> {
    if every.is_zero() {
        return Err(Error::usage("frames must lie at least one generation apart"));
    }
    Ok(Count(generations.0.div_ceil(&every.0) + 1_u8))
}
