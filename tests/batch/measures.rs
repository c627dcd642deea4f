//! The measures of a sweep, and its series.

use std::collections::BTreeMap;

use life::{Measure, Point, Run, RunBuilder, Simulation, Sweep, SweepRow, TopologyKind};
use serde_json::Value;

use crate::common::Scratch;
use crate::{column, rows};

/// The states of a finite board, by row and column.
fn grid(simulation: &Simulation, width: usize, height: usize) -> Vec<Vec<u8>> {
    let mut grid = vec![vec![0; width]; height];
    for (Point { x, y }, state) in simulation.snapshot().cells().unwrap() {
        grid[(y + height as i64 / 2) as usize][(x + width as i64 / 2) as usize] = state;
    }
    grid
}

fn entropy_of(grid: &[Vec<u8>]) -> f64 {
    let mut counts = BTreeMap::new();
    for rows in grid.windows(2) {
        for block in rows[0].windows(2).zip(rows[1].windows(2)) {
            *counts.entry(block).or_insert(0.0) += 1.0;
        }
    }
    let all: f64 = counts.values().sum();
    counts.values().map(|count| count / all * (all / count).log2()).sum::<f64>() / 4.0
}

fn series(run: RunBuilder) -> Vec<SweepRow> {
    let sweep = Sweep::builder(run).measure(Measure::Activity).measure(Measure::Entropy).series(true);
    sweep.build().unwrap().rows().unwrap()
}

#[test]
fn activity_and_entropy_are_those_of_the_cells_one_by_one() {
    let sizes = [(2, 2), (3, 40), (63, 5), (64, 9), (65, 2), (129, 31), (200, 70), (4100, 260)];
    // The boards of each number of states are both filled and nearly empty, and under B0 by turns nearly full.
    let starts =
        [("Life", 0.4), ("B/S0", 0.003), ("Star Wars", 0.3), ("B2/S/C9", 0.02), ("B0/S", 0.001), ("B/S0/C3", 0.002)];
    for (seed, (width, height)) in (1..).zip(sizes) {
        for (rule, density) in starts.into_iter().take(if width > 1000 { 2 } else { 6 }) {
            let run = Run::builder().rule(rule).size(width as u64, height as u64).topology(TopologyKind::Torus);
            let run = run.seed(seed).density(density).generations(3);
            let mut simulation = run.simulation().unwrap();
            let mut before: Option<Vec<Vec<u8>>> = None;
            let rows = series(run);
            assert_eq!(rows.len(), 4);
            for row in rows {
                let now = grid(&simulation, width, height);
                let changed =
                    |before: Vec<Vec<u8>>| before.concat().iter().zip(now.concat()).filter(|(a, b)| *a != b).count();
                assert_eq!(row.activity, before.map(|before| changed(before) as f64 / (width * height) as f64));
                assert!((row.entropy.unwrap() - entropy_of(&now)).abs() < 1e-12, "{row:?}");
                before = Some(now);
                simulation.advance(1).unwrap();
            }
        }
    }
}

#[test]
fn a_board_of_any_size_is_measured() {
    let last = series(Run::builder().pattern_named("blinker").width(1 << 60).generations(1)).pop().unwrap();
    assert_eq!(last.activity, Some(4.0 / 2_f64.powi(120)));
    assert!(last.entropy.is_some_and(|entropy| 0.0 < entropy && entropy < 1e-30));
}

#[test]
fn starts_are_identified_and_last_states_are_counted() {
    let scratch = Scratch::new();
    let csv = scratch
        .output("sweep -p glider pi-heptomino diehard --gens 200 --measure ash,speed,kind --measure apgcode,ash");
    assert!(csv.lines().next().unwrap().ends_with(",error,ash,speed,kind,apgcode"));
    assert_eq!(column(&csv, "kind"), ["spaceship", "settles", "dies"]);
    assert_eq!(column(&csv, "speed"), ["c/4 diagonal", "", ""]);
    assert_eq!(column(&csv, "apgcode"), ["xq4_153", "", ""]);
    assert_eq!(column(&csv, "ash"), ["xq4_153*1", "xs4_33*6 xp2_7*5 xs8_6996*2", ""]);
    // What the pattern is going to leave is not there yet.
    assert!(!scratch.output("sweep -p pi-heptomino --gens 3 --measure ash").contains("xs4_33"));
}

#[test]
fn what_does_not_apply_is_null() {
    let line = "sweep -p block --width 9 --height 2 --gens 0 --measure speed,activity --format jsonl";
    let row: Value = serde_json::from_str(&Scratch::new().output(line)).unwrap();
    assert_eq!(
        [row.get("speed"), row.get("activity"), row.get("kind")],
        [Some(&Value::Null), Some(&Value::Null), None]
    );
}

#[test]
fn a_series_has_the_frames_of_each_run() {
    let scratch = Scratch::new();
    for course in ["--gens 10 --every 4", "--from 3 --every 7 --until stable --gens 500", "--gens 0"] {
        let outcome = scratch.call(&format!("sweep --width 12 --seed 1..3 {course} --changes --series"));
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""));
        let alone =
            |seed| rows(&scratch.output(&format!("run --width 12 --seed {seed} {course} --changes --format csv")));
        let wanted: Vec<_> = (1..=3).flat_map(alone).collect();
        for name in ["generation", "population", "births", "deaths"] {
            assert_eq!(column(&outcome.stdout, name), Vec::from_iter(wanted.iter().map(|row| row[name].clone())));
        }
    }
    let csv = scratch.output("sweep -p 2o$o! --until stable --series --measure kind,ash");
    assert_eq!(column(&csv, "stable"), ["false", "true"]);
    assert_eq!(column(&csv, "kind"), ["settles", "settles"]);
    assert_eq!(column(&csv, "ash"), ["", "xs4_33*1"]);
}

const MEASURED: &str =
    "sweep --width 10 --seed 1..5 --gens 9 --every 4 --changes --series --measure entropy,kind,activity";

#[test]
fn shards_of_a_series_merge_into_the_whole() {
    let scratch = Scratch::new();
    for shard in 1..=3 {
        scratch.output(&format!("{MEASURED} --shard {shard}/3 -o {shard}.jsonl"));
    }
    for format in ["csv", "jsonl"] {
        let whole = scratch.output(&format!("{MEASURED} --format {format}"));
        assert_eq!(scratch.output(&format!("merge 1.jsonl 2.jsonl 3.jsonl --format {format}")), whole);
    }
    for (from, to) in [("--every 4", "--every 3"), ("--series", ""), (",kind", "")] {
        scratch.output(&format!("{} --shard 3/3 -o other.jsonl", MEASURED.replace(from, to)));
        scratch.assert_refused("merge 1.jsonl 2.jsonl other.jsonl", 1, "other.jsonl");
    }
}

#[test]
fn a_series_resumes_from_a_journal_that_is_cut_within_a_run() {
    let scratch = Scratch::new();
    let whole = scratch.output(MEASURED);
    let shard = scratch.output(&format!("{MEASURED} --shard 1/1"));
    let journal = shard.replacen(r#""life":"shard""#, r#""life":"journal""#, 1);
    // A kind that no run could give shows that the first run is not made again.
    let journal = journal.replacen(r#""kind":""#, r#""kind":"kept-"#, 1);
    scratch.write("a.csv.journal", &journal[..journal.len() * 2 / 3]);
    scratch.output(&format!("{MEASURED} -o a.csv --resume"));
    assert_eq!(scratch.read("a.csv").matches("kept-").count(), 4);
    assert_eq!(scratch.read("a.csv").replace("kept-", ""), whole);
}

#[test]
fn what_cannot_be_measured_is_refused_before_any_run() {
    let scratch = Scratch::new();
    scratch.assert_refused("sweep --measure colour", 2, "colour");
    scratch.assert_refused("sweep -p glider --measure entropy", 2, "--width");
    scratch.assert_refused("sweep --seed 1 --series --gens 1e9", 1, "--every");
}
