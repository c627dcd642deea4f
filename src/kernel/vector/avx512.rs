//! 512-bit vectors with three-input logic, funnel shifts and byte permutes: Ice Lake, Zen 4 and later.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::truth_table::{ByteLookup, by_lookup};
use super::{SINGLE_BITS, Square, Task, Vector, Word, intrinsics, tabulate_by_jump};

pub(super) fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512vpopcntdq")
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq")]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Avx512>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512(__m512i);

impl Avx512 {
    /// Puts all even lanes before all odd ones, this many times. That transposes a matrix with 2^`rounds` columns.
    #[inline(always)]
    fn unzip<const WORDS: usize>(words: &[Word; WORDS], rounds: u32) -> [Word; WORDS] {
        let mut words = *words;
        for _ in 0..rounds {
            let before = words;
            for n in 0..WORDS / 2 {
                let (even, odd) = Self::even_and_odd_lanes(cast(before[2 * n]), cast(before[2 * n + 1]));
                words[n] = cast(even);
                words[n + WORDS / 2] = cast(odd);
            }
        }
        words
    }

    /// The binary digits of the total of two rows.
    #[inline(always)]
    fn add_rows(upper: [Self; 2], lower: [Self; 2]) -> [Self; 3] {
        let (twos, fours) = Self::add3(upper[1], upper[0].and(lower[0]), lower[1]);
        [upper[0].xor(lower[0]), twos, fours]
    }

    intrinsics! {
        fn even_and_odd_lanes(a: __m512i, b: __m512i) -> (__m512i, __m512i) {
            let (even, odd) = (cast([0_u64, 2, 4, 6, 8, 10, 12, 14]), cast([1_u64, 3, 5, 7, 9, 11, 13, 15]));
            (_mm512_permutex2var_epi64(a, even, b), _mm512_permutex2var_epi64(a, odd, b))
        }
    }
}

impl Vector for Avx512 {
    const GROUP: usize = 4;

    tabulate_by_jump!("avx512f");

    intrinsics! {
    fn splat(lane: u64) -> Self { Self(_mm512_set1_epi64(lane as i64)) }
    fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
    fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
    fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
    fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
    fn shift_left(self, bits: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
    fn shift_right(self, bits: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
    fn lanes_up(self) -> Self { Self(_mm512_alignr_epi64::<7>(self.0, self.0)) }
    fn lanes_down(self) -> Self { Self(_mm512_alignr_epi64::<1>(self.0, self.0)) }

    fn west(self, before: Self) -> Self { Self(_mm512_shldi_epi64::<1>(self.0, before.0)) }
    fn east(self, after: Self) -> Self { Self(_mm512_shrdi_epi64::<1>(self.0, after.0)) }
    fn or_lanes(self) -> u64 { _mm512_reduce_or_epi64(self.0) as u64 }
    fn high_bits(self) -> u64 { _mm512_movepi8_mask(self.0) }
    fn from_bits(bits: u64) -> Self { Self(_mm512_maskz_set1_epi8(bits, 1)) }
    fn add_bytes(self, other: Self) -> Self { Self(_mm512_add_epi8(self.0, other.0)) }
    fn add_lanes(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
    fn multiply_lanes(self, factor: u64) -> Self { Self(_mm512_mullo_epi64(self.0, Self::splat(factor).0)) }
    fn is_zero(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) == 0 }

    fn shuffle_bytes(self, table: &[u8; 16]) -> Self {
        Self(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(*table)), self.0))
    }

    }

    #[inline(always)]
    fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: as for the methods of `intrinsics!`.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], square: Square<Self>) -> Self {
        by_lookup(table, square)
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        // 0xca is the table of `a ? b : c`.
        Self::logic::<0xca>(self, yes, no)
    }

    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        // 0x96 is the table of `a ^ b ^ c`. The carry is taken from that sum and not from `a`, so that both
        // instructions may overwrite an input.
        let ones = Self::logic::<0x96>(a, b, c);
        (ones, Self::logic::<0xb2>(b, ones, c))
    }

    #[inline(always)]
    fn total(upper: [Self; 2], lower: [Self; 2], third: [Self; 2]) -> [Self; 4] {
        let two_rows = Self::add_rows(upper, lower);
        let (twos, more) = Self::add3(two_rows[0].and(third[0]), two_rows[1], third[1]);
        [two_rows[0].xor(third[0]), twos, two_rows[2].xor(more), two_rows[2].and(more)]
    }

    /// This circuit was found by a search through all circuits of four gates.
    #[inline(always)]
    fn conway(cell: Self, upper: [Self; 2], lower: [Self; 2], third: [Self; 2]) -> Self {
        let two_rows = Self::add_rows(upper, lower);
        let high = Self::logic::<0xda>(third[1], two_rows[2], two_rows[1]);
        let low = Self::logic::<0xe6>(cell, third[0], two_rows[0]);
        Self::logic::<0xe0>(Self::logic::<0x43>(low, high, two_rows[2]), high, cell)
    }

    #[inline(always)]
    fn into_bands<const WORDS: usize>(rows: &[Word; WORDS]) -> [Word; WORDS] {
        Self::unzip(rows, WORDS.ilog2())
    }

    #[inline(always)]
    fn from_bands<const WORDS: usize>(bands: &[Word; WORDS]) -> [Word; WORDS] {
        Self::unzip(bands, Self::LANES.ilog2())
    }
}

impl ByteLookup for Avx512 {
    intrinsics! {
        fn add_answers(self, bit: u32, table: &[u8; 64], rows: [Self; 3]) -> Self {
            let index = Self(_mm512_set1_epi8(7)).select(rows[0], rows[1].shift_left(3));
            let named = _mm512_permutexvar_epi8(rows[2].0, Self::splat(SINGLE_BITS).0);
            let answers = _mm512_test_epi8_mask(_mm512_permutexvar_epi8(index.0, cast(*table)), named);
            Self(_mm512_mask_add_epi8(self.0, answers, self.0, _mm512_set1_epi8(1 << bit)))
        }
    }
}
