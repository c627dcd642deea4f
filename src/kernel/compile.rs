//! Choosing a kernel by what a rule answers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::adapters::{UpsideDown, against_background};
use super::{
    BitKernel, ByteKernel, BytePhase, Circuit, Decay, DecisionTree, DirectLookup, Extra, History, Isa, Kernel, Lookup,
    SquareSums, Sums,
};
use crate::base::Result;
use crate::rule::{Lattice, Rule, State, square_bit};

/// The same for two rules only if they give the same answers.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum RuleKey {
    Fingerprint(Arc<str>),
    Unique(u64),
}

impl RuleKey {
    pub fn of(rule: &dyn Rule) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let unique = || Self::Unique(NEXT.fetch_add(1, Ordering::Relaxed));
        rule.fingerprint().map_or_else(unique, |fingerprint| Self::Fingerprint(fingerprint.into()))
    }
}

impl Kernel {
    /// The kernel for a rule. In `infinite` space it advances the cells that differ from the
    /// background, which matters if the rule brings empty space to life.
    ///
    /// The latest kernels are kept, so that many runs of one rule compile it once.
    pub fn new(rule: &Arc<dyn Rule>, key: &RuleKey, infinite: bool, isa: Isa) -> Result<Arc<Self>> {
        type Entry = ((RuleKey, bool, Isa), Arc<Kernel>);
        const KEPT: usize = 8;
        static RECENT: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
        let (recent, wanted) = (|| RECENT.lock().unwrap_or_else(PoisonError::into_inner), (key.clone(), infinite, isa));
        if let Some((_, kernel)) = recent().iter().find(|entry| entry.0 == wanted) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(Self::compile(rule, infinite, isa)?);
        let mut recent = recent();
        recent.truncate(KEPT - 1);
        recent.insert(0, (wanted, kernel.clone()));
        Ok(kernel)
    }

    fn compile(rule: &Arc<dyn Rule>, infinite: bool, isa: Isa) -> Result<Self> {
        let phases = if infinite { against_background(rule)? } else { vec![rule.clone()] };
        let (range, is_triangular) = (rule.range() as usize, rule.lattice() == Lattice::Triangular);
        let is_bits = rule.states() == 2 || rule.decays() || rule.totals().is_some() || rule.keeps_history();
        if range == 1 && !is_triangular && (is_bits || is_seen_to_decay(&**rule)) {
            let phases = phases.iter().map(|phase| Circuit::new(&phase.truth_table(), isa)).collect();
            let extra = match rule.keeps_history() {
                true => Some(Extra::History(History::new(&**rule, isa))),
                false => Decay::new(rule.states()).map(Extra::Decay),
            };
            return Ok(Self::Bits(BitKernel { isa, phases, extra }));
        }
        let compile = |rule| BytePhase::new(rule, isa);
        let phases = phases.into_iter().map(|phase| match is_triangular {
            true => BytePhase::Triangular(Box::new([phase.clone(), Arc::new(UpsideDown::new(phase))].map(compile))),
            false => compile(phase),
        });
        Ok(Self::Bytes(ByteKernel { isa, range, phases: phases.collect() }))
    }
}

impl BytePhase {
    /// The fastest that can run the rule.
    fn new(rule: Arc<dyn Rule>, isa: Isa) -> Self {
        if let Some(totals) = rule.totals() {
            SquareSums::new(&*rule, totals).map_or_else(|| Self::Sums(Sums::new(&*rule, totals)), Self::SquareSums)
        } else if isa.shuffles_bytes()
            && let Some(tree) = DecisionTree::new(&*rule)
        {
            Self::DecisionTree(tree)
        } else {
            DirectLookup::new(&rule).map_or_else(|| Self::Lookup(Lookup::new(rule)), Self::DirectLookup)
        }
    }
}

/// Whether a rule keeps the promise of [`Rule::decays`] without making it, as many a rule table does. It is
/// asked about every neighbourhood, if there are few enough.
fn is_seen_to_decay(rule: &dyn Rule) -> bool {
    if !rule.is_enumerable() {
        return false;
    }
    let (states, count) = (rule.states(), rule.neighborhood().len());
    let (lives, mut cells) = (rule.truth_table(), vec![0; count + 1]);
    (0..states.pow(count as u32 + 1)).all(|question| {
        cells.iter_mut().zip(0..).for_each(|(cell, n)| *cell = (question / states.pow(n) % states) as State);
        let (cell, neighbors) = (usize::from(cells[0]), &cells[1..]);
        let alive = rule.neighborhood().iter().zip(neighbors).filter(|(_, state)| **state == 1);
        let square = alive.fold(0, |square, (at, _)| square | square_bit(at));
        let expected = match cell {
            0 | 1 if lives[square | cell << 4] => 1,
            0 => 0,
            _ => (cell + 1) % states,
        };
        usize::from(rule.next(cells[0], neighbors)) == expected
    })
}
