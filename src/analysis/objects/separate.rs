//! Taking an orbit apart into the objects that Catagolue would count.
//!
//! Cells within range of each other, in one generation or from one to the next, form an *island*, which is never
//! divided. Islands that do not touch can still matter to each other, but only at a *junction*: a dead cell that they
//! crowd together, and where some of them alone would cause a birth.
//!
//! ```text
//!     oo.oo         oo..
//!     oo.oo         oo..
//!                   .xx.
//!                   oooo
//!                   o..o
//! ```
//!
//! A cell between the two blocks on the left has two neighbours in each. Neither block alone would bring it to life, so
//! there is no junction, and they are two objects. On the right, the table alone would cause births at each `x`, and
//! the block prevents them. So those are junctions, and the block on the table is one object.
//!
//! A set of islands comes apart if it can be distributed into groups of which none, alone, causes a birth at any
//! junction. That is like colouring a graph, and is done by backtracking. Two groups do not always suffice, since there
//! are still lifes that come apart into three or four but not into two. Each group is then taken apart in its turn.

use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::Orbit;
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::shape::{Shape, reading_rank};
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect};
use crate::base::{Error, Interrupt, Result};
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, State, Totals};

/// What live cells add up to around a place: a bit for each cell of a 3x3 square, or else the rule's weights.
type Sum = i32;

/// The memory for each pair of a cell and a place in its range, in an orbit's largest phase.
const BYTES_PER_CONTRIBUTION: f64 = 64.0;
/// The memory for each cell of each phase.
const BYTES_PER_CELL: f64 = 96.0;

/// The most groups that are tried at once. Each is then taken apart further.
const MAX_GROUPS: usize = 7;

/// How many choices are tried for each number of groups before the islands count as one object.
const MAX_CHOICES: usize = 1 << 18;

/// What the cells of one island add to the sum at a junction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Share {
    island: usize,
    sum: Sum,
}

/// A dead cell that some of the islands around it would bring to life without the others.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Junction {
    /// One for each island, in the order of their numbers.
    shares: Vec<Share>,
    /// 0 in an even phase and 1 in an odd one. Where space flashes, the two follow different rules.
    parity: usize,
}

/// Some islands that may or may not be one object.
#[derive(Clone, Default)]
struct Group {
    /// Their numbers in the whole orbit.
    islands: Vec<usize>,
    /// The junctions among them, which know an island by its index in `islands`.
    junctions: Vec<Junction>,
}

/// How one cell bears on one place, in one phase.
struct Contribution {
    /// The place's [`reading_rank`].
    place: i128,
    /// The cell's number. The cells of all phases are numbered in one series.
    cell: usize,
    /// What the cell adds to the sum there. `None` if the cell itself lies there, in this phase or the next.
    sum: Option<Sum>,
}

/// The sums at which a dead cell is born.
enum Births {
    /// For each 3x3 square, at even times and at odd ones.
    Table(Box<[[bool; 512]; 2]>),
    Totals(Totals),
}

/// Takes orbits apart, for which it needs to know only where the rule gives birth.
pub(super) struct Separator {
    births: Births,
    /// The offset of every other place in range, and what a live cell there adds to the sum.
    weights: Vec<(Point, Sum)>,
    interrupt: Interrupt,
}

impl Separator {
    /// Fails unless births depend on nothing but a sum over the cells in state 1, on a square lattice.
    pub fn new(space: &Space) -> Result<Self> {
        let rule = space.rule();
        let range = rule.range();
        let side = 2 * range + 1;
        let around = Rect::new(Point::new(-range, -range), side, side).points();
        let mut weights: Vec<_> = around.map(|offset| (offset, 0)).collect();
        let is_square = rule.lattice() != Lattice::Triangular;
        let births = if let Some(totals) =
            rule.totals().filter(|_| is_square && (space.is_finite() || !rule.fills_empty_space()))
        {
            for (offset, &weight) in rule.neighborhood().iter().zip(&totals.weights) {
                weights[((offset.y + range) * side + offset.x + range) as usize].1 += weight;
            }
            Births::Totals(totals.clone())
        } else if is_square && range == 1 && (rule.states() == 2 || rule.decays()) {
            for (bit, (_, weight)) in weights.iter_mut().enumerate() {
                *weight = 1 << bit;
            }
            Births::Table(birth_tables(space)?.into())
        } else {
            return Err(Error::usage(format!(
                "objects are told apart only under a rule of two states and range 1, a Generations rule or Larger than Life, \
                 which {} is not",
                rule.name()
            )));
        };
        weights.retain(|(offset, _)| *offset != Point::default());
        Ok(Self { births, weights, interrupt: space.interrupt().clone() })
    }

    fn gives_birth(&self, parity: usize, sum: Sum) -> bool {
        match &self.births {
            Births::Table(tables) => tables[parity][sum as usize],
            Births::Totals(totals) => totals.lives(false, sum),
        }
    }

    /// The memory that separating an orbit takes.
    pub fn bytes_for(&self, orbit: &Orbit) -> f64 {
        let populations = || orbit.phases.iter().map(|phase| phase.population() as f64);
        let contributions = (self.weights.len() + 1) as f64 * populations().fold(0.0, f64::max);
        BYTES_PER_CONTRIBUTION * contributions + BYTES_PER_CELL * populations().sum::<f64>()
    }

    /// The phases of each object, where they lie in the orbit. They go through one period of the whole orbit, and end
    /// with the first phase again.
    pub fn separate(&self, orbit: &Orbit) -> SearchResult<Vec<Vec<Shape>>> {
        let phases: Vec<Vec<_>> = orbit.phases.iter().map(|phase| phase.cells().collect()).collect();
        let (island_of_cell, whole) = self.find_islands(&phases, orbit.displacement)?;

        let mut object_of_island = vec![0; whole.islands.len()];
        let mut objects = 0;
        let mut undecided = vec![whole];
        while let Some(group) = undecided.pop() {
            check_interrupt(&self.interrupt)?;
            if let Some(colors) = self.divide(&group) {
                undecided.extend(self.split(&group, &colors));
                continue;
            }
            for island in group.islands {
                object_of_island[island] = objects;
            }
            objects += 1;
        }

        let period = phases.len();
        let mut separated = vec![vec![Shape::default(); period + 1]; objects];
        let cells = phases.iter().enumerate().flat_map(|(time, cells)| cells.iter().map(move |&cell| (time, cell)));
        for ((time, (cell, state)), island) in cells.zip(island_of_cell) {
            let object = &mut separated[object_of_island[island]];
            object[time].push(CellRun::cell(cell, state));
            if time == 0 {
                object[period].push(CellRun::cell(cell + orbit.displacement, state));
            }
        }
        Ok(separated)
    }

    /// The island of each cell, phase after phase, and the group of all the islands.
    fn find_islands(&self, phases: &[Vec<(Point, State)>], displacement: Point) -> SearchResult<(Vec<usize>, Group)> {
        let mut islands = Partition::default();
        islands.reset(phases.iter().map(Vec::len).sum());
        // Until all phases have been seen, an island is known by the number of one of its cells.
        let mut junctions = Vec::new();
        let mut contributions = Vec::new();
        let mut first_cell = 0;
        for time in 0..phases.len() {
            check_interrupt(&self.interrupt)?;
            self.list_contributions(phases, time, first_cell, displacement, &mut contributions);
            first_cell += phases[time].len();
            let places = || contributions.chunk_by(|a, b| a.place == b.place);
            // Where a cell lies, now or next, it and all that are in range of it are one island.
            for around in places().filter(|around| around.iter().any(|contribution| contribution.sum.is_none())) {
                for contribution in around {
                    islands.join(around[0].cell, contribution.cell);
                }
            }
            // So a place that is still in range of several islands is dead, and stays dead.
            for around in places() {
                if around.iter().any(|contribution| islands.find(contribution.cell) != islands.find(around[0].cell)) {
                    let share = |from: &Contribution| Some(Share { island: islands.find(from.cell), sum: from.sum? });
                    let shares = around.iter().filter_map(share).collect();
                    junctions.extend(self.junction(shares, time % 2));
                }
            }
        }
        let mut island_of_cell = Vec::new();
        let count = islands.label(&mut island_of_cell);
        let mut junctions: Vec<_> = junctions
            .iter()
            .filter_map(|junction| self.renumber(junction, |cell| Some(island_of_cell[cell])))
            .collect();
        junctions.sort_unstable();
        junctions.dedup();
        Ok((island_of_cell, Group { islands: (0..count).collect(), junctions }))
    }

    /// Lists, in the order of the places, what bears on each in the phase at `time`, whose cells are numbered from
    /// `first_cell`.
    fn list_contributions(
        &self,
        phases: &[Vec<(Point, State)>],
        time: usize,
        first_cell: usize,
        displacement: Point,
        contributions: &mut Vec<Contribution>,
    ) {
        let phase = &phases[time];
        contributions.clear();
        for &(offset, weight) in &self.weights {
            contributions.extend(phase.iter().zip(first_cell..).map(|(&(at, state), cell)| {
                // A dying cell takes up room, but adds nothing.
                let sum = if state == 1 { weight } else { 0 };
                Contribution { place: reading_rank(at - offset), cell, sum: Some(sum) }
            }));
        }
        let mut occupy = |cells: &[(Point, State)], first: usize, shift: Point| {
            let numbered = cells.iter().zip(first..);
            contributions.extend(numbered.map(|(&(at, _), cell)| Contribution {
                place: reading_rank(at + shift),
                cell,
                sum: None,
            }));
        };
        occupy(phase, first_cell, Point::default());
        match phases.get(time + 1) {
            Some(next) => occupy(next, first_cell + phase.len(), Point::default()),
            None => occupy(&phases[0], 0, displacement),
        }
        // They come in sorted stretches, which the stable sort only merges.
        contributions.sort_by_key(|contribution| contribution.place);
    }

    /// The junction with these shares, of which an island may have several. `None` if no choice of the islands causes a
    /// birth, so that it is no junction.
    fn junction(&self, mut shares: Vec<Share>, parity: usize) -> Option<Junction> {
        shares.sort_unstable();
        shares.dedup_by(|later, kept| {
            let is_same_island = later.island == kept.island;
            if is_same_island {
                kept.sum += later.sum;
            }
            is_same_island
        });
        // A choice has a bit for each island.
        let sum_of = |choice: usize| {
            shares.iter().zip(0..).filter(|(_, bit)| choice >> bit & 1 == 1).map(|(share, _)| share.sum).sum::<Sum>()
        };
        let matters = (1..1 << shares.len()).any(|choice| self.gives_birth(parity, sum_of(choice)));
        matters.then_some(Junction { shares, parity })
    }

    /// A junction with each island given a new number, or left out if it gets none. `None` if it is then no junction.
    fn renumber(&self, junction: &Junction, number: impl Fn(usize) -> Option<usize>) -> Option<Junction> {
        let shares = junction.shares.iter().filter_map(|share| Some(Share { island: number(share.island)?, ..*share }));
        self.junction(shares.collect(), junction.parity)
    }

    /// A colour for each island, if the group comes apart into two or more colours that need no other.
    fn divide(&self, group: &Group) -> Option<Vec<usize>> {
        let count = group.islands.len();
        let mut linked = Partition::default();
        linked.reset(count);
        let mut completed_by = vec![Vec::new(); count];
        for junction in &group.junctions {
            let last = junction.shares.last()?.island;
            for share in &junction.shares {
                linked.join(share.island, last);
            }
            completed_by[last].push(junction);
        }
        // Islands that no chain of junctions links come apart without any search.
        let mut colors = Vec::new();
        if linked.label(&mut colors) > 1 {
            return Some(colors);
        }
        (2..=count.min(MAX_GROUPS)).find_map(|most| self.color(most, &completed_by))
    }

    /// Backtracks through the ways to give the islands at most `most` colours, and at least two.
    ///
    /// `completed_by` has, for each island, the junctions of which it is the last. Those can be checked as soon as that
    /// island has its colour.
    fn color(&self, most: usize, completed_by: &[Vec<&Junction>]) -> Option<Vec<usize>> {
        // The colours of the first islands. The last is the one on trial.
        let mut colors = vec![0];
        for _ in 0..MAX_CHOICES {
            if completed_by[colors.len() - 1].iter().all(|junction| self.stays_dead(junction, &colors)) {
                if colors.len() < completed_by.len() {
                    colors.push(0);
                    continue;
                }
                if colors.iter().any(|&color| color > 0) {
                    return Some(colors);
                }
            }
            // Go back to the last island that has another colour to try. A new colour is taken only if an earlier
            // island has the one before it, so that no division is tried again with its colours swapped.
            let next = loop {
                let color = colors.pop()?;
                if color + 1 < most && colors.contains(&color) {
                    break color + 1;
                }
            };
            colors.push(next);
        }
        None
    }

    /// Whether the islands of no colour, alone, cause a birth at a junction.
    fn stays_dead(&self, junction: &Junction, colors: &[usize]) -> bool {
        let mut sums = [0; MAX_GROUPS];
        for share in &junction.shares {
            sums[colors[share.island]] += share.sum;
        }
        !sums.iter().any(|&sum| self.gives_birth(junction.parity, sum))
    }

    /// A group for each colour.
    fn split(&self, group: &Group, colors: &[usize]) -> Vec<Group> {
        let mut parts = vec![Group::default(); colors.iter().max().map_or(0, |last| last + 1)];
        // Each island's index in its part.
        let mut indices = Vec::new();
        for (&island, &color) in group.islands.iter().zip(colors) {
            indices.push(parts[color].islands.len());
            parts[color].islands.push(island);
        }
        for junction in &group.junctions {
            let mut present: Vec<_> = junction.shares.iter().map(|share| colors[share.island]).collect();
            present.sort_unstable();
            present.dedup();
            for color in present {
                let own = self.renumber(junction, |island| (colors[island] == color).then_some(indices[island]));
                parts[color].junctions.extend(own);
            }
        }
        parts
    }
}

/// Whether each 3x3 square gives birth, at even times and at odd ones.
fn birth_tables(space: &Space) -> Result<[[bool; 512]; 2]> {
    let lives = space.rule().truth_table();
    let backgrounds = if space.is_finite() { [0, 0] } else { space.rule().backgrounds()? };
    // Where empty space comes alive, the cells that are kept are those that differ from it. So a square is inverted
    // before it is looked up if the background lives now, and the answer is inverted if the background lives next.
    let is_background_alive = |time| backgrounds[usize::from(space.is_odd(time))] == 1;
    Ok([0, 1].map(|time| {
        std::array::from_fn(|square| {
            lives[if is_background_alive(time) { square ^ 511 } else { square }] != is_background_alive(time + 1)
        })
    }))
}
