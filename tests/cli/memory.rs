//! The memory budget, measured from outside.

use std::process::Command;
use std::sync::{Arc, Mutex};

use life::{Budget, Cause, EngineKind, Resources, Run, Soup};

use crate::common::{Outcome, PROGRAM, Scratch, is_installed};

/// What the program may take beyond its budget.
const SLACK_MIB: u64 = 24;

/// Runs `life` as the last words of another command, such as `time`.
fn call_under(scratch: &Scratch, prefix: &[&str], line: &str) -> Outcome {
    let mut command = Command::new(prefix[0]);
    command.args(&prefix[1..]).arg(PROGRAM).args(line.split(' ')).current_dir(scratch.folder());
    command.output().unwrap().into()
}

#[test]
fn peak_memory_keeps_to_the_budget() {
    if !is_installed(&["time", "--version"]) {
        return;
    }
    let scratch = Scratch::new();
    scratch.output("run --width 3000 --seed 1 --gens 0 --scale 1 -o in.png -o in.lif");
    scratch.write("long.rle", "1000000000o!");
    for (line, must_fit) in [
        ("run --width 4000 --seed 1 --gens 2 -o a.mc", true),
        ("run --width 4000 --topology torus -r Vote --seed 1 --until stable -o a.json", true),
        ("run --width 8192 --seed 1 --gens 2 --from 1 --view follow -o a.gif", false),
        ("run --seed 1 --soup 2000x2000 --topology unbounded -r Vote --until stable -o a.json", false),
        ("run -p in.png --gens 0 -o a.json", false),
        ("run -p in.lif --gens 0 -o a.json", false),
        ("run -p long.rle --gens 3 -o a.json", true),
        ("census --soups 2 --seed 1 --soup 1500x1500 --gens 200", false),
        ("sweep -r B/S..B45678/S012345678 --width 4 --gens 1 --seed 1 -o a.csv", true),
    ] {
        let outcome =
            call_under(&scratch, &["time", "-f", "%M", "-o", "peak"], &format!("{line} --memory 10M --threads 2"));
        let peak: u64 = scratch.read("peak").lines().last().unwrap().parse().unwrap();
        assert!(peak >> 10 <= 10 + SLACK_MIB, "{line}: {peak} KiB");
        let is_refused = outcome.status == Some(1) && outcome.stderr.contains("--memory");
        assert!(outcome.status == Some(0) || is_refused && !must_fit, "{line}: {}", outcome.stderr);
    }
}

#[test]
fn many_threads_share_one_budget() {
    if is_installed(&["time", "--version"]) {
        let scratch = Scratch::new();
        let line = "sweep --width 3000 --seed 1..8 --gens 1 --threads 8 --memory 60M --render {index}.png";
        assert_eq!(call_under(&scratch, &["time", "-f", "%M", "-o", "peak"], line).status, Some(0));
        assert!(scratch.read("peak").trim().parse::<u64>().unwrap() >> 10 <= 60 + SLACK_MIB);
    }
}

#[test]
fn the_limit_keeps_the_state_reached() {
    let scratch = Scratch::new();
    let start = "run -p r-pentomino -r B1357/S1357";
    scratch.assert_refused(
        &format!("{start} --engine sparse --gens 1e5 --memory 10M --every 100 -o a.mc -o a.csv"),
        1,
        "--memory",
    );
    let kept = scratch.summary("run -p a.mc --gens 0");
    assert!(kept["generation"].as_u64().unwrap() > 100);
    assert_eq!(kept, scratch.summary(&format!("{start} --gens {}", kept["generation"])));
    assert!(scratch.read("a.csv").lines().last().unwrap().starts_with(&format!("{},", kept["generation"])));
}

#[test]
fn a_limit_of_the_system_is_an_ordinary_error() {
    let scratch = Scratch::new();
    for (limit, line, value) in [
        ("-v 200000", "run --width 30000 --seed 1 --gens 1 --threads 1 --memory 8G -o a.mc", "--memory"),
        // The engine is named, since HashLife may take over at the limit and then go on slowly for minutes.
        (
            "-v 100000",
            "run --seed 1 -r B2/S --topology unbounded --engine sparse --gens 1e5 --threads 4 --format csv --every 1e5",
            "--memory",
        ),
        ("-f 8", "run --width 1000 --seed 1 --gens 0 -o a.rle", "a.rle"),
    ] {
        let outcome = call_under(&scratch, &["sh", "-c", &format!("ulimit {limit}; exec \"$@\""), "sh"], line);
        // A warning that the limit has lowered the budget may come before the error.
        let error = outcome.stderr.lines().last().unwrap_or_default();
        assert!(outcome.status == Some(1) && error.contains(value), "{line}: {}", outcome.stderr);
        assert_eq!(scratch.files(), [""; 0]);
    }
}

#[test]
fn the_deepest_tree_runs_on_any_thread() {
    let scratch = Scratch::new();
    scratch.output("run -p glider --gens 2^4095 -o a.mc");
    let rows = scratch.output("sweep --threads 2 --gens 1 -p a.mc a.mc a.mc a.mc --format jsonl");
    assert_eq!(rows.matches(r#""population":5"#).count(), 4);
}

#[test]
fn hashlife_warns_once_when_it_keeps_collecting_garbage() {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = warnings.clone();
    let resources = Resources::default().with_threads(1).with_budget(Budget::new(4 << 20));
    let resources = resources.on_notice(move |notice| heard.lock().unwrap().push(notice.cause().cloned()));
    let run = Run::builder().resources(resources).pattern(Soup::new(1, 200, 200).into()).rule("B34/S456");
    let mut simulation = run.engine(EngineKind::HashLife).simulation().unwrap();
    while warnings.lock().unwrap().is_empty() {
        simulation.advance(64).unwrap();
    }
    simulation.advance(256).unwrap();
    assert_eq!(*warnings.lock().unwrap(), [Some(Cause::CollectingGarbage)]);
}
