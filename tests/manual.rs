//! The commands in the README and in docs/ work as written.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Outcome, PROGRAM, Scratch, is_installed};
use rayon::prelude::*;

/// A word in a block, and a command that works if what the word stands for is installed.
const OTHER_PROGRAMS: [(&str, &[&str]); 7] = [
    ("mpirun ", &["mpirun", "--version"]),
    ("script --quiet", &["script", "--version"]),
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

/// A page's `sh` and `python` blocks as one script, without the lines that build or test the project itself. If a block is
/// followed by one marked `text output`, the script fails unless it prints that.
fn script(page: &str) -> String {
    let blocks = Vec::from_iter(page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')));
    let blocks = blocks.iter().enumerate().filter_map(|(index, block)| match (block, blocks.get(index + 1)) {
        (("sh", commands), Some(("text output", output))) => Some(on_terminal(commands, output)),
        (("sh", commands), _) => Some(commands.to_string()),
        (("python", program), _) => Some(format!("python3 - <<'END'\n{program}END\n")),
        _ => None,
    });
    let can_run =
        |block: &String| OTHER_PROGRAMS.iter().all(|(word, probe)| !block.contains(word) || is_installed(probe));
    let is_for_this_build = |block: &String| cfg!(feature = "mpi") || !block.contains("mpirun ");
    let commands: String = blocks.filter(is_for_this_build).filter(can_run).collect();
    commands.split_inclusive('\n').filter(|line| !line.starts_with("cargo ")).collect()
}

/// Runs commands with a terminal for their stdout, and compares what they print, apart from the spaces that end a line.
fn on_terminal(commands: &str, output: &str) -> String {
    let run =
        "script --quiet --return --command 'stty cols 120 rows 40; bash -euo pipefail .block 2>/dev/null' /dev/null";
    format!(
        "cat > .block <<'BLOCK'\n{commands}BLOCK\n\
         NO_COLOR=1 {run} < /dev/null | sed 's/[ \\r]*$//' > .printed\n\
         diff - .printed >&2 <<'OUTPUT'\n{output}OUTPUT\n"
    )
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
        // Open MPI would otherwise refuse to run as root, or to start more ranks than there are cores.
        let for_mpi = ["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "OMPI_MCA_rmaps_base_oversubscribe"];
        shell.envs(for_mpi.map(|name| (name, "1")));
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
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || fs::read_to_string(&file).unwrap().lines().filter_map(anchor_of).any(|own| own == anchor);
            assert!(file.exists() && (anchor.is_empty() || has_anchor()), "{} links to {target}", page.display());
        }
    }
}

/// What a link calls a line, if that is a heading.
fn anchor_of(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    Some(title.replace(|sign: char| !sign.is_alphanumeric() && sign != '-', ""))
}

#[test]
fn an_output_that_is_not_printed_fails_the_script() {
    for (said, status) in [("a\n", 0), ("b\n", 1)] {
        let script = script(&format!("```sh\necho a\n```\n```text output\n{said}```\n"));
        let ended = Command::new("bash").args(["-ec", &script]).current_dir(Scratch::new().folder()).output().unwrap();
        assert!(script.is_empty() || ended.status.code() == Some(status));
    }
}
