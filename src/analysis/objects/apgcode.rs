//! The canonical apgcode of an object: the name that Catagolue knows it by.
//!
//! A code such as `xq4_153` has a class, here a spaceship of period 4, and the cells of one phase in one orientation.
//! To make it the same for every copy of the object, all phases are written in all orientations, and the best is kept.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::analysis::shape::Shape;
use crate::base::geometry::{Point, Transform};
use crate::format::apgcode::{layers_of, wechsler};
use crate::rule::{Rule, State};

/// Catagolue calls an object oversized if every phase, with a border, covers more cells than this...
const LARGEST_AREA: i64 = 40_000;
/// ...or has a longer code than this.
const LONGEST_CODE: usize = 1280;

/// A rule of two states is asked about every arrangement of up to this many cells, to see whether it has a symmetry.
const MAX_ENUMERATED_CELLS: usize = 13;

/// Other rules are asked about random arrangements, with about this many cells in all...
const SAMPLED_CELLS: usize = 1 << 16;
/// ...but never about fewer than this.
const MIN_SAMPLES: usize = 64;

/// The rotations and reflections under which a rule stays the same. Only those may turn an object.
///
/// They are found by asking the rule. Those of the hexagonal grid are taken if the rule has more of them.
pub(crate) fn symmetries(rule: &dyn Rule) -> Vec<Transform> {
    let kept = |transforms: &[Transform]| {
        transforms.iter().copied().filter(|&transform| is_symmetric(rule, transform)).collect::<Vec<_>>()
    };
    let square = kept(&Transform::SQUARE);
    if square.len() == Transform::SQUARE.len() {
        return square;
    }
    let hexagonal = kept(&Transform::HEXAGONAL);
    if hexagonal.len() > square.len() { hexagonal } else { square }
}

/// Whether the rule gives the same answer for a neighbourhood and for its image under a transform. All neighbourhoods
/// are tried if there are few, and otherwise a sample.
fn is_symmetric(rule: &dyn Rule, transform: Transform) -> bool {
    // The cells are numbered: 0 is the centre, then come the neighbours, and then any images of those that are none.
    let offsets = rule.neighborhood();
    let mut numbers: hashbrown::HashMap<Point, usize> = offsets.iter().copied().zip(1..).collect();
    let mut number_of = |offset| {
        let next = numbers.len() + 1;
        *numbers.entry(offset).or_insert(next)
    };
    let images: Vec<usize> = offsets.iter().map(|&offset| number_of(transform.apply(offset))).collect();
    let mut cells: Vec<State> = vec![0; numbers.len() + 1];

    let tries_all = rule.states() == 2 && cells.len() <= MAX_ENUMERATED_CELLS;
    let samples = if tries_all { 1 << cells.len() } else { (SAMPLED_CELLS / cells.len()).max(MIN_SAMPLES) };
    // The seed is fixed, so that an object always gets the same code.
    let mut random = ChaCha8Rng::from_seed([0; 32]);
    let mut turned = Vec::new();
    for sample in 0..samples {
        // Each sample has a density of its own, so that sparse and crowded neighbourhoods both occur.
        let density = random.next_u32();
        for (index, cell) in cells.iter_mut().enumerate() {
            *cell = if tries_all {
                (sample >> index & 1) as State
            } else if random.next_u32() < density {
                (1 + random.next_u32() as usize % (rule.states() - 1)) as State
            } else {
                0
            };
        }
        turned.clear();
        turned.extend(images.iter().map(|&image| cells[image]));
        if rule.next(cells[0], &cells[1..=offsets.len()]) != rule.next(cells[0], &turned) {
            return false;
        }
    }
    true
}

/// Chooses the code of an object from the phases that it is shown: the shortest, and of those the first in ASCII order.
pub(crate) struct Coder<'a> {
    transforms: &'a [Transform],
    states: usize,
    best: Option<String>,
    /// That of the latest phase. Only the code of a still life has it.
    population: u64,
}

impl<'a> Coder<'a> {
    /// Any states above 1 must be those of a Generations rule.
    pub fn new(transforms: &'a [Transform], rule: &dyn Rule) -> Self {
        Self { transforms, states: rule.states(), best: None, population: 0 }
    }

    pub fn show(&mut self, phase: &Shape) {
        self.population = phase.population();
        let rect = phase.rect();
        if (rect.width() + 2).saturating_mul(rect.height() + 2) > LARGEST_AREA {
            return;
        }
        for transform in self.transforms {
            let turned = |(cell, state)| (transform.apply(cell - rect.corner()), layers_of(state, self.states));
            let code = wechsler(&phase.cells().map(turned).collect::<Vec<_>>());
            let is_better = self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best));
            if is_better && code.len() <= LONGEST_CODE {
                self.best = Some(code);
            }
        }
    }

    /// The whole code. That of an oversized object has only its class, as in `ov_p46`.
    pub fn finish(self, period: u64, moves: bool) -> String {
        let class = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{}", self.population),
            _ => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{class}"), |code| format!("x{class}_{code}"))
    }
}

/// The period that the code of a still life, an oscillator or a spaceship gives.
pub(crate) fn period_in(apgcode: &str) -> Option<u64> {
    let (class, _cells) = apgcode.split_once('_')?;
    match class.split_at_checked(2)? {
        ("xs", _) => Some(1),
        ("xp" | "xq", period) => period.parse().ok(),
        _ => None,
    }
}
