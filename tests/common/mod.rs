//! Runs the `life` program in a folder of its own.

// Each test file uses a different part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_life");

/// An empty folder, which is deleted when this is dropped. Command lines are split at spaces.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in the folder, hidden ones too, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `life` with these arguments, ready for more.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.folder()).args(line.split_whitespace());
        command.env_remove("LIFE_RULE_DIR").env_remove("LIFE_PATTERN_DIR");
        command
    }

    /// As [`Scratch::command`], for a test that sends Ctrl-C. A shell starts its background jobs with that signal
    /// ignored, which `life` would inherit from the tests.
    pub fn interruptible(&self, line: &str) -> Command {
        if !cfg!(target_os = "linux") {
            return self.command(line);
        }
        let mut command = Command::new("env");
        command.current_dir(self.folder()).args(["--default-signal=INT", PROGRAM]).args(line.split_whitespace());
        command
    }

    /// Runs to the end, whatever comes of it.
    pub fn call(&self, line: &str) -> Outcome {
        self.call_with_input(line, "")
    }

    pub fn call_with_input(&self, line: &str, input: &str) -> Outcome {
        let mut command = self.command(line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that is refused never reads its input.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let outcome = self.call(line);
        assert_eq!(outcome.status, Some(0), "life {line}: {}", outcome.stderr);
        outcome.stdout
    }

    /// The JSON summary of a run that must succeed.
    #[track_caller]
    pub fn summary(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --format json -o -"))).unwrap()
    }

    /// Asserts that a command ends with `status`, prints nothing on stdout, and has `value` on stderr. That should be
    /// something that the message must name, such as an option or a file, and not a part of its wording.
    #[track_caller]
    pub fn assert_refused(&self, line: &str, status: i32, value: &str) {
        let said = self.refusal(line, status);
        assert!(said.contains(value), "life {line} should say {value:?}: {said}");
    }

    /// The stderr of a command that must end with `status`, and print nothing on stdout.
    #[track_caller]
    pub fn refusal(&self, line: &str, status: i32) -> String {
        let outcome = self.call(line);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(status), ""), "life {line}: {}", outcome.stderr);
        outcome.stderr
    }
}

/// The words of a message that are whole numbers, in order. Digits in a word, as in `2.jsonl` or `1/3`, do not count.
pub fn numbers_in(message: &str) -> Vec<u64> {
    message.split_whitespace().filter_map(|word| word.trim_end_matches([',', ';', ':']).parse().ok()).collect()
}

/// How a command ended.
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// Sends a child what Ctrl-C would.
pub fn interrupt(child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
}

/// Waits for something that another process does. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < Duration::from_secs(300), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Whether `probe`, a command line, succeeds. If not, the test is skipped.
pub fn is_installed(probe: &[&str]) -> bool {
    let status = Command::new(probe[0]).args(&probe[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status();
    let works = status.is_ok_and(|status| status.success());
    if !works {
        skip(&format!("`{}` does not work here", probe.join(" ")));
    }
    works
}

/// Golly's command-line program. Without it, the test is skipped.
pub fn find_bgolly() -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).find_map(|folder| folder.join("bgolly").canonicalize().ok());
    if found.is_none() {
        skip("bgolly, of the package golly, is not installed");
    }
    found
}

/// Says that a test is skipped, or fails it in CI.
fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}, but CI must run every test");
    // Written to the stream itself, since the test harness hides what `eprintln!` says.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    _ = writeln!(std::io::stderr(), "SKIPPED {test}: {reason}");
}

/// A path with this system's separator, as `life` writes one that it has put together.
pub fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}
