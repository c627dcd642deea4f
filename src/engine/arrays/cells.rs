//! The types of number that an array of cells may have, and their conversion to states and back.

use bytemuck::{cast_slice, cast_slice_mut};

use self::sealed::Number;
use crate::kernel::Isa;
use crate::rule::State;

/// A type that an [`ArrayStepper`](crate::ArrayStepper) takes for cells: an unsigned integer of 8 to 64 bits, `f32` or
/// `f64`. A float is a state only if it is whole.
pub trait ArrayCell: Number {}

mod sealed {
    pub trait Number: bytemuck::Pod + PartialEq + From<u8> + std::fmt::Debug {
        /// The number itself if it is whole and from 0 to 255, and otherwise any byte.
        fn to_byte(self) -> u8;
    }
}

macro_rules! array_cells {
    ($($number:ty: $to_byte:expr;)*) => {$(
        impl ArrayCell for $number {}

        impl Number for $number {
            #[inline(always)]
            fn to_byte(self) -> u8 {
                $to_byte(self)
            }
        }
    )*};
}

// A cast of a float saturates, which keeps the compiler from vectorising it. Adding 1 / EPSILON instead moves the float's
// whole part to the lowest bits of its mantissa.
array_cells! {
    u8: |cell: u8| cell;
    u16: |cell: u16| cell as u8;
    u32: |cell: u32| cell as u8;
    u64: |cell: u64| cell as u8;
    f32: |cell: f32| (cell + 1.0 / f32::EPSILON).to_bits() as u8;
    f64: |cell: f64| (cell + 1.0 / f64::EPSILON).to_bits() as u8;
}

/// The conversions of one type of cell. They take an array as its bytes, so that no other code is compiled once for each
/// type.
#[derive(Clone, Copy)]
pub(super) struct Codec {
    /// The bytes of a cell.
    pub size: usize,
    /// Fills the states from the cells, and says whether every cell is a state from 0 to the given one.
    pub narrow: fn(Isa, &[u8], &mut [State], State) -> bool,
    /// Fills the cells from the states.
    pub widen: fn(Isa, &[State], &mut [u8]),
    /// The value of the first cell, for a message.
    pub describe: fn(&[u8]) -> String,
}

impl Codec {
    pub fn of<T: ArrayCell>() -> Self {
        let describe = |cells: &[u8]| format!("{:?}", cast_slice::<_, T>(cells)[0]);
        Self { size: size_of::<T>(), narrow: narrow::<T>, widen: widen::<T>, describe }
    }
}

fn narrow<T: ArrayCell>(isa: Isa, cells: &[u8], states: &mut [State], last: State) -> bool {
    isa.vectorized(
        #[inline(always)]
        || {
            // Unlike a search, which may stop at any cell, a loop that looks at them all is vectorised.
            let mut highest = 0;
            let mut are_bytes = true;
            for (state, &cell) in states.iter_mut().zip(cast_slice::<_, T>(cells)) {
                let byte = cell.to_byte();
                *state = byte;
                highest = highest.max(byte);
                are_bytes &= T::from(byte) == cell;
            }
            are_bytes && highest <= last
        },
    )
}

fn widen<T: ArrayCell>(isa: Isa, states: &[State], cells: &mut [u8]) {
    isa.vectorized(
        #[inline(always)]
        || {
            for (cell, &state) in cast_slice_mut::<_, T>(cells).iter_mut().zip(states) {
                *cell = state.into();
            }
        },
    );
}
