//! One step of a block of cells. All vector code, and all `unsafe`, lives here.
//!
//! A rule is compiled into a [`Kernel`], which advances three shapes of block: the panels of a dense
//! board, the tiles of sparse space, and the leaves of a HashLife tree.
#![allow(unsafe_code)]

mod adapters;
mod allocator;
mod arena;
mod block;
mod circuit;
mod compile;
mod conditions;
mod decay;
mod decision_tree;
mod direct_lookup;
mod history;
mod leaves;
mod logic;
mod lookup;
mod packing;
mod panel;
mod planes;
mod prefetch;
mod rows;
mod square_sums;
mod strided;
mod sums;
mod tiles;
mod totalistic;
mod vector;
mod verdicts;
mod windows;

pub use allocator::fit_allocator_to_budget;
pub(crate) use arena::Arena;
pub(crate) use compile::RuleKey;
pub(crate) use packing::{Encoding, Packing, PlaneCode};
pub(crate) use panel::{CellOrder, PanelShape};
pub(crate) use planes::Planes;
pub(crate) use prefetch::{prefetch, prefetch_for_later};
pub(crate) use rows::Rows;
pub(crate) use strided::LONGEST_STRIDE;
pub(crate) use tiles::{MARGIN, TILE_SIDE, TileBatch, WakeMask};
pub(crate) use vector::{Isa, LANES, Word};
pub(crate) use windows::Windows;

use self::circuit::Circuit;
use self::decay::Decay;
use self::decision_tree::DecisionTree;
use self::direct_lookup::DirectLookup;
use self::history::History;
use self::lookup::Lookup;
use self::square_sums::SquareSums;
use self::sums::Sums;
use self::vector::Vector;
use crate::base::Interrupt;
use crate::rule::State;

/// A rule in the form that runs fastest.
pub(crate) enum Kernel {
    Bits(BitKernel),
    Bytes(ByteKernel),
}

/// Runs a range-1 rule of two states, or one that decays or keeps a history, on bit planes.
pub(crate) struct BitKernel {
    pub isa: Isa,
    /// One circuit, or one for even and one for odd generations.
    phases: Vec<Circuit>,
    extra: Option<Extra>,
}

/// What the planes after the first hold.
enum Extra {
    Decay(Decay),
    History(History),
}

/// Runs any other rule on a byte for each cell.
pub(crate) struct ByteKernel {
    isa: Isa,
    pub range: usize,
    phases: Vec<BytePhase>,
}

enum BytePhase {
    DecisionTree(DecisionTree),
    DirectLookup(DirectLookup),
    Lookup(Lookup),
    SquareSums(SquareSums),
    Sums(Sums),
    /// The rule where x + y is even, and upside down where it is odd.
    Triangular(Box<[BytePhase; 2]>),
}

/// Working space that a thread reuses from one block to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    window: Vec<State>,
    next: Vec<State>,
    upside_down: Vec<State>,
    column_totals: Vec<Word>,
    sums: sums::Scratch,
}

impl Scratch {
    /// Lets an interrupt break off the steps of large neighbourhoods, which then leave wrong cells.
    pub fn watch(&mut self, interrupt: &Interrupt) {
        self.sums.interrupt = Some(interrupt.clone());
        self.sums.is_aborted = false;
    }

    /// Whether that has happened since [`Scratch::watch`].
    pub fn is_aborted(&self) -> bool {
        self.sums.is_aborted
    }
}

impl Kernel {
    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Bits(kernel) => Encoding::Planes(kernel.code()),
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
            Self::Bytes(kernel) => kernel.phases[0].describe(kernel.isa),
        }
    }
}

impl BitKernel {
    pub fn code(&self) -> PlaneCode {
        match &self.extra {
            None => PlaneCode::TWO_STATES,
            Some(Extra::Decay(decay)) => PlaneCode::Decay { digits: decay.planes() },
            Some(Extra::History(_)) => PlaneCode::History,
        }
    }

    /// The planes that a cell's state takes.
    pub fn planes(&self) -> usize {
        self.code().planes()
    }

    /// The planes in which a cell's neighbours matter.
    #[inline(always)]
    pub fn planes_seen(&self) -> &'static [usize] {
        if matches!(self.extra, Some(Extra::History(_))) { &[0, history::BOUNDARY_PLANE] } else { &[0] }
    }

    /// What is made of the neighbours in one of those planes.
    #[inline(always)]
    fn circuit(&self, plane: usize, odd: bool) -> &Circuit {
        match &self.extra {
            Some(Extra::History(history)) if plane != 0 => &history.any_neighbor,
            _ => &self.phases[usize::from(odd && self.phases.len() > 1)],
        }
    }
}

impl Extra {
    /// Completes a step of the vectors in `range`, after the circuits. Planes lie `plane` vectors apart.
    #[inline(always)]
    fn apply<V: Vector>(&self, now: &[V], next: &mut [V], plane: usize, range: std::ops::Range<usize>) {
        match self {
            Self::Decay(decay) => decay.apply(now, next, plane, range),
            Self::History(_) => History::apply(now, next, plane, range),
        }
    }
}

impl ByteKernel {
    /// Fills `next` from a `window` that is larger by the range on every side.
    pub fn step(&self, window: &[State], next: Rows<'_>, odd: bool, scratch: &mut Scratch) {
        self.phases[usize::from(odd) % self.phases.len()].step(self.isa, window, next, scratch);
    }
}

impl BytePhase {
    fn step(&self, isa: Isa, window: &[State], next: Rows<'_>, scratch: &mut Scratch) {
        match self {
            Self::DecisionTree(tree) => tree.step(isa, window, next),
            Self::DirectLookup(lookup) => lookup.step(isa, window, next),
            Self::Lookup(lookup) => lookup.step(window, next),
            Self::SquareSums(sums) => sums.step(isa, window, next, &mut scratch.column_totals),
            Self::Sums(sums) => sums.step(isa, window, next, &mut scratch.sums),
            Self::Triangular(both) => {
                let mut other = std::mem::take(&mut scratch.upside_down);
                other.resize(next.states.len(), 0);
                both[0].step(isa, window, Rows { states: next.states, ..next }, scratch);
                both[1].step(isa, window, Rows { states: &mut other, ..next }, scratch);
                for (y, (row, other)) in next.states.chunks_mut(next.stride).zip(other.chunks(next.stride)).enumerate()
                {
                    let first_odd = (y + usize::from(!next.starts_odd)) % 2;
                    (first_odd..next.width).step_by(2).for_each(|x| row[x] = other[x]);
                }
                scratch.upside_down = other;
            }
        }
    }

    fn describe(&self, isa: Isa) -> String {
        match self {
            Self::DecisionTree(_) => format!("decision tree, {isa}"),
            Self::DirectLookup(_) | Self::Lookup(_) => "cached transitions".to_owned(),
            Self::SquareSums(_) | Self::Sums(_) => format!("running sums, {isa}"),
            Self::Triangular(both) => both[0].describe(isa),
        }
    }
}
