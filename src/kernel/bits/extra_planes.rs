//! States beyond dead and alive, on the planes after the first.
//!
//! Three families of rules have them: Generations, whose dying cells count up to death, History, which marks cells, and
//! the rules of wires. In all, a circuit first advances plane 0 as if the rule had two states. A few gates then correct
//! that, and update the other planes.

use std::ops::Range;

use super::circuit::Circuit;
use super::conditions::CENTER;
use crate::kernel::vector::{Isa, Vector};
use crate::rule::{BOUNDARY, Rule, State, square_bit};

/// The plane that has the boundary cells of a History rule. It is that rule's last.
pub(super) const BOUNDARY_PLANE: usize = 3;

/// How a state is spread over bit planes. The first plane always has the cells that count as alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaneCode {
    /// A plane for state 1, and then this many planes with the binary digits of `state - 1`.
    Decay { digits: usize },
    /// The binary digits of the state, with 8 in place of the boundary's 6.
    History,
}

impl PlaneCode {
    pub const TWO_STATES: Self = Self::Decay { digits: 0 };

    pub fn planes(self) -> usize {
        match self {
            Self::Decay { digits } => 1 + digits,
            Self::History => BOUNDARY_PLANE + 1,
        }
    }

    /// A state's bit in each plane, from the lowest bit up.
    #[inline(always)]
    pub fn encode(self, state: State) -> u16 {
        match self {
            Self::Decay { .. } if state > 1 => (u16::from(state) - 1) << 1,
            Self::History if state == BOUNDARY => 1 << BOUNDARY_PLANE,
            _ => state.into(),
        }
    }

    /// Undoes [`PlaneCode::encode`].
    #[inline(always)]
    pub fn decode(self, planes: u16) -> State {
        match self {
            Self::Decay { .. } if planes > 1 => (planes >> 1) as State + 1,
            Self::Decay { .. } => planes as State,
            Self::History => (planes as State).min(BOUNDARY),
        }
    }
}

/// What the planes after the first hold.
pub(in crate::kernel) enum ExtraPlanes {
    Decay(Decay),
    History(History),
    Wires,
}

impl ExtraPlanes {
    /// `None` for a rule of two states.
    pub fn of(rule: &dyn Rule, isa: Isa) -> Option<Self> {
        if rule.keeps_history() {
            Some(Self::History(History::new(rule, isa)))
        } else {
            Decay::new(rule.states()).map(Self::Decay)
        }
    }

    pub fn code(&self) -> PlaneCode {
        match self {
            Self::Decay(decay) => PlaneCode::Decay { digits: decay.planes() },
            Self::History(_) => PlaneCode::History,
            Self::Wires => PlaneCode::Decay { digits: 2 },
        }
    }

    /// Completes a step of the vectors in `range`, after the circuits have written `next`. Planes lie `plane` vectors
    /// apart.
    #[inline(always)]
    pub fn apply<V: Vector>(&self, now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        match self {
            Self::Decay(decay) => decay.apply(now, next, plane, range),
            Self::History(_) => History::apply(now, next, plane, range),
            Self::Wires => Wires::apply(now, next, plane, range),
        }
    }
}

/// The dying states of a Generations rule, as a binary counter with a plane for each digit.
///
/// The counter is `state - 1` for a dying cell, and 0 for the others. It starts when a live cell fails to survive,
/// goes up by one in each generation, and returns to 0 after the last state.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Decay {
    /// The counter's value in the last state.
    last: usize,
}

impl Decay {
    pub fn new(states: usize) -> Option<Self> {
        (states > 2).then(|| Self { last: states - 2 })
    }

    pub fn planes(self) -> usize {
        self.last.ilog2() as usize + 1
    }

    /// Completes a step of the vectors in `range`, after a circuit has written plane 0 of `next` as
    /// if no cell were dying. Planes lie `plane` vectors apart.
    #[inline(always)]
    pub fn apply<V: Vector>(self, now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        // Short counters get a copy of the code with their loops unrolled.
        match self.planes() {
            1 => self.count(1, now, next, plane, range),
            2 => self.count(2, now, next, plane, range),
            3 => self.count(3, now, next, plane, range),
            digits => self.count(digits, now, next, plane, range),
        }
    }

    #[inline(always)]
    fn count<V: Vector>(self, digits: usize, now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        assert!(digits * plane + range.end <= now.len().min(next.len()));
        for at in range {
            // SAFETY: `digit <= digits` and `at < range.end`, so the assertion covers every index.
            unsafe {
                let mut dying = V::splat(0);
                let mut not_last = V::splat(0);
                for digit in 1..digits + 1 {
                    let bits = *now.get_unchecked(digit * plane + at);
                    dying = dying.or(bits);
                    not_last = not_last.or(bits.xor(V::splat((self.last >> (digit - 1) & 1) as u64 * u64::MAX)));
                }
                let alive = next.get_unchecked(at).without(dying);
                *next.get_unchecked_mut(at) = alive;
                // One is added to the counters of the cells that are dying, and of those that have just ceased to live.
                let mut carry = dying.or(now.get_unchecked(at).without(alive));
                for digit in 1..digits + 1 {
                    let bits = *now.get_unchecked(digit * plane + at);
                    *next.get_unchecked_mut(digit * plane + at) = bits.xor(carry).and(not_last);
                    carry = carry.and(bits);
                }
            }
        }
    }
}

/// The markings of a History rule.
///
/// Planes 0 to 2 have the binary digits of the states up to 5, of which the odd ones are alive. Plane 3 has the
/// boundary cells, state 6, which kill their live neighbours.
pub(in crate::kernel) struct History {
    /// Finds the cells that have any neighbour in a plane. It is run on the boundary's.
    pub any_neighbor: Circuit,
}

impl History {
    pub fn new(rule: &dyn Rule, isa: Isa) -> Self {
        // A boundary cell may count as its own neighbour, since it is not alive, and the circuit is then simpler.
        let neighbors = rule.neighborhood().iter().fold(CENTER, |all, at| all | square_bit(at));
        Self { any_neighbor: Circuit::new(&std::array::from_fn(|square| square & neighbors != 0), isa) }
    }

    /// Completes a step of the vectors in `range`. In `next`, plane 0 must have the base rule's verdicts,
    /// and the boundary's plane the cells beside a boundary. Planes lie `plane` vectors apart.
    #[inline(always)]
    pub fn apply<V: Vector>(now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        assert!(BOUNDARY_PLANE * plane + range.end <= now.len().min(next.len()));
        for at in range {
            let places = [at, plane + at, 2 * plane + at, BOUNDARY_PLANE * plane + at];
            // SAFETY: `at < range.end`, so the assertion covers every place.
            unsafe {
                let alive = *now.get_unchecked(places[0]);
                let twos = *now.get_unchecked(places[1]);
                let fours = *now.get_unchecked(places[2]);
                let boundary = *now.get_unchecked(places[3]);
                let killed = alive.and(*next.get_unchecked(places[3]));
                let lives = next.get_unchecked(places[0]).without(killed.or(boundary));
                // At a birth 2 becomes 1 and 4 becomes 3. At a death 1 becomes 2, and 3 and 5 become 4.
                let born = lives.without(alive);
                let died = alive.without(lives);
                let marked = twos.or(fours);
                let changed = born.or(died);
                *next.get_unchecked_mut(places[0]) = lives;
                *next.get_unchecked_mut(places[1]) = twos.without(changed).or(born.and(fours)).or(died.without(marked));
                *next.get_unchecked_mut(places[2]) = fours.without(changed).or(died.and(marked));
                *next.get_unchecked_mut(places[3]) = boundary;
            }
        }
    }
}

/// Rules like WireWorld. A head becomes a tail, a tail becomes wire, and the heads around a wire decide whether it
/// *fires*, which makes it a head.
///
/// The planes are those of a Generations rule with four states, and so hold the heads, the tails and the wires.
pub(in crate::kernel) struct Wires;

impl Wires {
    const WIRE: State = 3;

    /// Whether a wire fires in each 3x3 square of heads, if the rule is of this kind. It is asked about every
    /// neighbourhood to find that out.
    pub fn firings(rule: &dyn Rule) -> Option<[bool; 512]> {
        if rule.states() != 4 || rule.range() != 1 {
            return None;
        }
        let firings = std::array::from_fn(|square| {
            let heads = rule.neighborhood().iter().map(|at| State::from(square & square_bit(at) != 0));
            rule.next(Self::WIRE, &Vec::from_iter(heads)) == 1
        });
        let expected = |cell: State, heads: usize| match cell {
            0 => 0,
            Self::WIRE if firings[heads] => 1,
            _ => Self::WIRE.min(cell + 1),
        };
        rule.always_answers(&expected).then_some(firings)
    }

    /// Completes a step of the vectors in `range`. Plane 0 of `next` must have the cells that would fire if they were
    /// wires. Planes lie `plane` vectors apart.
    #[inline(always)]
    fn apply<V: Vector>(now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        for at in range {
            let wires = now[2 * plane + at];
            let heads = next[at].and(wires);
            next[at] = heads;
            next[plane + at] = now[at];
            next[2 * plane + at] = wires.without(heads).or(now[plane + at]);
        }
    }
}
