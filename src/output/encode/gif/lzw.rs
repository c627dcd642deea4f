//! GIF's LZW compression, taking a whole run of equal pixels at each step.
//!
//! LZW keeps a dictionary of strings of pixels, each with a code. It matches the longest known string, writes its code,
//! and adds that string and the next pixel as a new entry. The usual dictionary is a tree with an edge for each pixel,
//! so a cell that is 16 pixels wide costs 16 look-ups in each of its rows.
//!
//! Here the strings that extend one string by 1, 2, 3... pixels of one colour form a *chain*, and their codes lie side
//! by side in memory:
//!
//! ```text
//! the chain of the string "ab" and the colour c:    "abc"  "abcc"  "abccc"
//!                         their codes, in `links`:    17      42       90
//! ```
//!
//! So a run of any length is matched by two look-ups: one for the chain, and one for the code at the run's length. If
//! the run is longer than the chain, the chain's last code is written, the chain grows by one, and the rest of the run
//! starts from the empty string. The codes that come out are those of the usual algorithm.

use std::ops::Range;

use crate::output::render::ColorRun;

/// GIF's codes have at most 12 bits.
const MAX_CODES: usize = 4096;

/// The number of codes that a new chain has room for. A full chain moves to the end of `links`, with twice the room.
const FIRST_ROOM: usize = 8;

/// How well a full dictionary compresses is measured each time that this many codes have been written.
const TRIAL_CODES: u32 = 1024;

/// A dictionary's rate is the number of pixels for each bit written. While the rate stays within these multiples of
/// what it was when the dictionary was built, the picture is still of the same kind. Otherwise the dictionary is
/// cleared.
const FAMILIAR_RATES: Range<f64> = 0.75..2.5;

/// Where in `Lzw::links` the codes of a chain are.
#[derive(Clone, Copy, Default)]
struct Chain {
    start: u16,
    length: u16,
}

pub(super) struct Lzw {
    /// The bits of a pixel, which GIF calls the minimum code size.
    depth: u32,
    colors: usize,
    /// The chain of each colour and code, at `color * MAX_CODES + code`. The clear code stands for the empty string.
    chains: Vec<Chain>,
    /// The codes of all chains.
    links: Vec<u16>,
    next_code: usize,
    /// The code of the pixels matched so far.
    matched: usize,
    /// The run at the end of the last row, which the start of the next row may continue.
    pending: ColorRun,
    output: Bits,
    /// The pixels taken so far.
    pixels: u64,
    rate_check: DictionaryRate,
}

/// How a full dictionary is doing. It is kept, which costs less time and fewer bits than building
/// another, for as long as the picture stays like the part that it was built from.
#[derive(Default)]
struct DictionaryRate {
    /// The pixels taken and the bits written before the stretch that is now being measured.
    pixels_before: u64,
    bits_before: u64,
    /// The rate while the dictionary was being built.
    first_rate: Option<f64>,
    /// The codes until the next measurement.
    codes_left: u32,
}

impl Lzw {
    /// A compressor for pixels whose values are below `colors`, which is at most 256.
    pub fn new(colors: usize) -> Self {
        let depth = colors.next_power_of_two().ilog2().max(2);
        let mut lzw = Self {
            depth,
            colors,
            chains: vec![Chain::default(); MAX_CODES * colors],
            links: Vec::with_capacity(MAX_CODES * FIRST_ROOM),
            next_code: 0,
            matched: 1 << depth,
            pending: ColorRun { color: 0, length: 0 },
            output: Bits { bytes: vec![depth as u8], word: 0, filled: 0, width: depth + 1 },
            pixels: 0,
            rate_check: DictionaryRate::default(),
        };
        lzw.clear();
        lzw
    }

    fn clear_code(&self) -> usize {
        1 << self.depth
    }

    /// Adds a row of pixels, in which neighbouring runs differ in colour.
    pub fn add_row(&mut self, runs: &[ColorRun]) {
        let Some((first, rest)) = runs.split_first() else { return };
        let mut run = self.pending;
        let mut matched = self.matched;
        if run.color == first.color {
            run.length += first.length;
        } else {
            matched = self.add_run(matched, std::mem::replace(&mut run, *first));
        }
        for next in rest {
            matched = self.add_run(matched, std::mem::replace(&mut run, *next));
        }
        self.pending = run;
        self.matched = matched;
    }

    /// Goes on from the code `matched`, and returns the code of what is matched after the run.
    #[inline(always)]
    fn add_run(&mut self, mut matched: usize, ColorRun { color, length }: ColorRun) -> usize {
        self.pixels += u64::from(length);
        let mut left = length as usize;
        let chains_of_color = usize::from(color) * MAX_CODES;
        loop {
            let slot = chains_of_color + matched;
            let (start, length) = (usize::from(self.chains[slot].start), usize::from(self.chains[slot].length));
            if left <= length {
                return if left == 0 { matched } else { self.links[start + left - 1].into() };
            }
            // If the chain is empty, the longest match is the string so far. That is hard to predict, so both are
            // loaded.
            let longest = usize::from(self.links[(start + length).saturating_sub(1)]);
            self.output.write(std::hint::select_unpredictable(length == 0, matched, longest));
            if self.next_code < MAX_CODES {
                self.lengthen(slot);
            } else {
                self.check_rate();
            }
            left -= length;
            matched = self.clear_code();
        }
    }

    /// Gives the next code to the string one pixel longer than the longest in a chain.
    #[inline(always)]
    fn lengthen(&mut self, slot: usize) {
        let chain = &mut self.chains[slot];
        let (start, length) = (usize::from(chain.start), usize::from(chain.length));
        if length == 0 {
            chain.start = self.links.len() as u16;
            self.links.extend([0; FIRST_ROOM]);
        } else if length >= FIRST_ROOM && length.is_power_of_two() {
            chain.start = self.links.len() as u16;
            self.links.extend_from_within(start..start + length);
            self.links.resize(self.links.len() + length, 0);
        }
        self.links[usize::from(chain.start) + length] = self.next_code as u16;
        chain.length += 1;
        self.output.width += u32::from(self.next_code == 1 << self.output.width);
        self.next_code += 1;
    }

    /// Counts a code that was written with a full dictionary, and clears the dictionary if it no longer suits the
    /// picture.
    #[inline(always)]
    fn check_rate(&mut self) {
        if self.rate_check.codes_left > 0 {
            self.rate_check.codes_left -= 1;
            return;
        }
        let bits = self.output.written();
        let rate = (self.pixels - self.rate_check.pixels_before) as f64 / (bits - self.rate_check.bits_before) as f64;
        if !FAMILIAR_RATES.contains(&(rate / *self.rate_check.first_rate.get_or_insert(rate))) {
            self.clear();
        } else {
            self.rate_check.pixels_before = self.pixels;
            self.rate_check.bits_before = bits;
            self.rate_check.codes_left = TRIAL_CODES;
        }
    }

    /// Writes the clear code, and starts again with a dictionary that has only the single pixels.
    #[cold]
    fn clear(&mut self) {
        let clear_code = self.clear_code();
        self.output.write(clear_code);
        self.chains.chunks_exact_mut(MAX_CODES).for_each(|chains| chains[..self.next_code].fill(Chain::default()));
        self.links.clear();
        for color in 0..self.colors {
            self.chains[color * MAX_CODES + clear_code] = Chain { start: self.links.len() as u16, length: 1 };
            self.links.extend([color as u16; FIRST_ROOM]);
        }
        // The code after the clear code is the one that ends the data.
        self.next_code = clear_code + 2;
        self.output.width = self.depth + 1;
        self.rate_check = DictionaryRate {
            pixels_before: self.pixels,
            bits_before: self.output.written(),
            ..DictionaryRate::default()
        };
    }

    /// Returns a byte with the minimum code size, and then the codes. At least one pixel must have been added.
    pub fn finish(mut self) -> Vec<u8> {
        let matched = self.add_run(self.matched, self.pending);
        self.output.write(matched);
        // A decoder makes an entry for that code too, and may widen its codes for it.
        self.output.width += u32::from(self.next_code == 1 << self.output.width && self.next_code < MAX_CODES);
        self.output.write(self.clear_code() + 1);
        let Bits { mut bytes, word, filled, .. } = self.output;
        bytes.extend(&word.to_le_bytes()[..filled.div_ceil(8) as usize]);
        bytes
    }
}

/// Codes packed into bytes, lowest bit first.
struct Bits {
    bytes: Vec<u8>,
    /// The bits that are not in `bytes` yet, and their number.
    word: u64,
    filled: u32,
    /// The bits of each code.
    width: u32,
}

impl Bits {
    #[inline(always)]
    fn write(&mut self, code: usize) {
        self.word |= (code as u64) << self.filled;
        self.filled += self.width;
        if self.filled >= 48 {
            self.bytes.extend_from_slice(&self.word.to_le_bytes()[..6]);
            self.word >>= 48;
            self.filled -= 48;
        }
    }

    fn written(&self) -> u64 {
        8 * self.bytes.len() as u64 + u64::from(self.filled)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn round_trip(colors: usize, pixels: &[u8], width: usize) -> Vec<u8> {
        let mut lzw = Lzw::new(colors);
        for row in pixels.chunks(width) {
            let mut runs = Vec::new();
            ColorRun::each_in(row, |run| runs.push(run));
            lzw.add_row(&runs);
        }
        let packed = lzw.finish();
        weezl::decode::Decoder::new(weezl::BitOrder::Lsb, packed[0]).decode(&packed[1..]).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]

        #[test]
        fn another_decoder_gets_the_pixels_back(
            colors in prop_oneof![2..6_usize, 2..=256_usize],
            runs in prop::collection::vec((any::<u8>(), prop_oneof![8 => 1..4_usize, 1 => 1..300_usize]), 1..30_000),
            width in 1..500_usize,
        ) {
            let pixels: Vec<u8> = runs.iter().flat_map(|&(color, length)| vec![(usize::from(color) % colors) as u8; length]).collect();
            prop_assert!(round_trip(colors, &pixels, width) == pixels);
        }
    }

    #[test]
    fn ends_at_every_code_width() {
        let pixels: Vec<u8> = (0..1200_u32).map(|n| (n.wrapping_mul(n) / 7 % 4) as u8).collect();
        (1..pixels.len()).for_each(|length| assert_eq!(round_trip(4, &pixels[..length], 50), &pixels[..length]));
    }

    #[test]
    fn one_colour_can_fill_the_dictionary() {
        let pixels = vec![1; 20_000_000];
        assert!(round_trip(2, &pixels, 5000) == pixels);
    }
}
