//! What is measured over the phases of a pattern that comes back.

use super::apgcode::{Coder, symmetries};
use crate::analysis::period::recurrence::divisors;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::{Shape, reading_rank};
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect, Transform};
use crate::base::{Budget, Buffer, Count, Result};
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, State, least_and_most};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::analysis) struct Phases {
    pub apgcode: Option<String>,
    pub min_population: Count,
    pub max_population: Count,
    pub heat: f64,
    pub modulus: u64,
    /// Around all phases.
    pub envelope: Rect,
    pub rotor: Option<Rotor>,
    /// The rules with the fewest and the most conditions: by counts, and by letters.
    pub rules: [Option<[String; 2]>; 2],
}

impl Phases {
    /// Goes through one period, from the start of an analysis.
    pub fn measure(mut probe: Probe, space: &Space, period: u64, moves: bool) -> SearchResult<Self> {
        let (rule, first) = (space.rule(), space.list(&probe)?);
        let transforms = symmetries(rule);
        let is_square = space.is_unbounded() && rule.lattice() != Lattice::Triangular;
        let mut coder = is_square.then(|| Coder::new(&transforms, rule));
        let mut rotor = (!moves && period > 1).then(|| RotorChanges::new(probe.budget()));
        let mut squares = (is_square && rule.states() == 2 && rule.range() == 1).then_some([false; 512]);
        let (mut fewest, mut most, mut changes, mut envelope, mut modulus) = (u64::MAX, 0, 0, first.rect(), period);
        let mut phase = first.clone();
        for time in 0..period {
            coder.take_if(|_| !rule.is_generations() && phase.runs().iter().any(|run| run.state > 1));
            coder.iter_mut().filter(|_| space.is_named_at(time)).for_each(|coder| coder.show(&phase));
            squares.iter_mut().for_each(|squares| note_squares(&phase, squares));
            (fewest, most) = (fewest.min(phase.population()), most.max(phase.population()));
            envelope = if phase.is_empty() { envelope } else { envelope.union(&phase.rect()) };
            // The modulus divides the period.
            if (1..modulus).contains(&time)
                && period.is_multiple_of(time)
                && time.is_multiple_of(space.background_period)
                && is_image(&phase, &first, &transforms)
            {
                modulus = time;
            }
            probe.advance_to(time + 1)?;
            let next = space.list(&probe)?;
            changes += phase.distance(&next);
            rotor.iter_mut().try_for_each(|rotor| rotor.add(time, &phase, &next))?;
            phase = next;
        }
        Ok(Self {
            apgcode: coder.map(|coder| coder.finish(period, moves)),
            min_population: fewest.into(),
            max_population: most.into(),
            heat: changes as f64 / period as f64,
            modulus,
            envelope,
            rotor: rotor.and_then(|rotor| rotor.finish(&first, period)),
            rules: [false, true].map(|by_letter| least_and_most(rule, squares.as_ref()?, by_letter)),
        })
    }
}

/// Whether one of the transforms turns `shape` into `other`, in any place.
fn is_image(shape: &Shape, other: &Shape, transforms: &[Transform]) -> bool {
    let turned = |transform: &Transform| {
        let runs = shape.cells().map(|(cell, state)| CellRun::cell(transform.apply(cell), state));
        let mut image = Shape::from_unsorted(runs.collect());
        image.shift(other.rect().corner() - image.rect().corner());
        image
    };
    shape.population() == other.population() && transforms.iter().any(|transform| turned(transform) == *other)
}

/// Marks the 3x3 squares that occur in and around a shape. The bits of an index are a square's cells in reading order.
fn note_squares(shape: &Shape, squares: &mut [bool; 512]) {
    // Each cell is in a column of three for the squares of three rows.
    let bits = |Point { x, y }| (0..3).map(move |row| (y - row, x, 4_usize << (3 * row)));
    let mut columns: Vec<_> = shape.points().flat_map(bits).collect();
    columns.sort_unstable();
    let (mut square, mut last) = (0, None);
    let mut slide = |column: usize| {
        square = square >> 1 & 0b011_011_011 | column;
        squares[square] = true;
    };
    for column in columns.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (y, x, _) = column[0];
        let gap = last.replace((y, x)).filter(|last| last.0 == y).map_or(3, |last| x - last.1 - 1);
        (0..gap.min(3)).for_each(|_| slide(0));
        slide(column.iter().map(|cell| cell.2).sum());
    }
    (0..3).for_each(|_| slide(0));
}

/// An oscillator with more changes in a period is not measured.
const MAX_CHANGES: usize = 1 << 22;

/// Counts of an oscillator's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::analysis) struct Rotor {
    pub changing: u64,
    /// Those of them whose own period is the oscillator's.
    pub at_full_period: u64,
    /// The cells that always live.
    pub stator: u64,
}

/// Each change of a cell: its place, its time and its new state.
pub(in crate::analysis) struct RotorChanges(Buffer<(i128, u64, State)>);

impl RotorChanges {
    pub fn new(budget: &Budget) -> Self {
        Self(Buffer::new(budget))
    }

    /// Notes the step from the phase at `time` to the next.
    pub fn add(&mut self, time: u64, phase: &Shape, next: &Shape) -> Result<()> {
        if self.0.len() > MAX_CHANGES {
            return Ok(());
        }
        let [mut before, mut after] =
            [phase, next].map(|shape| shape.cells().map(|(cell, state)| (reading_rank(cell), state)).peekable());
        while let Some(place) = before.peek().into_iter().chain(after.peek()).map(|(place, _)| *place).min() {
            let [old, new] =
                [&mut before, &mut after].map(|cells| cells.next_if(|cell| cell.0 == place).map_or(0, |cell| cell.1));
            if old != new {
                self.0.push((place, time, new))?;
            }
        }
        Ok(())
    }

    /// After a whole period, which began with `first`.
    pub fn finish(mut self, first: &Shape, period: u64) -> Option<Rotor> {
        if self.0.len() > MAX_CHANGES {
            return None;
        }
        self.0.sort_unstable();
        let (changes, mut shorter) = (&self.0[..], divisors(period));
        shorter.pop();
        let repeats = |own: &[(i128, u64, State)], shorter: u64| {
            let times = (period / shorter) as usize;
            own.len().is_multiple_of(times)
                && own.iter().zip(&own[own.len() / times..]).all(|(a, b)| (a.1 + shorter, a.2) == (b.1, b.2))
        };
        let cells = || changes.chunk_by(|a, b| a.0 == b.0);
        let is_still = |cell| changes.binary_search_by_key(&reading_rank(cell), |change| change.0).is_err();
        Some(Rotor {
            changing: cells().count() as u64,
            at_full_period: cells().filter(|own| !shorter.iter().any(|&shorter| repeats(own, shorter))).count() as u64,
            stator: first.points().filter(|&cell| is_still(cell)).count() as u64,
        })
    }
}
