//! Pairs of machine words, for any other processor. The compiler makes vectors of them where it can.

use bytemuck::{Pod, Zeroable, cast};

use super::truth_table::by_cases;
use super::{SINGLE_BITS, Square, Task, Vector};

#[inline(never)]
pub(super) fn run<T: Task>(task: T) -> T::Output {
    task.run::<Portable>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Portable([u64; 2]);

const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;

/// Writes methods that must be inlined.
macro_rules! inlined {
    ($($method:item)*) => { $(#[inline(always)] $method)* };
}

impl Vector for Portable {
    inlined! {
        fn splat(lane: u64) -> Self { Self([lane; 2]) }
        fn and(self, other: Self) -> Self { Self([self.0[0] & other.0[0], self.0[1] & other.0[1]]) }
        fn or(self, other: Self) -> Self { Self([self.0[0] | other.0[0], self.0[1] | other.0[1]]) }
        fn xor(self, other: Self) -> Self { Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]]) }
        fn without(self, other: Self) -> Self { Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]]) }
        fn shift_left(self, bits: u32) -> Self { Self([self.0[0] << bits, self.0[1] << bits]) }
        fn shift_right(self, bits: u32) -> Self { Self([self.0[0] >> bits, self.0[1] >> bits]) }
        fn lanes_up(self) -> Self { Self([self.0[1], self.0[0]]) }
        fn lanes_down(self) -> Self { self.lanes_up() }
        fn look_up(table: &[u8; 64], square: Square<Self>) -> Self { by_cases(table, square) }
        fn is_zero(self) -> bool { self.0[0] | self.0[1] == 0 }

        fn add_lanes(self, other: Self) -> Self {
            Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
        }

        fn multiply_lanes(self, factor: u64) -> Self {
            Self([self.0[0].wrapping_mul(factor), self.0[1].wrapping_mul(factor)])
        }

        fn add_bytes(self, other: Self) -> Self {
            let [a, b]: [[u8; 16]; 2] = cast([self, other]);
            cast::<[u8; 16], _>(std::array::from_fn(|n| a[n].wrapping_add(b[n])))
        }

        fn shuffle_bytes(self, table: &[u8; 16]) -> Self {
            cast(cast::<_, [u8; 16]>(self).map(|index| if index < 0x80 { table[usize::from(index % 16)] } else { 0 }))
        }

        // The gate is taken as a polynomial in its inputs, whose coefficients are masks. With code for each table, the
        // compiler would take minutes to vectorise the pairs of words.
        fn tabulate<const N: usize>(mut table: u8, inputs: &[[Self; 3]; N]) -> [Self; N] {
            table ^= table << 1 & 0xaa;
            table ^= table << 2 & 0xcc;
            table ^= table << 4;
            let terms: [Self; 8] = std::array::from_fn(|n| Self::splat(u64::from(table >> n & 1) * u64::MAX));
            let mut outputs = [Self::splat(0); N];
            for (output, &[a, b, c]) in outputs.iter_mut().zip(inputs) {
                let low = c.and(terms[3]).xor(terms[2]).and(b).xor(c.and(terms[1]).xor(terms[0]));
                let high = c.and(terms[7]).xor(terms[6]).and(b).xor(c.and(terms[5]).xor(terms[4]));
                *output = a.and(high).xor(low);
            }
            outputs
        }

        // The multiplication moves the lowest bit of byte `n` to bit `n` of the top byte. No two terms of the product
        // overlap, so nothing carries.
        fn high_bits(self) -> u64 {
            let [low, high] = self.0.map(|word| (word.to_le() >> 7 & EVERY_BYTE).wrapping_mul(SINGLE_BITS.swap_bytes()) >> 56);
            low | high << 8
        }

        fn from_bits(bits: u64) -> Self {
            Self([bits, bits >> 8].map(|bits| {
                let singles = ((bits & 0xff) * EVERY_BYTE) & SINGLE_BITS;
                ((singles + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE).to_le()
            }))
        }
    }
}
