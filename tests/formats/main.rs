//! Pattern files as people bring them, and as `life` writes them.

mod boards;
#[path = "../common/mod.rs"]
mod common;
mod fixtures;
mod golly;
mod naming;
mod own_rules;
mod pictures;
mod placement;
mod readers;
mod refusals;
mod untidy;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use life::{Pattern, Rule, Simulation, State, Topology};

/// Accepts cells in any state.
struct AnyState;

impl Rule for AnyState {
    fn name(&self) -> String {
        "AnyState".into()
    }

    fn next(&self, cell: State, _: &[State]) -> State {
        cell
    }

    fn states(&self) -> usize {
        256
    }
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Pattern {
    let content = content.as_ref();
    Pattern::from_bytes(content).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(content)))
}

/// The states within the pattern's bounds, row by row, and the rows' length.
fn states(pattern: &Pattern) -> (Vec<State>, usize) {
    let Some(bounds) = pattern.bounds() else { return (Vec::new(), 1) };
    let simulation = Simulation::new(Topology::unbounded(), AnyState, pattern.clone()).unwrap();
    (simulation.snapshot().to_pattern().states(&bounds).unwrap(), bounds.width().to_u64().unwrap() as usize)
}

/// The rows with `/` between them: `.` for state 0, `O` for 1, and a digit for the others.
fn drawing(pattern: &Pattern) -> String {
    let (states, width) = states(pattern);
    let draw = |row: &[State]| row.iter().map(|&state| char::from(b".O23456789"[usize::from(state)])).collect();
    states.chunks(width).map(draw).collect::<Vec<String>>().join("/")
}

fn corner(pattern: &Pattern) -> (i64, i64) {
    let bounds = pattern.bounds().unwrap();
    (bounds.x().to_i64().unwrap(), bounds.y().to_i64().unwrap())
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
