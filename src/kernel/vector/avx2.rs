//! 256-bit vectors: Haswell, Zen and later.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use super::truth_table::{ByteLookup, by_lookup};
use super::{SINGLE_BITS, Square, Task, Vector, Word, intrinsics, tabulate_by_jump};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Avx2>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256i);

impl Avx2 {
    intrinsics! {
        // Looks up each byte of `index` in a table of 16.
        fn shuffle(table: __m128i, index: __m256i) -> __m256i {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), index)
        }

        fn transpose(rows: [__m256i; 4]) -> [__m256i; 4] {
            let (a, b) = (_mm256_unpacklo_epi64(rows[0], rows[1]), _mm256_unpackhi_epi64(rows[0], rows[1]));
            let (c, d) = (_mm256_unpacklo_epi64(rows[2], rows[3]), _mm256_unpackhi_epi64(rows[2], rows[3]));
            [
                _mm256_permute2x128_si256::<0x20>(a, c),
                _mm256_permute2x128_si256::<0x20>(b, d),
                _mm256_permute2x128_si256::<0x31>(a, c),
                _mm256_permute2x128_si256::<0x31>(b, d),
            ]
        }
    }
}

impl Vector for Avx2 {
    tabulate_by_jump!("avx2");

    intrinsics! {
    fn splat(lane: u64) -> Self { Self(_mm256_set1_epi64x(lane as i64)) }
    fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
    fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
    fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
    fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
    fn shift_left(self, bits: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
    fn shift_right(self, bits: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
    fn lanes_up(self) -> Self { Self(_mm256_permute4x64_epi64::<0b10_01_00_11>(self.0)) }
    fn lanes_down(self) -> Self { Self(_mm256_permute4x64_epi64::<0b00_11_10_01>(self.0)) }
    fn add_bytes(self, other: Self) -> Self { Self(_mm256_add_epi8(self.0, other.0)) }
    fn add_lanes(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
    fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) == 1 }

    // AVX2 multiplies only halves of 32 bits. The product of the two high halves lies wholly beyond the lane.
    fn multiply_lanes(self, factor: u64) -> Self {
        let lows = Self(_mm256_mul_epu32(self.0, Self::splat(factor).0));
        let low_by_high = Self(_mm256_mul_epu32(self.0, Self::splat(factor >> 32).0));
        let high_by_low = Self(_mm256_mul_epu32(self.shift_right(32).0, Self::splat(factor).0));
        lows.add_lanes(low_by_high.add_lanes(high_by_low).shift_left(32))
    }

    fn high_bits(self) -> u64 {
        (_mm256_movemask_epi8(self.0) as u32).into()
    }

    fn from_bits(bits: u64) -> Self {
        let byte_for_each_lane = cast([[0_u8; 8], [1; 8], [2; 8], [3; 8]]);
        let bytes = Self(_mm256_shuffle_epi8(Self::splat(bits).0, byte_for_each_lane));
        Self(_mm256_min_epu8(bytes.and(Self::splat(SINGLE_BITS)).0, _mm256_set1_epi8(1)))
    }

    }

    #[inline(always)]
    fn shuffle_bytes(self, table: &[u8; 16]) -> Self {
        Self(Self::shuffle(cast(*table), self.0))
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], square: Square<Self>) -> Self {
        by_lookup(table, square)
    }

    #[inline(always)]
    fn into_bands<const WORDS: usize>(rows: &[Word; WORDS]) -> [Word; WORDS] {
        let mut bands = *rows;
        let band = WORDS / 2;
        let (from, to): (&[__m256i], &mut [[__m256i; 4]]) = (cast_slice(rows), cast_slice_mut(&mut bands));
        for n in 0..band {
            to[n] = Self::transpose([from[n], from[band + n], from[2 * band + n], from[3 * band + n]]);
        }
        bands
    }

    #[inline(always)]
    fn from_bands<const WORDS: usize>(bands: &[Word; WORDS]) -> [Word; WORDS] {
        let mut rows = *bands;
        let band = WORDS / 2;
        let (from, to): (&[[__m256i; 4]], &mut [__m256i]) = (cast_slice(bands), cast_slice_mut(&mut rows));
        for n in 0..band {
            [to[n], to[band + n], to[2 * band + n], to[3 * band + n]] = Self::transpose(from[n]);
        }
        rows
    }
}

impl ByteLookup for Avx2 {
    intrinsics! {
        // A shuffle reaches only 16 of the 64 entries. So each quarter of the table is looked up by the north row and
        // the middle row's west cell, and that row's other two cells choose among the four results.
        fn add_answers(self, _bit: u32, table: &[u8; 64], rows: [Self; 3]) -> Self {
            let ([a, b, c, d], three_bits): ([__m128i; 4], _) = (cast(*table), Self(_mm256_set1_epi8(7)));
            let (north, middle, south) = (rows[0].and(three_bits), rows[1].and(three_bits), rows[2].and(three_bits));
            let index = north.or(middle.shift_left(3)).0;
            let cell = middle.shift_left(6).0;
            let east = middle.shift_left(5).0;
            let low = _mm256_blendv_epi8(Self::shuffle(a, index), Self::shuffle(b, index), cell);
            let high = _mm256_blendv_epi8(Self::shuffle(c, index), Self::shuffle(d, index), cell);
            let named = _mm256_shuffle_epi8(Self::splat(SINGLE_BITS).0, south.0);
            let answers = _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_blendv_epi8(low, high, east), named), named);
            // The mean with 0 or 255 moves the earlier answers down by a bit, and puts this one on top.
            Self(_mm256_avg_epu8(self.0, answers))
        }
    }
}
