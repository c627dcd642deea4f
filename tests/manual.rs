//! The commands in the README and in docs/ work as written.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Outcome, PROGRAM, Scratch, is_installed};
use rayon::prelude::*;

/// A word in a block, and a command that works if what the word stands for is installed.
const OTHER_PROGRAMS: [(&str, &[&str]); 5] = [
    ("ffmpeg ", &["ffmpeg", "-version"]),
    (".mp4", &["ffmpeg", "-version"]),
    (".webm", &["ffmpeg", "-version"]),
    ("parallel ", &["parallel", "--version"]),
    ("python3 ", &["python3", "-c", "import matplotlib, numpy, pandas"]),
];

/// The pages of this tree, or of the one that `LIFE_MANUAL` names. `.ci/released` names those of earlier releases.
fn pages() -> Vec<PathBuf> {
    let root = PathBuf::from(std::env::var_os("LIFE_MANUAL").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root.join("README.md")])
        .collect()
}

/// A page's `sh` and `python` blocks as one script, without the lines that build or test the project itself.
fn script(page: &str) -> String {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| match block.split_once('\n')? {
        ("sh", commands) => Some(commands.to_owned()),
        ("python", program) => Some(format!("python3 - <<'END'\n{program}END\n")),
        _ => None,
    });
    let can_run =
        |block: &String| OTHER_PROGRAMS.iter().all(|(word, probe)| !block.contains(word) || is_installed(probe));
    let commands: String = blocks.filter(can_run).collect();
    commands.split_inclusive('\n').filter(|line| !line.starts_with("cargo ")).collect()
}

#[test]
fn every_command_runs() {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let folders = Path::new(PROGRAM).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited));
    let path = std::env::join_paths(folders).unwrap();
    // The Python package's own tests run its page.
    let pages = pages().into_par_iter().filter(|page| !page.ends_with("python.md"));
    let run_page = |page: PathBuf| {
        let (script, scratch) = (script(&fs::read_to_string(&page).unwrap()), Scratch::new());
        let mut shell = Command::new("bash");
        shell.args(["-euxo", "pipefail", "-c", &script]).env("PATH", &path).current_dir(scratch.folder());
        let outcome = Outcome::from(shell.output().unwrap());
        assert_eq!(outcome.status, Some(0), "{}:\n{}", page.display(), outcome.stderr);
        script.matches("life ").count()
    };
    let commands: usize = pages.map(run_page).sum();
    assert!(commands > 30, "only {commands} commands were found");
}

#[test]
fn every_link_leads_somewhere() {
    let others = ["CHANGELOG.md", "CONTRIBUTING.md"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    for page in pages().into_iter().chain(others) {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
