//! Plain machine words, for any other processor.

use super::{Task, Vector};

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<u64>()
}

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// Writes methods that must be inlined.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

impl Vector for u64 {
    inlined! {
        fn splat(lane: u64) -> Self { lane }
        fn and(self, other: Self) -> Self { self & other }
        fn or(self, other: Self) -> Self { self | other }
        fn xor(self, other: Self) -> Self { self ^ other }
        fn without(self, other: Self) -> Self { self & !other }
        fn shift_left(self, bits: u32) -> Self { self << bits }
        fn shift_right(self, bits: u32) -> Self { self >> bits }
        fn lanes_up(self) -> Self { self }
        fn lanes_down(self) -> Self { self }

        fn look_up(self, table: &[u8; 64]) -> Self {
            let mut bytes = self.to_ne_bytes();
            for byte in &mut bytes {
                *byte = table[usize::from(*byte % 64)];
            }
            Self::from_ne_bytes(bytes)
        }

        fn set_where_bit(self, bit: u8, mut bytes: Self, index: Self) -> Self {
            for digit in [2, 1, 0] {
                let is_set = (index >> digit & EVERY_BYTE) * 0xff;
                bytes = is_set.select(bytes >> (1 << digit), bytes);
            }
            self | ((bytes & EVERY_BYTE) * Self::from(bit))
        }
    }
}
