//! A rule with its board's suffix. Each must answer without a panic, and read back from its own name.

#![no_main]

use life::{Board, Point, Topology, parse_rule};
use life_fuzz::{accepted, check_rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
    if let Some(rule) = accepted(parse_rule(rule)) {
        check_rule(&rule, text.as_bytes());
        assert_eq!(parse_rule(&rule.name()).unwrap().name(), rule.name());
    }
    if let Some(board) = accepted(suffix.parse::<Topology>()) {
        assert_eq!(board.suffix().unwrap_or_default().parse::<Topology>().unwrap().suffix(), board.suffix());
        let beyond = |side: Option<u64>| side.map_or(0, |side| side.div_ceil(2) as i64);
        board.wrap(Point::new(beyond(board.width()), beyond(board.height())));
    }
});
