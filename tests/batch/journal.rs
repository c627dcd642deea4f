//! Stopping a sweep, and going on with it.

use std::fs;
use std::process::{Child, Stdio};

use crate::column;
use crate::common::{Scratch, numbers_in, wait_until};

/// A journal of version 1, which every later release must go on with. It has runs 0, 3 and 1, with
/// populations that no run could give, and half of run 2.
const JOURNAL: &str = include_str!("../fixtures/journal-v1.jsonl");
const ITS_SWEEP: &str = "sweep --width 8 --seed 1..5 --gens 3";

/// A sweep that takes seconds, so that it can be stopped on the way.
const LONG_SWEEP: &str = "sweep --width 128 --topology torus --seed 1..3000 --gens 2000 --engine dense --threads 2";

/// Starts a sweep, and waits until its journal has some rows.
fn begun(scratch: &Scratch, line: &str) -> Child {
    let child = scratch.interruptible(&format!("{line} -o a.csv")).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::read_to_string(scratch.path("a.csv.journal")).is_ok_and(|journal| journal.lines().count() > 5));
    child
}

#[test]
fn resuming_repeats_nothing_and_survives_a_half_written_record() {
    let scratch = Scratch::new();
    scratch.write("a.csv.journal", JOURNAL);
    scratch.output(&format!("{ITS_SWEEP} -o a.csv --resume"));
    let fresh = column(&scratch.output(ITS_SWEEP), "population");
    assert_eq!(column(&scratch.read("a.csv"), "population"), ["1000", "1001", &fresh[2], "1003", &fresh[4]]);
    assert_eq!(scratch.files(), ["a.csv"]);
}

#[test]
fn a_sweep_goes_on_from_a_journal_of_version_2() {
    let scratch = Scratch::new();
    scratch.write("Spread.rule", include_str!("../fixtures/Spread.rule"));
    scratch.write("a.csv.journal", include_str!("../fixtures/journal-v2.jsonl"));
    let job = "sweep -p glider pulsar -r Life -r Spread --rule-dir . --gens 3 --changes --render {index}.png --scale 2";
    scratch.output(&format!("{job} -o a.csv --resume"));
    assert_eq!(scratch.read("a.csv"), include_str!("../fixtures/sweep-v2.csv"));
    // The journal has all runs but the last.
    assert_eq!(scratch.files(), ["3.png", "Spread.rule", "a.csv"]);
}

#[test]
fn a_census_goes_on_from_a_journal_of_version_2() {
    let scratch = Scratch::new();
    let job = "census --soups 30 --seed 1 --soup 100x100";
    // A count that no soup gives shows that the finished ones are not run again.
    let journal = include_str!("../fixtures/census-journal-v2.jsonl");
    scratch.write("a.csv.journal", journal.replace(r#""xp2_7":{"count":860"#, r#""xp2_7":{"count":1000860"#));
    scratch.output(&format!("{job} -o a.csv --resume"));
    let counts = |csv: &str| column(csv, "count").iter().map(|count| count.parse::<u64>().unwrap()).sum::<u64>();
    assert_eq!(counts(&scratch.read("a.csv")), counts(&scratch.output(job)) + 1_000_000);
}

#[test]
fn a_journal_cut_anywhere_gives_every_row_once() {
    let scratch = Scratch::new();
    for length in (0..JOURNAL.len()).step_by(23) {
        scratch.write("a.csv.journal", &JOURNAL[..length]);
        scratch.output(&format!("{ITS_SWEEP} -o a.csv --resume"));
        assert_eq!(column(&scratch.read("a.csv"), "seed"), ["1", "2", "3", "4", "5"], "cut at {length}");
    }
}

#[test]
fn a_journal_of_other_arguments_or_another_version_is_refused_and_kept() {
    let scratch = Scratch::new();
    scratch.write("a.csv.journal", JOURNAL);
    scratch.assert_refused(&format!("{ITS_SWEEP} -r HighLife -o a.csv --resume"), 1, "--rule");
    scratch.assert_refused(&format!("{ITS_SWEEP} --render {{index}}.png -o a.csv --resume"), 1, "--render");
    let longer = scratch.refusal("sweep --width 8 --seed 1..5 --gens 4 -o a.csv --resume", 1);
    assert!(longer.contains("--gens") && numbers_in(&longer) == [3, 4], "{longer}");
    assert_eq!(scratch.read("a.csv.journal"), JOURNAL);
    scratch.write("a.csv.journal", JOURNAL.replace(r#""version":1"#, r#""version":99"#));
    assert!(numbers_in(&scratch.refusal(&format!("{ITS_SWEEP} -o a.csv --resume"), 1)).contains(&99));
}

#[test]
fn forgetting_to_resume_loses_no_journal() {
    let scratch = Scratch::new();
    scratch.write("a.csv.journal", JOURNAL);
    assert!(scratch.call(&format!("{ITS_SWEEP} -o a.csv")).stderr.contains("a.csv.journal.old"));
    assert_eq!(scratch.read("a.csv"), scratch.output(ITS_SWEEP));
    scratch.write("a.csv.journal", &JOURNAL[..200]);
    scratch.output(&format!("{ITS_SWEEP} -o a.csv"));
    assert_eq!([scratch.read("a.csv.journal.old"), scratch.read("a.csv.journal.old.2")], [JOURNAL, &JOURNAL[..200]]);
}

#[test]
fn a_sweep_without_a_seed_resumes_with_the_one_it_drew() {
    let scratch = Scratch::new();
    let header = JOURNAL.lines().next().unwrap().replace("1..5:1", "77").replace(r#""total":5"#, r#""total":1"#);
    scratch.write("a.csv.journal", header + "\n");
    scratch.output("sweep --width 8 --gens 3 -o a.csv --resume");
    assert_eq!(column(&scratch.read("a.csv"), "seed"), ["77"]);
}

#[test]
fn a_killed_sweep_leaves_only_its_journal_and_resumes() {
    let scratch = Scratch::new();
    let mut child = begun(&scratch, LONG_SWEEP);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.files(), ["a.csv.journal"]);
    scratch.output(&format!("{LONG_SWEEP} -o a.csv --resume"));
    assert_eq!(scratch.read("a.csv"), scratch.output(LONG_SWEEP));
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_finished_rows_and_keeps_the_journal_which_no_other_sweep_may_touch() {
    let scratch = Scratch::new();
    let too_long = "sweep --width 64 --seed 1..1e15";
    let mut child = begun(&scratch, too_long);
    let rival = life::Sweep::builder(life::Run::builder().seed(1)).output(scratch.path("a.csv"), None);
    let rivals = [false, true].map(|resumes| rival.clone().resume(resumes).build().unwrap().execute());
    crate::common::interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    for refusal in rivals.map(Result::unwrap_err) {
        assert_eq!(refusal.kind(), life::ErrorKind::Io);
        assert!(refusal.file().unwrap().ends_with("a.csv.journal"), "{refusal}");
    }
    assert_eq!(scratch.read("a.csv").lines().count(), scratch.read("a.csv.journal").lines().count());
}

/// Interrupts a job that writes `a.csv` once its journal has grown, and returns what it said.
#[cfg(unix)]
fn interrupted(scratch: &Scratch, line: &str) -> String {
    let records = || fs::read_to_string(scratch.path("a.csv.journal")).map_or(0, |journal| journal.lines().count());
    let before = records();
    let child = scratch.interruptible(&format!("{line} -o a.csv --resume")).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| records() > before + 2);
    crate::common::interrupt(&child);
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

#[cfg(unix)]
#[test]
fn an_interrupt_replaces_only_the_table_of_an_earlier_interrupt() {
    for (short, endless) in [
        ("sweep --width 64 --seed 1..3", "sweep --width 64 --seed 1..1e15"),
        ("census --seed 1 --soups 3", "census --seed 1 --soups 1e15"),
    ] {
        let scratch = Scratch::new();
        let complete = scratch.output(short);
        scratch.write("a.csv", &complete);
        for _ in 0..2 {
            assert!(interrupted(&scratch, endless).contains("a.csv.journal"));
            assert_eq!(scratch.read("a.csv"), complete, "{endless}");
        }
        fs::remove_file(scratch.path("a.csv")).unwrap();
        interrupted(&scratch, endless);
        let partial = scratch.read("a.csv");
        interrupted(&scratch, endless);
        assert_ne!(scratch.read("a.csv"), partial, "{endless}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_interrupted_in_a_sweep_leaves_its_older_files() {
    let scratch = Scratch::new();
    scratch.write("0.csv", "older");
    let line = "sweep --width 64 --topology torus -r B34/S34 --seed 1 --gens 1e15 --render {index}.csv -o a.csv";
    let mut child = scratch.interruptible(line).stderr(Stdio::null()).spawn().unwrap();
    let has_rows = |name: &String| name.starts_with('.') && scratch.path(name).metadata().is_ok_and(|it| it.len() > 0);
    wait_until(|| scratch.files().iter().any(has_rows));
    crate::common::interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.read("0.csv"), "older");
}

#[cfg(unix)]
#[test]
fn a_sweep_that_fills_the_disk_resumes() {
    let scratch = Scratch::new();
    let sweep = "sweep --width 8 --seed 1..200 --gens 3";
    let script = format!("trap '' XFSZ; ulimit -f 16; exec '{}' {sweep} -o a.csv", crate::common::PROGRAM);
    let full = std::process::Command::new("sh").args(["-c", &script]).current_dir(scratch.folder()).output().unwrap();
    assert_eq!((full.status.code(), scratch.files()), (Some(1), vec!["a.csv.journal".to_owned()]));
    let said = scratch.call(&format!("{sweep} -o a.csv --resume")).stderr;
    assert!(
        matches!(numbers_in(&said)[..], [finished, 200] if finished > 0),
        "some runs should be finished already: {said}"
    );
    assert_eq!(scratch.read("a.csv"), scratch.output(sweep));
}

#[test]
fn a_killed_census_goes_on_to_the_same_counts() {
    let scratch = Scratch::new();
    let census = "census --soups 12000 --seed 3 --samples 2 --threads 1";
    let mut child = scratch.command(&format!("{census} -o a.csv")).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::read_to_string(scratch.path("a.csv.journal")).is_ok_and(|journal| journal.lines().count() > 2));
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.assert_refused("census --soups 12000 --seed 4 --samples 2 -o a.csv --resume", 1, "--seed");
    let said = scratch.call(&format!("{census} -o a.csv --resume")).stderr;
    assert!(
        matches!(numbers_in(&said)[..], [finished, 12000] if finished > 0),
        "some soups should be finished already: {said}"
    );
    assert_eq!(scratch.read("a.csv"), scratch.output(census));
    assert_eq!(scratch.files(), ["a.csv"]);
}
