//! What is measured over the phases of a pattern that comes back: the figures of a LifeWiki infobox.

use super::apgcode::{Coder, symmetries};
use crate::analysis::period::recurrence::divisors;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::{Shape, reading_rank};
use crate::analysis::space::Space;
use crate::base::geometry::transform::{QUARTER, THREE_QUARTERS};
use crate::base::geometry::{Point, Rect, Transform};
use crate::base::{Budget, Buffer, Count, Result};
use crate::pattern::Symmetry;
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, State, least_and_most};

/// The rotor of an oscillator is not measured if its cells change more often than this in a period.
const MAX_CHANGES: usize = 1 << 22;

/// The measures of a still life, an oscillator or a spaceship. [`Identity`](crate::Identity) explains each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phases {
    pub apgcode: Option<String>,
    pub min_population: Count,
    pub max_population: Count,
    pub heat: f64,
    pub modulus: u64,
    /// The size of the rectangle around all phases. Those of a spaceship are laid with their corners together.
    pub envelope: (u64, u64),
    pub rotor: Option<Rotor>,
    /// The B/S rules with the fewest and with the most conditions under which it does the same.
    pub rule_range: Option<[String; 2]>,
    /// The same among the rules with Hensel's letters.
    pub isotropic_rule_range: Option<[String; 2]>,
}

impl Phases {
    /// Goes through one period. The probe must be at time 0.
    pub fn measure(mut probe: Probe, space: &Space, period: u64, moves: bool) -> SearchResult<Self> {
        let rule = space.rule();
        let transforms = symmetries(rule);
        let first = space.list(&probe)?;

        // These three are measured only where they have a meaning.
        let is_open_grid = space.is_unbounded() && rule.lattice() != Lattice::Triangular;
        let mut coder = is_open_grid.then(|| Coder::new(&transforms, rule));
        let mut rotor = (!moves && period > 1).then(|| RotorChanges::new(probe.budget()));
        let mut squares = (is_open_grid && rule.states() == 2 && rule.range() == 1).then_some([false; 512]);

        let mut min_population = u64::MAX;
        let mut max_population = 0;
        let mut births_and_deaths = 0;
        let mut envelope = first.rect();
        let mut modulus = period;
        let mut phase = first.clone();
        for time in 0..period {
            // An apgcode has no way to write further states, except those of a Generations rule.
            coder.take_if(|_| !rule.is_generations() && phase.runs().iter().any(|run| run.state > 1));
            if let Some(coder) = &mut coder
                && space.is_named_at(time)
            {
                coder.show(&phase);
            }
            if let Some(squares) = &mut squares {
                note_squares(&phase, squares);
            }
            let population = phase.population();
            min_population = min_population.min(population);
            max_population = max_population.max(population);
            if !phase.is_empty() {
                let rect = phase.rect();
                let travelled = if moves { rect.corner() - envelope.corner() } else { Point::default() };
                envelope = envelope.union(&Rect::new(rect.corner() - travelled, rect.width(), rect.height()));
            }
            // The modulus divides the period, so no other time is worth the comparison.
            if (1..modulus).contains(&time)
                && period.is_multiple_of(time)
                && time.is_multiple_of(space.background_period)
                && is_image(&phase, &first, &transforms)
            {
                modulus = time;
            }
            probe.advance_to(time + 1)?;
            let next = space.list(&probe)?;
            births_and_deaths += phase.distance(&next);
            if let Some(rotor) = &mut rotor {
                rotor.add(time, &phase, &next)?;
            }
            phase = next;
        }
        // A rule does the same to the pattern if it agrees on every square that occurs.
        let rule_range = |by_letter| least_and_most(rule, squares.as_ref()?, by_letter);
        Ok(Self {
            apgcode: coder.map(|coder| coder.finish(period, moves)),
            min_population: min_population.into(),
            max_population: max_population.into(),
            heat: births_and_deaths as f64 / period as f64,
            modulus,
            envelope: (envelope.width() as u64, envelope.height() as u64),
            rotor: rotor.and_then(|rotor| rotor.finish(&first, period)),
            rule_range: rule_range(false),
            isotropic_rule_range: rule_range(true),
        })
    }
}

/// Whether one of the transforms turns `shape` into `other`, in any place.
pub(crate) fn is_image(shape: &Shape, other: &Shape, transforms: &[Transform]) -> bool {
    let turned = |transform: &Transform| {
        let mut image = shape.turned(*transform);
        image.shift(other.rect().corner() - image.rect().corner());
        image
    };
    shape.population() == other.population() && transforms.iter().any(|transform| turned(transform) == *other)
}

/// Catagolue's name for all the rotations and reflections of the square grid that leave a shape as it is.
pub(crate) fn symmetry_of(shape: &Shape) -> Option<Symmetry> {
    let area = shape.rect();
    let is_kept = |turn: &Transform| {
        let has_image = |(cell, state)| shape.holds(CellRun::cell(turn.within(&area, cell), state));
        (!turn.transposes() || area.width() == area.height()) && shape.cells().all(has_image)
    };
    let kept: Vec<_> = Transform::SQUARE.into_iter().filter(is_kept).collect();
    // A name stands for one way up, and also for the same shape after a quarter turn.
    let turned = kept.iter().map(|&turn| QUARTER.then(turn).then(THREE_QUARTERS)).collect();
    let ways = [(kept, area.width(), area.height()), (turned, area.height(), area.width())];
    Symmetry::all().filter(|_| !shape.is_empty()).find(|symmetry| {
        ways.iter().any(|(turns, width, height)| {
            let own = symmetry.transforms();
            let fits = symmetry.area_within(*width, *height) == Rect::centered(*width, *height);
            fits && own.len() == turns.len() && own.iter().all(|turn| turns.contains(turn))
        })
    })
}

/// Marks the 3x3 squares that occur in and around a shape. The bits of an index are a square's cells in reading order.
///
/// A square slides to the right along each band of three rows, and takes in one column of three cells at a time. Only
/// the columns that have a live cell are listed, so a gap of any width costs at most three steps.
fn note_squares(shape: &Shape, squares: &mut [bool; 512]) {
    /// A live cell as part of a column.
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct Entry {
        /// The top row of the band.
        band: i64,
        x: i64,
        /// The cell's bit, when its column is the right one of a square.
        bit: usize,
    }
    // Each cell is in three bands: as the top row, the middle one and the bottom one.
    let in_bands = |Point { x, y }| (0..3).map(move |row| Entry { band: y - row, x, bit: 0b100 << (3 * row) });
    let mut entries: Vec<_> = shape.points().flat_map(in_bands).collect();
    entries.sort_unstable();

    let mut square = 0;
    let mut slide = |column: usize| {
        square = square >> 1 & 0b011_011_011 | column;
        squares[square] = true;
    };
    let mut last: Option<Entry> = None;
    for column in entries.chunk_by(|a, b| (a.band, a.x) == (b.band, b.x)) {
        let empty_columns = match last {
            Some(last) if last.band == column[0].band => (column[0].x - last.x - 1).min(3),
            _ => 3,
        };
        (0..empty_columns).for_each(|_| slide(0));
        slide(column.iter().map(|entry| entry.bit).sum());
        last = Some(column[0]);
    }
    (0..3).for_each(|_| slide(0));
}

/// Counts of an oscillator's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rotor {
    /// The cells that change.
    pub changing: u64,
    /// Those of them whose own period is the oscillator's.
    pub at_full_period: u64,
    /// The cells that always live.
    pub stator: u64,
}

/// One cell takes a new state. Changes sort by their cell, and then by their time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// The cell's [`reading_rank`].
    place: i128,
    time: u64,
    state: State,
}

/// All the changes in a period of an oscillator, from which its [`Rotor`] is counted.
struct RotorChanges(Buffer<Change>);

impl RotorChanges {
    fn new(budget: &Budget) -> Self {
        Self(Buffer::new(budget))
    }

    /// Notes the step from the phase at `time` to the next.
    fn add(&mut self, time: u64, phase: &Shape, next: &Shape) -> Result<()> {
        if self.0.len() > MAX_CHANGES {
            return Ok(());
        }
        // Walk through both in reading order. Where one has no cell, its state is 0.
        let [mut before, mut after] =
            [phase, next].map(|shape| shape.cells().map(|(cell, state)| (reading_rank(cell), state)).peekable());
        while let Some(place) = before.peek().into_iter().chain(after.peek()).map(|(place, _)| *place).min() {
            let old = before.next_if(|&(at, _)| at == place).map_or(0, |(_, state)| state);
            let new = after.next_if(|&(at, _)| at == place).map_or(0, |(_, state)| state);
            if old != new {
                self.0.push(Change { place, time, state: new })?;
            }
        }
        Ok(())
    }

    /// Counts the cells after a whole period, which began with `first`. `None` if there were too many changes.
    fn finish(mut self, first: &Shape, period: u64) -> Option<Rotor> {
        if self.0.len() > MAX_CHANGES {
            return None;
        }
        self.0.sort_unstable();
        let changes = &self.0[..];
        let mut shorter_periods = divisors(period);
        shorter_periods.pop();
        let has_full_period = |own: &&[Change]| !shorter_periods.iter().any(|&shorter| repeats(own, shorter, period));
        let by_cell = || changes.chunk_by(|a, b| a.place == b.place);
        let is_still =
            |cell: &Point| changes.binary_search_by_key(&reading_rank(*cell), |change| change.place).is_err();
        Some(Rotor {
            changing: by_cell().count() as u64,
            at_full_period: by_cell().filter(has_full_period).count() as u64,
            stator: first.points().filter(is_still).count() as u64,
        })
    }
}

/// Whether the changes of one cell, over a whole `period`, repeat every `shorter` generations.
fn repeats(changes: &[Change], shorter: u64, period: u64) -> bool {
    let rounds = (period / shorter) as usize;
    let a_round_later = &changes[changes.len() / rounds..];
    changes.len().is_multiple_of(rounds)
        && changes.iter().zip(a_round_later).all(|(a, b)| a.time + shorter == b.time && a.state == b.state)
}
