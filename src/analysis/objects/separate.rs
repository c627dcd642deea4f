//! Taking an orbit apart into the objects that Catagolue would count.
//!
//! Cells within range of each other, in one generation or from one to the next, form an island. Islands can
//! matter to each other only at a junction: a dead cell that they crowd, but where some of them alone would
//! cause a birth. A set of islands comes apart if it can be distributed into groups of which none does so.

use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::Orbit;
use crate::analysis::shape::{Shape, reading_rank};
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect};
use crate::base::{Error, Result};
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, State, Totals};

/// What live cells add up to around a place: a bit for each cell of a 3x3 square, or else the rule's weights.
type Sum = i32;

/// The memory for each cell of an orbit's largest phase and each place in its range, and for each cell of all phases.
const SEPARATING_BYTES: [f64; 2] = [64.0, 96.0];

/// The most groups that are tried at once. Each is then taken apart further.
const MAX_GROUPS: usize = 7;

/// How many choices are tried for each number of groups before the islands count as one object.
const MAX_CHOICES: usize = 1 << 18;

/// The islands around a dead cell, each with what it adds there.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Junction {
    islands: Vec<(usize, Sum)>,
    parity: usize,
}

/// The sums at which a dead cell is born.
enum Births {
    /// In the analysis' even and odd generations.
    Table(Box<[[bool; 512]; 2]>),
    Totals(Totals),
}

/// Knows where a rule gives birth.
pub(in crate::analysis) struct Separator {
    births: Births,
    /// Every other place in range, and what a live cell there adds.
    weights: Vec<(Point, Sum)>,
}

impl Separator {
    pub fn new(space: &Space) -> Result<Self> {
        let (rule, range) = (space.rule(), space.rule().range());
        let around = Rect::new(Point::new(-range, -range), 2 * range + 1, 2 * range + 1).points();
        let mut weights: Vec<_> = around.map(|offset| (offset, 0)).collect();
        let births = match rule.totals().filter(|_| !rule.fills_empty_space()) {
            Some(totals) if rule.lattice() != Lattice::Triangular => {
                for (offset, &weight) in rule.neighborhood().iter().zip(&totals.weights) {
                    weights[((offset.y + range) * (2 * range + 1) + offset.x + range) as usize].1 += weight;
                }
                Births::Totals(totals.clone())
            }
            _ if range == 1 && (rule.states() == 2 || rule.decays()) && rule.lattice() != Lattice::Triangular => {
                weights.iter_mut().zip(0..).for_each(|((_, weight), bit)| *weight = 1 << bit);
                Births::Table(birth_tables(space)?.into())
            }
            _ => {
                return Err(Error::usage(format!(
                    "a census needs a rule of two states and range 1, a Generations rule or Larger than Life, \
                     which {} is not",
                    rule.name()
                )));
            }
        };
        weights.retain(|(offset, _)| *offset != Point::default());
        Ok(Self { births, weights })
    }

    fn gives_birth(&self, parity: usize, sum: Sum) -> bool {
        match &self.births {
            Births::Table(tables) => tables[parity][sum as usize],
            Births::Totals(totals) => totals.lives(false, sum),
        }
    }

    /// The memory that separating an orbit takes.
    pub fn bytes_for(&self, orbit: &Orbit) -> f64 {
        let cells = || orbit.phases.iter().map(|phase| phase.population() as f64);
        SEPARATING_BYTES[0] * (self.weights.len() + 1) as f64 * cells().fold(0.0, f64::max)
            + SEPARATING_BYTES[1] * cells().sum::<f64>()
    }

    /// The phases of each object, through one period of the whole orbit and back to the first.
    pub fn separate(&self, orbit: &Orbit) -> Vec<Vec<Shape>> {
        let phases: Vec<Vec<_>> = orbit.phases.iter().map(|phase| phase.cells().collect()).collect();
        let (islands, count, junctions) = self.islands(&phases, orbit.displacement);
        let mut owners = vec![0; count];
        let (mut objects, mut undecided) = (0, vec![((0..count).collect::<Vec<_>>(), junctions)]);
        while let Some((members, junctions)) = undecided.pop() {
            let Some(groups) = self.divide(members.len(), &junctions) else {
                members.iter().for_each(|&island| owners[island] = objects);
                objects += 1;
                continue;
            };
            undecided.extend(self.distribute(&members, &junctions, &groups));
        }
        let mut separated = vec![vec![Shape::default(); phases.len() + 1]; objects];
        let cells = phases.iter().enumerate().flat_map(|(time, cells)| cells.iter().map(move |&cell| (time, cell)));
        for ((time, (cell, state)), island) in cells.zip(islands) {
            let object = &mut separated[owners[island]];
            object[time].push(CellRun::cell(cell, state));
            if time == 0 {
                object[phases.len()].push(CellRun::cell(cell + orbit.displacement, state));
            }
        }
        separated
    }

    /// The island of each cell, phase after phase; how many islands there are; and their junctions.
    fn islands(&self, phases: &[Vec<(Point, State)>], displacement: Point) -> (Vec<usize>, usize, Vec<Junction>) {
        let mut cells = Partition::default();
        cells.reset(phases.iter().map(Vec::len).sum());
        let (mut junctions, mut first) = (Vec::new(), 0);
        // For each place, the cells around it, and with no sum those that it holds now or next.
        let mut contributions: Vec<(i128, usize, Option<Sum>)> = Vec::new();
        for (time, phase) in phases.iter().enumerate() {
            contributions.clear();
            for (offset, weight) in
                self.weights.iter().map(|&(at, weight)| (at, Some(weight))).chain([Default::default()])
            {
                let sum = |state| weight.map(|weight| if state == 1 { weight } else { 0 });
                let around =
                    phase.iter().zip(first..).map(|(&(cell, state), n)| (reading_rank(cell - offset), n, sum(state)));
                contributions.extend(around);
            }
            first += phase.len();
            let (next, next_first, shift) = match phases.get(time + 1) {
                Some(next) => (next, first, Point::default()),
                None => (&phases[0], 0, displacement),
            };
            contributions
                .extend(next.iter().zip(next_first..).map(|((cell, _), n)| (reading_rank(*cell + shift), n, None)));
            // They come in sorted stretches, which this sort only merges.
            contributions.sort_by_key(|contribution| contribution.0);
            let places = || contributions.chunk_by(|a, b| a.0 == b.0);
            for around in places().filter(|around| around.iter().any(|contribution| contribution.2.is_none())) {
                around.iter().for_each(|contribution| _ = cells.join(around[0].1, contribution.1));
            }
            for around in places() {
                if around.iter().any(|contribution| cells.find(contribution.1) != cells.find(around[0].1)) {
                    let islands = around.iter().filter_map(|&(_, cell, sum)| Some((cells.find(cell), sum?))).collect();
                    junctions.extend(self.renumber(&Junction { islands, parity: time % 2 }, Some));
                }
            }
        }
        let mut islands = Vec::new();
        let count = cells.label(&mut islands);
        let mut junctions: Vec<_> =
            junctions.iter().filter_map(|at| self.renumber(at, |cell| Some(islands[cell]))).collect();
        junctions.sort_unstable();
        junctions.dedup();
        (islands, count, junctions)
    }

    /// A junction with its islands renumbered, merged or left out, if it still is one.
    fn renumber(&self, junction: &Junction, number: impl Fn(usize) -> Option<usize>) -> Option<Junction> {
        let mut islands: Vec<_> = junction.islands.iter().filter_map(|&(old, sum)| Some((number(old)?, sum))).collect();
        islands.sort_unstable();
        islands.dedup_by(|later, kept| {
            kept.1 += if later.0 == kept.0 { later.1 } else { 0 };
            later.0 == kept.0
        });
        let some_of = |choice: usize| {
            islands.iter().zip(0..).filter(|(_, bit)| choice >> bit & 1 == 1).map(|(at, _)| at.1).sum::<Sum>()
        };
        let matters = (1..1 << islands.len()).any(|choice| self.gives_birth(junction.parity, some_of(choice)));
        matters.then_some(Junction { islands, parity: junction.parity })
    }

    /// A group for each island, if they can be distributed into two or more that need no other.
    fn divide(&self, count: usize, junctions: &[Junction]) -> Option<Vec<usize>> {
        let (mut linked, mut groups) = (Partition::default(), Vec::new());
        linked.reset(count);
        let mut completed_by = vec![Vec::new(); count];
        for junction in junctions {
            let last = junction.islands.last()?.0;
            junction.islands.iter().for_each(|&(island, _)| _ = linked.join(island, last));
            completed_by[last].push(junction);
        }
        if linked.label(&mut groups) > 1 {
            return Some(groups);
        }
        (2..=count.min(MAX_GROUPS)).find_map(|most| self.color(most, &completed_by))
    }

    /// Backtracks through the ways to distribute islands into at most `most` groups. Each island comes
    /// with the junctions of which it is the last.
    fn color(&self, most: usize, completed_by: &[Vec<&Junction>]) -> Option<Vec<usize>> {
        let mut groups = vec![0];
        for _ in 0..MAX_CHOICES {
            let is_quiet = |junction: &&Junction| {
                let mut sums = [0; MAX_GROUPS];
                junction.islands.iter().for_each(|&(island, sum)| sums[groups[island]] += sum);
                !sums.iter().any(|&sum| self.gives_birth(junction.parity, sum))
            };
            if completed_by[groups.len() - 1].iter().all(is_quiet) {
                if groups.len() < completed_by.len() {
                    groups.push(0);
                    continue;
                } else if groups.iter().any(|&group| group > 0) {
                    return Some(groups);
                }
            }
            // Groups are opened in order, so that no division is tried again under other numbers.
            let next = loop {
                let group = groups.pop()?;
                if group + 1 < most && groups.contains(&group) {
                    break group + 1;
                }
            };
            groups.push(next);
        }
        None
    }

    /// The members and junctions of each group, its islands numbered from 0 again.
    fn distribute(
        &self,
        members: &[usize],
        junctions: &[Junction],
        groups: &[usize],
    ) -> Vec<(Vec<usize>, Vec<Junction>)> {
        let mut distributed = vec![(Vec::new(), Vec::new()); groups.iter().max().map_or(0, |last| last + 1)];
        let mut numbers = Vec::new();
        for (&member, &group) in members.iter().zip(groups) {
            numbers.push(distributed[group].0.len());
            distributed[group].0.push(member);
        }
        for junction in junctions {
            let mut present: Vec<_> = junction.islands.iter().map(|&(island, _)| groups[island]).collect();
            present.sort_unstable();
            present.dedup();
            for group in present {
                distributed[group]
                    .1
                    .extend(self.renumber(junction, |old| (groups[old] == group).then_some(numbers[old])));
            }
        }
        distributed
    }
}

/// Whether each 3x3 square gives birth, in the analysis' even and odd generations.
fn birth_tables(space: &Space) -> Result<[[bool; 512]; 2]> {
    let (lives, backgrounds) = (space.rule().truth_table(), space.rule().backgrounds()?);
    // Where empty space comes alive, the cells kept are those that differ from it.
    let is_background_alive = |time| backgrounds[usize::from(space.is_odd(time))] == 1;
    Ok([0, 1].map(|time| {
        std::array::from_fn(|square| {
            lives[if is_background_alive(time) { square ^ 511 } else { square }] != is_background_alive(time + 1)
        })
    }))
}
