//! What `--pattern` takes.

use std::io;

use life::{Cause, ErrorKind, Pattern};

use crate::common::{Scratch, native};

#[test]
fn a_file_comes_before_a_built_in() {
    let scratch = Scratch::new();
    let fallback = scratch.call("run -p glider.rle --gens 0");
    assert!(fallback.stdout.contains("bo$2bo$3o!") && fallback.stderr.contains("glider.rle"), "{}", fallback.stderr);
    scratch.write("glider.rle", "2o$2o!");
    scratch.write("acorn", "3o!");
    scratch.write("pulsar/notes.txt", "");
    for (name, population) in [("glider.rle", 4), ("acorn", 3), ("pulsar", 48), ("GosperGliderGun", 36), ("xs6_696", 6)]
    {
        assert_eq!(scratch.summary(&format!("run -p {name} --gens 0"))["population"], population, "{name}");
    }
}

#[test]
fn a_mistyped_name_gets_the_nearest() {
    let scratch = Scratch::new();
    scratch.write("mine/breeder.rle", "o!");
    scratch.assert_refused("run -p pulser", 1, "pulsar");
    scratch.assert_refused("run -p mine/breder.rle", 1, &native("mine/breeder.rle"));
    scratch.assert_refused("run -p mine/glider.rle", 1, "mine/glider.rle");
    scratch.assert_refused("run -p nowhere.rle", 1, "life list patterns");
    let open = |name: &str| Pattern::open(scratch.path(name).to_str().unwrap()).unwrap_err();
    assert_eq!(open("mine/glider.rle").io_kind(), Some(io::ErrorKind::NotFound));
    assert_eq!(Pattern::open("nowhere.rle").unwrap_err().cause(), Some(&Cause::UnknownPattern));
    scratch.assert_refused("run -p mine", 1, "mine");
    assert_eq!((open("mine").kind(), open("mine").io_kind()), (ErrorKind::Io, None));
}

#[test]
fn a_joined_pattern_has_no_notes_of_its_first_part() {
    let scratch = Scratch::new();
    scratch.write("first.rle", "#N Block\n#C The commonest still life.\nx = 2, y = 2\n2o$2o!");
    assert!(scratch.output("run first.rle --gens 0").contains("commonest"));
    let joined = scratch.output("run first.rle -p glider --at 9,9 --gens 0");
    assert!(!joined.contains("Block") && !joined.contains("commonest"), "{joined}");
}

#[test]
fn errors_and_warnings_name_file_and_line() {
    let scratch = Scratch::new();
    scratch.write("open.rle", "x = 2, y = 2\n2o$o");
    assert!(scratch.call("run -p open.rle").stderr.contains("open.rle, line 2"));
    scratch.write("odd.rle", "#C\nx = 2, y = 1, rule = B9\n2o!");
    scratch.assert_refused("run -p odd.rle", 1, "odd.rle, line 2");
}

#[test]
fn notes_and_seed_pass_through_pipes_without_piling_up() {
    let scratch = Scratch::new();
    for start in ["-p acorn", "--seed 7 --width 9"] {
        let first = scratch.output(&format!("run {start} --gens 0"));
        assert!(first.contains("#O Charles Corderman") || first.contains("#C Random seed: 7"), "{first}");
        let macrocell = scratch.call_with_input("run -p - --gens 0 -o - --format mc", &first).stdout;
        assert_eq!(scratch.call_with_input("run -p - --gens 0", &macrocell).stdout, first);
    }
}
