//! Shards, and merging them.

use life::{Cause, Error, Interrupt, Shards, TableOutput};

use crate::common::{Scratch, numbers_in};

const SWEEP: &str = "sweep --width 12 --density 0.2..0.6:0.2 --seed 1..3 --until stable --gens 200";
const CENSUS: &str = "census --soups 20 --seed 7";

/// A job with two shards that version 1 wrote, which every later release must merge.
struct Pinned {
    job: &'static str,
    shards: [&'static str; 2],
    merged: &'static str,
}

const PINNED_SWEEP: Pinned = Pinned {
    job: "sweep -p glider blinker diehard --until stable",
    shards: [include_str!("../fixtures/sweep-v1-1.jsonl"), include_str!("../fixtures/sweep-v1-2.jsonl")],
    merged: include_str!("../fixtures/sweep-v1.csv"),
};

const PINNED_CENSUS: Pinned = Pinned {
    job: "census --soups 3 --seed 1",
    shards: [include_str!("../fixtures/census-v1-1.jsonl"), include_str!("../fixtures/census-v1-2.jsonl")],
    merged: include_str!("../fixtures/census-v1.csv"),
};

/// The library's error in merging the files `1.jsonl` to `COUNT.jsonl`.
fn merge_error(scratch: &Scratch, count: usize) -> Error {
    let paths: Vec<_> = (1..=count).map(|number| scratch.path(&format!("{number}.jsonl"))).collect();
    let merge = || {
        let shards = Shards::open(&paths)?;
        if shards.is_census() {
            return shards.merge_census().map(drop);
        }
        shards.merge_sweep(&TableOutput::new(scratch.path("all.csv"), None)?, &Interrupt::new(), |_| {}).map(drop)
    };
    merge().unwrap_err()
}

fn other_job(setting: Option<&str>) -> Option<Cause> {
    Some(Cause::OtherJob { setting: setting.map(str::to_owned) })
}

/// Writes `1.jsonl` and so on, and returns their names, last first.
fn shard(scratch: &Scratch, job: &str, count: usize) -> String {
    let write = |number| {
        scratch.output(&format!("{job} --shard {number}/{count} -o {number}.jsonl"));
        format!("{number}.jsonl ")
    };
    (1..=count).rev().map(write).collect()
}

#[test]
fn shards_merge_into_what_one_run_writes() {
    for (job, count) in [(SWEEP, 1), (SWEEP, 4), (SWEEP, 11), (CENSUS, 3), (CENSUS, 21)] {
        let scratch = Scratch::new();
        let parts = shard(&scratch, job, count);
        for format in ["csv", "jsonl"] {
            let whole = scratch.output(&format!("{job} --format {format}"));
            assert_eq!(scratch.output(&format!("merge {parts} --format {format}")), whole, "{job} in {count}");
        }
    }
}

#[test]
fn the_format_of_shards_is_pinned() {
    let scratch = Scratch::new();
    for Pinned { job, shards: [first, second], merged: whole } in [PINNED_SWEEP, PINNED_CENSUS] {
        scratch.write("1.jsonl", first);
        // As an editor on Windows would save it.
        scratch.write("2.jsonl", format!("\u{feff}{}\r\n", second.replace('\n', "\r\n")));
        assert_eq!(merged(&scratch), without_underscores(whole));
        // As PowerShell's `>` would write it.
        let units = format!("\u{feff}{}", second.replace('\n', "\r\n")).encode_utf16().collect::<Vec<_>>();
        scratch.write("2.jsonl", units.into_iter().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_eq!(merged(&scratch), without_underscores(whole));
        // Version 2 differs only where there are rule files, pictures or soups that grow.
        scratch.output(&format!("{job} --shard 1/2 -o 1.jsonl"));
        assert_eq!(scratch.read("1.jsonl"), as_version_2(first));
        if job.starts_with("census") {
            assert_eq!(merge_error(&scratch, 2).cause().cloned(), other_job(None));
        } else {
            assert_eq!(scratch.output("merge 1.jsonl 2.jsonl"), whole);
        }
    }
}

#[test]
fn shards_of_version_2_merge_with_each_other_and_with_new_ones() {
    let scratch = Scratch::new();
    scratch.write("Spread.rule", include_str!("../fixtures/Spread.rule"));
    for (job, [first, second], whole) in [
        (
            "sweep -p glider pulsar -r Life -r Spread --rule-dir . --gens 3 --changes",
            [include_str!("../fixtures/sweep-v2-1.jsonl"), include_str!("../fixtures/sweep-v2-2.jsonl")],
            include_str!("../fixtures/sweep-v2.csv"),
        ),
        (
            "sweep --width 8 --topology plane --topology torus --synchrony 0.9 --noise 0.01 --seed 1..2 --gens 2 --series \
             --measure kind,ash,activity,entropy",
            [include_str!("../fixtures/series-v2-1.jsonl"), include_str!("../fixtures/series-v2-2.jsonl")],
            include_str!("../fixtures/series-v2.csv"),
        ),
        (
            "census --hashsoup k_pin --soups 3 --samples 2",
            [include_str!("../fixtures/census-v2-1.jsonl"), include_str!("../fixtures/census-v2-2.jsonl")],
            include_str!("../fixtures/census-v2.csv"),
        ),
    ] {
        scratch.write("1.jsonl", first);
        scratch.write("2.jsonl", second);
        assert_eq!(scratch.output("merge 1.jsonl 2.jsonl"), whole);
        scratch.output(&format!("{job} --shard 1/2 -o 1.jsonl"));
        assert_eq!(scratch.output("merge 1.jsonl 2.jsonl"), whole);
    }
}

/// What the first two shards merge into, to be compared with a table whose long seeds are not written in groups.
fn merged(scratch: &Scratch) -> String {
    without_underscores(&scratch.output("merge 1.jsonl 2.jsonl"))
}

fn without_underscores(table: &str) -> String {
    table.replace('_', "")
}

fn as_version_2(shard: &str) -> String {
    shard.replace(r#""version":1"#, r#""version":2"#)
}

#[test]
fn a_missing_repeated_foreign_or_damaged_shard_is_refused() {
    for (job, other_command) in [(SWEEP, CENSUS), (CENSUS, SWEEP)] {
        let scratch = Scratch::new();
        shard(&scratch, job, 3);
        let refused = |parts: &str, value| scratch.assert_refused(&format!("merge {parts} -o all.csv"), 1, value);
        refused("2.jsonl", "1/3, 3/3");
        refused("1.jsonl 2.jsonl 3.jsonl 2.jsonl", "2/3");
        refused("1.jsonl 2.jsonl nowhere.jsonl", "nowhere.jsonl");

        let second = scratch.read("2.jsonl");
        let lines = second.lines().count();
        // What stands in the second shard's place; the cause and the line of the error; and a value in its message.
        for (content, cause, line, value) in [
            (scratch.output(&format!("{job} --rule HighLife --shard 2/3")), other_job(Some("rule")), None, "--rule"),
            (scratch.output(&format!("{job} --shard 2/4")), other_job(None), None, " 4 "),
            (scratch.output(&format!("{other_command} --shard 2/3")), other_job(None), None, "census"),
            (scratch.output(&format!("{job} --format jsonl")), Some(Cause::NotAShard), Some(1), "--shard"),
            (String::new(), Some(Cause::NotAShard), Some(1), "--shard"),
            (second.replace(r#""version":2"#, r#""version":99"#), None, Some(1), "99"),
            (second.lines().next().unwrap().to_owned(), Some(Cause::IncompleteShard), Some(1), "--resume"),
            (second[..second.len() - 9].to_owned(), None, Some(lines), "2.jsonl"),
            (second.repeat(2), None, Some(lines + 1), "2.jsonl"),
        ] {
            scratch.write("2.jsonl", content);
            refused("1.jsonl 2.jsonl 3.jsonl", value);
            let error = merge_error(&scratch, 3);
            assert_eq!((error.cause(), error.line()), (cause.as_ref(), line), "{error}");
            assert!(error.file().unwrap().ends_with("2.jsonl"), "{error}");
        }
        assert_eq!(scratch.files(), ["1.jsonl", "2.jsonl", "3.jsonl"]);
    }
}

#[test]
fn a_pattern_that_changed_between_shards_is_noticed() {
    let scratch = Scratch::new();
    for (number, cells) in [(1, "bo$2bo$3o!"), (2, "bo$o$3o!")] {
        scratch.write("a.rle", cells);
        scratch.output(&format!("sweep -p a.rle --width 8..9 --shard {number}/2 -o {number}.jsonl"));
    }
    scratch.assert_refused("merge 1.jsonl 2.jsonl", 1, "--pattern");
}

#[test]
fn a_rule_file_that_changed_between_shards_is_noticed() {
    let scratch = Scratch::new();
    for (number, next) in [(1, 0), (2, 1)] {
        let table = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,";
        scratch.write("Mine.rule", format!("{table}{next}\n"));
        scratch
            .output(&format!("sweep -r Mine --rule-dir . --width 8 --seed 1..2 --shard {number}/2 -o {number}.jsonl"));
    }
    assert_eq!(merge_error(&scratch, 2).cause().cloned(), other_job(Some("rule-files")));
    scratch.assert_refused("merge 1.jsonl 2.jsonl", 1, ".rule");
}

#[test]
fn an_interrupted_census_is_no_whole_shard() {
    let scratch = Scratch::new();
    let [first, second] = PINNED_CENSUS.shards;
    scratch.write("1.jsonl", first.replace(r#""starts":2"#, r#""starts":1"#));
    scratch.write("2.jsonl", second);
    let error = merge_error(&scratch, 2);
    assert_eq!(error.cause(), Some(&Cause::IncompleteShard));
    assert!(numbers_in(&error.to_string()).ends_with(&[1, 2]), "{error}");
}

#[test]
fn resuming_keeps_a_finished_shard_unless_it_is_of_another_job() {
    let scratch = Scratch::new();
    let Pinned { job, shards: [first, second], .. } = PINNED_SWEEP;
    let marked = first.replace(r#""population":5"#, r#""population":1000"#);
    scratch.write("a.jsonl", &marked);
    scratch.output(&format!("{job} --shard 1/2 --resume -o a.jsonl"));
    assert_eq!(scratch.read("a.jsonl"), as_version_2(&marked));
    scratch.output(&format!("{job} --shard 2/2 --resume -o a.jsonl"));
    assert_eq!(scratch.read("a.jsonl"), as_version_2(second));
}

#[test]
fn failed_runs_fail_the_merge_too() {
    let scratch = Scratch::new();
    for line in ["sweep -p pulsar --width 5 --shard 1/1 -o 1.jsonl", "merge 1.jsonl -o all.csv"] {
        // One run of one has failed, and its index is 0.
        assert_eq!(numbers_in(&scratch.refusal(line, 1)), [1, 1, 0], "{line}");
    }
    assert!(scratch.read("all.csv").contains("13x13"));
}
