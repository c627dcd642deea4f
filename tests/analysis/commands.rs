//! `life identify` and `life census`.

use serde_json::{Value, json};

use crate::common::Scratch;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn identify_writes_a_line_for_each_pattern() {
    let found = lines(&Scratch::new().output("identify glider r-pentomino gosper-glider-gun"));
    let glider = json!({"pattern": "glider", "kind": "spaceship", "period": 4, "displacement": [1, 1],
        "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider", "min_population": 5, "max_population": 5,
        "heat": 4.0, "population": 5, "bounding_box": [3, 3], "mod": 2, "min_rule": "B3/S23",
        "max_rule": "B3678/S0235678", "min_isotropic_rule": "B3aijn/S2ae3jnr",
        "max_isotropic_rule": "B2ikn34-r5-n678/S0234-k5678", "envelope": [3, 3], "symmetry": "C1"});
    let gun = json!({"pattern": "gosper-glider-gun", "kind": "gun", "period": 30, "displacement": [0, 0], "speed": null,
        "population": 36, "bounding_box": [36, 9], "emits": [{"apgcode": "xq4_153", "name": "glider", "count": 1}],
        "symmetry": "C1"});
    let objects = [
        ("xs4_33", "block", 8),
        ("xq4_153", "glider", 6),
        ("xp2_7", "blinker", 4),
        ("xs6_696", "beehive", 4),
        ("xs5_253", "boat", 1),
        ("xs6_356", "ship", 1),
        ("xs7_2596", "loaf", 1),
    ]
    .map(|(apgcode, name, count)| json!({"apgcode": apgcode, "name": name, "count": count}));
    let ash = json!({"pattern": "r-pentomino", "kind": "settles", "lifespan": 1103, "final_population": 116,
        "period": 2, "population": 5, "bounding_box": [3, 3], "ash": objects, "symmetry": "C1"});
    assert_eq!(found, [glider, ash, gun]);
}

#[test]
fn identify_reads_stdin_and_heeds_its_rule_and_board() {
    let outcome = Scratch::new().call_with_input("identify", "x = 3, y = 3, rule = B3/S23:T8,6\nbo$2bo$3o!");
    let found = &lines(&outcome.stdout)[0];
    assert_eq!((&found["kind"], &found["period"], &found["apgcode"]), (&json!("oscillator"), &json!(96), &Value::Null));
}

#[test]
fn identify_goes_on_after_a_bad_file() {
    let outcome = Scratch::new().call("identify block no\"such.rle blinker");
    let found = lines(&outcome.stdout);
    assert_eq!(outcome.status, Some(1));
    assert_eq!((&found[0]["kind"], &found[2]["kind"]), (&json!("still-life"), &json!("oscillator")));
    assert!(found[1]["error"].as_str().unwrap().contains("no\"such.rle"));
}

#[test]
fn census_writes_csv_and_json_lines() {
    let scratch = Scratch::new();
    assert_eq!(scratch.output("census -p pulsar").lines().next(), Some("apgcode,count,name,sample_seed"));
    scratch.output("census -p xs8_rr -o blocks.csv");
    assert_eq!(scratch.read("blocks.csv"), "apgcode,count,name,sample_seed\nxs4_33,2,block,\n");
    scratch.output("census -p glider -o glider.jsonl");
    let glider = json!({"apgcode": "xq4_153", "count": 1, "name": "glider", "sample_seed": null});
    assert_eq!(lines(&scratch.read("glider.jsonl")), [glider]);
}

#[test]
fn a_sample_seed_replays_with_the_same_options() {
    let scratch = Scratch::new();
    let options = "--rule B36/S23 --symmetry D4_+1 --density 0.4";
    let table = scratch.output(&format!("census --soups 40 --seed 2 {options}"));
    let rarest: Vec<_> = table.lines().rfind(|row| row.starts_with('x')).unwrap().split(',').collect();
    let soup = scratch.output(&format!("run --topology unbounded --gens 0 --seed {} {options}", rarest[3]));
    assert!(scratch.call_with_input("census -p -", &soup).stdout.contains(&format!("\n{},", rarest[0])));
}

#[test]
fn census_refuses_what_it_cannot_count() {
    let scratch = Scratch::new();
    scratch.assert_refused("census --seed 1 --rule WireWorld", 2, "WireWorld");
    scratch.assert_refused("census --seed 1 -o census.gif", 2, ".csv");
    scratch.assert_refused("census -p glider --soups 5", 2, "--soups");
    assert!(scratch.files().is_empty());
}

#[test]
fn identify_fills_an_infobox() {
    let found = lines(&Scratch::new().output("identify pentadecathlon clock"));
    let fields = ["bounding_box", "envelope", "mod", "rotor", "stator", "volatility", "strict_volatility"];
    assert_eq!(json!(fields.map(|field| &found[1][field])), json!([[4, 4], [4, 4], 1, 8, 2, 0.8, 0.8]));
    assert_eq!((&found[0]["envelope"], &found[0]["stator"]), (&json!([16, 9]), &json!(0)));
    // The pattern itself must bear out both ends of its range of rules.
    for end in ["min_rule", "max_rule", "min_isotropic_rule", "max_isotropic_rule"] {
        let rule = found[0][end].as_str().unwrap();
        let there = lines(&Scratch::new().output(&format!("identify pentadecathlon -r {rule}")));
        assert_eq!(there[0]["apgcode"], found[0]["apgcode"], "{rule}");
    }
}

#[test]
fn a_folder_is_separate_starts() {
    let scratch = Scratch::new();
    scratch.write("all/a.rle", "2o$2o!");
    scratch.write("all/b.rle", "2o$o!");
    scratch.write("all/results.csv", "a,b");
    assert_eq!(lines(&scratch.output("identify all")).len(), 2);
    let table = "apgcode,count,name,sample_seed\nxs4_33,2,block,\n";
    assert_eq!(scratch.output("census -p all"), table);
    assert_eq!(scratch.output("census --each -p all/a.rle -p all/b.rle"), table);
}

#[test]
fn a_name_from_a_folder_comes_before_the_common_one_unless_it_is_only_spelled_otherwise() {
    let scratch = Scratch::new();
    scratch.write("mine/a.rle", "#N Twins\n2o$2o2$2o$2o!");
    scratch.write("mine/b.rle", "#N BLOCK\n2o$2o!");
    let found = lines(&scratch.output("identify bi-block block --pattern-dir mine"));
    assert_eq!([&found[0]["name"], &found[1]["name"]], ["Twins", "block"]);
}

#[test]
fn own_patterns_name_the_live_cells_under_a_rule_with_markings() {
    let scratch = Scratch::new();
    scratch.write("mine/barge.rle", "#N Longest barge\nbo$obo$bobo$2bobo$3bobo$4bo!");
    for rule in ["Life", "LifeHistory"] {
        let found = lines(&scratch.output(&format!("identify mine/barge.rle -r {rule} --pattern-dir mine")));
        assert_eq!(found[0]["name"], "Longest barge", "{rule}");
        let table = scratch.output(&format!("census -p mine/barge.rle -r {rule} --pattern-dir mine"));
        assert!(table.contains(",1,Longest barge,"), "{rule}: {table}");
    }
}

#[test]
fn a_hashsoup_is_the_digest_of_its_text() {
    // SHA-256 of "abc" starts with ba78 16bf.
    let soup = Scratch::new().output("run --hashsoup abc --gens 0 --format cells");
    let rows: Vec<_> =
        soup.lines().filter(|line| !line.starts_with('!')).map(|row| row.trim_end_matches('.')).collect();
    assert_eq!(rows[..2], ["O.OOO.O..OOOO", "...O.OO.O.OOOOOO"]);
}

#[test]
fn every_sample_replays() {
    let scratch = Scratch::new();
    for (seed, option) in [("--seed 4", "--seed"), ("--hashsoup k_test", "--hashsoup")] {
        let table = scratch.output(&format!("census {seed} --symmetry C2_2 --soups 60 --samples 3"));
        let row: Vec<_> = table.lines().find(|row| row.starts_with("xs6_356,")).unwrap().split(',').collect();
        let samples: Vec<_> = row[4].split(' ').collect();
        assert_eq!((samples.len(), samples[0]), (3, row[3]));
        for sample in samples {
            let soup = scratch.output(&format!("run --topology unbounded --gens 0 --symmetry C2_2 {option} {sample}"));
            assert!(scratch.call_with_input("census -p -", &soup).stdout.contains("\nxs6_356,"), "{sample}");
        }
    }
}

#[test]
fn the_objects_of_other_rules_are_read_back_from_their_codes() {
    let scratch = Scratch::new();
    for rule in ["23/3/4", "3457/357/5", "R2,C2,S6-9,B7-8"] {
        let table = scratch.output(&format!("census -r {rule} --seed 1 --soups 30 --gens 2000"));
        let codes: Vec<_> =
            table.lines().filter(|row| row.starts_with('x')).map(|row| row.split(',').next().unwrap()).collect();
        assert!(codes.len() > 1, "{rule}: {table}");
        let found = lines(&scratch.output(&format!("identify -r {rule} {}", codes.join(" "))));
        assert_eq!(found.iter().map(|found| found["apgcode"].as_str().unwrap()).collect::<Vec<_>>(), codes, "{rule}");
    }
}
