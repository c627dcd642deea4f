//! No command writes over a file that it reads.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use life::{Cause, Run, Sweep};
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::Scratch;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
const SPREAD: &str = include_str!("../fixtures/Spread.rule");

/// A folder with inputs of every kind, and links to them.
fn furnished() -> Scratch {
    let scratch = Scratch::new();
    for name in ["a.rle", "b.rle", "f7.rle", "set/mine.rle", "rle-inside.mc", "t.csv.journal", "77777.rle"] {
        scratch.write(name, GLIDER);
    }
    scratch.write("board.csv", "0,1,0\n0,0,1\n1,1,1\n");
    scratch.write("damaged.csv", "0,1,0\n0,1\n");
    scratch.write("two.rle", GLIDER.repeat(2));
    scratch.write("post.rle", format!("Look at this:\n```\n{GLIDER}```\nIt flies.\n"));
    scratch.write("pasted.rle", format!("x = 1, y = 1, rule = Spread\no!\n{SPREAD}"));
    scratch.write("spreads.rle", "x = 1, y = 1, rule = Spread\no!\n");
    scratch.write("Spread.rule", SPREAD);
    scratch.write("colors/HighLife.rule", "@RULE HighLife\n@COLORS\n1 255 0 0\n");
    let mut archive = ZipWriter::new(File::create(scratch.path("all.zip")).unwrap());
    archive.start_file("in.rle", SimpleFileOptions::default()).unwrap();
    archive.write_all(GLIDER.as_bytes()).unwrap();
    archive.finish().unwrap();
    scratch.output("run glider --scale 1 -o me.png");
    scratch.output("sweep --width 8 --seed 1..2 --shard 1/1 -o runs.jsonl");
    scratch.output("census --soups 2 --seed 1 --shard 1/1 -o soups.jsonl");

    fs::create_dir(scratch.path("far")).unwrap();
    for (link, target) in [
        ("link.csv", "board.csv"),
        ("mine.csv", "set/mine.rle"),
        ("zip.rle", "all.zip"),
        ("rule.csv", "Spread.rule"),
        ("colors.png", "colors/HighLife.rule"),
        ("colors.csv", "colors/HighLife.rule"),
        ("far/0042.png", "../a.rle"),
        ("far/987654321.csv", "../Spread.rule"),
        ("far/9-123456.csv", "../Spread.rule"),
    ] {
        symlink(target, scratch.path(link)).unwrap();
    }
    fs::hard_link(scratch.path("board.csv"), scratch.path("hard.csv")).unwrap();
    scratch
}

fn contents(scratch: &Scratch) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = WalkDir::new(scratch.folder()).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn an_output_that_is_an_input_is_refused_and_nothing_changes() {
    let scratch = furnished();
    let before = contents(&scratch);
    for (line, output) in [
        ("run me.png -o me.png", "me.png"),
        ("run board.csv -o ./board.csv", "./board.csv"),
        ("run board.csv -o link.csv", "link.csv"),
        ("run link.csv -o hard.csv", "hard.csv"),
        ("run a.rle -p b.rle --at 9,9 -o a.rle", "a.rle"),
        ("run a.rle -p b.rle --at 9,9 -o b.rle", "b.rle"),
        ("run rle-inside.mc -o rle-inside.mc", "rle-inside.mc"),
        ("run two.rle -o two.rle", "two.rle"),
        ("run post.rle -o post.rle", "post.rle"),
        ("run pasted.rle -o pasted.rle", "pasted.rle"),
        ("run all.zip/in.rle -o zip.rle", "zip.rle"),
        ("run mine --pattern-dir set -o mine.csv", "mine.csv"),
        ("run f7.rle -o f%d.rle", "f7.rle"),
        ("run f7.rle -o new/../f%d.rle", "f7.rle"),
        ("run a.rle -o far/%04d.png", "far/0042.png"),
        ("run spreads.rle -o rule.csv", "rule.csv"),
        ("run glider -r HighLife --rule-dir colors -o colors.png", "colors.png"),
        ("identify glider board.csv -o board.csv", "board.csv"),
        ("identify damaged.csv -o damaged.csv", "damaged.csv"),
        ("identify set -o mine.csv", "mine.csv"),
        ("identify glider spreads.rle -o rule.csv", "rule.csv"),
        ("census board.csv -o link.csv", "link.csv"),
        ("census set -o mine.csv", "mine.csv"),
        ("census -r HighLife --rule-dir colors -o colors.csv", "colors.csv"),
        ("sweep -p board.csv -o hard.csv", "hard.csv"),
        ("sweep -p damaged.csv glider -o damaged.csv", "damaged.csv"),
        ("sweep -p t.csv.journal -o t.csv", "t.csv.journal"),
        ("sweep -p a.rle --render {pattern}", "a.rle"),
        ("sweep -p f7.rle --render f%d.rle", "f7.rle"),
        ("sweep -p 77777.rle --width 10..100000 --render {index}.rle", "77777.rle"),
        ("sweep -p 77777.rle --width 10..100000 --render {width}.rle", "77777.rle"),
        ("sweep -r Spread.rule --seed 1..1e12 --render far/{seed}.csv", "far/987654321.csv"),
        ("sweep -r Spread.rule --width 8..9 --seed 0..1e12:2 --render far/{width}-{seed}.csv", "far/9-123456.csv"),
        ("sweep --seed 1..1e12 --render {seed}.csv -o 555555555.csv", "555555555.csv"),
        ("merge runs.jsonl -o runs.jsonl", "runs.jsonl"),
        ("merge soups.jsonl -o soups.jsonl", "soups.jsonl"),
    ] {
        scratch.assert_refused(line, 2, output);
        assert!(contents(&scratch) == before, "life {line}");
    }
}

#[test]
fn a_file_that_the_shell_has_opened_is_spared_too() {
    let scratch = furnished();
    let before = contents(&scratch);
    for line in ["run - -o board.csv", "identify -o link.csv", "census - -o board.csv", "sweep -p - -o board.csv"] {
        let stdin = File::open(scratch.path("board.csv")).unwrap();
        assert_eq!(scratch.command(line).stdin(stdin).output().unwrap().status.code(), Some(2), "life {line}");
    }
    for line in ["run a.rle", "run a.rle -o /dev/stdout", "identify a.rle"] {
        let stdout = File::options().append(true).open(scratch.path("a.rle")).unwrap();
        assert_eq!(scratch.command(line).stdout(stdout).output().unwrap().status.code(), Some(2), "life {line}");
    }
    assert!(contents(&scratch) == before);
}

#[test]
fn a_name_that_no_run_reaches_is_no_obstacle() {
    let scratch = furnished();
    scratch.output("run f7.rle --gens 6 -o f%d.rle");
    scratch.output("sweep -p 77777.rle --width 10..12 --render {width}.rle");
    assert_eq!([scratch.read("f7.rle"), scratch.read("77777.rle")], [GLIDER; 2]);
}

#[test]
fn the_only_pattern_advances_in_place_in_its_own_format() {
    let scratch = Scratch::new();
    for name in ["a.rle", "a.mc", "a.cells", "a.lif", "a.rle.gz", "a.mc.gz"] {
        scratch.output(&format!("run acorn --gens 10 -o {name}"));
        scratch.output(&format!("run {name} --gens 10 -o {name}"));
        let population = |line: &str| scratch.summary(line)["population"].clone();
        assert_eq!(population(&format!("run {name} --gens 0")), population("run acorn --gens 20"), "{name}");
    }
}

#[test]
fn the_library_tells_the_causes_and_a_configuration_has_no_inputs() {
    let scratch = furnished();
    let picture = scratch.path("me.png");
    let run = Run::builder().pattern_named(picture.display().to_string());
    let cause = |error: life::Error| error.cause().cloned();
    assert_eq!(cause(run.clone().output(&picture).build().unwrap_err()), Some(Cause::OutputIsInput));
    assert_eq!(cause(Sweep::builder(run.clone().output(&picture)).build().unwrap_err()), Some(Cause::OutputIsInput));
    let twice = Run::builder().seed(1).output(&picture).output(&picture);
    assert_eq!(cause(twice.build().unwrap_err()), Some(Cause::OutputsOverlap));
    Run::builder().start(&run.configuration().unwrap()).output(&picture).build().unwrap().execute().unwrap();
}
