//! Drawing which cells an event happens to, a vector of cells at a time, and letting it act on them.
//!
//! `rule::chance` defines each cell's random number, and the event happens if that is below a threshold. Two numbers are
//! told apart by their first digit that differs, so each digit that is drawn decides half of the cells that are still
//! tied with the threshold. About a dozen digits therefore decide a whole vector, however small the chance is.

use bytemuck::{cast_slice, cast_slice_mut};

use super::bits::planes::bytes_of_bits;
use super::vector::{Isa, Task, Vector, Word};
use crate::rule::State;
use crate::rule::chance::{Event, GAMMA, LAST_SHIFT, ROUNDS, SFC_SHIFTS};

/// The vectors that are drawn together. Each digit must wait for the one before it, and a second vector fills that time.
const TOGETHER: usize = 2;

/// Sets a bit in `hits` for each cell whose random number is below `threshold`.
///
/// Each lane of `row_keys` has the key of a row. The same lane of `hits` gets the cells of that row from column
/// `64 * word` on.
pub(crate) fn draw_hits(isa: Isa, threshold: u128, row_keys: &[Word], word: usize, hits: &mut [Word]) {
    match u64::try_from(threshold) {
        Ok(threshold) => isa.run(DrawHits { threshold, row_keys, word: word as u64, hits }),
        Err(_) => hits.fill(Word([u64::MAX; _])),
    }
}

struct DrawHits<'a> {
    threshold: u64,
    row_keys: &'a [Word],
    word: u64,
    hits: &'a mut [Word],
}

impl Task for DrawHits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // After this many digits, seven times out of eight no cell is tied. Only then is that worth asking, since the
        // processor would otherwise guess the answer wrong, which costs more than a digit does.
        let always_drawn = (TOGETHER * 64 * V::LANES).ilog2() + 3;
        let all_hits = cast_slice_mut::<_, V>(&mut self.hits[..self.row_keys.len()]).chunks_mut(TOGETHER);
        for (hits, row_keys) in all_hits.zip(cast_slice::<_, V>(self.row_keys).chunks(TOGETHER)) {
            // A vector that is left over at the end is drawn twice.
            let mut first = Comparison::new(row_keys[0], self.word);
            let mut second = Comparison::new(row_keys[row_keys.len() - 1], self.word);
            // Once the threshold has only zeros left, no cell that is still tied with it can turn out to be below it.
            let mut digits_left = self.threshold;
            let mut drawn = 0;
            while digits_left != 0 && (drawn < always_drawn || !first.tied.or(second.tied).is_zero()) {
                drawn += 1;
                let counter = V::splat(drawn.into());
                let is_one = digits_left >> 63 == 1;
                first.draw_digit(counter, is_one);
                second.draw_digit(counter, is_one);
                digits_left <<= 1;
            }
            hits[hits.len() - 1] = second.below;
            hits[0] = first.below;
        }
    }
}

/// How the random numbers of a vector of cells compare with the threshold, as far as their digits have been drawn.
struct Comparison<V> {
    /// The state of each lane's SFC64 generator, without the counter.
    state: [V; 3],
    below: V,
    tied: V,
}

impl<V: Vector> Comparison<V> {
    #[inline(always)]
    fn new(row_keys: V, word: u64) -> Self {
        let gamma = V::splat(GAMMA);
        let a = row_keys.add_lanes(V::splat((3 * word + 1).wrapping_mul(GAMMA)));
        let b = a.add_lanes(gamma);
        let c = b.add_lanes(gamma);
        Self { state: [scrambled(a), scrambled(b), scrambled(c)], below: V::splat(0), tied: V::splat(u64::MAX) }
    }

    /// Compares each cell's next digit with the threshold's, which `is_one` or else is 0.
    #[inline(always)]
    fn draw_digit(&mut self, counter: V, is_one: bool) {
        let [right, left, rotation] = SFC_SHIFTS;
        let [a, b, c] = self.state;
        let digits = a.add_lanes(counter).add_lanes(b);
        let rotated = c.shift_left(rotation).or(c.shift_right(64 - rotation));
        self.state = [b.xor(b.shift_right(right)), c.add_lanes(c.shift_left(left)), rotated.add_lanes(digits)];
        if is_one {
            self.below = self.below.or(self.tied.without(digits));
            self.tied = self.tied.and(digits);
        } else {
            self.tied = self.tied.without(digits);
        }
    }
}

/// The output of SplitMix64 for the state in each lane.
#[inline(always)]
fn scrambled<V: Vector>(state: V) -> V {
    let [(first_shift, first_factor), (second_shift, second_factor)] = ROUNDS;
    let state = state.xor(state.shift_right(first_shift)).multiply_lanes(first_factor);
    let state = state.xor(state.shift_right(second_shift)).multiply_lanes(second_factor);
    state.xor(state.shift_right(LAST_SHIFT))
}

/// Lets an event act on one bit plane. `next` has what the cells of `now` have become, and `hits` has a bit for each cell
/// that the event happens to.
pub(crate) fn act_on_bits(isa: Isa, event: Event, hits: &[Word], now: &[Word], next: &mut [Word]) {
    isa.run(ActOnBits { event, hits, now, next });
}

struct ActOnBits<'a> {
    event: Event,
    hits: &'a [Word],
    now: &'a [Word],
    next: &'a mut [Word],
}

impl Task for ActOnBits<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let sources = cast_slice::<_, V>(self.hits).iter().zip(cast_slice(self.now));
        for (next, (&hits, &now)) in cast_slice_mut::<_, V>(self.next).iter_mut().zip(sources) {
            *next = match self.event {
                Event::Update => hits.select(*next, now),
                Event::Flip => hits.xor(*next),
            };
        }
    }
}

/// As [`act_on_bits`], for the first `width` cells of rows that have a byte for each cell and lie `stride` apart. The
/// width is at most 64, and `hits` has a number for each row.
pub(crate) struct ActOnBytes<'a> {
    pub event: Event,
    pub hits: &'a [u64],
    pub now: &'a [State],
    pub next: &'a mut [State],
    pub width: usize,
    pub stride: usize,
}

impl ActOnBytes<'_> {
    pub fn run_on(self, isa: Isa) {
        isa.run(self);
    }
}

impl Task for ActOnBytes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { event, hits, now, next, width, stride } = self;
        for (&hits, first) in hits.iter().zip((0..).step_by(stride)) {
            let hits = bytes_of_bits::<V>(hits);
            let now = &now[first..][..width];
            let next = &mut next[first..][..width];
            for ((next, now), hit) in next.iter_mut().zip(now).zip(&hits) {
                *next ^= match event {
                    // Subtracting 1 makes a mask of the cells that miss their update.
                    Event::Update => (*next ^ *now) & hit.wrapping_sub(1),
                    Event::Flip => *hit,
                };
            }
        }
    }
}
