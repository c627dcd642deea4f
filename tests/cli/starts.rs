//! Starts made of several patterns, boards in and out, and comparing.

use crate::common::Scratch;

const BOARD: &str = "0,0,0,0,0\n0,0,1,0,0\n0,0,0,1,0\n0,1,1,1,0\n";

/// The last line of the RLE that a run prints.
fn cells(scratch: &Scratch, options: &str) -> String {
    scratch.output(&format!("run --gens 0 {options}")).lines().last().unwrap().to_owned()
}

#[test]
fn options_belong_to_the_pattern_before_them_and_act_in_one_order() {
    let scratch = Scratch::new();
    for (options, wanted) in [
        ("bo$2bo$3o!", "bo$2bo$3o!"),
        ("bo$2bo$3o", "bo$2bo$3o!"),
        ("long-boat --crop 9,9,1,1", "!"),
        ("--flip x glider", "bo$o$3o!"),
        ("glider --rotate 90 --flip y", "2bo$obo$b2o!"),
        ("glider --flip x --phase 1", "obo$2o$bo!"),
        ("glider --crop 0,0,3,2 --invert", "obo$2o!"),
        ("glider -p glider --at 4,0 --flip x", "bo3bo$2bobo$3ob3o!"),
        ("block -p o! --paste subtract -p o! --at 2,1", "bo$3o!"),
    ] {
        assert_eq!(cells(&scratch, options), wanted, "{options}");
    }
    assert_eq!(scratch.summary("run glider --phase 7 --gens 0")["generation"], 0);
    assert!(scratch.output("census -p block -p block --at 9,0").contains("xs4_33,2,block"));
    scratch.assert_refused("run glider --at 1,1 --at 2,2", 2, "--at");
    scratch.assert_refused("run -p glider out.gif", 2, "-p out.gif");
    scratch.assert_refused("run glider --dither --resize 9 --seed 1 --density 1", 2, "--density");
}

#[test]
fn rules_must_agree_unless_one_is_given() {
    let scratch = Scratch::new();
    scratch.write("high.rle", "x = 1, y = 1, rule = HighLife\no!");
    scratch.assert_refused("run glider -p high.rle", 1, "--rule");
    assert_eq!(scratch.summary("run glider -p high.rle -r Seeds --gens 0")["population"], 6);
    scratch.write("marked.rle", "x = 3, y = 3, rule = LifeHistory\nBAD$2BC$AEA!");
    assert_eq!(cells(&scratch, "marked.rle -r Life"), "bo$2bo$3o!");
}

#[test]
fn a_turn_must_be_one_of_the_lattice() {
    let scratch = Scratch::new();
    scratch.assert_refused("run glider -r B2/S34H --flip x", 2, "hexagonal");
    scratch.assert_refused("run glider -r R1,C2,S2-5,B3-4,NL --rotate 90", 2, "triangular");
    for (rule, turn) in
        [("B2/S34H", "--flip x --rotate 90"), ("R1,C2,S2-5,B3-4,NL", "--flip x"), ("R1,C2,S2-5,B3-4,NL", "--flip y")]
    {
        for start in ["glider", "lwss", "beehive"] {
            let population =
                |turn: &str| scratch.summary(&format!("run {start} -r {rule} --gens 9 {turn}"))["population"].clone();
            assert_eq!(population(turn), population(""), "{start} {rule} {turn}");
        }
    }
}

#[test]
fn patterns_too_large_to_list_are_joined_and_compared() {
    let scratch = Scratch::new();
    let population = scratch.summary("run gosper-glider-gun --gens 2^62 -o far.mc")["population"].as_u64().unwrap();
    let two = "run --gens 0 far.mc --at 0,0 -p far.mc --rotate 180 --at 0,500 --paste xor";
    assert_eq!(scratch.summary(two)["population"], 2 * population);
    scratch.output("run far.mc --gens 30 -o later.mc");
    assert_eq!(scratch.call("diff far.mc later.mc").stdout.lines().count(), 6);
}

#[test]
fn a_board_goes_in_and_out() {
    let scratch = Scratch::new();
    scratch.write("a.csv", BOARD);
    let line = "run a.csv --framed --topology torus";
    assert_eq!(
        scratch.output(&format!("{line} --gens 1 --format matrix")),
        "0,1,0,1,0\n0,0,0,0,0\n0,1,0,1,0\n0,0,1,1,0\n"
    );
    assert_eq!(scratch.output(&format!("{line} --gens 0 --format txt --marks -#")), "-----\n--#--\n---#-\n-###-\n");
    scratch.output(&format!("{line} --gens 0 --format matrix-json -o b.json -o c.npy -o d.png --scale 1"));
    for name in ["b.json", "c.npy", "d.png"] {
        assert_eq!(scratch.output(&format!("diff a.csv {name}")), "0 cells differ\n");
    }
    assert_eq!(
        scratch.output("run a.csv --framed --rotate 90 --crop 0,0,9,9 --gens 0 --format matrix").lines().count(),
        4
    );
    assert!(scratch.call("run a.csv --topology torus").stderr.contains("--framed"));
}

#[test]
fn differences_are_listed_with_the_statuses_of_diff() {
    let scratch = Scratch::new();
    scratch.write("a.csv", BOARD);
    scratch.write("b.csv", BOARD.replace("0,1,1,1,0", "2,1,1,0,0"));
    scratch.output("run a.csv --framed --gens 0 -o board.rle");
    scratch.output("run glider --gens 8 -o moved.rle");
    let lines =
        ["a.csv board.rle", "a.csv b.csv", "a.csv nowhere.csv", "glider moved.rle", "glider moved.rle --anywhere"];
    assert_eq!(lines.map(|line| scratch.call(&format!("diff {line}")).status.unwrap()), [0, 1, 2, 1, 0]);
    assert_eq!(scratch.call("diff board.rle b.csv").stdout, "2 cells differ\n0,3: 0 -> 2\n3,3: 1 -> 0\n");
}

#[test]
fn changes_are_from_the_generation_just_before() {
    let scratch = Scratch::new();
    // The last two columns of each row, from the right.
    let ends = |text: String| {
        text.lines().map(|row| row.rsplitn(3, ',').take(2).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    let line = "run r-pentomino --changes --format csv -o - -o a.gif";
    let all = ends(scratch.output(&format!("{line} --gens 6")));
    assert_eq!(all[..3], ["deaths births", " ", "1 2"]);
    assert_eq!(ends(scratch.output(&format!("{line} --gens 6 --from 3 --every 3")))[1..], [&*all[4], &*all[7]]);
    scratch.output("sweep -p r-pentomino --gens 6 --changes --shard 1/1 -o a.jsonl");
    assert_eq!(ends(scratch.output("merge a.jsonl")), [&*all[0], &*all[7]]);
}

#[test]
fn a_folder_gives_names() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("mine/deep")).unwrap();
    scratch.write("mine/deep/my-pair.rle", "#N Odd couple\n2o3b2o$2o3b2o!");
    scratch.write("mine/curl.cells", "OO.O\nO.OO\n....\n");
    scratch.write("mine/hooked.rle", "2o$o$bo$2bo$3bo$4bo$5bo$4b2o!");
    for name in ["my-pair", "my-pair.rle", "oddcouple"] {
        assert_eq!(scratch.summary(&format!("run {name} --pattern-dir mine"))["population"], 8);
    }
    assert!(scratch.output("identify 2o$2o3$3$2o$2o! 2o$2o4$2o$2o! --pattern-dir mine").contains("Odd couple"));
    assert!(scratch.output("identify curl --pattern-dir mine").contains("snake"));
    assert!(scratch.output("census hooked --flip x --pattern-dir mine").contains(",hooked,"));
}

#[test]
fn slips_get_the_right_hint() {
    let scratch = Scratch::new();
    for (line, hint) in [
        ("-p glider", "life run -p glider"),
        ("glider", "life run glider"),
        ("run --generations 5", "--gens N"),
        ("run --steps 5", "--gens N"),
        ("run --zoom 5", "--scale N"),
        ("run --torus", "--topology torus"),
        ("run --speed 5", "--fps N"),
        ("compare a b", "life diff"),
        ("runn", "'run'"),
        ("play glider", "--play"),
        ("convert a.rle a.cells", "--gens 0"),
        ("run --title x", "--label"),
        ("run --max-size 500", "--size"),
        ("run -framerate 30", "--fps"),
        ("run -width 30", "--width"),
        ("run -m 30", "--gens"),
        ("run --cols 3", "--width"),
        ("gallery --cols 3", "--columns"),
        ("run --soups 3", "life census"),
        ("run --widht 3", "--width"),
    ] {
        scratch.assert_refused(line, 2, hint);
        assert!(!scratch.call(line).stderr.contains("-- --"));
    }
    assert!(!scratch.refusal("run --codec x", 2).contains("tip"));
    for name in ["gosper", "gosper_gun"] {
        scratch.assert_refused(&format!("run {name}"), 1, "gosper-glider-gun");
    }
    assert!(scratch.call_with_input("run --gens 4", "3o!").stderr.contains("-p -"));
    assert!(scratch.output("list patterns GUN").lines().all(|line| line.to_lowercase().contains("gun")));
}
