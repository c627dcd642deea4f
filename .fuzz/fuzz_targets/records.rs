//! Any bytes as a journal, and as a set of shards.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    life::read_records(bytes);
});
