//! Two machine words, which the compiler joins into whatever 128-bit vectors every processor of the
//! target has.

use bytemuck::{Pod, Zeroable, cast};

use super::{Task, Vector};

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Portable>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Portable(u64, u64);

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

impl Portable {
    /// All of each byte whose lowest bit is set.
    #[inline(always)]
    fn whole_bytes(self) -> Self {
        Self((self.0 & EVERY_BYTE) * 255, (self.1 & EVERY_BYTE) * 255)
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn splat(lane: u64) -> Self {
        Self(lane, lane)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0, self.1 & !other.1)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(self.0 << bits, self.1 << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(self.0 >> bits, self.1 >> bits)
    }

    #[inline(always)]
    fn lanes_up(self) -> Self {
        Self(self.1, self.0)
    }

    #[inline(always)]
    fn lanes_down(self) -> Self {
        Self(self.1, self.0)
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        let mut bytes: [u8; 16] = cast(self);
        for byte in &mut bytes {
            *byte = table[usize::from(*byte % 64)];
        }
        cast(bytes)
    }

    #[inline(always)]
    fn set_where_bit(self, bit: u8, mut bytes: Self, index: Self) -> Self {
        for digit in [2, 1, 0] {
            bytes = index.shift_right(digit).whole_bytes().select(bytes.shift_right(1 << digit), bytes);
        }
        self.or(bytes.and(Self::splat(EVERY_BYTE)).shift_left(bit.trailing_zeros()))
    }
}
