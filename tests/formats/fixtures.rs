//! Files that `life` has written, which every later release must read alike.

use std::fs;
use std::path::{Path, PathBuf};

use life::Pattern;

use crate::common::Scratch;
use crate::{corner, drawing};

const TWO_STATES: &str = ".O........../..O........O/............/OOO.........";
const MANY_STATES: &str = "O23/.O.";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn each_reads_as_it_did() {
    for (name, cells, place, rule, generation) in [
        ("two-states.rle", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("two-states.rle.gz", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("two-states.mc", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("two-states.lif", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 0),
        ("two-states.cells", TWO_STATES, (0, 0), Some("B36/S23"), 0),
        ("whole.lif", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("whole.cells", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("whole.png", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("whole.gif", TWO_STATES, (-7, 1), Some("B36/S23:T20,12"), 42),
        ("two-states.txt", TWO_STATES, (3, 7), None, 0),
        ("two-states.png", TWO_STATES, (3, 7), None, 0),
        ("two-states.gif", TWO_STATES, (3, 7), None, 0),
        ("two-states.npy", TWO_STATES, (3, 7), None, 0),
        ("two-states.matrix", TWO_STATES, (3, 7), None, 0),
        ("two-states.json", TWO_STATES, (3, 7), None, 0),
        ("recolored.png", TWO_STATES, (3, 7), None, 0),
        ("many-states.rle", MANY_STATES, (1 << 62, -2), Some("345/2/4"), 0),
        ("many-states.mc", MANY_STATES, (1 << 62, -2), Some("345/2/4"), 0),
    ] {
        let pattern = Pattern::read(path(name)).unwrap();
        assert_eq!((drawing(&pattern).as_str(), corner(&pattern), pattern.rule()), (cells, place, rule), "{name}");
        assert_eq!(*pattern.generation(), generation, "{name}");
        let is_picture = name.ends_with(".png") || name.ends_with(".gif");
        assert_eq!(pattern.name().is_some(), rule.is_some() && !is_picture, "{name}");
    }
}

#[test]
fn each_is_written_as_it_was() {
    let scratch = Scratch::new();
    for (stem, formats) in
        [("two-states", &["rle", "mc", "lif", "cells", "txt", "matrix"][..]), ("many-states", &["rle", "mc"])]
    {
        scratch.write("start", fs::read(path(&format!("{stem}.rle"))).unwrap());
        for format in formats {
            let stem = if ["lif", "cells"].contains(format) { "whole" } else { stem };
            let wanted = fs::read_to_string(path(&format!("{stem}.{format}"))).unwrap();
            assert_eq!(scratch.output(&format!("run -p start --gens 0 -o - --format {format}")), wanted);
        }
    }
}

#[test]
fn a_rule_of_a_function_is_kept_in_its_pattern() {
    let mut simulation =
        life::Run::builder().pattern(Pattern::read(path("own-rule.rle")).unwrap()).simulation().unwrap();
    simulation.advance(1).unwrap();
    // Of the nine cells, only the lone one in the third row is outvoted.
    assert_eq!(simulation.snapshot().population(), 8);
}
