//! Between rows as they are read and written, and rows in [strided](super::CellOrder::Strided) order.
//!
//! In a strided row of `n` words, bit `b` of word `c` is cell `b * n + c`. So the row is cut into 64
//! pieces of `n` cells, and those are transposed.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Isa;
use super::vector::{LANES, Task, Vector, Word};

/// The most words in a strided row.
pub(crate) const LONGEST_STRIDE: usize = 32;

impl Isa {
    /// Puts the row in each lane of `words` into strided order.
    pub fn stride(self, words: &mut [Word]) {
        self.run(Reorder::<true>(words));
    }

    /// Undoes [`Isa::stride`].
    pub fn unstride(self, words: &mut [Word]) {
        self.run(Reorder::<false>(words));
    }
}

struct Reorder<'a, const STRIDES: bool>(&'a mut [Word]);

impl<const STRIDES: bool> Task for Reorder<'_, STRIDES> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (count, parts) = (self.0.len(), LANES / V::LANES);
        let (side, piece) = (count.next_power_of_two(), V::splat((1 << count) - 1));
        for part in 0..parts {
            // Squares of `side` by `side` bits, abreast. Piece `b` is in row `b % side` of square `b / side`.
            let (mut packed, mut squares) = ([V::splat(0); LONGEST_STRIDE + 1], [V::splat(0); LONGEST_STRIDE + 1]);
            for (c, source) in if STRIDES { &mut packed } else { &mut squares }[..count].iter_mut().enumerate() {
                *source = cast_slice(self.0)[c * parts + part];
            }
            if !STRIDES {
                transpose(&mut squares[..side]);
            }
            for b in 0..64 {
                let (word, bit, row) = (b * count / 64, (b * count % 64) as u32, b & (side - 1));
                let (square, straddles) = ((b - row) as u32, bit as usize + count > 64);
                if STRIDES {
                    let mut cells = packed[word].shift_right(bit);
                    if straddles {
                        cells = cells.or(packed[word + 1].shift_left(64 - bit));
                    }
                    squares[row] = squares[row].or(cells.and(piece).shift_left(square));
                } else {
                    let cells = squares[row].shift_right(square).and(piece);
                    packed[word] = packed[word].or(cells.shift_left(bit));
                    if straddles {
                        packed[word + 1] = cells.shift_right(64 - bit);
                    }
                }
            }
            if STRIDES {
                transpose(&mut squares[..side]);
            }
            for (c, target) in if STRIDES { &squares } else { &packed }[..count].iter().enumerate() {
                cast_slice_mut(self.0)[c * parts + part] = *target;
            }
        }
    }
}

/// Transposes squares of bits that lie abreast, by exchanging ever larger blocks across the diagonal.
#[inline(always)]
fn transpose<V: Vector>(rows: &mut [V]) {
    let mut size = 1;
    while size < rows.len() {
        let low_blocks = V::splat(u64::MAX / ((1 << size) + 1));
        for rows in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = rows.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differs = upper.shift_right(size as u32).xor(*lower).and(low_blocks);
                (*upper, *lower) = (upper.xor(differs.shift_left(size as u32)), lower.xor(differs));
            }
        }
        size *= 2;
    }
}
