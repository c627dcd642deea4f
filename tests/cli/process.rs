//! Signals, pipes and terminals.

use std::io::{BufRead, BufReader, Read};
#[cfg(target_os = "linux")]
use std::process::Command;
use std::process::Stdio;

#[cfg(target_os = "linux")]
use crate::common::PROGRAM;
use crate::common::{Outcome, Scratch, interrupt, wait_until};

/// A board that never settles.
const RESTLESS: &str = "run --width 64 --topology torus --rule B34/S34 --seed 1";

#[test]
fn ctrl_c_finishes_every_output_at_the_generation_reached() {
    let scratch = Scratch::new();
    let mut command = scratch.interruptible(&format!("{RESTLESS} --gens 1e15 --format csv -o - -o end.rle"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    rows.nth(5);
    interrupt(&child);
    let last = rows.last().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let generation = last.split(',').next().unwrap();
    assert_eq!(scratch.read("end.rle"), scratch.output(&format!("{RESTLESS} --gens {generation}")));
}

#[test]
fn a_second_ctrl_c_aborts_and_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "earlier work");
    // The last frame is more than a pipe holds, and is never read, so the run cannot finish.
    let mut command = scratch.interruptible("run --width 2000 --seed 1 --gens 0 -o a.csv -o -");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    wait_until(|| {
        interrupt(&child);
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((scratch.files(), scratch.read("a.csv")), (vec!["a.csv".to_owned()], "earlier work".to_owned()));
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    let scratch = Scratch::new();
    let too_long = format!("{RESTLESS} --gens 1e15 --format csv");
    let lines =
        ["run --width 2000 --seed 1 --gens 0 -o - -o kept.json", &too_long, "sweep --width 4 --seed 1..1e15", "man"];
    for line in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::from(scratch.command(line).stdout(writer).output().unwrap());
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{line}");
    }
    assert_eq!(scratch.files(), ["kept.json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_a_failure() {
    let scratch = Scratch::new();
    for line in ["run --seed 1", "sweep --seed 1", "list rules", "completions zsh", "man"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let outcome = Outcome::from(scratch.command(line).stdout(full).output().unwrap());
        assert_eq!(outcome.status, Some(1), "{line}: {}", outcome.stderr);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar_and_ctrl_c_keeps_a_search() {
    use std::io::Write;

    let scratch = Scratch::new();
    let line = format!(
        "stty cols 100; exec env --default-signal=INT '{PROGRAM}' {RESTLESS} --until stable --gens 1e15 -o end.json"
    );
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &line, "/dev/null"]).current_dir(scratch.folder()).env("TERM", "xterm");
    let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("util-linux has script");
    let mut screens = BufReader::new(child.stdout.take().unwrap()).split(b'\r').map(Result::unwrap);
    // The bar has the total, and once some work is done, a rate.
    let caption =
        screens.by_ref().map(|line| String::from_utf8_lossy(&line).into_owned()).find(|line| line.contains("/s"));
    assert!(caption.unwrap().contains("1.00e15"));
    child.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
    screens.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let end: serde_json::Value = serde_json::from_str(&scratch.read("end.json")).unwrap();
    assert!(end["generation"].as_u64() > Some(0) && end["stable"] == false, "{end}");
    assert_eq!(end["population"], scratch.summary(&format!("{RESTLESS} --gens {}", end["generation"]))["population"]);
}

#[test]
fn a_closed_pipe_spares_the_other_outputs() {
    for options in ["--gens 3000 --format y4m --view follow", "--gens 1e15 --format csv", "--gens 4 --format apng"] {
        let scratch = Scratch::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command(&format!("run -p glider {options} -o - -o kept.rle"));
        let outcome = Outcome::from(command.stdout(writer).output().unwrap());
        assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(0), ""), "{options}");
        let generations = options.split(' ').nth(1).unwrap();
        assert_eq!(scratch.read("kept.rle"), scratch.output(&format!("run -p glider --gens {generations}")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn termination_finishes_the_outputs_and_nohup_holds() {
    const SIGHUP: i32 = 1;
    const SIGTERM: i32 = 15;
    for (hangup, signals, fatal) in
        [("default", "TERM", SIGTERM), ("default", "HUP", SIGHUP), ("ignore", "HUP TERM", SIGTERM)]
    {
        let scratch = Scratch::new();
        let mut command = Command::new("env");
        command.args([&format!("--{hangup}-signal=HUP"), PROGRAM]).current_dir(scratch.folder());
        let mut child = command.args(format!("{RESTLESS} --gens 1e15 -o a.csv").split(' ')).spawn().unwrap();
        let catches_termination = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(caught.trim(), 16).unwrap() & (1 << (SIGTERM - 1)) != 0
        };
        wait_until(|| catches_termination() && !scratch.files().is_empty());
        for signal in signals.split(' ') {
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(128 + fatal), "{signals}");
        assert_eq!(scratch.files(), ["a.csv"]);
        assert!(scratch.read("a.csv").ends_with('\n'));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_told_that_stdin_is_being_read() {
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &format!("'{PROGRAM}' run -p -"), "/dev/null"]).stdin(Stdio::null());
    assert!(Outcome::from(terminal.output().unwrap()).stdout.contains("Ctrl-D"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_plays_on_a_terminal_which_is_then_restored() {
    let mut terminal = Command::new("script");
    let line = format!("stty -g; '{PROGRAM}' run glider --play --gens 3 --delay 1; stty -g");
    let mut child =
        terminal.args(["-qec", &line, "/dev/null"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _keys = child.stdin.take();
    let shown = Outcome::from(child.wait_with_output().unwrap()).stdout;
    assert!((0..=3).all(|generation| shown.contains(&format!("generation {generation},"))), "{shown}");
    assert!(shown.contains("\x1b[?1049l") && shown.lines().next() == shown.lines().last(), "{shown}");
    Scratch::new().assert_refused("run glider --play", 2, "--play");
}
