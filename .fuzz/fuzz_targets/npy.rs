//! Files that begin as npy does.

#![no_main]

use libfuzzer_sys::Corpus;
use life::Pattern;
use life_fuzz::check_pattern;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> Corpus {
    if !bytes.starts_with(b"\x93NUMPY") {
        return Corpus::Reject;
    }
    check_pattern(|| Pattern::from_bytes(bytes));
    Corpus::Keep
});
