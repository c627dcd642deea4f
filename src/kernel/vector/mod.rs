//! One small vector interface, with a file for each instruction set.
//!
//! A kernel is a [`Task`], whose code is generic over [`Vector`]. `isa` finds out what the processor has, and runs the
//! task with the vector type of `avx512`, `avx2`, `neon` or `portable`. `gates` and `truth_table` are methods that
//! those share, and `word` is the unit of storage.
//!
//! Everything here is inlined into a few large functions, so it decides how long the crate takes to compile. Choose
//! between constants with `if const` or `match const`, for then the compiler never sees the other branches.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod gates;
mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod truth_table;
pub(super) mod word;

pub(crate) use isa::Isa;
pub(super) use word::{LANES, Word};

use bytemuck::Pod;

use self::gates::Formula;

/// One row of each cell's 3x3 square, in the two forms that circuits read.
#[derive(Clone, Copy)]
pub(super) struct Triples<V> {
    /// The west cell, the middle one and the east one.
    pub cells: [V; 3],
    /// The same cells side by side, as indexes for a byte shuffle. In vector `n`, the low three bits of each nibble are
    /// the row around that nibble's cell `n`.
    pub nibbles: [V; 4],
}

impl<V: Vector> Triples<V> {
    #[inline(always)]
    pub fn new(cells @ [west, cell, east]: [V; 3]) -> Self {
        let even_bits = V::splat(0x5555_5555_5555_5555);
        let low_pairs = V::splat(0x3333_3333_3333_3333);
        // Pairs of bits with the west and the middle cell, first for the even cells and then for the odd ones.
        let even = even_bits.select(west, cell.shift_left(1));
        let odd = even_bits.select(west.shift_right(1), cell);
        let nibbles = [
            low_pairs.select(even, east.shift_left(2)),
            low_pairs.select(odd, east.shift_left(1)),
            low_pairs.select(even.shift_right(2), east),
            low_pairs.select(odd.shift_right(2), east.shift_right(1)),
        ];
        Self { cells, nibbles }
    }
}

/// The north, middle and south rows.
type Square<V> = [Triples<V>; 3];

/// Lanes of 64 cells each, with the leftmost cell in the lowest bit.
///
/// Implementations, and all code generic over them, are `#[inline(always)]` and free of closures:
/// only what is inlined into [`Isa::run`] is compiled for the wider instructions.
pub(super) trait Vector: Pod {
    const LANES: usize = size_of::<Self>() / 8;
    /// The rows that are best advanced together: 2, or 4 where there are 32 registers to hold them.
    const GROUP: usize = 2;

    fn splat(lane: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Each lane moved to the next higher one. The highest moves to the lowest.
    fn lanes_up(self) -> Self;
    /// Each lane moved to the next lower one. The lowest moves to the highest.
    fn lanes_down(self) -> Self;
    /// The highest bit of each byte, from the lowest bit up.
    fn high_bits(self) -> u64;
    /// Spreads `bits` over the bytes, from the lowest up, so that each byte is 0 or 1.
    fn from_bits(bits: u64) -> Self;
    /// The sum of each lane and the other's, modulo 2^64.
    fn add_lanes(self, other: Self) -> Self;
    /// The product of each lane and `factor`, modulo 2^64.
    fn multiply_lanes(self, factor: u64) -> Self;
    /// Whether no bit is set.
    fn is_zero(self) -> bool;
    /// The sum of each byte and the other's, without carries between them.
    fn add_bytes(self, other: Self) -> Self;
    /// Replaces each byte with the entry of `table` that its low four bits name, or with 0 if its highest bit is set.
    fn shuffle_bytes(self, table: &[u8; 16]) -> Self;
    /// Each cell's answer in a table of all 3x3 squares, which is laid out as `truth_table` describes.
    fn look_up(table: &[u8; 64], square: Square<Self>) -> Self;
    /// [`Vector::logic`] with a table that is not known until run time, for up to four sets of inputs.
    fn tabulate<const N: usize>(table: u8, inputs: &[[Self; 3]; N]) -> [Self; N];

    /// Each cell's west neighbour, given the 64 cells before.
    #[inline(always)]
    fn west(self, before: Self) -> Self {
        self.shift_left(1).or(before.shift_right(63))
    }

    /// Each cell's east neighbour, given the 64 cells after.
    #[inline(always)]
    fn east(self, after: Self) -> Self {
        self.shift_right(1).or(after.shift_left(63))
    }

    /// `yes` where `self` is set, and `no` elsewhere.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        self.and(yes.xor(no)).xor(no)
    }

    /// The ones and the twos of the sum of three bits.
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        let differ = a.xor(b);
        (differ.xor(c), a.and(b).or(differ.and(c)))
    }

    /// Any gate of three inputs: each bit of the result is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        /// One of the formula's gates of two inputs.
        macro_rules! gate {
            ($gate:ident, $p:expr, $q:expr) => {{
                let (p, q): (Self, Self) = ($p, $q);
                match const { Formula::of(TABLE as u8).$gate } {
                    0b0000 => Self::splat(0),
                    0b0010 => q.without(p),
                    0b0100 => p.without(q),
                    0b0110 => p.xor(q),
                    0b1000 => p.and(q),
                    0b1010 => q,
                    0b1100 => p,
                    _ => p.or(q),
                }
            }};
        }
        let [pivot, x, y] = match const { Formula::of(TABLE as u8).pivot } {
            0 => [a, b, c],
            1 => [b, c, a],
            _ => [c, a, b],
        };
        let output = gate!(outer, gate!(first, x, y), gate!(inner, pivot, gate!(second, x, y)));
        if const { TABLE & 1 == 1 } { output.xor(Self::splat(u64::MAX)) } else { output }
    }

    /// The four binary digits of the total of a 3x3 square, from the two digits of each row's total.
    ///
    /// Two squares, one above the other, share the rows `upper` and `lower`, so a gate that reads only those serves
    /// both. This circuit and that of [`Vector::conway`] were found by a search for the fewest gates, in which such
    /// gates count half.
    #[inline(always)]
    fn total(upper: [Self; 2], lower: [Self; 2], third: [Self; 2]) -> [Self; 4] {
        let (odd_ones, odd_twos) = (upper[0].xor(lower[0]), upper[1].xor(lower[1]));
        let with_carry = odd_twos.xor(upper[0].or(lower[0])).xor(odd_ones.without(third[0]));
        let flips = third[1].xor(odd_twos).and(with_carry);
        let (fours, eights) = (flips.xor(upper[1].or(lower[1])), flips.and(upper[1].and(lower[1])));
        [odd_ones.xor(third[0]), with_carry.xor(third[1]), fours, eights]
    }

    /// Life's next state for `cell`, which lies in the `upper` or the `lower` row. It is alive if the total of its 3x3
    /// square is 3, unchanged if that is 4, and else dead.
    #[inline(always)]
    fn conway(cell: Self, upper: [Self; 2], lower: [Self; 2], third: [Self; 2]) -> Self {
        let odd_twos = upper[1].xor(lower[1]);
        let outer_differ = upper[0].xor(third[0]);
        let ones_differ = outer_differ.or(upper[0].xor(lower[0]));
        let is_odd_or_alive = outer_differ.xor(lower[0]).or(cell);
        let is_near = upper[1].and(lower[1]).xor(ones_differ.or(lower[0].xor(odd_twos)));
        is_odd_or_alive.and(is_near).without(third[1].xor(odd_twos).xor(ones_differ))
    }

    /// All lanes joined by `or`.
    #[inline(always)]
    fn or_lanes(self) -> u64 {
        let mut all = 0;
        for lane in bytemuck::cast_slice::<Self, u64>(&[self]) {
            all |= lane;
        }
        all
    }

    /// Reorders 32 or 64 rows so that each lane has a band of consecutive ones, and the rows above and
    /// below a vector's are simply the vectors before and after it.
    #[inline(always)]
    fn into_bands<const WORDS: usize>(rows: &[Word; WORDS]) -> [Word; WORDS] {
        transpose(rows, Self::LANES)
    }

    /// Undoes [`Vector::into_bands`].
    #[inline(always)]
    fn from_bands<const WORDS: usize>(bands: &[Word; WORDS]) -> [Word; WORDS] {
        transpose(bands, WORDS * LANES / Self::LANES)
    }
}

/// Takes the lanes of `matrix` as `height` rows of equal length, and lists them column by column.
#[inline(always)]
fn transpose<const WORDS: usize>(matrix: &[Word; WORDS], height: usize) -> [Word; WORDS] {
    let mut transposed = [Word::default(); WORDS];
    let (from, to): (&[u64], &mut [u64]) = (bytemuck::cast_slice(matrix), bytemuck::cast_slice_mut(&mut transposed));
    let width = WORDS * LANES / height;
    for n in 0..WORDS * LANES {
        to[n] = from[n % height * width + n / height];
    }
    transposed
}

/// Work that is written once, for any vector.
pub(super) trait Task {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Writes vector methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: these intrinsics touch no memory, and need only the instructions that `run`
            // enables. The type is private to its file, so it is reached through `run` alone.
            unsafe { $body }
        }
    )*};
}
use intrinsics;

/// Writes [`Vector::tabulate`] with code for each of the 256 tables. One jump serves all the inputs, and as it goes
/// to the same place every time, the processor predicts it.
///
/// The kernels hold thousands of copies of these cases. So a case has no loop, and is not `#[inline(always)]`: as a
/// function with the given instructions enabled, it is optimised once, and only its few gates are then inlined.
macro_rules! tabulate_by_jump {
    ($instructions:literal) => {
        #[inline(always)]
        fn tabulate<const N: usize>(table: u8, inputs: &[[Self; 3]; N]) -> [Self; N] {
            #[target_feature(enable = $instructions)]
            #[inline]
            fn case<V: Vector, const TABLE: i32, const N: usize>(inputs: &[[V; 3]; N], outputs: &mut [V; N]) {
                const { assert!(N <= 4) };
                seq_macro::seq!(ROW in 0..4 {
                    if const { ROW < N } {
                        outputs[ROW] = V::logic::<TABLE>(inputs[ROW][0], inputs[ROW][1], inputs[ROW][2]);
                    }
                });
            }

            let mut outputs = [Self::splat(0); N];
            // SAFETY: the instructions are among those that `run` enables, and the type is reached through `run` alone.
            unsafe {
                seq_macro::seq!(TABLE in 0..=255 {
                    match table {
                        #(TABLE => case::<Self, TABLE, N>(inputs, &mut outputs),)*
                    }
                });
            }
            outputs
        }
    };
}
use tabulate_by_jump;

/// Eight bytes, of which byte `n` has only bit `n` set.
const SINGLE_BITS: u64 = 0x8040_2010_0804_0201;
