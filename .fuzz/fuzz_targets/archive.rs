//! Zip archives.
//!
//! A checksum refuses nearly every archive that the fuzzer has changed. So input that is no archive is zipped first. It
//! is taken as a member's name, its content, the next name, and so on, with a form feed after each.

#![no_main]

use std::io::{Cursor, Write};

use life::Pattern;
use life_fuzz::check_pattern;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        check_pattern(|| Pattern::from_bytes(bytes));
    } else if let Ok(archive) = zipped(bytes) {
        check_pattern(|| Pattern::from_bytes(&archive));
    }
});

fn zipped(bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut fields = bytes.split(|byte| *byte == b'\x0c');
    while let (Some(name), Some(content)) = (fields.next(), fields.next()) {
        archive.start_file(String::from_utf8_lossy(name), SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
