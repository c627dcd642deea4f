//! Matrices, coordinates and JSON: guessed, and read as each.

#![no_main]

use life::{Keyword, Pattern, ReadAs, ReadOptions};
use life_fuzz::check_pattern;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_pattern(|| Pattern::from_bytes(bytes));
    for format in ReadAs::all() {
        check_pattern(|| Pattern::from_bytes_with(bytes, &ReadOptions::default().with_format(format)));
    }
});
