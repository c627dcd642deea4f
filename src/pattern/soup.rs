//! Random starts.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::cells::{Cells, Run, visit_bit_runs};
use crate::count::Count;
use crate::geometry::{Bounds, MAX_SIDE, Point, Position, Rect, Window};

/// A density of 1, in the units that densities are rounded to.
const CERTAIN: u32 = 1 << 16;

/// A random rectangle of cells, centred on (0, 0).
///
/// The same seed, size and density give the same cells on every machine and in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soup {
    seed: u64,
    area: Rect,
    chance: u32,
}

impl Soup {
    /// A soup in which half the cells live.
    pub fn new(seed: u64, width: u64, height: u64) -> Self {
        let side = |side: u64| side.min(MAX_SIDE as u64) as i64;
        Self { seed, area: Rect::centered(side(width), side(height)), chance: CERTAIN / 2 }
    }

    /// Sets each cell's chance to live, from 0 to 1, rounded to a multiple of 2^-16.
    pub fn density(self, density: f64) -> Self {
        Self { chance: (density.clamp(0.0, 1.0) * f64::from(CERTAIN)).round() as u32, ..self }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// The cells that may live.
    pub(crate) fn area(&self) -> Rect {
        self.area
    }

    /// Row `y` of the area from its word `first` on, 64 cells a word, lowest bit first.
    ///
    /// Each row is a ChaCha8 stream of its own, so any part of a soup can be made without the rest.
    /// A word takes one random word for each binary digit of the density: `or` for a 1 and `and` for
    /// a 0, from the last digit to the first, give each bit exactly that chance.
    fn row(&self, y: i64, first: i64) -> impl Iterator<Item = u64> {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        let mut random = ChaCha8Rng::from_seed(key);
        random.set_stream(y as u64);
        let (chance, width) = (self.chance, self.area.width());
        let digits = chance.trailing_zeros().min(16)..16;
        if first > 0 {
            random.set_word_pos(2 * first as u128 * digits.len() as u128);
        }
        (first..(width + 63) / 64).map(move |index| {
            let word = digits.clone().fold(if chance == CERTAIN { u64::MAX } else { 0 }, |word, digit| {
                if chance >> digit & 1 == 1 { word | random.next_u64() } else { word & random.next_u64() }
            });
            word & u64::MAX >> (64 - (width - 64 * index).min(64))
        })
    }

    /// Visits the part of the soup in `window`, up to 64 cells at a time, with the first one's place.
    fn words(&self, window: &Window, mut visit: impl FnMut(u64, Point)) {
        let Some(rect) = window.seen_from(&Position::default()) else { return };
        let Some(shown) = rect.intersection(&self.area) else { return };
        let first = (shown.left - self.area.left) / 64;
        for y in shown.top..shown.bottom {
            let starts = (self.area.left + 64 * first..shown.right).step_by(64);
            for (x, word) in starts.zip(self.row(y - self.area.top, first)) {
                let (start, end) = (x.max(shown.left), (x + 64).min(shown.right));
                visit(word >> (start - x) & u64::MAX >> (64 - (end - start)), Point::new(start, y) - rect.corner());
            }
        }
    }
}

impl Cells for Soup {
    fn population(&self) -> Count {
        let mut population = 0;
        self.words(&self.area.into(), |word, _| population += u64::from(word.count_ones()));
        population.into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut live: Option<Rect> = None;
        self.words(&self.area.into(), |word, at| {
            if word != 0 {
                let (first, last) = (i64::from(word.trailing_zeros()), i64::from(word.ilog2()));
                let rect = Rect::new(Point::new(at.x + first, at.y), last - first + 1, 1);
                live = Some(live.map_or(rect, |live| live.union(&rect)));
            }
        });
        Some(Window::at(&self.area.corner().into(), live?).into())
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        self.words(window, |word, at| visit_bit_runs(word, at, visit));
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        words.fill(0);
        let stride = (window.width as usize).div_ceil(64);
        self.words(window, |word, at| {
            let index = at.y as usize * stride + at.x as usize / 64;
            let spread = u128::from(word) << (at.x % 64);
            words[index] |= spread as u64;
            if spread >> 64 != 0 {
                words[index + 1] |= (spread >> 64) as u64;
            }
        });
    }
}
