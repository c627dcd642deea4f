//! What the command must do differently on Windows. `.ci/windows` runs these under Wine.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use crate::common::{Scratch, wait_until};

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn wildcards_are_expanded() {
    let scratch = Scratch::new();
    scratch.write("a.rle", GLIDER);
    scratch.write("b.rle", "3o!");
    let rows = scratch.output("identify *.rle");
    assert_eq!(rows, scratch.output("identify a.rle b.rle"));
    assert_eq!(rows.lines().count(), 2);
}

#[test]
fn two_pipes_are_not_one_file() {
    let outcome = Scratch::new().call_with_input("run -p - --gens 4", GLIDER);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert!(outcome.stdout.contains(GLIDER));
}

#[test]
fn the_null_device_is_no_file() {
    let scratch = Scratch::new();
    scratch.output("run glider --format gif -o NUL");
    assert_eq!(scratch.files(), [""; 0]);
    let output = scratch.command("run --width 8 --gens 1 --format json").stdin(Stdio::null()).output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("-p -"));
}

#[test]
fn names_that_differ_only_in_case_are_one_output() {
    Scratch::new().assert_refused("run glider -o A.rle -o a.rle", 2, "A.rle");
}

#[test]
fn work_is_kept_if_a_viewer_holds_the_older_file() {
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_WRITE: u32 = 2;
    let scratch = Scratch::new();
    scratch.write("a.rle", "older");
    let viewer = File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE).open(scratch.path("a.rle"));
    scratch.assert_refused("run glider --gens 4 -o a.rle", 1, "a.new.rle");
    drop(viewer.unwrap());
    assert_eq!(scratch.read("a.rle"), "older");
    assert!(scratch.read("a.new.rle").contains(GLIDER));
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_away() {
    let scratch = Scratch::new();
    let mut killed = scratch.command("run --width 64 --seed 1 --gens 1e9 -o a.csv").spawn().unwrap();
    let has_rows = |name: &String| scratch.path(name).metadata().is_ok_and(|draft| draft.len() > 0);
    wait_until(|| scratch.files().iter().any(has_rows));
    // A draft that is in use is left alone.
    scratch.output("run glider -o a.csv");
    assert_eq!(scratch.files().len(), 2);
    killed.kill().unwrap();
    killed.wait().unwrap();
    scratch.output("run glider -o a.csv");
    assert_eq!(scratch.files(), ["a.csv"]);
}
