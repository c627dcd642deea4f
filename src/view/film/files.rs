//! Where formats that hold one frame put theirs.

use std::io::Write;

use crate::error::Result;
use crate::view::destination::Destination;

/// Writes each frame as a file of its own.
pub(super) struct Files {
    destination: Destination,
    written: u64,
}

impl Files {
    pub fn new(destination: &Destination) -> Self {
        Self { destination: destination.clone(), written: 0 }
    }

    pub fn write(&mut self, content: &[u8]) -> Result<()> {
        let mut file = self.destination.open(self.written)?;
        self.written += 1;
        file.write_all(content)?;
        file.commit()
    }
}
