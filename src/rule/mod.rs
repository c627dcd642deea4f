//! What a cell becomes, given its neighbours.

mod background;
mod built_in;
mod color;
mod decay;
pub(crate) mod file;
mod folders;
mod golly;
mod jvn;
mod larger_than_life;
mod lattice;
mod life;
mod life_like;
mod live_cells;
mod lookup;
mod names;
mod neighborhood;
mod postfix;
mod refusal;
mod state_count;
mod totals;
mod wireworld;

use std::fmt;
use std::sync::Arc;

pub(crate) use folders::is_rule_file;
pub use lattice::Lattice;
pub use life::Life;
pub(crate) use life_like::{RuleRange, between, least_and_most};
pub(crate) use live_cells::LiveCells;
pub(crate) use lookup::split_suffix;
pub use lookup::{Rules, parse_rule};
pub use names::NamedRule;
pub(crate) use postfix::BOUNDARY;
pub use totals::Totals;

use crate::base::geometry::Point;

/// The rule of a run or a file that names none.
pub(crate) const DEFAULT_RULE: &str = "B3/S23";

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
}

/// The bit of a cell in an index of a rule's truth table, by its offset from the centre.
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

    /// Whether it has further states, through which a cell decays.
    pub(crate) fn is_generations(&self) -> bool {
        self.states() > 2 && (self.decays() || self.totals().is_some())
    }

    /// Whether it has so few neighbourhoods that asking about all takes a moment. Four states on eight neighbours do.
    pub(crate) fn is_enumerable(&self) -> bool {
        self.states().checked_pow(self.neighborhood().len() as u32 + 1).is_some_and(|all| all <= 1 << 18)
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
}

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
}
