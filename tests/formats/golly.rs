//! Golly opens what `life` writes, and both put a file's cells at the same place.
//!
//! `bgolly` does not write positions, so each pattern runs into the edges of a small board, where a
//! difference of one cell changes the result.

use std::fs;
use std::process::Command;

use crate::common::{Scratch, find_bgolly};
use crate::streams::is_streamed;
use crate::{read, states};

#[track_caller]
fn runs_alike(scratch: &Scratch, name: &str, algorithm: &str) {
    let Some(bgolly) = find_bgolly() else { return };
    scratch.write("golly.rle", "");
    // Golly takes no generation from the comments of plaintext and Life 1.06.
    let has_generation = !name.ends_with(".cells") && !name.ends_with(".lif");
    let start = read(fs::read(scratch.path(name)).unwrap()).generation().to_u64().filter(|_| has_generation);
    let end = (start.unwrap_or(0) + 25).to_string();
    let arguments = ["-q", "-q", "-s", "./", "-a", algorithm, "-m", &end, "-o", "golly.rle", name];
    Command::new(bgolly).current_dir(scratch.folder()).args(arguments).output().unwrap();
    let theirs = states(&read(fs::read(scratch.path("golly.rle")).unwrap()));
    assert_eq!(states(&read(scratch.output(&format!("run -p {name} --gens 25")))), theirs, "{name}");
    assert!(!theirs.0.is_empty(), "{name} died out, which proves nothing");
}

#[test]
fn golly_opens_every_format() {
    let scratch = Scratch::new();
    scratch.write(
        "Parity.rule",
        "@RULE Parity\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n",
    );
    for (start, algorithm, formats) in [
        ("-p acorn --gens 300", "HashLife", &["rle", "rle.gz", "cells", "lif", "mc", "mc.gz"][..]),
        ("--seed 1 --width 37 --height 22 --gens 3 -r B36/S23", "HashLife", &["rle", "lif", "mc"]),
        ("--seed 1 --width 37 --height 22 --gens 40 -r 345/2/40", "Generations", &["rle", "mc"]),
        ("-p glider --gens 2 -r Parity --rule-dir .", "RuleLoader", &["rle", "mc"]),
    ] {
        for format in formats {
            scratch.output(&format!("run {start} -o out.{format}"));
            runs_alike(&scratch, &format!("out.{format}"), algorithm);
        }
    }
}

#[test]
fn golly_opens_a_macrocell_file_that_was_written_in_little_memory() {
    let Some(bgolly) = find_bgolly() else { return };
    let scratch = Scratch::new();
    for (start, algorithm) in [("3000x3000 --gens 2", "HashLife"), ("1500x1500 --gens 4 -r 345/2/4", "Generations")] {
        scratch.output(&format!("run --seed 1 --topology unbounded --soup {start} --memory 8M -o a.mc -o a.rle"));
        assert!(is_streamed(&scratch.read("a.mc")));
        let arguments = ["-q", "-q", "-a", algorithm, "-m", "0", "-o", "golly.rle", "a.mc"];
        Command::new(&bgolly).current_dir(scratch.folder()).args(arguments).output().unwrap();
        let [theirs, ours] = ["golly.rle", "a.rle"].map(|name| read(scratch.read(name)).at(0, 0));
        assert!(theirs.same_cells(&ours).unwrap(), "{start}");
    }
}

#[test]
fn files_lie_where_golly_puts_them() {
    let scratch = Scratch::new();
    for (width, height) in [(16, 17), (17, 16)] {
        let rule = format!("B1/S12:P{width},{height}");
        for text in [
            format!("x = 3, y = 2, rule = {rule}\n3o$o!\n"),
            format!("x = 8, y = 5, rule = {rule}\n$b3o$bo!\n"),
            format!("#CXRLE Pos=-6,2\nx = 3, y = 2, rule = {rule}\n3o$o!\n"),
            format!("#Life 1.05\n#R {rule}\n#P -6 2\n***\n*\n"),
            format!("[M2]\n#R {rule}\n$$***$*$\n4 0 1 0 0\n"),
            format!("#MCell 4.00\n#GAME Life\n#RULE 12/1\n#BOARD {width}x{height}\n#WRAP 0\n#L $.3A$.A\n"),
        ] {
            scratch.write("start", text);
            runs_alike(&scratch, "start", "HashLife");
        }
    }
}
