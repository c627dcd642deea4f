//! Choosing a kernel by what a rule answers.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{BitKernel, ByteKernel, BytePhase, Circuit, Decay, Isa, Kernel, Lookup, Sums};
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::{Rule, State, Totals};

impl Kernel {
    /// The kernel for a rule. In `endless` space it advances the cells that differ from the
    /// background, which matters if the rule brings empty space to life.
    ///
    /// The latest kernels are kept, so that many runs of one rule compile it once.
    pub fn new(rule: &Arc<dyn Rule>, endless: bool, isa: Isa) -> Result<Arc<Self>> {
        type Entry = (Weak<dyn Rule>, bool, Isa, Arc<Kernel>);
        const KEPT: usize = 8;
        static RECENT: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |entry: &&Entry| {
            std::ptr::addr_eq(entry.0.as_ptr(), Arc::as_ptr(rule)) && (entry.1, entry.2) == (endless, isa)
        };
        if let Some(entry) = recent().iter().find(is_wanted) {
            return Ok(entry.3.clone());
        }
        let kernel = Arc::new(Self::compile(rule, endless, isa)?);
        let mut recent = recent();
        recent.truncate(KEPT - 1);
        recent.insert(0, (Arc::downgrade(rule), endless, isa, kernel.clone()));
        Ok(kernel)
    }

    fn compile(rule: &Arc<dyn Rule>, endless: bool, isa: Isa) -> Result<Self> {
        let phases = if endless { against_background(rule)? } else { vec![rule.clone()] };
        let range = rule.range() as usize;
        if range == 1 && (rule.states() == 2 || rule.decays() || rule.totals().is_some()) {
            let phases = phases.iter().map(|phase| Circuit::new(&verdicts(&**phase))).collect();
            return Ok(Self::Bits(BitKernel { isa, phases, decay: Decay::new(rule.states()) }));
        }
        let phases = phases.into_iter().map(|phase| match phase.totals() {
            Some(totals) => BytePhase::Sums(Sums::new(&*phase, totals)),
            None => BytePhase::Lookup(Lookup::new(phase)),
        });
        Ok(Self::Bytes(ByteKernel { isa, range, phases: phases.collect() }))
    }
}

/// Whether the centre is in state 1 next, for every 3x3 square of states 0 and 1.
fn verdicts(rule: &dyn Rule) -> [bool; 512] {
    let mut neighbors = Vec::new();
    std::array::from_fn(|square| {
        let state = |at: &Point| (square >> (4 + 3 * at.y + at.x) & 1) as State;
        neighbors.clear();
        neighbors.extend(rule.neighborhood().iter().map(state));
        rule.next(state(&Point::default()), &neighbors).min((rule.states() - 1) as State) == 1
    })
}

/// The rules by which the cells that differ from the background go from an even generation to an
/// odd one, and back if that differs.
fn against_background(rule: &Arc<dyn Rule>) -> Result<Vec<Arc<dyn Rule>>> {
    let flipped = |before, after| Arc::new(Flipped::new(rule.clone(), before, after)) as Arc<dyn Rule>;
    Ok(match rule.backgrounds()? {
        [0, 0] => vec![rule.clone()],
        [1, 1] => vec![flipped(1, 1)],
        _ => vec![flipped(0, 1), flipped(1, 0)],
    })
}

/// A two-state rule seen against backgrounds of the given states, before and after a step.
struct Flipped {
    rule: Arc<dyn Rule>,
    before: State,
    after: State,
    totals: Option<Totals>,
}

impl Flipped {
    fn new(rule: Arc<dyn Rule>, before: State, after: State) -> Self {
        let totals = rule.totals().map(|totals| {
            let ((least, most), all) = (totals.extremes(), totals.weights.iter().sum::<i32>());
            let ranges = |alive: bool| {
                let lives = |&total: &i32| {
                    totals.lives(alive != (before == 1), if before == 1 { all - total } else { total }) != (after == 1)
                };
                let living: Vec<i32> = (least..=most).filter(lives).collect();
                living.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
            };
            Totals::new(totals.weights.clone(), ranges(false), ranges(true))
        });
        Self { rule, before, after, totals }
    }
}

impl Rule for Flipped {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let neighbors: Vec<State> = neighbors.iter().map(|state| state ^ self.before).collect();
        self.rule.next(cell ^ self.before, &neighbors).min(1) ^ self.after
    }

    fn neighborhood(&self) -> &[Point] {
        self.rule.neighborhood()
    }

    fn totals(&self) -> Option<&Totals> {
        self.totals.as_ref()
    }
}

impl Totals {
    /// The least and the greatest total that can occur.
    pub(super) fn extremes(&self) -> (i32, i32) {
        self.weights.iter().fold((0, 0), |(least, most), &weight| (least + weight.min(0), most + weight.max(0)))
    }
}
