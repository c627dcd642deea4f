//! The neighbourhoods of rule tables, and the symmetries under which a transition holds.

use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::rule::parts::Neighborhood;

/// A neighbourhood as a table sees it: a ring of cells.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub neighborhood: Neighborhood,
    /// For each neighbour in reading order, its place in a transition, clockwise from north.
    places: &'static [usize],
    symmetries: &'static [&'static str],
}

const RINGS: [(&str, Ring); 4] = [
    (
        "Moore",
        Ring {
            neighborhood: Neighborhood::Moore,
            places: &[7, 0, 1, 6, 2, 5, 4, 3],
            symmetries: &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
        },
    ),
    (
        "vonNeumann",
        Ring {
            neighborhood: Neighborhood::VonNeumann,
            places: &[0, 3, 1, 2],
            symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
        },
    ),
    (
        "hexagonal",
        Ring {
            neighborhood: Neighborhood::Hexagonal,
            places: &[5, 0, 4, 1, 3, 2],
            symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
        },
    ),
    ("oneDimensional", Ring { neighborhood: Neighborhood::Row, places: &[0, 1], symmetries: &["reflect"] }),
];

/// The ways in which a transition's neighbours may be rearranged.
pub(super) enum TableSymmetry {
    /// For each image, the place in the transition that each neighbour, in reading order, must match.
    Images(Vec<Vec<usize>>),
    /// In any order at all.
    Permute,
}

impl Ring {
    pub fn named(name: &str) -> Result<Self> {
        let found = RINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, ring)| *ring).ok_or_else(|| unknown("neighborhood", name, &RINGS.map(|(name, _)| name)))
    }

    pub fn symmetry(&self, name: &str) -> Result<TableSymmetry> {
        let known = [&["none", "permute"], self.symmetries].concat();
        let Some(&name) = known.iter().find(|known| known.eq_ignore_ascii_case(name)) else {
            return Err(unknown("symmetries", name, &known));
        };
        if name == "permute" {
            return Ok(TableSymmetry::Permute);
        }
        // Each image is a walk round the ring, from one of the rotations and in one of the directions. The number in a
        // name such as `rotate4reflect` counts the rotations, and a reflection is a walk backwards.
        let cells = self.places.len();
        // In a row, the only reflection is the half turn.
        let rotations = if name == "reflect" { 2 } else { name.trim_matches(char::is_alphabetic).parse().unwrap_or(1) };
        let directions: &[usize] = if name.contains("reflect") && cells > 2 { &[1, cells - 1] } else { &[1] };
        let image = |direction: usize, turn: usize| -> Vec<usize> {
            self.places.iter().map(|place| (direction * place + turn * cells / rotations) % cells).collect()
        };
        let images = directions.iter().flat_map(|&direction| (0..rotations).map(move |turn| image(direction, turn)));
        Ok(TableSymmetry::Images(images.collect()))
    }
}

fn unknown(key: &str, typed: &str, known: &[&str]) -> Error {
    Error::input(format!("found {key} {}, but here it must be one of {}", excerpt(typed), known.join(", ")))
}
