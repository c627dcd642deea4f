//! Rules with a small decision tree, which a whole vector of cells walks at once.
//!
//! Each level asks for the state of one neighbour, and the last for the cell's own. A level is a table with an entry
//! for each state of each node. The entry says where the child starts in the next level's table, or on the last level
//! what the cell becomes. So for each level, a cell adds a state to its node and looks the sum up, which byte shuffles
//! do for a whole vector.

use bytemuck::{bytes_of, bytes_of_mut, pod_read_unaligned};

use super::rows::Rows;
use crate::kernel::vector::{Isa, Task, Vector};
use crate::rule::{Rule, State};

/// A table is cut into parts of this many entries, which is what one shuffle reaches.
const PART: usize = 16;
/// The most entries in one level. A shuffle would take a larger index for a negative one.
const MAX_ENTRIES: usize = 128;
/// The most parts in a tree. With more, narrow vectors take more instructions than a look-up for each cell would.
const MAX_PARTS: usize = 40;

pub(super) struct DecisionTree {
    levels: Vec<Level>,
}

struct Level {
    /// The cell that is asked for, as a column and a row of the 3x3 square.
    place: [usize; 2],
    first_part: [u8; PART],
    /// Each of these is stored as its `xor` with the part before. So an entry is the `xor` of what all parts up to its
    /// own have in that place.
    later_parts: Vec<[u8; PART]>,
}

impl DecisionTree {
    /// `None` if the tree is too large, or the rule has too many neighbourhoods to ask about.
    pub fn new(rule: &dyn Rule) -> Option<Self> {
        if rule.range() > 1 || rule.states() > MAX_ENTRIES || !rule.is_enumerable() {
            return None;
        }
        let depth = rule.neighborhood().len() + 1;
        let mut builder =
            Builder { rule, states: rule.states(), path: vec![0; depth], tables: vec![Vec::new(); depth] };
        builder.add_node(0)?;
        let places = rule.neighborhood().iter().map(|at| [(at.x + 1) as usize, (at.y + 1) as usize]).chain([[1, 1]]);
        let levels: Vec<_> = places.zip(&builder.tables).map(|(place, table)| Level::new(place, table)).collect();
        (levels.iter().map(|level| 1 + level.later_parts.len()).sum::<usize>() <= MAX_PARTS).then_some(Self { levels })
    }

    pub fn step(&self, isa: Isa, window: &[State], next: Rows<'_>) {
        isa.run(Step { tree: self, window, next });
    }
}

impl Level {
    fn new(place: [usize; 2], table: &[u8]) -> Self {
        let mut parts = vec![[0; PART]; table.len().div_ceil(PART)];
        for (n, difference) in parts.as_flattened_mut()[..table.len()].iter_mut().enumerate() {
            *difference = table[n] ^ n.checked_sub(PART).map_or(0, |before| table[before]);
        }
        Self { place, first_part: parts.remove(0), later_parts: parts }
    }

    /// The entries at `indexes`. Each part is shuffled by the indexes less its own start. Where that is negative the
    /// shuffle gives 0, so just the parts up to an entry's own contribute to it.
    #[inline(always)]
    fn entries<V: Vector>(&self, mut indexes: Group<V>) -> Group<V> {
        let mut entries = indexes;
        for entries in &mut entries {
            *entries = entries.shuffle_bytes(&self.first_part);
        }
        let back = V::splat(u64::from_ne_bytes([(PART as u8).wrapping_neg(); 8]));
        for part in &self.later_parts {
            for n in 0..GROUP {
                indexes[n] = indexes[n].add_bytes(back);
                entries[n] = entries[n].xor(indexes[n].shuffle_bytes(part));
            }
        }
        entries
    }
}

/// Asks the rule about every neighbourhood, and keeps equal nodes once.
struct Builder<'a> {
    rule: &'a dyn Rule,
    states: usize,
    /// The state that has been chosen at each level.
    path: Vec<State>,
    tables: Vec<Vec<u8>>,
}

impl Builder<'_> {
    /// Adds the node that the path's first `level` states lead to, with all below it, and returns where it starts in
    /// its table. `None` if a table grows too large.
    fn add_node(&mut self, level: usize) -> Option<u8> {
        let mut node = [0; MAX_ENTRIES];
        let node = &mut node[..self.states];
        for (entry, state) in node.iter_mut().zip(0..) {
            self.path[level] = state;
            *entry = if level + 1 == self.path.len() {
                self.rule.next(state, &self.path[..level]).min((self.states - 1) as State)
            } else {
                self.add_node(level + 1)?
            };
        }
        let table = &mut self.tables[level];
        let number = table.chunks(self.states).position(|known| known == node).unwrap_or_else(|| {
            table.extend_from_slice(node);
            table.len() / self.states - 1
        });
        (table.len() <= MAX_ENTRIES).then_some((number * self.states) as u8)
    }
}

/// This many vectors walk the tree together. Each step of a vector waits for its step before, and the others fill that
/// time.
const GROUP: usize = 4;
type Group<V> = [V; GROUP];

struct Step<'a> {
    tree: &'a DecisionTree,
    window: &'a [State],
    next: Rows<'a>,
}

impl Task for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { tree, window, next } = self;
        let length = size_of::<Group<V>>();
        let stride = next.width + 2;
        next.fill_in_batches(
            #[inline(always)]
            |cells, batch| {
                for (first, next) in cells.step_by(length).zip(batch.chunks_exact_mut(length)) {
                    let mut nodes = [V::splat(0); GROUP];
                    for level in &tree.levels {
                        let [x, y] = level.place;
                        let states: Group<V> = load(&window[first + y * stride + x..]);
                        for n in 0..GROUP {
                            nodes[n] = nodes[n].add_bytes(states[n]);
                        }
                        nodes = level.entries(nodes);
                    }
                    next.copy_from_slice(bytes_of(&nodes));
                }
            },
        );
    }
}

/// Loads a group from the start of `states`, and pads it with 0 if they end sooner.
#[inline(always)]
fn load<V: Vector>(states: &[State]) -> Group<V> {
    if let Some(states) = states.get(..size_of::<Group<V>>()) {
        return pod_read_unaligned(states);
    }
    let mut group = [V::splat(0); GROUP];
    bytes_of_mut(&mut group)[..states.len()].copy_from_slice(states);
    group
}
