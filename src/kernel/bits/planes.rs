//! From a byte for each cell to bit planes, and back.

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::BitKernel;
use super::extra_planes::PlaneCode;
use crate::kernel::vector::{Task, Vector, Word};
use crate::rule::State;

/// A stretch of cells as the planes of a [`PlaneCode`], 64 cells to a word.
#[derive(Default)]
pub(crate) struct Planes {
    words: Vec<u64>,
    /// The words in a plane. One is spare, so that any 64 cells can be taken from two whole words.
    stride: usize,
}

impl Planes {
    /// Replaces the contents with this many dead cells.
    pub fn clear(&mut self, kernel: &BitKernel, cells: usize) {
        self.stride = cells.div_ceil(64) + 1;
        self.words.clear();
        self.words.resize(kernel.planes() * self.stride, 0);
    }

    /// Replaces the contents with the given cells, whose states must be among the kernel's.
    pub fn pack(&mut self, kernel: &BitKernel, states: &[State]) {
        self.clear(kernel, states.len());
        kernel.isa.run(Pack { states, planes: self, code: kernel.code() });
    }

    /// Fills `states` with the cells.
    pub fn unpack(&self, kernel: &BitKernel, states: &mut [State]) {
        kernel.isa.run(Unpack { planes: self, states, code: kernel.code() });
    }

    /// Reads a plane from its first cell on.
    #[inline(always)]
    pub fn reader(&self, plane: usize) -> PlaneReader<'_> {
        PlaneReader { words: &self.words[plane * self.stride..][..self.stride], cell: 0 }
    }

    /// Writes a plane from its first cell on.
    #[inline(always)]
    pub fn writer(&mut self, plane: usize) -> PlaneWriter<'_> {
        PlaneWriter { words: &mut self.words[plane * self.stride..][..self.stride], cell: 0, unfinished: 0 }
    }
}

pub(crate) struct PlaneReader<'a> {
    words: &'a [u64],
    cell: usize,
}

impl PlaneReader<'_> {
    /// The next cells, from 1 to 64 of them.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> u64 {
        let (word, bit) = (self.cell / 64, self.cell % 64);
        self.cell += count;
        (self.words[word + 1] << 1 << (63 - bit) | self.words[word] >> bit) & u64::MAX >> (64 - count)
    }
}

pub(crate) struct PlaneWriter<'a> {
    words: &'a mut [u64],
    cell: usize,
    /// The word that `cell` lies in. Reading it back from memory would make each write wait for the last.
    unfinished: u64,
}

impl PlaneWriter<'_> {
    /// Adds from 1 to 64 of the lowest `bits`.
    #[inline(always)]
    pub fn push(&mut self, count: usize, bits: u64) {
        let (word, bit, bits) = (self.cell / 64, self.cell % 64, bits & u64::MAX >> (64 - count));
        self.cell += count;
        self.unfinished |= bits << bit;
        self.words[word] = self.unfinished;
        if bit + count >= 64 {
            self.unfinished = bits >> 1 >> (63 - bit);
            self.words[word + 1] = self.unfinished;
        }
    }
}

struct Pack<'a> {
    states: &'a [State],
    planes: &'a mut Planes,
    code: PlaneCode,
}

impl Task for Pack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (whole, rest) = self.states.as_chunks();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (plane, words) in self.planes.words.chunks_exact_mut(self.planes.stride).enumerate() {
            words[whole.len()] = pack::<V>(&last, plane, self.code);
            for (word, states) in words.iter_mut().zip(whole) {
                *word = pack::<V>(states, plane, self.code);
            }
        }
    }
}

/// One plane of 64 cells.
#[inline(always)]
fn pack<V: Vector>(states: &[State; 64], plane: usize, code: PlaneCode) -> u64 {
    // Each state's bit in the plane is first brought to the top of its byte.
    let mut bytes = *states;
    for byte in &mut bytes {
        *byte = match code {
            PlaneCode::History => (code.encode(*byte) as u8) << (7 - plane),
            PlaneCode::Decay { .. } if plane == 0 => u8::from(*byte == 1) * u8::MAX,
            PlaneCode::Decay { .. } => byte.saturating_sub(1) << (8 - plane),
        };
    }
    let mut word = 0;
    for (n, part) in bytes.chunks_exact(size_of::<V>()).enumerate() {
        word |= pod_read_unaligned::<V>(part).high_bits() << (n * size_of::<V>());
    }
    word
}

struct Unpack<'a> {
    planes: &'a Planes,
    states: &'a mut [State],
    code: PlaneCode,
}

impl Task for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let (whole, rest) = self.states.as_chunks_mut();
        rest.copy_from_slice(&unpack::<V>(self.planes, whole.len(), self.code)[..rest.len()]);
        for (index, states) in whole.iter_mut().enumerate() {
            *states = unpack::<V>(self.planes, index, self.code);
        }
    }
}

/// The states of the 64 cells in word `index` of each plane.
#[inline(always)]
fn unpack<V: Vector>(Planes { words, stride }: &Planes, index: usize, code: PlaneCode) -> [State; 64] {
    let mut states = bytes_of_bits::<V>(words[index]);
    if words.len() > *stride {
        let mut counters = [0; 64];
        for digits in words[stride + index..].iter().step_by(*stride).rev() {
            for (counter, digit) in counters.iter_mut().zip(&bytes_of_bits::<V>(*digits)) {
                *counter = *counter << 1 | digit;
            }
        }
        for (state, counter) in states.iter_mut().zip(&counters) {
            *state = code.decode(u16::from(*counter) << 1 | u16::from(*state));
        }
    }
    states
}

/// A byte of 0 or 1 for each bit.
#[inline(always)]
pub(in crate::kernel) fn bytes_of_bits<V: Vector>(bits: u64) -> [u8; 64] {
    let mut word = [Word::default()];
    for (n, part) in cast_slice_mut::<_, V>(&mut word).iter_mut().enumerate() {
        *part = V::from_bits(bits >> (n * size_of::<V>()));
    }
    pod_read_unaligned(cast_slice(&word))
}
