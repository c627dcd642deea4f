//! Compiling a rule into a [`Kernel`], which is chosen by what the rule answers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::adapters::against_background;
use super::bits::BitKernel;
use super::blocks::leaves;
use super::blocks::packing::{Encoding, Packing};
use super::blocks::tiles::{self, MARGIN, TILE_SIDE, TileBatch, WakeMask};
use super::bytes::{ByteKernel, Scratch};
use super::vector::Isa;
use crate::base::Result;
use crate::rule::{Lattice, Rule, State};

/// How many of the latest kernels are kept for use again.
const KERNELS_KEPT: usize = 8;

/// Identifies a rule in caches. Two rules have the same key only if they give the same answers.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum RuleKey {
    Fingerprint(Arc<str>),
    /// The rule has no fingerprint, so its key equals only its own clones.
    Unique(u64),
}

impl RuleKey {
    pub fn of(rule: &dyn Rule) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        match rule.fingerprint() {
            Some(fingerprint) => Self::Fingerprint(fingerprint.into()),
            None => Self::Unique(NEXT.fetch_add(1, Ordering::Relaxed)),
        }
    }
}

/// Everything that a compiled kernel depends on.
#[derive(PartialEq)]
struct KernelKey {
    rule: RuleKey,
    is_infinite: bool,
    isa: Isa,
}

/// A rule in the form that runs fastest.
pub(crate) enum Kernel {
    Bits(BitKernel),
    Bytes(ByteKernel),
}

impl Kernel {
    /// The kernel for a rule. In infinite space it advances the cells that differ from the background, which matters
    /// if the rule brings empty space to life.
    ///
    /// The latest kernels are kept, so that many runs of one rule compile it once.
    pub fn new(rule: &Arc<dyn Rule>, key: &RuleKey, is_infinite: bool, isa: Isa) -> Result<Arc<Self>> {
        static RECENT: Mutex<Vec<(KernelKey, Arc<Kernel>)>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted = KernelKey { rule: key.clone(), is_infinite, isa };
        if let Some((_, kernel)) = recent().iter().find(|(key, _)| *key == wanted) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(Self::compile(rule, is_infinite, isa)?);
        let mut recent = recent();
        recent.truncate(KERNELS_KEPT - 1);
        recent.insert(0, (wanted, kernel.clone()));
        Ok(kernel)
    }

    fn compile(rule: &Arc<dyn Rule>, is_infinite: bool, isa: Isa) -> Result<Self> {
        let phases = if is_infinite { against_background(rule)? } else { vec![rule.clone()] };
        Ok(if suits_bit_planes(&**rule) {
            Self::Bits(BitKernel::new(&**rule, &phases, isa))
        } else if !is_infinite && let Some(kernel) = BitKernel::for_wires(&**rule, isa) {
            // In infinite space circuits are run by HashLife, for which the small leaves of bytes repeat more often.
            Self::Bits(kernel)
        } else {
            Self::Bytes(ByteKernel::new(&**rule, phases, isa))
        })
    }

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

    /// The kernel of bits. Panics if it is one of bytes, so the caller must have been chosen for this kind.
    pub fn bits(&self) -> &BitKernel {
        let Self::Bits(kernel) = self else { unreachable!("a grid of bits has a kernel of bits") };
        kernel
    }

    /// The kernel of bytes. Panics if it is one of bits, so the caller must have been chosen for this kind.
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
            Self::Bits(kernel) => kernel.alternates(),
            Self::Bytes(kernel) => kernel.alternates(),
        }
    }

    /// The method and the instruction set, for people to read.
    pub fn describe(&self) -> String {
        match self {
            Self::Bits(kernel) => kernel.describe(),
            Self::Bytes(kernel) => kernel.describe(),
        }
    }

    /// The layout of a tile of the sparse engine.
    pub fn tile_packing(&self) -> Packing {
        let side = match self {
            Self::Bits(_) => TILE_SIDE,
            Self::Bytes(kernel) => tiles::byte_tile_side(kernel),
        };
        Packing { side, encoding: self.encoding() }
    }

    /// The most generations that a tile can take at once.
    pub fn longest_tile_step(&self) -> u32 {
        match self {
            Self::Bits(_) => MARGIN as u32,
            Self::Bytes(_) => 1,
        }
    }

    /// Roughly how many tiles of Life could be advanced in the time of one of this kernel's.
    pub fn tile_cost(&self) -> usize {
        match self {
            Self::Bits(kernel) => kernel.planes(),
            Self::Bytes(kernel) => tiles::byte_tile_side(kernel).pow(2) / 64,
        }
    }

    /// Writes the next state of each tile in a batch, and what changed in it. `odd` says whether the step starts at
    /// an odd generation.
    pub fn step_tiles(&self, batch: TileBatch<'_>, generations: u32, odd: bool, scratch: &mut Scratch) {
        match self {
            Self::Bits(kernel) => tiles::step_bits(kernel, batch, generations, odd),
            Self::Bytes(kernel) => tiles::step_bytes(kernel, batch, odd, scratch),
        }
    }

    /// Which tiles can feel it if a tile changes from `before` to `after`.
    pub fn tile_changes(&self, before: &[u64], after: &[u64]) -> WakeMask {
        match self {
            Self::Bits(_) => WakeMask::of_bit_tiles(before, after),
            Self::Bytes(kernel) => WakeMask::of_byte_tiles(kernel, before, after),
        }
    }

    /// The layout of a leaf of HashLife's tree.
    pub fn leaf_packing(&self) -> Packing {
        let side = match self {
            Self::Bits(_) => leaves::LEAF_SIDE,
            Self::Bytes(_) => leaves::BYTE_LEAF_SIDE,
        };
        Packing { side, encoding: self.encoding() }
    }

    /// Takes `leaves` in fours, each in reading order, and writes the leaf in the middle of each four as it is some
    /// generations later. Those may be from 0 to half a leaf's side, and the rule's range must be 1.
    #[inline]
    pub fn step_leaves(&self, leaves: &[u64], next: &mut [u64], generations: u32, odd: bool, scratch: &mut Scratch) {
        let words = self.leaf_packing().words();
        for (four, next) in leaves.chunks_exact(4 * words).zip(next.chunks_exact_mut(words)) {
            let four = [0, 1, 2, 3].map(|n| &four[n * words..][..words]);
            match self {
                Self::Bits(kernel) => leaves::step_bits(kernel, four, next, generations, odd),
                Self::Bytes(kernel) => leaves::step_bytes(kernel, four, next, generations as usize, odd, scratch),
            }
        }
    }
}

/// Whether a cell's fate depends only on which cells of its 3x3 square are alive, apart from decay or markings.
fn suits_bit_planes(rule: &dyn Rule) -> bool {
    if rule.range() != 1 || rule.lattice() == Lattice::Triangular {
        return false;
    }
    rule.states() == 2 || rule.decays() || rule.totals().is_some() || rule.keeps_history() || is_seen_to_decay(rule)
}

/// Whether a rule behaves as [`Rule::decays`] describes although it does not say so, as many rule tables do.
pub(crate) fn is_seen_to_decay(rule: &dyn Rule) -> bool {
    let lives = rule.truth_table();
    rule.always_answers(&|cell, alive| match usize::from(cell) {
        cell @ (0 | 1) if lives[alive | cell << 4] => 1,
        0 => 0,
        cell => ((cell + 1) % rule.states()) as State,
    })
}
