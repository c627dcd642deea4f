//! A hash that can be stored.

use std::fmt::{self, Display};
use std::hash::Hasher;
use std::io::{self, Write};

use fnv::FnvHasher;

/// The 64-bit FNV-1a hash of some bytes. Journals store it, so unlike the standard library's hashes it must be the same
/// on every machine and in every release. It takes only bytes, because `Hash` feeds integers in the machine's own
/// order.
#[derive(Default)]
pub(crate) struct Digest(FnvHasher);

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub fn value(&self) -> u64 {
        self.0.finish()
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "digest {:016x}", self.value())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_are_those_of_fnv_1a() {
        let mut digest = Digest::default();
        assert_eq!(digest.value(), 0xcbf2_9ce4_8422_2325);
        digest.add(b"foo");
        digest.write_all(b"bar").unwrap();
        assert_eq!(digest.to_string(), "digest 85944171f73967e8");
    }
}
