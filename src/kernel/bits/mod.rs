//! Kernels that keep cells as bits, and advance a whole vector of them with a few logic gates.
//!
//! A *plane* is a bitmap with one bit of each cell's state, and plane 0 has the cells that are alive. A `circuit`
//! computes the next plane 0 from each cell's 3x3 square. `logic` is the interface of all circuits, and `conditions`
//! is the longest of them. Rules with more than two states have `extra_planes`, which follow from a cell's own past.
//! `planes` converts between planes and a byte for each cell.

pub(super) mod circuit;
mod conditions;
pub(super) mod extra_planes;
pub(super) mod logic;
pub(super) mod planes;

use std::sync::Arc;

use self::circuit::Circuit;
use self::extra_planes::{BOUNDARY_PLANE, ExtraPlanes, PlaneCode, Wires};
use super::vector::Isa;
use crate::rule::Rule;

/// Runs a range-1 rule of two states, or one that decays, keeps a history or has wires, on bit planes.
pub(crate) struct BitKernel {
    pub isa: Isa,
    /// One circuit, or one for even and one for odd generations.
    pub(super) phases: Vec<Circuit>,
    pub(super) extra: Option<ExtraPlanes>,
}

impl BitKernel {
    /// `phases` has the rule as it acts in all generations, or as it acts in even and in odd ones.
    pub(super) fn new(rule: &dyn Rule, phases: &[Arc<dyn Rule>], isa: Isa) -> Self {
        let phases = phases.iter().map(|phase| Circuit::new(&phase.truth_table(), isa)).collect();
        Self { isa, phases, extra: ExtraPlanes::of(rule, isa) }
    }

    /// The kernel for a rule like WireWorld, if the rule is one.
    pub(super) fn for_wires(rule: &dyn Rule, isa: Isa) -> Option<Self> {
        Some(Self { isa, phases: vec![Circuit::new(&Wires::firings(rule)?, isa)], extra: Some(ExtraPlanes::Wires) })
    }

    pub fn code(&self) -> PlaneCode {
        self.extra.as_ref().map_or(PlaneCode::TWO_STATES, ExtraPlanes::code)
    }

    /// The planes that a cell's state takes.
    pub fn planes(&self) -> usize {
        self.code().planes()
    }

    /// The planes that a cell's neighbours can see. Only these need to be filled around a board.
    #[inline(always)]
    pub fn planes_seen(&self) -> &'static [usize] {
        if matches!(self.extra, Some(ExtraPlanes::History(_))) { &[0, BOUNDARY_PLANE] } else { &[0] }
    }

    /// The circuit that reads one of the [planes seen](Self::planes_seen), in an even or `odd` generation.
    #[inline(always)]
    pub(super) fn circuit(&self, plane: usize, odd: bool) -> &Circuit {
        match &self.extra {
            Some(ExtraPlanes::History(history)) if plane != 0 => &history.any_neighbor,
            _ => &self.phases[usize::from(odd && self.alternates())],
        }
    }

    #[inline(always)]
    pub(super) fn alternates(&self) -> bool {
        self.phases.len() > 1
    }

    pub(super) fn describe(&self) -> String {
        let method = self.phases[0].name();
        match self.planes() {
            1 => format!("{method}, {}", self.isa),
            planes => format!("{method} on {planes} bit planes, {}", self.isa),
        }
    }
}
