//! Single cells among words, numbered lane by lane and word by word.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::kernel::Word;

#[inline]
pub(super) fn get(words: &[Word], bit: usize) -> u64 {
    cast_slice::<_, u64>(words)[bit / 64] >> (bit % 64) & 1
}

/// `cell` is 0 or 1.
#[inline]
pub(super) fn set(words: &mut [Word], bit: usize, cell: u64) {
    let cells = &mut cast_slice_mut::<_, u64>(words)[bit / 64];
    *cells = *cells & !(1 << (bit % 64)) | cell << (bit % 64);
}
