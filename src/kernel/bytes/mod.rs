//! Kernels that keep a byte for each cell, for the rules that do not fit bit planes.
//!
//! Each reads a *window*, which is a rectangle of cells with as much around it as the rule can see, and writes the
//! rectangle's next generation to [`Rows`].
//!
//! | rule | method |
//! | --- | --- |
//! | totals over a small square | `square_sums`, and then `verdicts` |
//! | totals over any other neighbourhood | `sums`, and then `verdicts` |
//! | a small decision tree | `decision_tree` |
//! | few states and neighbours | `direct_lookup` |
//! | anything else | `lookup` |

mod decision_tree;
mod direct_lookup;
mod lookup;
pub(super) mod rows;
mod square_sums;
mod sums;
mod verdicts;

use std::sync::Arc;

use self::decision_tree::DecisionTree;
use self::direct_lookup::DirectLookup;
use self::lookup::Lookup;
use self::rows::Rows;
use self::square_sums::SquareSums;
use self::sums::Sums;
use super::adapters::UpsideDown;
use super::vector::{Isa, Word};
use crate::base::Interrupt;
use crate::rule::{Lattice, Rule, State};

/// Runs any rule on a byte for each cell.
pub(crate) struct ByteKernel {
    pub(super) isa: Isa,
    pub range: usize,
    /// One method, or one for even and one for odd generations.
    phases: Vec<Method>,
}

impl ByteKernel {
    /// `phases` has the rule as it acts in all generations, or as it acts in even and in odd ones.
    pub(super) fn new(rule: &dyn Rule, phases: Vec<Arc<dyn Rule>>, isa: Isa) -> Self {
        let method = if rule.lattice() == Lattice::Triangular { Method::triangular } else { Method::fastest };
        Self { isa, range: rule.range() as usize, phases: phases.into_iter().map(|rule| method(rule, isa)).collect() }
    }

    /// Fills `next` from a `window` that is larger by the range on every side.
    pub fn step(&self, window: &[State], next: Rows<'_>, odd: bool, scratch: &mut Scratch) {
        self.phases[usize::from(odd) % self.phases.len()].step(self.isa, window, next, scratch);
    }

    pub(super) fn alternates(&self) -> bool {
        self.phases.len() > 1
    }

    pub(super) fn describe(&self) -> String {
        self.phases[0].describe(self.isa)
    }
}

enum Method {
    DecisionTree(DecisionTree),
    DirectLookup(DirectLookup),
    Lookup(Lookup),
    SquareSums(SquareSums),
    Sums(Sums),
    /// On a triangular lattice, the cells at which x + y is odd see their neighbourhood upside down.
    Triangular {
        upright: Box<Method>,
        upside_down: Box<Method>,
    },
}

impl Method {
    /// The fastest method that can run the rule on a square lattice.
    fn fastest(rule: Arc<dyn Rule>, isa: Isa) -> Self {
        if let Some(totals) = rule.totals() {
            match SquareSums::new(&*rule, totals) {
                Some(sums) => Self::SquareSums(sums),
                None => Self::Sums(Sums::new(&*rule, totals)),
            }
        } else if isa.shuffles_bytes()
            && let Some(tree) = DecisionTree::new(&*rule)
        {
            Self::DecisionTree(tree)
        } else if let Some(lookup) = DirectLookup::new(&rule) {
            Self::DirectLookup(lookup)
        } else {
            Self::Lookup(Lookup::new(rule))
        }
    }

    fn triangular(rule: Arc<dyn Rule>, isa: Isa) -> Self {
        Self::Triangular {
            upright: Box::new(Self::fastest(rule.clone(), isa)),
            upside_down: Box::new(Self::fastest(Arc::new(UpsideDown::new(rule)), isa)),
        }
    }

    fn step(&self, isa: Isa, window: &[State], next: Rows<'_>, scratch: &mut Scratch) {
        match self {
            Self::DecisionTree(tree) => tree.step(isa, window, next),
            Self::DirectLookup(lookup) => lookup.step(isa, window, next),
            Self::Lookup(lookup) => lookup.step(window, next),
            Self::SquareSums(sums) => sums.step(isa, window, next, &mut scratch.column_totals),
            Self::Sums(sums) => sums.step(isa, window, next, &mut scratch.sums),
            Self::Triangular { upright, upside_down } => {
                // Both methods compute every cell, and the odd cells then take the second one's answer.
                let mut other = std::mem::take(&mut scratch.upside_down);
                other.resize(next.states.len(), 0);
                upright.step(isa, window, Rows { states: next.states, ..next }, scratch);
                upside_down.step(isa, window, Rows { states: &mut other, ..next }, scratch);
                let rows = next.states.chunks_mut(next.stride).zip(other.chunks(next.stride));
                for (y, (row, other)) in rows.enumerate() {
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
            Self::Triangular { upright, .. } => upright.describe(isa),
        }
    }
}

/// Working space that a thread reuses from one block to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// Room to put a window together from tiles or leaves, and for its next generation.
    pub(super) window: Vec<State>,
    pub(super) next: Vec<State>,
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

    /// Whether a step has been broken off since [`Scratch::watch`].
    pub fn is_aborted(&self) -> bool {
        self.sums.is_aborted
    }
}
