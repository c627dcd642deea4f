//! Random starts.
//!
//! A [`Soup`] holds no cells. It draws any part of itself from its seed when it is asked, so a vast one costs no memory
//! and threads can each draw their own rows. `symmetry` has the symmetries that it may have, and `hashsoup` makes
//! Catagolue's soups from a text.

mod hashsoup;
mod symmetry;

use std::ops::Range;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

pub use symmetry::Symmetry;

use self::hashsoup::{Rows, hashsoup};
use super::store::{BITS_AS_BYTES, Cells, Visit, bit_extent, bit_runs, or_bits};
use crate::base::digest::Digest;
use crate::base::geometry::{Bounds, MAX_SIDE, Point, Position, Rect, Window};
use crate::base::{Count, Result};
use crate::rule::State;

/// A density is rounded to this many binary digits.
const DENSITY_DIGITS: u32 = 16;

/// A density of 1, in the units that densities are rounded to.
const CERTAIN: u32 = 1 << DENSITY_DIGITS;

/// The side of the blocks in which a symmetric soup is pieced together.
const BLOCK: i64 = 64;

/// A random rectangle of cells, centred on (0, 0).
///
/// The same seed, size, density and symmetry give the same cells on every machine and in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soup {
    seed: u64,
    area: Rect,
    /// Each cell's chance to live, out of [`CERTAIN`].
    chance: u32,
    symmetry: Symmetry,
    /// If the soup was made from a text, the seed and the chance play no part.
    hashed: Option<Hashed>,
}

/// A text, and the cells that it gives.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Hashed {
    text: String,
    rows: Rows,
}

impl Soup {
    /// A soup in which half the cells live.
    pub fn new(seed: u64, width: u64, height: u64) -> Self {
        let side = |side: u64| side.min(MAX_SIDE as u64) as i64;
        let area = Rect::centered(side(width), side(height));
        Self { seed, area, chance: CERTAIN / 2, symmetry: Symmetry::default(), hashed: None }
    }

    /// Catagolue's soup for a text and a symmetry. Without symmetry, its 16 rows are the big-endian words of
    /// the text's SHA-256. A density does not change it.
    ///
    /// ```
    /// use life::{Pattern, Soup};
    ///
    /// let soup = Pattern::from(Soup::hashed("k_example0", "C2_4".parse()?));
    /// assert!(soup.bounds().is_some_and(|bounds| *bounds.width() == 32));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn hashed(text: &str, symmetry: Symmetry) -> Self {
        let (area, rows) = hashsoup(text, symmetry);
        Self { area, hashed: Some(Hashed { text: text.to_owned(), rows }), ..Self::new(0, 0, 0) }
    }

    /// Sets each cell's chance to live, from 0 to 1, rounded to a multiple of 2^-16.
    pub fn density(self, density: f64) -> Self {
        Self { chance: (density.clamp(0.0, 1.0) * f64::from(CERTAIN)).round() as u32, ..self }
    }

    /// The shortest decimal that gives this soup's density.
    pub(crate) fn describe_density(&self) -> String {
        let exact = f64::from(self.chance) / f64::from(CERTAIN);
        let mut rounded = (0..10).map(|places| format!("{exact:.places$}"));
        let is_same =
            |text: &String| text.parse().is_ok_and(|density| self.clone().density(density).chance == self.chance);
        rounded.find(is_same).unwrap_or_else(|| exact.to_string())
    }

    /// Makes the soup symmetric. It shrinks as far as it must: by a row or a column to put its centre
    /// in the right place, and to a square if the symmetry has a quarter turn or a diagonal mirror.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { area: symmetry.area_within(self.area.width(), self.area.height()), symmetry, ..self }
    }

    pub(crate) fn seed(&self) -> Option<u64> {
        self.hashed.is_none().then_some(self.seed)
    }

    /// The text that the soup was made from, if it is one of Catagolue's.
    pub(crate) fn hashsoup(&self) -> Option<&str> {
        self.hashed.as_ref().map(|hashed| hashed.text.as_str())
    }

    /// A soup like this one from another seed.
    pub(crate) fn reseeded(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// All that the cells depend on, in words that checkpoints record, and so must stay as they are.
    pub(crate) fn describe(&self) -> String {
        let source = match &self.hashed {
            Some(hashed) => {
                let mut digest = Digest::default();
                hashed.rows.iter().for_each(|row| digest.add(&row.to_le_bytes()));
                format!("a hashsoup with {digest}")
            }
            None => format!("seed {} at density {}", self.seed, f64::from(self.chance) / f64::from(CERTAIN)),
        };
        format!("{source}, {}x{}, {}", self.area.width(), self.area.height(), self.symmetry)
    }

    /// The cells that may live.
    pub(crate) fn area(&self) -> Rect {
        self.area
    }

    /// The next 64 cells of a row, lowest bit first, from that row's random numbers.
    ///
    /// Combining a word with a random one by `and` takes each bit's chance from p to p/2, and by `or` to (1 + p)/2.
    /// That shifts a 0 or a 1 into the binary digits of p. So a word takes one random word for each digit of the
    /// density, from the last digit to the first, and then each bit has exactly that chance.
    #[inline]
    fn draw_word(&self, random: &mut ChaCha8Rng) -> u64 {
        self.digits().fold(if self.chance == CERTAIN { u64::MAX } else { 0 }, |word, digit| {
            if self.chance >> digit & 1 == 1 { word | random.next_u64() } else { word & random.next_u64() }
        })
    }

    /// The places of the density's binary digits, from its last 1 up.
    fn digits(&self) -> Range<u32> {
        self.chance.trailing_zeros().min(DENSITY_DIGITS)..DENSITY_DIGITS
    }

    fn generator(&self) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        ChaCha8Rng::from_seed(key)
    }

    /// Visits the part of the soup in `window`, up to 64 cells at a time, with the first one's place.
    pub(crate) fn words(&self, window: &Window, mut visit: impl FnMut(u64, Point) -> Result<()>) -> Result<()> {
        let Some(rect) = window.seen_from(&Position::default()) else { return Ok(()) };
        let Some(shown) = rect.intersection(&self.area) else { return Ok(()) };
        let visit = |word, at| visit(word, at - rect.corner());
        if self.symmetry == Symmetry::default() {
            self.drawn_words(shown, visit)
        } else {
            self.symmetric_words(&shown, visit)
        }
    }

    /// As [`Soup::words`], for a visitor that cannot fail.
    pub(crate) fn for_each_word(&self, window: &Window, mut visit: impl FnMut(u64, Point)) {
        _ = self.words(window, |word, at| {
            visit(word, at);
            Ok(())
        });
    }

    /// Visits the cells that are drawn for a part of the area, before any symmetry.
    fn drawn_words(&self, part: Rect, mut visit: impl FnMut(u64, Point) -> Result<()>) -> Result<()> {
        let first = (part.left - self.area.left) / 64;
        let mut random = self.generator();
        for y in part.top..part.bottom {
            // Each row is a stream of its own, so any part of a soup can be made without the rest. ChaCha counts its
            // position in words of 32 bits.
            let row = y - self.area.top;
            random.set_stream(row as u64);
            random.set_word_pos(2 * first as u128 * self.digits().len() as u128);
            for x in (self.area.left + 64 * first..part.right).step_by(64) {
                let word = match &self.hashed {
                    Some(hashed) => hashed.rows[row as usize].into(),
                    None => self.draw_word(&mut random),
                };
                let start = x.max(part.left);
                let end = (x + 64).min(part.right);
                visit(word >> (start - x) & u64::MAX >> (64 - (end - start)), Point::new(start, y))?;
            }
        }
        Ok(())
    }

    /// Visits a part of a symmetric soup in reading order, which is pieced together a row of blocks at a time.
    fn symmetric_words(&self, part: &Rect, mut visit: impl FnMut(u64, Point) -> Result<()>) -> Result<()> {
        for top in (part.top..part.bottom).step_by(BLOCK as usize) {
            let corners = (part.left..part.right).step_by(BLOCK as usize).map(|left| Point::new(left, top));
            let blocks = corners.filter_map(|corner| Rect::new(corner, BLOCK, BLOCK).intersection(part));
            let blocks: Vec<_> = blocks.map(|block| (block.left, self.symmetric_block(&block))).collect();
            for y in top..part.bottom.min(top + BLOCK) {
                blocks.iter().try_for_each(|(left, rows)| visit(rows[(y - top) as usize], Point::new(*left, y)))?;
            }
        }
        Ok(())
    }

    /// The rows of a block of a symmetric soup. A cell and its images must agree, so all of them take the state that
    /// was drawn for the first of them in reading order.
    fn symmetric_block(&self, block: &Rect) -> [u64; BLOCK as usize] {
        let mut transforms = Vec::from_iter(self.symmetry.transforms().iter().copied());
        // A transform that gives the first image at all four corners does so between them too. That is so in every block
        // that no axis runs through.
        let first_at = |cell: Point| {
            transforms.iter().copied().min_by_key(|transform| {
                let image = transform.within(&self.area, cell);
                (image.y, image.x)
            })
        };
        let (right, bottom) = (block.right - 1, block.bottom - 1);
        let corners = [(block.left, block.top), (right, block.top), (block.left, bottom), (right, bottom)];
        let firsts = corners.map(|(x, y)| first_at(Point::new(x, y)));
        if let [Some(first), ..] = firsts
            && firsts == [Some(first); 4]
        {
            transforms = vec![first];
        }
        // For each transform, the block's image and the rows that are drawn there.
        let mut sources: Vec<(Rect, [u64; BLOCK as usize])> = Vec::with_capacity(transforms.len());
        for transform in &transforms {
            let corners = [block.corner(), Point::new(block.right - 1, block.bottom - 1)];
            let [first, last] = corners.map(|corner| Rect::new(transform.within(&self.area, corner), 1, 1));
            let image = first.union(&last);
            let known = sources.iter().find(|(source, _)| *source == image).copied();
            sources.push(known.unwrap_or_else(|| {
                let mut rows = [0; BLOCK as usize];
                _ = self.drawn_words(image, |word, at| {
                    rows[(at.y - image.top) as usize] |= word << (at.x - image.left);
                    Ok(())
                });
                (image, rows)
            }));
        }
        let mut rows = [0; BLOCK as usize];
        for cell in block.points() {
            let images = transforms.iter().map(|transform| transform.within(&self.area, cell)).zip(&sources);
            if let Some((at, (source, drawn))) = images.min_by_key(|(at, _)| (at.y, at.x)) {
                let alive = drawn[(at.y - source.top) as usize] >> (at.x - source.left) & 1;
                rows[(cell.y - block.top) as usize] |= alive << (cell.x - block.left);
            }
        }
        rows
    }
}

impl Cells for Soup {
    fn population(&self) -> Count {
        let mut population = 0;
        self.for_each_word(&self.area.into(), |word, _| population += u64::from(word.count_ones()));
        population.into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut live: Option<Rect> = None;
        self.for_each_word(&self.area.into(), |word, at| {
            live = live.into_iter().chain(bit_extent(word, at)).reduce(|a, b| a.union(&b))
        });
        Some(Window::at(&self.area.corner().into(), live?).into())
    }

    fn extent(&self) -> Option<Bounds> {
        Some(Window::from(self.area).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        self.words(window, |word, at| bit_runs(word, at).try_for_each(&mut *visit))
    }

    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        self.for_each_word(window, |cells, at| {
            let bytes = cells.to_le_bytes().map(|byte| BITS_AS_BYTES[usize::from(byte)]);
            // Words come in reading order, so dead cells beyond a short one are painted over by the next.
            let length = (window.width - at.x).min(64) as usize;
            states[(at.y * window.width + at.x) as usize..][..length].copy_from_slice(&bytes.as_flattened()[..length]);
        });
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        words.fill(0);
        self.for_each_word(window, |cells, at| or_bits(words, window, cells, at));
    }
}
