//! Any bytes as a pattern file.

#![no_main]

use life::Pattern;
use life_fuzz::check_pattern;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_pattern(|| Pattern::from_bytes(bytes)));
