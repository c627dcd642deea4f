//! A rule file: alone, and pasted into a pattern's file.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use life::{Pattern, Rules};
use life_fuzz::{accepted, check_pattern, check_rule};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fs::write(FOLDER.path().join("Fuzzed.rule"), bytes).unwrap();
    if let Some(rule) = accepted(Rules::default().with_folder(FOLDER.path()).find("Fuzzed")) {
        check_rule(&rule, bytes);
    }
    check_pattern(|| Pattern::from_bytes(&[bytes, b"\nx = 1, y = 1\no!"].concat()));
});
