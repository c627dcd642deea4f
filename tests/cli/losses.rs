//! Nothing is lost or overwritten by mistake.

use std::io::Read;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::common::{Scratch, interrupt, numbers_in, wait_until};

/// A run that never settles, and does not end.
const RESTLESS: &str = "run --width 64 --topology torus --rule B34/S34 --seed 1 --gens 1e15";

#[test]
fn one_failed_output_spares_the_others() {
    for outputs in ["-o a.rle -o a.mc -o a.json", "-o a.mc -o a.json -o a.rle"] {
        let scratch = Scratch::new();
        scratch.assert_refused(&format!("run -p gosper-glider-gun --gens 2^40 {outputs}"), 1, "a.rle");
        assert_eq!(scratch.files(), ["a.json", "a.mc"]);
        assert_eq!(scratch.output("run -p a.mc --gens 0 --format json"), scratch.read("a.json"));
    }
}

#[test]
fn a_table_never_replaces_a_pattern() {
    let scratch = Scratch::new();
    for name in ["a.rle", "a.txt", "a.PNG", "a.mc.gz"] {
        scratch.write(name, "3o!");
        scratch.assert_refused(&format!("identify glider -o {name}"), 2, name);
        scratch.assert_refused(&format!("census -p glider --format csv -o {name}"), 2, name);
        assert_eq!(scratch.read(name), "3o!");
    }
    for name in ["results.txt", "results.txt", "results.json", "results"] {
        scratch.output(&format!("identify glider -o {name}"));
    }
}

#[test]
fn two_names_for_one_file_are_refused() {
    let scratch = Scratch::new();
    scratch.write("a.rle", "3o!");
    symlink("a.rle", scratch.path("link.csv")).unwrap();
    symlink(".", scratch.path("here")).unwrap();
    std::fs::hard_link(scratch.path("a.rle"), scratch.path("hard.csv")).unwrap();
    let before = scratch.files();
    for (line, name) in [
        ("run -p glider -o a.rle -o link.csv", "link.csv"),
        ("run -p glider -o a.rle -o hard.csv", "hard.csv"),
        ("run -p glider -o new.rle -o here/new.rle", "here/new.rle"),
        ("run -p glider -o f%d.png -o f7.png", "f7.png"),
        ("sweep -p glider -r R2,C0,S2-3,B3,N* -r R2,C0,S2-3,B3,N# --render r/{rule}.rle", "r/R2,C0,S2-3,B3,N_.rle"),
        ("sweep --width 1..11 --seed 1..11 --render {width}{seed}.rle", "111.rle"),
        ("sweep -p glider --render b.csv -o b.csv", "b.csv"),
    ] {
        scratch.assert_refused(line, 2, name);
    }
    assert_eq!(scratch.files(), before);
}

#[test]
fn frames_left_from_a_longer_run_are_named_and_kept() {
    let scratch = Scratch::new();
    for command in ["run glider -o run/%02d.rle", "sweep -p glider --render sweep/%02d.rle"] {
        assert_eq!(scratch.call(&format!("{command} --gens 9")).stderr, "");
        let shorter = scratch.call(&format!("{command} --gens 3"));
        assert!(shorter.status == Some(0) && shorter.stderr.contains("04.rle") && shorter.stderr.contains("09.rle"));
        assert_eq!(scratch.call(&format!("{command} --gens 9")).stderr, "");
    }
}

#[test]
fn interrupted_identities_go_beside_an_older_table() {
    let scratch = Scratch::new();
    scratch.write("a.jsonl", "older\n");
    scratch.write("a.partial.jsonl", "taken\n");
    scratch.output("run --width 500 --topology torus --rule B34/S34 --seed 1 --gens 0 -o restless.rle");
    let line = "identify glider restless.rle --gens 1e15 -o a.jsonl";
    let child = scratch.interruptible(line).stderr(Stdio::piped()).spawn().unwrap();
    let has_a_row = |name: &String| {
        name.starts_with('.') && std::fs::read(scratch.path(name)).is_ok_and(|draft| draft.ends_with(b"\n"))
    };
    wait_until(|| scratch.files().iter().any(has_a_row));
    interrupt(&child);
    assert!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr).contains("a.partial.2.jsonl"));
    assert_eq!([scratch.read("a.jsonl"), scratch.read("a.partial.jsonl")], ["older\n", "taken\n"]);
    assert_eq!(scratch.read("a.partial.2.jsonl"), scratch.output("identify glider"));
}

#[test]
fn an_option_that_does_nothing_is_named() {
    let scratch = Scratch::new();
    for (option, idle, busy) in [
        ("--view 0,0,9,9", "rle", "npy"),
        ("--fps 5", "svg", "gif"),
        ("--theme ocean", "csv", "png"),
        ("--every 2", "png", "csv"),
    ] {
        let line = format!("run -p glider --gens 3 {option} -o a.{idle}");
        assert!(scratch.call(&line).stderr.contains(option.split(' ').next().unwrap()), "{line}");
        assert_eq!(scratch.call(&format!("{line} -o a.{busy}")).stderr, "");
    }
    let sweep = scratch.call("sweep -p glider --grid");
    assert!(sweep.status == Some(0) && sweep.stderr.contains("--grid"), "{}", sweep.stderr);
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_by_the_next() {
    let scratch = Scratch::new();
    let mut child = scratch.command(&format!("{RESTLESS} -o a.csv")).spawn().unwrap();
    wait_until(|| scratch.files().iter().any(|name| scratch.path(name).metadata().is_ok_and(|file| file.len() > 0)));
    scratch.output("run -p glider -o a.csv");
    assert_eq!(scratch.files().len(), 2, "a draft in use must stay");
    child.kill().and_then(|()| child.wait()).unwrap();
    scratch.output("run -p glider -o a.csv");
    assert_eq!(scratch.files(), ["a.csv"]);
}

#[test]
fn a_signal_finishes_a_long_write_and_says_so_once() {
    let scratch = Scratch::new();
    let line = "run --width 2000 --seed 1 --gens 0";
    for (quiet, notes) in [("", 1), ("--quiet", 0)] {
        let mut command = scratch.interruptible(&format!("{line} {quiet}"));
        let said = std::fs::File::create(scratch.path("said")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(said).spawn().unwrap();
        // The file is more than a pipe holds, so the write lasts until the rest is read.
        let mut written = vec![0];
        child.stdout.as_mut().unwrap().read_exact(&mut written).unwrap();
        interrupt(&child);
        std::thread::sleep(std::time::Duration::from_secs(1));
        wait_until(|| scratch.read("said").lines().count() == notes);
        let outcome = child.wait_with_output().unwrap();
        written.extend(outcome.stdout);
        assert!(written == scratch.output(line).into_bytes());
        assert!(notes == 0 || outcome.status.code() == Some(130));
        // The last line names the generation reached.
        assert_eq!(scratch.read("said").lines().count(), 2 * notes);
    }
}

#[test]
fn a_checkpoint_does_not_depend_on_the_engine() {
    let scratch = Scratch::new();
    let saved = ["sparse", "hashlife", "reference"]
        .map(|engine| scratch.output(&format!("run -p acorn --gens 300 --engine {engine} --format mc")));
    assert!(saved.iter().all(|file| *file == saved[0]));
}

#[test]
fn a_drawn_seed_survives_a_spreadsheet() {
    let said = Scratch::new().call("run --width 4").stderr;
    assert!(said.split_whitespace().last().unwrap().parse::<u64>().unwrap() < 10_u64.pow(15), "{said}");
}

#[test]
fn a_y4m_header_is_short_enough_for_old_readers() {
    let video =
        Scratch::new().call(&format!("run --width 100 --gens 0 --fps 29.97 --seed {} --format y4m", u64::MAX)).stdout;
    let header = video.lines().next().unwrap();
    assert!(header.len() < 80 && header.ends_with(&u64::MAX.to_string()), "{header}");
}

#[test]
fn a_flashing_table_keeps_its_phase_in_a_file_without_a_generation() {
    let scratch = Scratch::new();
    let variables: String = ('a'..='h').map(|name| format!("var {name}={{0,1}}\n")).collect();
    let transitions = "0,0,0,0,0,0,0,0,0,1\n0,1,1,1,0,0,0,0,0,1\n1,1,1,0,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0\n";
    let header = "@RULE Flash\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n";
    scratch.write("Flash.rule", format!("{header}{variables}{transitions}"));
    let population = |line: &str| scratch.summary(&format!("run -r Flash --rule-dir . {line}"))["population"].clone();
    scratch.output("run -r Flash --rule-dir . -p r-pentomino --gens 1 -o a.cells");
    assert_eq!(population("-p a.cells --gens 3"), population("-p r-pentomino --gens 4"));
}

#[test]
fn an_interrupted_search_keeps_its_rows() {
    let scratch = Scratch::new();
    let line = "run --width 1000 --topology torus -r B34/S34 --seed 1 --gens 1e9 --until stable --every 10 -o a.csv";
    let child = scratch.interruptible(line).stderr(Stdio::piped()).spawn().unwrap();
    // The search is under way once it has had half a second of the processor.
    wait_until(|| {
        let figures = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        let user_centiseconds: u64 = figures.split(' ').nth(13).unwrap().parse().unwrap();
        user_centiseconds >= 50
    });
    interrupt(&child);
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let reached = numbers_in(said.lines().last().unwrap())[0];
    scratch
        .output(&format!("run --width 1000 --topology torus -r B34/S34 --seed 1 --gens {reached} --every 10 -o b.csv"));
    assert_eq!(scratch.read("a.csv"), scratch.read("b.csv"));
}
