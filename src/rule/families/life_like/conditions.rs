//! The arrangements that give birth, or those that give survival: the `2-a3` of `B2-a3/S12`.

use std::fmt::{self, Display};

use super::letters;
use super::rule::Arrangement;
use crate::base::{Error, Result};
use crate::rule::parts::Neighborhood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Conditions {
    neighborhood: Neighborhood,
    /// For each count of live neighbours, a bit for each of its letters, or one bit if it has none.
    bits: [u16; 9],
}

impl Conditions {
    pub fn none(neighborhood: Neighborhood) -> Self {
        Self { neighborhood, bits: [0; 9] }
    }

    /// Adds the class of an arrangement if `by_letter`, and otherwise every arrangement of the same count.
    pub fn with(mut self, arrangement: Arrangement, by_letter: bool) -> Self {
        let count = arrangement.count_ones() as usize;
        self.bits[count] |= if by_letter { 1 << self.class(arrangement) } else { self.whole(count) };
        self
    }

    /// Reads counts and their letters, such as `2-a3`, in lower case.
    pub fn parse(mut text: &str, neighborhood: Neighborhood) -> Result<Self> {
        let mut conditions = Self::none(neighborhood);
        let mut earlier = [None; 9];
        while let Some(first) = text.chars().next() {
            let count = parse_count(first, neighborhood)?;
            let (letters, rest) = text[1..].split_at(text[1..].find(char::is_numeric).unwrap_or(text.len() - 1));
            // A count may come twice if each time adds letters, as in 2a2c. Programs disagree about 2a2 and 2-a2a.
            let adds = |letters: &str| letters.starts_with(char::is_alphabetic);
            let contradicts = |other: &str| other != letters && !(adds(other) && adds(letters));
            if earlier[count].replace(letters).is_some_and(contradicts) {
                return Err(Error::input(format!("the count {count} is given twice, in different ways")));
            }
            conditions.bits[count] |= conditions.parse_letters(count, letters)?;
            text = rest;
        }
        Ok(conditions)
    }

    fn parse_letters(&self, count: usize, text: &str) -> Result<u16> {
        let (inverted, letters) = text.strip_prefix('-').map_or((text.is_empty(), text), |letters| (true, letters));
        let known = self.letters(count);
        let mut bits = 0;
        for letter in letters.chars() {
            let Some(class) = known.find(letter) else {
                let allowed = if known.is_empty() { "no letters".to_owned() } else { format!("the letters {known}") };
                return Err(Error::input(format!("found {letter:?} after the count {count}, which takes {allowed}")));
            };
            bits |= 1 << class;
        }
        Ok(if inverted { self.whole(count) & !bits } else { bits })
    }

    fn letters(&self, count: usize) -> &'static str {
        letters::letters(self.neighborhood, count)
    }

    /// The bits of a count that is written without letters.
    fn whole(&self, count: usize) -> u16 {
        (1 << self.letters(count).len().max(1)) - 1
    }

    pub fn admits(&self, arrangement: Arrangement) -> bool {
        self.bits[arrangement.count_ones() as usize] >> self.class(arrangement) & 1 == 1
    }

    fn class(&self, arrangement: Arrangement) -> usize {
        letters::class(self.neighborhood, arrangement)
    }

    pub fn has_letters(&self) -> bool {
        self.bits.iter().enumerate().any(|(count, &bits)| bits != 0 && bits != self.whole(count))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { bits: std::array::from_fn(|count| self.bits[count] | other.bits[count]), ..*self }
    }

    /// The steps that lead from `self` up to `larger`: single letters, or else whole counts.
    pub fn steps_to(&self, larger: &Self, by_letter: bool) -> Vec<Self> {
        let mut steps = Vec::new();
        for count in 0..9 {
            let mut missing = larger.bits[count] & !self.bits[count];
            while missing != 0 {
                let mut step = Self::none(self.neighborhood);
                step.bits[count] = if by_letter { 1 << missing.trailing_zeros() } else { missing };
                missing &= !step.bits[count];
                steps.push(step);
            }
        }
        steps
    }
}

fn parse_count(digit: char, neighborhood: Neighborhood) -> Result<usize> {
    let neighbors = neighborhood.offsets().len();
    match digit.to_digit(10) {
        Some(count) if count as usize <= neighbors => Ok(count as usize),
        Some(count) => Err(Error::input(format!("it counts {count} neighbours, but a cell has only {neighbors}"))),
        None => Err(Error::input(format!("found {digit:?} where a count from 0 to {neighbors} should be"))),
    }
}

/// A count is written with the letters that it has or with a minus and those that it lacks, whichever is shorter. If
/// both are equally long, Golly writes no minus. It has no hexagonal letters, so those follow LifeViewer, which does.
impl Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minus = usize::from(self.neighborhood == Neighborhood::Moore);
        for (count, &bits) in self.bits.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let spell = |bits: u16| -> String {
                let letters = self.letters(count).char_indices();
                letters.filter(|(class, _)| bits >> class & 1 == 1).map(|(_, letter)| letter).collect()
            };
            match (spell(bits), spell(!bits)) {
                (_, missing) if missing.is_empty() => write!(f, "{count}")?,
                (present, missing) if missing.len() + minus < present.len() => write!(f, "{count}-{missing}")?,
                (present, _) => write!(f, "{count}{present}")?,
            }
        }
        Ok(())
    }
}
