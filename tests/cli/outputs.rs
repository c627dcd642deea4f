//! What commands have printed, which scripts may rely on.

use serde_json::{Map, Value};

use crate::common::Scratch;

/// Each command after a `$`, and then its stdout. This file only ever grows.
const TRANSCRIPT: &str = include_str!("../fixtures/commands.txt");

/// Whether a line is as it was, apart from fields that have been added.
fn extends(found: &str, pinned: &str) -> bool {
    match [found, pinned].map(serde_json::from_str::<Map<String, Value>>) {
        [Ok(found), Ok(pinned)] => pinned.iter().all(|(name, value)| found.get(name) == Some(value)),
        _ => found.strip_prefix(pinned).is_some_and(|added| added.is_empty() || added.starts_with(',')),
    }
}

#[test]
fn commands_keep_their_output() {
    let scratch = Scratch::new();
    for entry in TRANSCRIPT.split("$ life ").skip(1) {
        let (command, pinned) = entry.split_once('\n').unwrap();
        let found = scratch.call(command).stdout;
        // As a row may gain a field, a pattern file may gain a comment.
        let is_added_comment = |line: &str| line.starts_with("#C ") && !pinned.contains(line);
        let found: String = found.split_inclusive('\n').filter(|line| !is_added_comment(line)).collect();
        assert_eq!(found.lines().count(), pinned.lines().count(), "life {command}\n{found}");
        for (found, pinned) in found.lines().zip(pinned.lines()) {
            assert!(extends(found, pinned), "life {command}\nprints {found}\nand not {pinned}");
        }
    }
}
