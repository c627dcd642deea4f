//! What is known about the lanes of squares.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::{Budget, Reservation};
use crate::pattern::store::tree::NodeId;

/// Beyond this many ranges, the narrowest gaps between them are filled.
const MAX_RANGES: usize = 64;
/// The memory for a set of lanes, apart from its ranges.
const SET_BYTES: usize = 128;

/// The first and the last of some neighbouring lanes, measured from a square's top left cell.
pub(super) type LaneRange = (i64, i64);

/// The number of a set of lanes, or one of the two constants.
pub(super) type Entry = u32;
pub(super) const UNKNOWN: Entry = 0;
pub(super) const NO_STREAM: Entry = 1;

pub(super) struct LaneCache {
    /// For each heading, an entry for each square. A hash table would miss the processor's cache far more often.
    entries: [Vec<Entry>; 8],
    /// Many squares have the same lanes, so each set is kept once.
    sets: Vec<Arc<[LaneRange]>>,
    numbers: HashMap<Arc<[LaneRange]>, Entry>,
    set_bytes: usize,
    memory: Reservation,
}

impl LaneCache {
    pub fn new(budget: &Budget) -> Self {
        let (entries, numbers) = Default::default();
        Self { entries, sets: vec![Arc::default(); 2], numbers, set_bytes: 0, memory: budget.reservation() }
    }

    pub fn get(&self, square: NodeId, heading: usize) -> Entry {
        self.entries[heading].get(square as usize).copied().unwrap_or(UNKNOWN)
    }

    pub fn insert(&mut self, square: NodeId, heading: usize, entry: Entry) {
        let entries = &mut self.entries[heading];
        entries.resize(entries.len().max(square as usize + 1), UNKNOWN);
        entries[square as usize] = entry;
    }

    /// In order, with gaps between them.
    pub fn ranges(&self, entry: Entry) -> &[LaneRange] {
        &self.sets[entry as usize]
    }

    /// The set that has at least the lanes of these ranges.
    pub fn set_of(&mut self, mut ranges: Vec<LaneRange>) -> Entry {
        ranges.sort_unstable();
        for gap in (0..).map(|power| 1 << power) {
            ranges.dedup_by(|next, last| {
                let is_joined = next.0 - last.1 <= gap;
                last.1 = if is_joined { last.1.max(next.1) } else { last.1 };
                is_joined
            });
            if ranges.len() <= MAX_RANGES {
                break;
            }
        }
        self.numbers.get(&ranges[..]).copied().unwrap_or_else(|| {
            let (set, number) = (Arc::<[LaneRange]>::from(ranges), self.sets.len() as Entry);
            self.set_bytes += SET_BYTES + size_of_val(&*set);
            self.sets.push(set.clone());
            self.numbers.insert(set, number);
            number
        })
    }

    /// Whether the budget has room for what the cache has grown to.
    pub fn fits_budget(&mut self) -> bool {
        let entries: usize = self.entries.iter().map(Vec::capacity).sum();
        self.memory.grow_to((entries * size_of::<Entry>() + self.set_bytes) as f64).is_ok()
    }
}
