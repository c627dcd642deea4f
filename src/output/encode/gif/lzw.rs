//! GIF's LZW compression, a run of equal pixels at a step.
//!
//! The usual dictionary is a tree with an edge for each pixel. Here the strings that extend one
//! string by 1, 2, 3... pixels of one colour form a *chain*, with their codes side by side in
//! memory, so a run of any length is matched by two look-ups. The codes that come out are those of
//! the usual algorithm.

use std::ops::Range;

use crate::output::render::Span;

const MAX_CODES: usize = 4096;

/// The room that a chain starts with. It moves to twice the room whenever it is full.
const FIRST_ROOM: usize = 8;

/// A full dictionary is judged after each this many codes.
const TRIAL_CODES: u32 = 1024;

/// Beyond these multiples of the pixels a bit that it gave while it was built, a dictionary is taken
/// to have met another kind of picture.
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
    /// For each colour and code. The clear code stands for the empty string.
    chains: Vec<Chain>,
    links: Vec<u16>,
    next_code: usize,
    /// The code of the pixels matched so far.
    matched: usize,
    /// A run that the next span may yet lengthen.
    pending: Span,
    output: Bits,
    pixels: u64,
    rate_check: DictionaryRate,
}

/// How a full dictionary is doing. It is kept, which costs less time and fewer bits than building
/// another, for as long as the picture stays like the part that it was built from.
#[derive(Default)]
struct DictionaryRate {
    /// The pixels taken and the bits written when the stretch now measured began.
    start: (u64, u64),
    first_rate: Option<f64>,
    codes_left: u32,
}

impl Lzw {
    /// For pixels below `colors`, which is at most 256.
    pub fn new(colors: usize) -> Self {
        let depth = colors.next_power_of_two().ilog2().max(2);
        let mut lzw = Self {
            depth,
            colors,
            chains: vec![Chain::default(); MAX_CODES * colors],
            links: Vec::with_capacity(MAX_CODES * FIRST_ROOM),
            next_code: 0,
            matched: 1 << depth,
            pending: Span { color: 0, length: 0 },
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

    /// Adds a row of pixels, in which neighbouring spans differ in colour.
    pub fn add_row(&mut self, spans: &[Span]) {
        let Some((first, rest)) = spans.split_first() else { return };
        let (mut run, mut matched) = (self.pending, self.matched);
        if run.color == first.color {
            run.length += first.length;
        } else {
            matched = self.add_run(matched, std::mem::replace(&mut run, *first));
        }
        for span in rest {
            matched = self.add_run(matched, std::mem::replace(&mut run, *span));
        }
        (self.pending, self.matched) = (run, matched);
    }

    /// Goes on from the code `matched`, and returns the code of what is matched after the run.
    #[inline(always)]
    fn add_run(&mut self, mut matched: usize, Span { color, length }: Span) -> usize {
        self.pixels += u64::from(length);
        let (mut left, chains_of_color) = (length as usize, usize::from(color) * MAX_CODES);
        loop {
            let slot = chains_of_color + matched;
            let (start, length) = (usize::from(self.chains[slot].start), usize::from(self.chains[slot].length));
            if left <= length {
                return if left == 0 { matched } else { self.links[start + left - 1].into() };
            }
            let longest = usize::from(self.links[(start + length).saturating_sub(1)]);
            self.output.write(std::hint::select_unpredictable(length == 0, matched, longest));
            if self.next_code < MAX_CODES {
                self.lengthen(slot);
            } else {
                self.check_rate();
            }
            (left, matched) = (left - length, self.clear_code());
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

    #[inline(always)]
    fn check_rate(&mut self) {
        if self.rate_check.codes_left > 0 {
            self.rate_check.codes_left -= 1;
            return;
        }
        let now = (self.pixels, self.output.written());
        let rate = (now.0 - self.rate_check.start.0) as f64 / (now.1 - self.rate_check.start.1) as f64;
        if !FAMILIAR_RATES.contains(&(rate / *self.rate_check.first_rate.get_or_insert(rate))) {
            self.clear();
        } else {
            (self.rate_check.start, self.rate_check.codes_left) = (now, TRIAL_CODES);
        }
    }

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
        (self.next_code, self.output.width) = (clear_code + 2, self.depth + 1);
        self.rate_check = DictionaryRate { start: (self.pixels, self.output.written()), ..DictionaryRate::default() };
    }

    /// The minimum code size, and then the codes. There must have been a pixel.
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
            (self.word, self.filled) = (self.word >> 48, self.filled - 48);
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
            let mut spans = Vec::new();
            Span::each_in(row, |span| spans.push(span));
            lzw.add_row(&spans);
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
