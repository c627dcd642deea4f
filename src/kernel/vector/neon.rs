//! 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::truth_table::{ByteLookup, by_lookup};
use super::{SINGLE_BITS, Square, Task, Vector, intrinsics, tabulate_by_jump};

pub(super) fn is_available() -> bool {
    cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Neon>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Neon(uint64x2_t);

impl Vector for Neon {
    const GROUP: usize = 4;

    tabulate_by_jump!("neon");

    intrinsics! {
    fn splat(lane: u64) -> Self { Self(vdupq_n_u64(lane)) }
    fn and(self, other: Self) -> Self { Self(vandq_u64(self.0, other.0)) }
    fn or(self, other: Self) -> Self { Self(vorrq_u64(self.0, other.0)) }
    fn xor(self, other: Self) -> Self { Self(veorq_u64(self.0, other.0)) }
    fn without(self, other: Self) -> Self { Self(vbicq_u64(self.0, other.0)) }
    fn shift_left(self, bits: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(bits.into()))) }
    fn shift_right(self, bits: u32) -> Self { Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits)))) }
    fn lanes_up(self) -> Self { Self(vextq_u64::<1>(self.0, self.0)) }
    fn lanes_down(self) -> Self { Self(vextq_u64::<1>(self.0, self.0)) }
    fn west(self, before: Self) -> Self { Self(vsriq_n_u64::<63>(vshlq_n_u64::<1>(self.0), before.0)) }
    fn east(self, after: Self) -> Self { Self(vsliq_n_u64::<63>(vshrq_n_u64::<1>(self.0), after.0)) }
    fn select(self, yes: Self, no: Self) -> Self { Self(vbslq_u64(self.0, yes.0, no.0)) }
    fn add_bytes(self, other: Self) -> Self { cast(vaddq_u8(cast(self), cast(other))) }
    fn add_lanes(self, other: Self) -> Self { Self(vaddq_u64(self.0, other.0)) }
    fn is_zero(self) -> bool { vmaxvq_u32(cast(self)) == 0 }

    fn shuffle_bytes(self, table: &[u8; 16]) -> Self {
        cast(vqtbl1q_u8(cast(*table), vandq_u8(cast(self), vdupq_n_u8(0x8f))))
    }

    fn high_bits(self) -> u64 {
        let bits = vandq_u8(vcltzq_s8(cast(self)), cast(Self::splat(SINGLE_BITS)));
        u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
    }

    fn from_bits(bits: u64) -> Self {
        let bytes = vcombine_u8(vdup_n_u8(bits as u8), vdup_n_u8((bits >> 8) as u8));
        cast(vminq_u8(vandq_u8(bytes, cast(Self::splat(SINGLE_BITS))), vdupq_n_u8(1)))
    }

    }

    /// NEON has no multiplication of 64 bits, so the lanes take turns in the ordinary registers.
    #[inline(always)]
    fn multiply_lanes(self, factor: u64) -> Self {
        let [low, high]: [u64; 2] = cast(self);
        cast([low.wrapping_mul(factor), high.wrapping_mul(factor)])
    }

    #[inline(always)]
    fn look_up(table: &[u8; 64], square: Square<Self>) -> Self {
        by_lookup(table, square)
    }

    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        let differ = a.xor(b);
        (differ.xor(c), differ.select(c, a))
    }
}

impl ByteLookup for Neon {
    intrinsics! {
        fn add_answers(self, bit: u32, table: &[u8; 64], rows: [Self; 3]) -> Self {
            let three_bits = vdupq_n_u8(7);
            let index = vsliq_n_u8::<3>(cast(rows[0]), vandq_u8(cast(rows[1]), three_bits));
            let named = vqtbl1q_u8(cast(Self::splat(SINGLE_BITS)), vandq_u8(cast(rows[2]), three_bits));
            cast(vbslq_u8(vdupq_n_u8(1 << bit), vtstq_u8(vqtbl4q_u8(cast(*table), index), named), cast(self)))
        }
    }
}
