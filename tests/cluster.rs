//! Commands under `mpirun` write what a single process writes.

#![cfg(all(feature = "mpi", unix))]

mod common;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use common::{Outcome, PROGRAM, Scratch};

/// `mpirun` for this machine alone, however few its cores. It ends a job that hangs.
fn mpirun(scratch: &Scratch) -> Command {
    let mut command = Command::new("mpirun");
    command.current_dir(scratch.folder()).args(["--oversubscribe", "--bind-to", "none", "--timeout", "300"]);
    command.args(["--mca", "btl", "self,vader", "--mca", "pml", "ob1", "--mca", "mpi_yield_when_idle", "1"]);
    if scratch.folder().metadata().unwrap().uid() == 0 {
        command.arg("--allow-run-as-root");
    }
    command
}

fn on_ranks(scratch: &Scratch, ranks: usize, line: &str) -> Outcome {
    mpirun(scratch).args(["-n", &ranks.to_string(), PROGRAM]).args(line.split_whitespace()).output().unwrap().into()
}

/// Asserts that the ranks write the same file as one process in each of the formats, and returns their stderr.
#[track_caller]
fn assert_same(scratch: &Scratch, ranks: usize, line: &str, formats: &[&str]) -> String {
    let writing =
        |name: &str| formats.iter().fold(line.to_owned(), |line, format| format!("{line} -o {name}.{format}"));
    let outcome = on_ranks(scratch, ranks, &format!("{} --verbose", writing("ranks")));
    assert_eq!(outcome.status, Some(0), "{line}: {}", outcome.stderr);
    scratch.output(&writing("one"));
    for format in formats {
        let [ranks, one] = ["ranks", "one"].map(|name| fs::read(scratch.path(&format!("{name}.{format}"))).unwrap());
        assert!(ranks == one, "the {format} files of {line} differ");
    }
    outcome.stderr
}

/// Whether the engine that `--verbose` names is the one that works in bands on several ranks.
fn is_split(said: &str) -> bool {
    said.lines().find_map(|line| line.strip_prefix("engine: ")).unwrap().contains("bands")
}

#[test]
fn sweeps_and_censuses_are_shared() {
    let scratch = Scratch::new();
    assert_same(&scratch, 3, "sweep -r B3/S23..B36/S238 --width 16 --seed 1..500 --gens 20", &["csv"]);
    assert_same(&scratch, 3, "sweep -p glider pulsar diehard --until stable --shard 2/2", &["jsonl"]);
    assert_same(&scratch, 3, "census --soups 50 --seed 1", &["csv"]);
    assert_same(&scratch, 3, "census --soups 50 --seed 1 --shard 2/2", &["jsonl"]);
}

#[test]
fn all_ranks_use_the_seed_that_the_first_drew() {
    let scratch = Scratch::new();
    for (line, file) in [("sweep --width 20..60", "a.csv"), ("census --soups 9", "a.csv"), ("run --width 300", "a.rle")]
    {
        let said = on_ranks(&scratch, 2, &format!("{line} -o {file}")).stderr;
        let seed = said.trim().rsplit(' ').next().unwrap();
        assert_eq!(scratch.read(file), scratch.output(&format!("{line} --seed {seed}")), "{line}");
    }
}

#[test]
fn a_split_board_gives_every_view_the_same() {
    let scratch = Scratch::new();
    for (ranks, options, formats) in [
        (2, "--width 130 --height 301 --topology torus --gens 200 --threads 2", &["rle", "mc", "json", "png"][..]),
        (3, "--width 65 --height 50 --gens 70 --every 7 --view -40,-9,60,50", &["csv", "gif", "npy"]),
        (3, "--width 300 --height 200 --gens 9 --scale 1/7 --symmetry D8_4", &["png"]),
        (4, "--width 9 --height 7 --topology torus --gens 5", &["npy"]),
        (3, "--width 70 --height 90 --gens 41 --rule B0368/S12578", &["rle"]),
        (3, "--width 70 --height 90 --topology torus --gens 41 --rule 345/2/4", &["rle"]),
        (3, "--width 70 --height 90 --topology torus --gens 15 --rule R5,C0,M1,S34..58,B34..45,NM", &["rle"]),
    ] {
        let said = assert_same(&scratch, ranks, &format!("run --seed 1 --engine dense {options}"), formats);
        assert!(is_split(&said), "{options}: {said}");
    }
}

#[test]
fn a_pattern_is_dealt_out_with_its_rule() {
    let scratch = Scratch::new();
    let table = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n0,2,0,0,0,1\n";
    scratch.write("files/Fall.rule", table);
    scratch.write("files/a.rle", "x = 3, y = 9, rule = Fall:T9,20\nA8$2.B!\n");
    assert!(is_split(&assert_same(&scratch, 3, "run -p files/a.rle --gens 6 --engine dense", &["npy"])));
}

#[test]
fn hashsoups_and_joined_patterns_are_dealt_out() {
    for start in ["--hashsoup k_1", "-p glider -p acorn --at 4,-3"] {
        let line = format!("run {start} --width 30 --topology torus --gens 50 --engine dense");
        assert!(is_split(&assert_same(&Scratch::new(), 2, &line, &["rle"])));
    }
}

#[test]
fn what_cannot_be_split_runs_on_the_first_rank() {
    let scratch = Scratch::new();
    for options in ["-p acorn", "--seed 1 --topology klein", "--seed 1 --width 20 --until stable"] {
        let line = format!("run {options}");
        let said = assert_same(&scratch, 2, &line, &["rle"]);
        assert!(!is_split(&said), "{options}: {said}");
        // Beyond what one process says, the ranks give their number and a note with the reason.
        let alone = scratch.call(&format!("{line} --verbose -o one.rle")).stderr;
        assert!(said.lines().count() >= alone.lines().count() + 2, "{options}: {said}");
    }
}

#[test]
fn no_rank_needs_the_memory_of_the_whole_board() {
    let scratch = Scratch::new();
    let run = "run --width 8192 --height 16384 --seed 1 --gens 2 --engine dense";
    scratch.assert_refused(&format!("{run} --memory 14M"), 1, "MiB");
    assert_eq!(on_ranks(&scratch, 4, &format!("{run} --memory 14M -o a.json")).status, Some(0));
    assert_eq!(scratch.read("a.json"), scratch.output(&format!("{run} --format json")));
}

#[test]
fn a_rank_that_fails_ends_the_job_with_a_message() {
    let scratch = Scratch::new();
    let first = on_ranks(&scratch, 2, "run -p nowhere.rle");
    assert_eq!((first.status, first.stderr.matches("error: nowhere.rle").count()), (Some(1), 1), "{}", first.stderr);

    // The second rank starts in another folder, or with too little memory.
    scratch.write("a.rle", "3o!");
    scratch.write("elsewhere/a.rle", "4o!");
    for (line, extra) in
        [("sweep -p a.rle --width 9..1e6 -o a.csv", ""), ("run --width 9000 --seed 1 -o a.gif", "--memory 1M")]
    {
        let job = format!("-n 1 LIFE {line} : -n 1 -wdir elsewhere LIFE {line} {extra}");
        let words = job.split_whitespace().map(|word| word.replace("LIFE", PROGRAM));
        let outcome = Outcome::from(mpirun(&scratch).args(words).output().unwrap());
        assert!(outcome.status == Some(1) && outcome.stderr.contains("error: rank 1"), "{line}: {}", outcome.stderr);
    }
    assert_eq!(scratch.files(), ["a.csv.journal", "a.rle", "elsewhere"]);
}
