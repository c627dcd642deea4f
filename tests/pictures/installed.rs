//! Tests that need another program.

use std::io::Write;
use std::process::{Command, Stdio};

/// Whether `probe`, a command line, succeeds. If not, says that the test is skipped, or fails it in CI.
pub fn is_installed(probe: &[&str]) -> bool {
    let status = Command::new(probe[0]).args(&probe[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status();
    if status.is_ok_and(|status| status.success()) {
        return true;
    }
    assert!(std::env::var_os("CI").is_none(), "`{}` must work in CI", probe.join(" "));
    // Written to the stream itself, since the test harness hides what `eprintln!` says.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    _ = writeln!(std::io::stderr(), "SKIPPED {test}: `{}` does not work here", probe.join(" "));
    false
}
