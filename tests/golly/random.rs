//! Seeded random rules.

use std::fmt::Write;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.0.next_u32() as usize % (high - low + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.between(0, 99) < percent
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.between(0, choices.len() - 1)]
    }

    /// Some of the digits from `low` to `high`.
    pub fn counts(&mut self, low: usize, high: usize) -> String {
        (low..=high).filter(|_| self.chance(45)).map(|count| count.to_string()).collect()
    }

    /// Counts from `low` up, with Hensel's letters, not in the canonical spelling.
    pub fn hensel(&mut self, low: usize) -> String {
        let mut text = String::new();
        for count in low..=8 {
            let known = &"cekainyqjrtwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
            let letters: String = known.chars().filter(|_| self.chance(50)).collect();
            let minus = if !letters.is_empty() && self.chance(50) { "-" } else { "" };
            if self.chance(70) {
                write!(text, "{count}{minus}{letters}").unwrap();
            }
        }
        text
    }

    /// A MAP rule of so many base64 digits.
    pub fn map(&mut self, digits: usize, birth_on_zero: bool) -> String {
        let alphabet: Vec<char> = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
        let first = *self.pick(if birth_on_zero { &alphabet[32..] } else { &alphabet[..32] });
        let middle: String = (2..digits).map(|_| *self.pick(&alphabet)).collect();
        // Only two bits of the last digit are used.
        format!("MAP{first}{middle}{}", self.pick(&['A', 'Q', 'g', 'w']))
    }

    /// A `@TABLE` whose transitions overlap, repeat variables and copy them to the output.
    pub fn table(&mut self, neighborhood: &str, neighbors: usize, symmetry: &str) -> String {
        let mut text = format!("@TABLE\nn_states:4\nneighborhood:{neighborhood}\nsymmetries:{symmetry}\n");
        text += "var b={3,1}\nvar a={2,0,1}\nvar C={b,2}\n";
        for place in 0..=neighbors {
            writeln!(text, "var any{place}={{0,1,2,3}}\nvar even{place}={{0,2}}").unwrap();
        }
        // Golly needs empty space to stay empty.
        writeln!(text, "{}", vec!["0"; neighbors + 2].join(",")).unwrap();
        for _ in 0..24 {
            let mut terms: Vec<String> = (0..=neighbors).map(|place| self.term(place, neighbors)).collect();
            let copied = self.pick(&terms).clone();
            terms.push(if self.chance(50) { copied } else { self.between(0, 3).to_string() });
            writeln!(text, "{}", terms.join(",")).unwrap();
        }
        text
    }

    /// The more neighbours, the more of them are wildcards, so that transitions still fit now and then.
    fn term(&mut self, place: usize, neighbors: usize) -> String {
        match self.between(0, 3 + neighbors / 2) {
            0 => self.between(0, 3).to_string(),
            1 | 2 => (*self.pick(&["a", "b", "C"])).to_owned(),
            3 => format!("even{place}"),
            _ => format!("any{place}"),
        }
    }

    /// A `@TREE` with a few nodes at each level, the first of which keeps empty space empty.
    pub fn tree(&mut self, neighbors: usize) -> String {
        const WIDTH: usize = 6;
        let states = self.between(2, 5);
        let nodes = WIDTH * neighbors + 1;
        let mut text = format!("@TREE\nnum_states={states}\nnum_neighbors={neighbors}\nnum_nodes={nodes}\n");
        for node in 0..nodes {
            let level = 1 + node / WIDTH;
            let (first, choices) = if level == 1 { (0, states) } else { ((level - 2) * WIDTH, WIDTH) };
            write!(text, "{level}").unwrap();
            for state in 0..states {
                let choice = if node % WIDTH == 0 && state == 0 { 0 } else { self.between(0, choices - 1) };
                write!(text, " {}", first + choice).unwrap();
            }
            text.push('\n');
        }
        text
    }
}
