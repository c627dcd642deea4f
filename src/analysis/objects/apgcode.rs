//! The canonical apgcode of an object: the name that Catagolue knows it by.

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

/// About how many cells are drawn to see whether a rule has a symmetry.
const SAMPLED_CELLS: usize = 1 << 16;

/// The rotations and reflections under which a rule stays the same. Only those may turn an object.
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

/// Compares the rule with its image: on every neighbourhood if there are few, else on a sample.
fn is_symmetric(rule: &dyn Rule, transform: Transform) -> bool {
    let offsets = rule.neighborhood();
    let mut places: hashbrown::HashMap<Point, usize> = offsets.iter().copied().zip(1..).collect();
    let mut place = |offset| {
        let next = places.len() + 1;
        *places.entry(offset).or_insert(next)
    };
    let images: Vec<usize> = offsets.iter().map(|&offset| place(transform.apply(offset))).collect();
    let mut cells: Vec<State> = vec![0; places.len() + 1];
    let is_few = rule.states() == 2 && cells.len() <= 13;
    let mut random = ChaCha8Rng::from_seed([0; 32]);
    let mut turned = Vec::new();
    (0..if is_few { 1 << cells.len() } else { (SAMPLED_CELLS / cells.len()).max(64) }).all(|sample| {
        let density = random.next_u32();
        for (index, cell) in cells.iter_mut().enumerate() {
            *cell = match is_few {
                true => (sample >> index & 1) as State,
                false if random.next_u32() < density => (1 + random.next_u32() as usize % (rule.states() - 1)) as State,
                false => 0,
            };
        }
        turned.clear();
        turned.extend(images.iter().map(|&image| cells[image]));
        rule.next(cells[0], &cells[1..=offsets.len()]) == rule.next(cells[0], &turned)
    })
}

/// Is shown the phases of an object, and keeps the shortest code, then the first in ASCII order.
pub(crate) struct Coder<'a> {
    transforms: &'a [Transform],
    states: usize,
    best: Option<String>,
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

    pub fn finish(self, period: u64, moves: bool) -> String {
        let class = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{}", self.population),
            _ => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{class}"), |code| format!("x{class}_{code}"))
    }
}
