//! One step of a block of cells. All vector code, and all `unsafe`, lives here.
//!
//! A rule is compiled into a [`Kernel`], which advances three shapes of block: the panels of a dense
//! board, the tiles of sparse space, and the leaves of a HashLife tree.
#![allow(unsafe_code)]

mod block;
mod circuit;
mod compile;
mod decay;
mod lookup;
mod memory;
mod packing;
mod panel;
mod squares;
mod sums;
mod vector;
mod windows;

pub(crate) use memory::{Arena, prefetch, prefetch_for_later};
pub(crate) use packing::{Encoding, Packing};
pub(crate) use squares::{Changes, MARGIN, TILE_SIDE, TileBatch};
pub(crate) use vector::{Isa, LANES, Word};
pub(crate) use windows::Windows;

use self::circuit::Circuit;
use self::decay::Decay;
use self::lookup::Lookup;
use self::sums::Sums;
use crate::rule::State;

/// A rule in the form that runs fastest.
pub(crate) enum Kernel {
    Bits(BitKernel),
    Bytes(ByteKernel),
}

/// Runs a range-1 rule of two states, or one that decays, on bit planes.
pub(crate) struct BitKernel {
    pub isa: Isa,
    /// One circuit, or one for even and one for odd generations.
    phases: Vec<Circuit>,
    decay: Option<Decay>,
}

/// Runs any other rule on a byte for each cell.
pub(crate) struct ByteKernel {
    isa: Isa,
    pub range: usize,
    phases: Vec<BytePhase>,
}

enum BytePhase {
    Lookup(Lookup),
    Sums(Sums),
}

/// Rows of `width` states that start `stride` apart.
pub(crate) struct Rows<'a> {
    pub states: &'a mut [State],
    pub width: usize,
    pub stride: usize,
}

/// Working space that a thread reuses from one block to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    window: Vec<State>,
    next: Vec<State>,
    sums: sums::Scratch,
}

impl Kernel {
    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Bits(kernel) => Encoding::Planes(kernel.planes()),
            Self::Bytes(_) => Encoding::Bytes,
        }
    }

    pub fn isa(&self) -> Isa {
        match self {
            Self::Bits(kernel) => kernel.isa,
            Self::Bytes(kernel) => kernel.isa,
        }
    }

    /// For code that was chosen because the kernel is of this kind.
    pub fn bits(&self) -> &BitKernel {
        let Self::Bits(kernel) = self else { unreachable!("a grid of bits has a kernel of bits") };
        kernel
    }

    /// For code that was chosen because the kernel is of this kind.
    pub fn bytes(&self) -> &ByteKernel {
        let Self::Bytes(kernel) = self else { unreachable!("a grid of bytes has a kernel of bytes") };
        kernel
    }

    /// How far a change can travel in one generation.
    pub fn range(&self) -> usize {
        match self {
            Self::Bits(_) => 1,
            Self::Bytes(kernel) => kernel.range,
        }
    }

    /// Whether odd generations follow another rule than even ones.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Bits(kernel) => kernel.phases.len() > 1,
            Self::Bytes(kernel) => kernel.phases.len() > 1,
        }
    }

    /// The method and the instruction set, for people to read.
    pub fn describe(&self) -> String {
        match self {
            Self::Bits(kernel) if kernel.planes() > 1 => {
                format!("{} on {} bit planes, {}", kernel.phases[0].name(), kernel.planes(), kernel.isa)
            }
            Self::Bits(kernel) => format!("{}, {}", kernel.phases[0].name(), kernel.isa),
            Self::Bytes(kernel) => match kernel.phases[0] {
                BytePhase::Lookup(_) => "remembered transitions".to_owned(),
                BytePhase::Sums(_) => format!("running sums, {}", kernel.isa),
            },
        }
    }
}

impl BitKernel {
    /// The planes that a cell's state takes: one for life, and the rest for its stage of decay.
    pub fn planes(&self) -> usize {
        1 + self.decay.map_or(0, Decay::planes)
    }
}

impl ByteKernel {
    /// Fills `next` from a `window` that is larger by the range on every side.
    pub fn step(&self, window: &[State], next: Rows<'_>, odd: bool, scratch: &mut Scratch) {
        match &self.phases[usize::from(odd) % self.phases.len()] {
            BytePhase::Lookup(lookup) => lookup.step(window, next),
            BytePhase::Sums(sums) => sums.step(self.isa, window, next, &mut scratch.sums),
        }
    }
}
