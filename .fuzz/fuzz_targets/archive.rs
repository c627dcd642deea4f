//! Zip archives. Checksums stop most changed ones, so other input is zipped first: it is the names and the
//! contents of members in turn, with a form feed between each two.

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
    let (mut archive, mut fields) = (ZipWriter::new(Cursor::new(Vec::new())), bytes.split(|byte| *byte == b'\x0c'));
    while let (Some(name), Some(content)) = (fields.next(), fields.next()) {
        archive.start_file(String::from_utf8_lossy(name), SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
