//! Finds the first transition of a table that fits a neighbourhood, testing 64 at a time.
//!
//! Each input and state has a mask of the transitions that allow that state there, so those that fit
//! are the AND of one mask for each input.
//!
//! A transition whose neighbours may come in any order is kept once, not in up to 40,320 orders. Its
//! masks say what each neighbour could be once they are sorted. That lets through a few that do not
//! fit, so a candidate is confirmed by pairing each neighbour with a term of its own.

use crate::rule::State;
use crate::rule::parts::Neighborhood;

/// How many transitions share a mask.
const BLOCK: usize = u64::BITS as usize;

/// A place in a table's list of sets.
pub(super) type SetId = u16;

/// The states that a term allows.
#[derive(Clone)]
pub(super) struct StateSet {
    /// In the order in which they were first written.
    states: Vec<State>,
    members: [bool; 256],
}

impl StateSet {
    pub fn states(&self) -> &[State] {
        &self.states
    }

    fn contains(&self, state: State) -> bool {
        self.members[usize::from(state)]
    }
}

impl FromIterator<State> for StateSet {
    fn from_iter<I: IntoIterator<Item = State>>(states: I) -> Self {
        let mut members = [false; 256];
        let is_new = |state: &State| !std::mem::replace(&mut members[usize::from(*state)], true);
        Self { states: states.into_iter().filter(is_new).collect(), members }
    }
}

/// A table's transitions, which are either all ordered or all unordered.
pub(super) struct Matcher {
    pub states: usize,
    pub neighborhood: Neighborhood,
    sets: Vec<StateSet>,
    /// The masks are indexed by the block of transitions, then by the input (the cell comes first), then by its state.
    masks: Vec<u64>,
    outputs: Vec<State>,
    /// The neighbours' terms of each unordered transition, one transition after another.
    unordered_terms: Vec<SetId>,
}

impl Matcher {
    pub fn new(states: usize, neighborhood: Neighborhood, sets: Vec<StateSet>) -> Self {
        Self { states, neighborhood, sets, masks: Vec::new(), outputs: Vec::new(), unordered_terms: Vec::new() }
    }

    /// Adds a transition whose neighbours are given in reading order.
    pub fn push(&mut self, cell: SetId, neighbors: impl Iterator<Item = SetId>, next: State) {
        let (block, bit) = self.start_transition(next);
        let block = self.masks[block..].chunks_exact_mut(self.states);
        for (masks, term) in block.zip([cell].into_iter().chain(neighbors)) {
            self.sets[usize::from(term)].states.iter().for_each(|&state| masks[usize::from(state)] |= bit);
        }
    }

    /// Adds a transition whose neighbours may come in any order.
    pub fn push_unordered(&mut self, cell: SetId, neighbors: &[SetId], next: State) {
        let sets = || neighbors.iter().map(|&term| &self.sets[usize::from(term)].states);
        let union: StateSet = sets().flatten().copied().collect();
        let mut lowest: Vec<State> = sets().filter_map(|states| states.iter().copied().min()).collect();
        let mut highest: Vec<State> = sets().filter_map(|states| states.iter().copied().max()).collect();
        lowest.sort_unstable();
        highest.sort_unstable();

        let (block, bit) = self.start_transition(next);
        let (own, others) = self.masks[block..].split_at_mut(self.states);
        self.sets[usize::from(cell)].states.iter().for_each(|&state| own[usize::from(state)] |= bit);
        // The k-th smallest neighbour lies between the k-th smallest minimum and the k-th smallest maximum.
        for (k, masks) in others.chunks_exact_mut(self.states).enumerate() {
            let possible = (lowest[k]..=highest[k]).filter(|&state| union.contains(state));
            possible.for_each(|state| masks[usize::from(state)] |= bit);
        }
        self.unordered_terms.extend(neighbors);
    }

    fn block_length(&self) -> usize {
        (1 + self.neighborhood.offsets().len()) * self.states
    }

    /// Where the new transition's block starts among the masks, and its bit.
    fn start_transition(&mut self, next: State) -> (usize, u64) {
        let index = self.outputs.len();
        let block = index / BLOCK * self.block_length();
        self.masks.resize(block + self.block_length(), 0);
        self.outputs.push(next);
        (block, 1 << (index % BLOCK))
    }

    /// The next state, which is the present one if no transition fits.
    pub fn next(&self, cell: State, neighbors: &[State]) -> State {
        let found = if self.unordered_terms.is_empty() {
            self.first_candidate(cell, neighbors, |_| true)
        } else {
            let mut sorted = [0; 8];
            let sorted = &mut sorted[..neighbors.len()];
            sorted.copy_from_slice(neighbors);
            sorted.sort_unstable();
            self.first_candidate(cell, sorted, |transition| self.fits_in_some_order(transition, sorted))
        };
        found.map_or(cell, |transition| self.outputs[transition])
    }

    fn first_candidate(&self, cell: State, neighbors: &[State], confirm: impl Fn(usize) -> bool) -> Option<usize> {
        for (block, masks) in self.masks.chunks_exact(self.block_length()).enumerate() {
            let mut candidates = masks[usize::from(cell)];
            if candidates == 0 {
                continue;
            }
            for (neighbor, &state) in neighbors.iter().enumerate() {
                candidates &= masks[(1 + neighbor) * self.states + usize::from(state)];
            }
            while candidates != 0 {
                let transition = block * BLOCK + candidates.trailing_zeros() as usize;
                if confirm(transition) {
                    return Some(transition);
                }
                candidates &= candidates - 1;
            }
        }
        None
    }

    fn fits_in_some_order(&self, transition: usize, neighbors: &[State]) -> bool {
        let terms = &self.unordered_terms[transition * neighbors.len()..][..neighbors.len()];
        let mut pairing = Pairing { sets: &self.sets, terms, partners: [None; 8] };
        neighbors.iter().all(|&state| pairing.add(state, &mut [false; 8]))
    }
}

/// A matching of neighbours to terms that allow them, grown by augmenting paths.
struct Pairing<'a> {
    sets: &'a [StateSet],
    terms: &'a [SetId],
    /// The state of the neighbour that has taken each term.
    partners: [Option<State>; 8],
}

impl Pairing<'_> {
    /// Finds `state` a term that is free, or whose partner can move to one not yet `tried`.
    fn add(&mut self, state: State, tried: &mut [bool; 8]) -> bool {
        let Self { sets, terms, .. } = *self;
        let allowing = || (0..terms.len()).filter(|&place| sets[usize::from(terms[place])].contains(state));
        let free = allowing().find(|&place| self.partners[place].is_none());
        let place = free.or_else(|| {
            allowing().find(|&place| {
                !std::mem::replace(&mut tried[place], true)
                    && self.partners[place].is_some_and(|partner| self.add(partner, tried))
            })
        });
        let Some(place) = place else { return false };
        self.partners[place] = Some(state);
        true
    }
}
