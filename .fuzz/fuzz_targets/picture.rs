//! Pictures, under the options that their length picks.

#![no_main]

use life::{Pattern, ReadOptions};
use life_fuzz::check_pattern;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = match bytes.len() % 5 {
        0 => ReadOptions::default(),
        1 => ReadOptions::default().with_width(7),
        2 => ReadOptions::default().with_threshold(0.4),
        3 => ReadOptions::default().with_dither(),
        _ => ReadOptions::default().with_dither().with_width(1),
    };
    check_pattern(|| Pattern::from_bytes_with(bytes, &options));
});
