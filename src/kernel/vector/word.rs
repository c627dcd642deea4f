//! The unit in which bit planes are stored, and the ways to move single cells between such units.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// The 64-bit lanes in a [`Word`].
pub(crate) const LANES: usize = 8;

/// A cache line of cells. It is one vector on AVX-512, two on AVX2 and four elsewhere, so the layout of a board does
/// not depend on the instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Word(pub [u64; LANES]);

/// One cell among some words, as 0 or 1. The bits are numbered lane by lane, and then word by word.
#[inline]
pub(crate) fn get_bit(words: &[Word], bit: usize) -> u64 {
    cast_slice::<_, u64>(words)[bit / 64] >> (bit % 64) & 1
}

/// Sets a cell, numbered as for [`get_bit`], to 0 or 1.
#[inline]
pub(crate) fn set_bit(words: &mut [Word], bit: usize, cell: u64) {
    let cells = &mut cast_slice_mut::<_, u64>(words)[bit / 64];
    *cells = *cells & !(1 << (bit % 64)) | cell << (bit % 64);
}

/// A copy of some bits from one word to another, alike in every lane.
///
/// All of the bits move by the same distance, so one rotation and one mask copy them together. This is how the
/// cells around a board, or around a part of one, are filled.
#[derive(Clone, Copy)]
pub(crate) struct BitCopy {
    /// The bits of the target that are replaced.
    mask: u64,
    /// How far the source is rotated to the left.
    rotation: u32,
}

impl BitCopy {
    /// Copies bit `from` to bit `to`. Without `from`, the source is to be an empty word, which clears the bit.
    pub fn new(from: Option<usize>, to: usize) -> Self {
        Self { mask: 1 << to, rotation: from.map_or(0, |from| (64 + to - from) as u32 % 64) }
    }

    /// The same copy in several places of a lane: `offsets` has a bit for how far to the right each lies.
    pub fn repeated(self, offsets: u64) -> Self {
        Self { mask: self.mask * offsets, ..self }
    }

    /// Takes on the bits of another copy between the same words if they move as far, and says whether it did.
    pub fn absorb(&mut self, other: Self) -> bool {
        let moves_alike = self.rotation == other.rotation;
        if moves_alike {
            self.mask |= other.mask;
        }
        moves_alike
    }

    #[inline(always)]
    pub fn apply(self, source: Word, target: &mut Word) {
        let mut result = *target;
        for lane in 0..LANES {
            result.0[lane] = result.0[lane] & !self.mask | source.0[lane].rotate_left(self.rotation) & self.mask;
        }
        *target = result;
    }
}
