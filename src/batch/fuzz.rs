//! The way in for the fuzzer, to which the readers of journals and shards are otherwise private.

use std::io::{Cursor, Read};

use super::journal::{Reader, Work};
use super::merge::Shards;
use super::sweep::queue::replay;
use crate::base::Result;

/// Reads `bytes` as a journal, and as shards with a form feed between each two. It returns whether
/// either made sense.
///
/// # Panics
///
/// If a journal gives rows out of order.
pub fn read_records(bytes: &[u8]) -> bool {
    let mut last = None;
    let journal = replay(Reader::new("journal", bytes), |row| {
        assert!(last.replace(row.index) < Some(row.index));
        Ok(())
    });
    journal.is_ok() || merge(bytes).is_ok()
}

fn merge(bytes: &[u8]) -> Result<()> {
    let reader = |shard: &[u8]| Ok(Reader::new("shard", Box::new(Cursor::new(shard.to_vec())) as Box<dyn Read>));
    let mut shards = Shards::new(bytes.split(|byte| *byte == b'\x0c').map(reader))?;
    match shards.header.command {
        Work::Sweep => (0..shards.header.total).try_for_each(|index| shards.row(index).map(drop)),
        Work::Census => shards.merge_census().map(drop),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn the_fixtures_are_read_and_no_changed_byte_makes_a_reader_panic() {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let read = |name: &&str| fs::read(fixtures.join(format!("{name}.jsonl"))).unwrap();
        for names in [&["journal-v1"][..], &["sweep-v1-1", "sweep-v1-2"], &["census-v1-1", "census-v1-2"]] {
            let bytes = names.iter().map(read).collect::<Vec<_>>().join(&b'\x0c');
            assert!(read_records(&bytes));
            for (at, byte) in (0..bytes.len()).flat_map(|at| b"09\n\"\xff".map(|byte| (at, byte))) {
                read_records(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
            }
        }
    }
}
