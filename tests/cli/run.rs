//! How `life run` decides its board, rule, start and end.

use serde_json::json;

use crate::common::{Scratch, numbers_in};

/// A glider whose file names a rule and a board.
const ON_A_TORUS: &str = "x = 3, y = 3, rule = B36/S23:T30,20\nbo$2bo$3o!\n";

/// The rule and board that a run writes into its RLE.
fn rule_of(scratch: &Scratch, options: &str) -> String {
    let rle = scratch.output(&format!("run --gens 0 {options}"));
    rle.lines().find_map(|line| line.split_once("rule = ")).unwrap().1.to_owned()
}

#[test]
fn the_options_come_before_the_file_and_the_file_before_the_defaults() {
    let scratch = Scratch::new();
    scratch.write("a.rle", ON_A_TORUS);
    for (options, wanted) in [
        ("", "B3/S23:P100,100"),
        ("-p glider", "B3/S23"),
        ("--height 7", "B3/S23:P7,7"),
        ("--width 9 --height 7 --topology Klein", "B3/S23:K9*,7"),
        ("--topology torus", "B3/S23:T100,100"),
        ("--topology unbounded -r highlife", "B36/S23"),
        ("-r B3/S23:T30+5,20 --width 30 --height 20 --topology torus", "B3/S23:T30+5,20"),
        ("-p a.rle", "B36/S23:T30,20"),
        ("-p a.rle -r B3/S23", "B3/S23:T30,20"),
        ("-p a.rle -r B3/S23:P8,8", "B3/S23:P8,8"),
        ("-p a.rle --topology plane", "B36/S23:P30,20"),
        ("-p a.rle --topology unbounded", "B36/S23"),
        ("-p a.rle --width 50", "B36/S23:P50,50"),
    ] {
        assert_eq!(rule_of(&scratch, options), wanted, "{options}");
    }
}

#[test]
fn a_rule_option_rescues_a_file_with_an_unknown_rule() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "x = 1, y = 1, rule = Nonesuch\no!\n");
    scratch.assert_refused("run -p a.rle", 1, "a.rle, line 1");
    assert_eq!(rule_of(&scratch, "-p a.rle -r Life"), "B3/S23");
}

#[test]
fn rule_files_are_found_beside_the_pattern_then_by_option_then_by_variable() {
    let scratch = Scratch::new();
    // Each folder has a rule of the same name that takes a lone cell to another state.
    for (folder, state) in [("own", 2), ("option", 3), ("variable", 4)] {
        let table =
            format!("@RULE Odd\n@TABLE\nn_states:5\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n");
        scratch.write(&format!("{folder}/Odd.rule"), table);
    }
    for pattern in ["own/a.rle", "a.rle"] {
        scratch.write(pattern, "x = 1, y = 1, rule = Odd\nA!\n");
    }
    for (options, wanted) in
        [("-p own/a.rle --rule-dir option", "B!"), ("-p a.rle --rule-dir option", "C!"), ("-p a.rle", "D!")]
    {
        let output =
            scratch.command(&format!("run --gens 1 {options}")).env("LIFE_RULE_DIR", "variable").output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().lines().last(), Some(wanted), "{options}");
    }
}

#[test]
fn patterns_are_found_by_option_then_by_variable() {
    let scratch = Scratch::new();
    scratch.write("option/mine.rle", "2o!");
    scratch.write("variable/mine.rle", "3o!");
    let folders = std::env::join_paths(["nowhere", "", "variable"]).unwrap();
    for (options, wanted) in [("--pattern-dir option", "2o!"), ("", "3o!")] {
        let mut command = scratch.command(&format!("run mine --gens 0 {options}"));
        let output = command.env("LIFE_PATTERN_DIR", &folders).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().lines().last(), Some(wanted), "{options}");
    }
}

#[test]
fn contradictions_are_usage_errors() {
    let scratch = Scratch::new();
    for (options, value) in [
        ("--width 0", "--width"),
        ("--width 50 -r B3/S23:T30,20", "--width"),
        ("--topology plane -r B3/S23:T30,20", "--topology"),
        ("--width 5 --topology unbounded", "--width"),
        ("--width 30 --height 20 --topology sphere", "30x20"),
        ("--width 10 --soup 11x3", "--soup"),
        ("--topology tours", "torus"),
        ("-p glider --density 0.3", "--density"),
        ("--at 1,1", "--pattern"),
        ("--density 2", "--density"),
        ("--density -0.5", "--density"),
        ("--gens -5", "--gens"),
        ("--every 0", "--every"),
        ("--gens 5 --from 6", "--from"),
        ("--loop --until stable", "--loop"),
        ("--threads 0", "--threads"),
        ("--memory lots", "500M"),
        ("-o a.rle -o ./a.rle", "./a.rle"),
    ] {
        scratch.assert_refused(&format!("run {options}"), 2, value);
    }
    assert_eq!(scratch.files(), [""; 0]);
}

#[test]
fn places_may_be_negative() {
    let scratch = Scratch::new();
    let summary = scratch.summary("run -p glider --at -9,-3 --gens 0 --view -10,-10,20,20 -o a.png");
    assert_eq!(summary["bounds"], json!({"x": -9, "y": -3, "width": 3, "height": 3}));
    let beyond = scratch.refusal("run -p glider --at -9,-3 --width 10", 1);
    assert!(beyond.contains("-9,-3") && beyond.contains("-5"), "{beyond}");
}

#[test]
fn a_fresh_seed_is_reported_and_replays() {
    let scratch = Scratch::new();
    let first = scratch.call("run --gens 3");
    let seed: u64 = first.stderr.trim().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(seed < 1 << 53);
    assert_eq!(scratch.output(&format!("run --gens 3 --seed {seed}")), first.stdout);
}

#[test]
fn quiet_leaves_only_errors_and_verbose_adds_the_work() {
    let scratch = Scratch::new();
    assert!(scratch.call("run -p glider.rle").stderr.contains("glider.rle"));
    assert_eq!(scratch.call("--quiet run -p glider.rle").stderr, "");
    scratch.assert_refused("run -q -p nowhere.rle", 1, "nowhere.rle");
    let verbose = scratch.call("run --seed 1 --verbose --threads 3").stderr;
    assert!(["engine: ", "threads: 3", "cell updates/s"].iter().all(|words| verbose.contains(words)), "{verbose}");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    Scratch::new().assert_refused("run -p a\x1b[2Jb.rle", 1, "a\\u{1b}[2Jb.rle");
}

#[test]
fn a_board_beyond_the_memory_is_refused_with_what_it_needs() {
    Scratch::new().assert_refused("run --width 100000 --memory 100M", 1, "GiB");
}

#[test]
fn a_run_until_stable_ends_there_or_at_the_limit() {
    let scratch = Scratch::new();
    let end = |options: &str| {
        let summary = scratch.summary(&format!("run -p pi-heptomino --until stable {options}"));
        json!([summary["generation"], summary["stable"], summary["period"]])
    };
    assert_eq!(end("--every 100 -o a.csv"), json!([173, true, 2]));
    let frames: Vec<_> =
        scratch.read("a.csv").lines().skip(1).map(|row| row.split(',').next().unwrap().to_owned()).collect();
    assert_eq!(frames, ["0", "100", "173"]);
    assert_eq!(end("--gens 50"), json!([50, false, null]));
}

#[test]
fn a_loop_is_one_period_from_where_the_cycle_starts() {
    let scratch = Scratch::new();
    let frames = |options: &str| -> Vec<u64> {
        let csv = scratch.output(&format!("run --loop --format csv {options}"));
        csv.lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect()
    };
    assert_eq!(frames("-p pi-heptomino"), [173, 174]);
    assert_eq!(frames("-p pentadecathlon --every 5"), [0, 5, 10]);
    assert_eq!(numbers_in(&scratch.refusal("run --loop -p pentadecathlon --every 4", 2)), [15, 4]);
    let no_cycle = scratch.refusal("run --loop -p gosper-glider-gun --gens 100", 1);
    assert!(numbers_in(&no_cycle) == [100] && no_cycle.contains("--gens"), "{no_cycle}");
    assert!(scratch.call("run --loop -p glider").stderr.contains("--view follow"));
}

#[test]
fn only_a_pattern_from_live_space_fills_a_finite_board() {
    let scratch = Scratch::new();
    for (first, second, is_filled) in [
        ("-r B03/S23 -g 1", "--width 20 --topology torus", true),
        ("-r B03/S23 -g 1", "-r B03/S23:T20,20", true),
        ("-r B03/S238 -g 2", "--width 20", true),
        ("-r B03/S238 -g 0", "--width 20", false),
        ("-r B03/S23 -g 2", "--width 20", false),
        ("-r B03/S23 -g 1", "", false),
        ("-r B03/S23:T20,20 -g 1", "-r B03/S23:T30,30", false),
        ("-g 1", "--width 20", false),
    ] {
        let saved = scratch.output(&format!("run -p glider {first}"));
        let outcome = scratch.call_with_input(&format!("run -p - -g 0 {second}"), &saved);
        let [before, after] =
            [saved, outcome.stdout].map(|text| text.parse::<life::Pattern>().unwrap().population().to_u64().unwrap());
        assert_eq!(after, if is_filled { 400 - before } else { before }, "{first} | {second}");
    }
}

#[test]
fn only_the_option_may_name_a_rule_file_by_its_path() {
    let scratch = Scratch::new();
    let table = "@RULE T\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    scratch.write("T.rule", table);
    scratch.write("deep/U.rule", table.replace("RULE T", "RULE U"));
    assert_eq!(rule_of(&scratch, "-p glider -r T.rule"), "T");
    assert_eq!(rule_of(&scratch, "-p glider -r deep/../deep/U.rule:T8,8"), "U:T8,8");
    assert_eq!(scratch.output("sweep -p glider -r deep/../deep/U.rule").lines().count(), 2);
    scratch.write("a.rle", "x = 1, y = 1, rule = deep/U.rule\no!\n");
    scratch.assert_refused("run -p a.rle", 1, "--rule-dir");
}

#[test]
fn slips_in_the_options_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.assert_refused("run -r my/rules/Loops.rule", 1, r#"--rule "Loops" --rule-dir "my/rules""#);
    scratch.assert_refused("run -r NoSuchRule", 1, "--rule-dir");
    scratch.assert_refused("run -p glider --rule-dir nowhere", 2, "nowhere");
    assert!(scratch.call("run -p glider --format json -o a.rle").stderr.contains("--format"));
    assert_eq!(scratch.call("run -p glider --format json -o a.rle -o -").stderr, "");
}

#[test]
fn the_margin_is_a_count() {
    let picture = |margin| Scratch::new().output(&format!("run -p glider --format svg --margin {margin}"));
    assert_eq!(picture("1e1"), picture("10"));
}
