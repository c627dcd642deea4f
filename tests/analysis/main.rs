//! Symmetric soups, settling, identities and censuses, through the library and the command line.

mod census;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod growth;
mod identities;
mod library;
mod objects;
mod scenes;
mod settling;
mod soups;

use life::{Pattern, Point, Simulation, Snapshot, State, Topology, parse_rule};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const R_PENTOMINO: &str = "b2o$2o$bo!";

/// A built-in pattern, an apgcode or an RLE body.
fn pattern(text: &str) -> Pattern {
    Pattern::builtin(text).unwrap_or_else(|| text.parse().unwrap())
}

/// Patterns, each with its top left at an x and a y.
fn arranged(pieces: &[(&str, i64, i64)]) -> Pattern {
    Pattern::from_cells(pieces.iter().flat_map(|&(text, x, y)| {
        let cells = cells(&unbounded("B3/S23", pattern(text).at(0, 0)).snapshot());
        cells.into_iter().map(move |(cell, state)| (cell + Point::new(x, y), state))
    }))
}

fn unbounded(rule: &str, start: impl Into<Pattern>) -> Simulation {
    Simulation::new(Topology::unbounded(), parse_rule(rule).unwrap(), start).unwrap()
}

/// The cells that are not 0, in reading order.
fn cells(snapshot: &Snapshot<'_>) -> Vec<(Point, State)> {
    let Some(bounds) = snapshot.bounds() else { return Vec::new() };
    let (left, top) = (bounds.x().to_i64().unwrap(), bounds.y().to_i64().unwrap());
    let width = bounds.width().to_u64().unwrap() as i64;
    let states = snapshot.to_pattern().states(&bounds).unwrap().into_iter().zip(0..).filter(|(state, _)| *state != 0);
    states.map(|(state, index)| (Point::new(left + index % width, top + index / width), state)).collect()
}
