//! Grids: with guessed marks, and with their first two characters as the marks.

#![no_main]

use life::{Pattern, ReadOptions};
use life_fuzz::check_pattern;

libfuzzer_sys::fuzz_target!(|text: &str| {
    check_pattern(|| text.parse());
    if let Ok(marks) = text.chars().take(2).collect::<String>().parse() {
        check_pattern(|| Pattern::from_bytes_with(text.as_bytes(), &ReadOptions::default().with_marks(marks)));
    }
});
