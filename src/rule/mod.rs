//! What a cell becomes, given its neighbours.
//!
//! This file has the [`Rule`] trait, and what the rest of the crate works out by asking a rule. `families` has the
//! built-in rules and their notations, and `file` reads Golly's rule files; both are built from `parts`. `lookup` takes
//! the text that a user typed to a rule from one or the other, and `source` is a file as a rule remembers it. `own`
//! turns a function into such a file. `chance` defines the random numbers of noise and of asynchronous updates, which
//! any rule may be run with.

pub(crate) mod chance;
mod families;
pub(crate) mod file;
mod lookup;
mod own;
mod parts;
mod source;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use families::life_like::Life;
pub(crate) use families::life_like::{RuleRange, between, least_and_most};
pub(crate) use families::postfix::{BOUNDARY, LiveCells};
pub use lookup::{NamedRule, Rules, parse_rule};
pub(crate) use lookup::{is_rule_file, split_suffix, with_elementary_name};
pub(crate) use own::{FROM_FUNCTION, table_from_function};
pub use own::{NeighborhoodKind, RuleBuilder};
pub use source::RuleFile;

use crate::base::geometry::Point;
use crate::base::{Cause, Error, Result};

/// The rule of a run or a file that names none.
pub(crate) const DEFAULT_RULE: &str = "B3/S23";

/// The farthest that a neighbour may be.
pub(crate) const LONGEST_RANGE: i64 = 500;

/// A cell's state. 0 is dead, and is what empty space is made of.
pub type State = u8;

/// The eight cells around a cell, in reading order.
pub const MOORE: [Point; 8] = [
    Point::new(-1, -1),
    Point::new(0, -1),
    Point::new(1, -1),
    Point::new(-1, 0),
    Point::new(1, 0),
    Point::new(-1, 1),
    Point::new(0, 1),
    Point::new(1, 1),
];

/// A cell's next state, given its own and its neighbours'. A rule never sees the board.
///
/// A rule must give the same answer to the same question: it is asked once about each
/// neighbourhood, and the answers choose the kernel that runs it.
///
/// ```
/// use life::{Bounds, Pattern, Rule, Simulation, State, Topology};
///
/// /// Each cell becomes what the one above it was.
/// struct Rain;
///
/// impl Rule for Rain {
///     fn name(&self) -> String {
///         "Rain".into()
///     }
///
///     fn next(&self, _cell: State, neighbors: &[State]) -> State {
///         neighbors[1]
///     }
/// }
///
/// let mut simulation = Simulation::new(Topology::unbounded(), Rain, "o!".parse::<Pattern>()?)?;
/// simulation.advance(10)?;
/// assert_eq!(simulation.snapshot().bounds(), Some(Bounds::new(0, 10, 1, 1)));
/// # Ok::<(), life::Error>(())
/// ```
pub trait Rule: Send + Sync {
    /// The rule as pattern files name it.
    fn name(&self) -> String;

    /// The next state of `cell`. `neighbors` are in the order of [`Rule::neighborhood`].
    fn next(&self, cell: State, neighbors: &[State]) -> State;

    /// How many states a cell can have, from 2 to 256.
    fn states(&self) -> usize {
        2
    }

    /// Where the neighbours lie, as offsets from the cell, which is not among them.
    fn neighborhood(&self) -> &[Point] {
        &MOORE
    }

    /// A promise that the rule works as Generations rules do, which lets a rule of many states run
    /// on bit planes: only neighbours in state 1 matter, state 0 becomes 0 or 1, state 1 becomes 1
    /// or 2, and every later state becomes the next one, or 0 after the last.
    fn decays(&self) -> bool {
        false
    }

    /// A promise that the rule is the History form of the rule that it follows on states 0 and 1, with Golly's
    /// seven states, which lets it run on bit planes.
    fn keeps_history(&self) -> bool {
        false
    }

    /// The rule of two states that this one follows, if its further states only mark cells, as those of History and
    /// Super rules do. Odd states are then the live ones, and analysis looks at those alone.
    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        None
    }

    /// A rule of fewer states, but of more than `highest`, that gives this one's answers wherever all cells are in its
    /// states. A pattern that has no state above `highest` then runs on that rule's kernel, which may be far faster.
    fn restricted_to(&self, _highest: State) -> Option<Arc<dyn Rule>> {
        None
    }

    /// A promise that only a weighted count of the neighbours in state 1 matters, which lets a
    /// large neighbourhood run on running sums. Further states decay as under [`Rule::decays`].
    fn totals(&self) -> Option<&Totals> {
        None
    }

    /// The red, green and blue in which a state should be drawn, if the rule says.
    fn color(&self, _state: State) -> Option<[u8; 3]> {
        None
    }

    /// The shape of the cells. On a triangular lattice the neighbourhood depends on the cell's place.
    fn lattice(&self) -> Lattice {
        Lattice::Square
    }

    /// A promise that all rules with this fingerprint give the same answers, which lets simulations
    /// share a compiled kernel. Without one, each simulation compiles the rule.
    ///
    /// ```
    /// use life::{Rule, parse_rule};
    ///
    /// assert_eq!(parse_rule("HighLife")?.fingerprint(), parse_rule("23/36")?.fingerprint());
    /// # Ok::<(), life::Error>(())
    /// ```
    fn fingerprint(&self) -> Option<String> {
        None
    }

    /// Whether Golly runs the rule in a multi-state algorithm, and so needs that form of macrocell file.
    /// It does so for `.rule` files and Generations rules, even if they have two states.
    fn is_multistate(&self) -> bool {
        self.states() > 2
    }

    /// The files that the rule was read from, those that only colour it included. A built-in rule has none.
    fn files(&self) -> Vec<RuleFile> {
        Vec::new()
    }
}

/// The weights and the totals of a rule that only counts its neighbours; see [`Rule::totals`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Totals {
    pub(crate) weights: Vec<i32>,
    pub(crate) birth: Vec<RangeInclusive<i32>>,
    pub(crate) survival: Vec<RangeInclusive<i32>>,
}

impl Totals {
    /// `weights` has one entry for each neighbour, in the neighbourhood's order. A dead cell is
    /// born, or a live one survives, when the weights of its live neighbours add up to a total in
    /// `birth` or in `survival`. The cell itself is never counted.
    pub fn new(weights: Vec<i32>, birth: Vec<RangeInclusive<i32>>, survival: Vec<RangeInclusive<i32>>) -> Self {
        Self { weights, birth, survival }
    }

    /// Whether a cell, dead or `alive`, is alive next.
    pub(crate) fn lives(&self, alive: bool, total: i32) -> bool {
        let ranges = if alive { &self.survival } else { &self.birth };
        ranges.iter().any(|range| range.contains(&total))
    }

    /// The least and the greatest total that can occur.
    pub(crate) fn extremes(&self) -> (i32, i32) {
        let least = self.weights.iter().filter(|weight| **weight < 0).sum();
        let most = self.weights.iter().filter(|weight| **weight > 0).sum();
        (least, most)
    }
}

/// How a rule's cells tile the plane. All three are stored on the square grid, as in Golly.
///
/// ```
/// use life::{Lattice, Pattern, Point, Rule, Simulation, State, Topology};
///
/// /// Each triangle takes the state of the one across its horizontal edge.
/// struct Swap;
///
/// impl Rule for Swap {
///     fn name(&self) -> String {
///         "Swap".into()
///     }
///
///     fn next(&self, _cell: State, neighbors: &[State]) -> State {
///         neighbors[0]
///     }
///
///     fn neighborhood(&self) -> &[Point] {
///         const { &[Point::new(0, -1)] }
///     }
///
///     fn lattice(&self) -> Lattice {
///         Lattice::Triangular
///     }
/// }
///
/// let mut simulation = Simulation::new(Topology::unbounded(), Swap, "o!".parse::<Pattern>()?)?;
/// simulation.advance(101)?;
/// assert_eq!(simulation.snapshot().state(Point::new(0, -1)), 1);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons, sheared so that the cells to the north-east and south-west are not adjacent.
    Hexagonal,
    /// Triangles. Where x + y is odd, the cell and its neighbourhood are upside down. On a finite board, x and y count
    /// from its top left cell for this.
    Triangular,
}

/// A rule with at most this many neighbourhoods can be asked about all of them in a moment.
const MAX_ENUMERATED: usize = 1 << 18;

/// The bit that stands for a cell in an index into a rule's truth table, given the cell's offset from the centre.
pub(crate) fn square_bit(at: &Point) -> usize {
    1 << (4 + 3 * at.y + at.x)
}

impl fmt::Debug for dyn Rule + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

impl dyn Rule + '_ {
    /// How far away the farthest neighbour is; at least 1.
    pub(crate) fn range(&self) -> i64 {
        self.neighborhood().iter().map(|offset| offset.x.abs().max(offset.y.abs())).fold(1, i64::max)
    }

    /// Whether the rule has more than two states, and a dying cell passes through the further ones.
    pub(crate) fn is_generations(&self) -> bool {
        self.states() > 2 && (self.decays() || self.totals().is_some())
    }

    /// Whether the rule has few enough neighbourhoods to ask about each. Four states on eight neighbours just qualify.
    pub(crate) fn is_enumerable(&self) -> bool {
        self.states().checked_pow(self.neighborhood().len() as u32 + 1).is_some_and(|all| all <= MAX_ENUMERATED)
    }

    /// Whether the centre is in state 1 next, for each 3x3 square of states 0 and 1. The bits of an
    /// index are the square's cells in reading order, from the lowest up. The range must be 1.
    pub(crate) fn truth_table(&self) -> [bool; 512] {
        let mut neighbors = Vec::new();
        std::array::from_fn(|square| {
            let state = |at: &Point| State::from(square & square_bit(at) != 0);
            neighbors.clear();
            neighbors.extend(self.neighborhood().iter().map(state));
            self.next(state(&Point::default()), &neighbors).min((self.states() - 1) as State) == 1
        })
    }

    /// Whether each cell's next state is the `expected` one for its own state and the 3x3 square of its neighbours in
    /// state 1. The rule is asked about every neighbourhood, so the answer is no if there are too many of those.
    pub(crate) fn always_answers(&self, expected: &dyn Fn(State, usize) -> State) -> bool {
        if !self.is_enumerable() || self.range() != 1 || self.lattice() == Lattice::Triangular {
            return false;
        }
        let last = (self.states() - 1) as State;
        let offsets = self.neighborhood();
        // The neighbours count up through all their states, as the digits of a number.
        let mut neighbors = vec![0; offsets.len()];
        loop {
            let alive = offsets.iter().zip(&neighbors).filter(|(_, state)| **state == 1);
            let square = alive.fold(0, |square, (at, _)| square | square_bit(at));
            if (0..=last).any(|cell| self.next(cell, &neighbors) != expected(cell, square)) {
                return false;
            }
            let Some(digit) = neighbors.iter().position(|state| *state < last) else { return true };
            neighbors[..digit].fill(0);
            neighbors[digit] += 1;
        }
    }

    /// Whether cells are born with no live neighbour.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.after_uniform(0) != 0
    }

    /// The state of infinite empty space in even and in odd generations.
    ///
    /// Under birth on zero neighbours, all of space comes alive at once. If it then dies again, as under `B0/S`, the
    /// background is dead in even generations and alive in odd ones. If it stays alive, as under `B0/S8`, Golly's
    /// convention is that it was alive from the start. A rule of more states has no such convention, and is refused.
    pub(crate) fn backgrounds(&self) -> Result<[State; 2]> {
        if !self.fills_empty_space() {
            Ok([0, 0])
        } else if self.states() > 2 {
            let name = self.name();
            let message = format!("{name} brings empty space to life, so it needs a finite board");
            Err(Error::usage(message).because(Cause::NeedsFiniteBoard))
        } else {
            Ok([self.after_uniform(1).min(1), 1])
        }
    }

    /// Whether infinite empty space is dead and alive by turns.
    pub(crate) fn flashes(&self) -> bool {
        self.backgrounds().is_ok_and(|[even, odd]| even != odd)
    }

    /// What a cell becomes if it and all its neighbours are in this state.
    fn after_uniform(&self, state: State) -> State {
        self.next(state, &vec![state; self.neighborhood().len()])
    }
}

#[deny(clippy::missing_trait_methods, reason = "a wrapper must pass on every method")]
impl<R: Rule + ?Sized> Rule for Arc<R> {
    fn name(&self) -> String {
        (**self).name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        (**self).next(cell, neighbors)
    }

    fn states(&self) -> usize {
        (**self).states()
    }

    fn neighborhood(&self) -> &[Point] {
        (**self).neighborhood()
    }

    fn decays(&self) -> bool {
        (**self).decays()
    }

    fn keeps_history(&self) -> bool {
        (**self).keeps_history()
    }

    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        (**self).unmarked()
    }

    fn restricted_to(&self, highest: State) -> Option<Arc<dyn Rule>> {
        (**self).restricted_to(highest)
    }

    fn totals(&self) -> Option<&Totals> {
        (**self).totals()
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        (**self).color(state)
    }

    fn lattice(&self) -> Lattice {
        (**self).lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        (**self).fingerprint()
    }

    fn is_multistate(&self) -> bool {
        (**self).is_multistate()
    }

    fn files(&self) -> Vec<RuleFile> {
        (**self).files()
    }
}
