//! What the rows of a sweep hold.

use std::fs;

use serde_json::Value;

use crate::common::{Scratch, native, numbers_in};
use crate::{column, rows};

#[test]
fn combinations_come_in_a_fixed_order_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let sweep = "sweep -r B3/S23..B36/S23 --width 8..16:8 --density 0.1..0.3:0.1 --seed 5 --seed 1..2 --gens 9";
    let csv = scratch.output(&format!("{sweep} --threads 1"));
    assert_eq!(csv, scratch.output(&format!("{sweep} --threads 5")));
    assert!(
        csv.starts_with("index,pattern,rule,width,height,topology,density,seed,generation,population,stable,period,")
    );
    let mut wanted = Vec::new();
    for (rule, width) in [("B3/S23", 8), ("B3/S23", 16), ("B36/S23", 8), ("B36/S23", 16)] {
        for (density, seed) in
            ["0.1", "0.2", "0.3"].into_iter().flat_map(|density| [5, 1, 2].map(|seed| (density, seed)))
        {
            wanted.push(format!("{},,{rule},{width},{width},plane,{density},{seed},9,", wanted.len()));
        }
    }
    assert_eq!(csv.lines().count(), 1 + wanted.len());
    csv.lines()
        .skip(1)
        .zip(wanted)
        .for_each(|(row, wanted)| assert!(row.starts_with(&wanted), "{row} is not {wanted}"));
}

#[test]
fn a_run_with_the_values_of_a_row_gives_that_row() {
    let scratch = Scratch::new();
    scratch.write("starts/twisted.rle", "x = 3, y = 3, rule = B36/S23:K12,9*\nb2o$2o$bo!\n");
    scratch.write("starts/deeper/free.cells", "OOO\nO.O\nO.O\n");
    scratch.write("starts/notes.md", "not a pattern");
    for (starts, course, count) in [
        ("-p starts -p glider", "--until stable --gens 300", 3),
        ("-r B3/S23..B36/S23:T20+3,10 -r B3/S23:P0,9 -r R2,C0,M1,S5..9,B6..8,NM:T20,20 --seed 1..2", "--gens 30", 8),
        ("--topology unbounded --density 0.35 --seed 3", "--gens 30", 1),
    ] {
        let rows = rows(&scratch.output(&format!("sweep {starts} {course}")));
        assert_eq!(rows.len(), count);
        for row in rows {
            let settings = ["pattern", "rule", "width", "height", "topology", "density", "seed"].into_iter();
            let options: String =
                settings.filter(|key| !row[*key].is_empty()).map(|key| format!("--{key} {} ", row[key])).collect();
            let summary = scratch.summary(&format!("run {options} {course}"));
            for key in ["generation", "population", "stable", "period"] {
                assert_eq!(summary[key].to_string().replace("null", ""), row[key], "{key} of {options}");
            }
        }
    }
}

#[test]
fn counts_beyond_64_bits_are_exact_in_both_formats() {
    let scratch = Scratch::new();
    for (name, wanted) in
        [("a.csv", ",1180591620717411303424,5,"), ("a.jsonl", r#""generation":1180591620717411303424,"#)]
    {
        scratch.output(&format!("sweep -p glider --gens 2^70 -o {name}"));
        assert!(scratch.read(name).contains(wanted), "{}", scratch.read(name));
    }
}

#[test]
fn a_run_that_fails_gets_an_error_and_the_others_go_on() {
    let scratch = Scratch::new();
    let said = scratch.refusal("sweep -p gosper-glider-gun nowhere.rle glider --width 20 -o a.jsonl", 1);
    // Two runs of three have failed, and the first of them has the index 0.
    assert!(numbers_in(said.lines().last().unwrap()).starts_with(&[2, 3, 0]), "{said}");
    let rows: Vec<Value> = scratch.read("a.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(rows[0]["error"].as_str().unwrap().contains("36x9"));
    assert!(rows[1]["error"].as_str().unwrap().contains("nowhere.rle"));
    assert_eq!((rows[2].get("error"), &rows[2]["generation"]), (None, &100.into()));
    assert_eq!(scratch.files(), ["a.jsonl"]);
}

#[test]
fn a_run_may_have_all_the_memory_whatever_the_threads() {
    let scratch = Scratch::new();
    let sweep = "sweep --width 4096 --seed 1..2 --gens 1 --engine dense --memory 16M";
    assert_eq!(scratch.output(&format!("{sweep} --threads 16")), scratch.output(&format!("{sweep} --threads 1")));
}

#[test]
#[cfg_attr(windows, ignore = "a file name cannot have a quotation mark")]
fn a_name_that_looks_like_a_formula_stays_text() {
    let scratch = Scratch::new();
    for name in ["=1+1.rle", "@sum,\"x\".rle"] {
        scratch.write(name, "2o$2o!");
    }
    let csv = scratch.output("sweep -p =1+1.rle -p @sum,\"x\".rle");
    assert_eq!(column(&csv, "pattern"), ["'=1+1.rle", "'@sum,\"x\".rle"]);
}

#[test]
fn each_run_is_rendered_as_life_run_would() {
    let scratch = Scratch::new();
    let options = "--width 12 --gens 6 --every 2 --scale 3 --theme classic";
    scratch.output(&format!(
        "sweep {options} --seed 4..5 --render gifs/{{index}}.gif --render ends/{{rule}}-{{seed}}.rle"
    ));
    scratch.output(&format!("run {options} --seed 5 -o a.gif -o a.rle"));
    assert_eq!(fs::read(scratch.path("gifs/1.gif")).unwrap(), fs::read(scratch.path("a.gif")).unwrap());
    assert_eq!(scratch.read("ends/B3_S23-5.rle"), scratch.read("a.rle"));
}

#[test]
fn mistakes_are_refused_before_any_run() {
    let scratch = Scratch::new();
    for (options, status, value) in [
        ("--seed 9..1", 2, "9..1"),
        ("--density 0.5..1.5:0.1", 2, "--density"),
        ("--seed 0..2^60", 1, "2^53"),
        ("-r Life -r HihgLife", 1, "HighLife"),
        ("-r B36/S23..B3/S23", 1, "B36/S23"),
        ("-r B3/S23:T9,9 --width 20..30", 2, "--width"),
        ("-p glider --seed 1..3", 2, "--seed"),
        ("-o a.gif", 2, ".csv"),
        ("-o no/a.csv", 1, "no/a.csv"),
        ("--resume", 2, "--output"),
        ("--resume -o -", 2, "--output"),
        ("--seed 1..2 --render a.gif", 2, "{index}"),
        ("-p glider glider --render {pattern}.gif", 2, "{index}"),
        ("--render pictures/{index}.jpg", 2, "jpg"),
        ("--shard 1/2", 2, "--seed"),
        ("--seed 1 --shard 3/2", 2, "I/N"),
        ("--seed 1 --shard 1/2 -o a.csv", 2, ".jsonl"),
    ] {
        scratch.assert_refused(&format!("sweep {options}"), status, value);
    }
    assert_eq!(scratch.files(), [""; 0]);
}

#[test]
fn the_lifespans_of_soups_are_those_of_single_runs() {
    let scratch = Scratch::new();
    for options in ["", "-r HighLife --symmetry D2_+1", "-r B3/S2-i34q --density 0.3", "-r B013/S2", "--gens 300"] {
        let options = format!("--topology unbounded --until stable {options}");
        for row in rows(&scratch.output(&format!("sweep --seed 1..24 {options}"))) {
            let alone = scratch.summary(&format!("run --seed {} {options}", row["seed"]));
            for field in ["generation", "population", "stable", "period"] {
                let value = Some(&alone[field]).filter(|value| !value.is_null()).map(ToString::to_string);
                assert_eq!(row[field], value.unwrap_or_default(), "{field} of seed {} with {options}", row["seed"]);
            }
        }
    }
}

#[test]
fn topologies_are_swept_between_widths_and_seeds() {
    let scratch = Scratch::new();
    let sweep = "sweep --width 8..9 --topology torus --topology klein --seed 1..2 --gens 20";
    let csv = scratch.output(&format!("{sweep} --render {{width}}-{{topology}}-{{seed}}.rle"));
    assert_eq!(column(&csv, "topology"), ["torus", "torus", "klein", "klein"].repeat(2));
    scratch.output("run --width 9 --topology klein --seed 1 --gens 20 -o alone.rle");
    assert_eq!(scratch.read("9-klein-1.rle"), scratch.read("alone.rle"));
    scratch.assert_refused(&format!("{sweep} --render {{width}}-{{seed}}.rle"), 2, "{topology}");
}

#[test]
fn a_run_that_fails_still_says_which_topology_it_had() {
    let outcome = Scratch::new().call("sweep --width 9 --height 8 --seed 1 --topology torus --topology sphere");
    assert_eq!(column(&outcome.stdout, "topology"), ["torus", "sphere"]);
    assert_eq!(outcome.status, Some(1));
}

#[test]
fn elementary_rules_are_swept_and_named_by_their_numbers() {
    let scratch = Scratch::new();
    let board = "--width 31 --height 1 --seed 1 --gens 5";
    let csv = scratch.output(&format!("sweep -r Rule0..Rule255 {board}"));
    assert_eq!(column(&csv, "rule"), Vec::from_iter((0..256).map(|number| format!("Rule {number}"))));
    assert_eq!(
        column(&csv, "population")[110],
        scratch.summary(&format!("run -r rule110 {board}"))["population"].to_string()
    );
    let csv = scratch.output("sweep -r rule29..30:T9+1,2 --seed 1 --render {rule}.rle");
    assert_eq!(column(&csv, "rule"), ["Rule 29:T9+1,2", "Rule 30:T9+1,2"]);
    assert_eq!(scratch.files(), ["Rule_29_T9+1,2.rle", "Rule_30_T9+1,2.rle"]);
    for range in ["Rule9..Rule1", "Rule0..Rule256", "Rule0..Life"] {
        scratch.assert_refused(&format!("sweep --seed 1 -r {range}"), 1, &range[..5]);
    }
}

#[test]
fn a_stem_is_a_files_name_without_folders_and_extension() {
    let scratch = Scratch::new();
    for name in ["my ship (2).rle", "deep/a.b.cells", "v0.1", "100%d.rle"] {
        scratch.write(&format!("in/{name}"), "2o$2o!");
    }
    scratch.output("run glider --gens 0 -o in/packed.mc.gz");
    scratch.output("sweep -p in pulsar --gens 0 --render {stem}.rle");
    assert_eq!(
        scratch.files(),
        ["100_d.rle", "a.b.rle", "in", "my ship (2).rle", "packed.rle", "pulsar.rle", "v0.1.rle"]
    );
    scratch.assert_refused("sweep -p in --render in/{stem}.rle", 2, "in/my ship (2).rle");
    scratch.assert_refused("sweep -p in packed.rle --render {stem}.lif", 2, &native("in/packed.mc.gz"));
}

#[test]
fn chances_are_swept_with_their_seeds_and_have_columns() {
    let scratch = Scratch::new();
    let sweep = "sweep -p block --width 16 --synchrony 0.9..1 --noise 0..0.01 --gens 9 --measure kind";
    let csv = scratch.output(&format!("{sweep} --seed 1..2 --render {{synchrony}}-{{noise}}-{{seed}}.rle"));
    assert!(csv.contains(",density,synchrony,noise,seed,"));
    assert_eq!(column(&csv, "synchrony"), [["0.9"; 4], ["1"; 4]].concat());
    assert_eq!(column(&csv, "noise"), ["0", "0", "0.01", "0.01"].repeat(2));
    assert_eq!(column(&csv, "seed"), ["1", "2"].repeat(4));
    assert_eq!(column(&csv, "kind").iter().filter(|kind| *kind == "unknown").count(), 6);
    assert!(scratch.path("0.9-0.01-2.rle").exists());

    for shard in 1..=2 {
        scratch.output(&format!("{sweep} --seed 1..2 --shard {shard}/2 -o {shard}.jsonl"));
    }
    assert_eq!(scratch.output("merge 1.jsonl 2.jsonl"), csv);
    scratch.assert_refused(&format!("{sweep} --shard 1/2"), 2, "--seed");
    assert!(column(&scratch.output(sweep), "seed").iter().all(|seed| !seed.is_empty()));
}

/// A forced engine makes each run by itself.
#[test]
fn small_boards_that_run_together_have_the_rows_of_single_runs() {
    let scratch = Scratch::new();
    for options in [
        "--width 5..70:13 --height 9 --topology torus --topology klein --topology plane --seed 1..40 --gens 30",
        "--width 20 -r Life -r 345/2/4 -r LifeSuper -r B03/S23 -r R2,C2,S5-9,B7-8 --density 0.2..0.4 --seed 3..900:40",
        "--width 31 --soup 8x8 --symmetry D8_4 --seed 1..700 --gens 0",
        "--width 6..12:3 --soup 8x8 --seed 1..9",
        "--width 12 --noise 0.1 --seed 1..9",
    ] {
        let [together, alone] =
            ["auto", "reference"].map(|engine| scratch.call(&format!("sweep {options} --engine {engine}")));
        assert!(together.stdout.lines().count() > 9, "{}", together.stderr);
        assert_eq!((together.status, together.stdout), (alone.status, alone.stdout), "{options}");
    }
}
