//! Help, the manual page, completions and lists.

use std::path::Path;
#[cfg(unix)]
use std::process::Command;
use std::{env, fs};

use crate::common::Scratch;

const COMMANDS: [&str; 12] =
    ["run", "gallery", "identify", "objects", "find", "diff", "census", "sweep", "merge", "list", "completions", "man"];

/// After a change that is meant, `UPDATE_HELP=1 cargo test --test cli` writes the new texts.
#[test]
fn the_help_texts_are_pinned() {
    let scratch = Scratch::new();
    for command in [""].into_iter().chain(COMMANDS) {
        let output = scratch.command(&format!("{command} --help")).env("COLUMNS", "80").output().unwrap();
        let help = String::from_utf8(output.stdout).unwrap();
        let name = if command.is_empty() { "life" } else { command };
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/help/{name}.txt"));
        if env::var_os("UPDATE_HELP").is_some() {
            fs::write(&path, &help).unwrap();
        }
        assert_eq!(help, fs::read_to_string(path).unwrap(), "life {command} --help");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{name} has a line that is too long");
        let examples = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{name} has no examples")).1;
        assert!(examples.lines().all(|line| line.contains("life ")), "{name} does not end with its examples");
    }
}

#[test]
fn the_short_help_fits_two_screens_and_leads_to_the_long_one() {
    let scratch = Scratch::new();
    for command in COMMANDS {
        let output = scratch.command(&format!("{command} -h")).env("COLUMNS", "100").output().unwrap();
        let help = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && help.lines().count() <= 60 && help.trim_end().ends_with("-h."), "{help}");
    }
    let help = scratch.output("run -h");
    assert!(help.contains("--gens <N>") && !help.contains("--dither"));
}

#[test]
fn the_manual_page_has_every_option_of_every_command() {
    let scratch = Scratch::new();
    let page = scratch.output("man").replace("\\-", "-");
    assert!(page.contains(".TH life 1"));
    for command in COMMANDS {
        assert!(page.contains(&format!("LIFE {}", command.to_uppercase())), "{command}");
        let help = scratch.output(&format!("{command} --help"));
        for option in help.split_whitespace().filter(|word| word.starts_with("--")) {
            assert!(page.contains(option.trim_end_matches([',', '.', '`'])), "{command} {option}");
        }
    }
}

#[test]
fn the_help_lists_every_format() {
    let help = Scratch::new().output("run --help");
    let words: Vec<_> = help.split_whitespace().map(|word| word.trim_end_matches([',', '.'])).collect();
    assert!(life::Format::all().all(|format| words.contains(&format.name())), "{help}");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_values_of_an_option() {
    let scratch = Scratch::new();
    scratch.write("life.bash", scratch.output("completions bash"));
    let script = "source life.bash; COMP_WORDS=(life run --topology to); COMP_CWORD=3; \
                  _life life to --topology; echo \"${COMPREPLY[@]}\"";
    let output = Command::new("bash").args(["-c", script]).current_dir(scratch.folder()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "torus\n");
}

#[test]
fn every_listed_name_is_accepted() {
    let scratch = Scratch::new();
    for (list, option) in [("patterns", "--pattern"), ("rules", "--rule"), ("themes", "--theme")] {
        let listed = scratch.output(&format!("list {list}"));
        assert!(listed.lines().count() >= 3, "{listed}");
        for name in listed.lines().map(|line| line.split("  ").next().unwrap()) {
            let output = scratch.command("run --gens 0 --quiet").args([option, name]).output().unwrap();
            assert!(output.status.success(), "{option} {name}");
        }
    }
}
