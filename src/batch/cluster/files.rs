//! The files of a sweep's runs, on their way to the first rank. The ranks need not share a folder.
//!
//! A file travels in pieces while it is written, and its writer waits until each piece is taken, so neither side holds
//! more than a piece of it. A rank's messages arrive in order, so a run's files are in place before its row comes.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::messages::{FileStep, Report};
use super::world::{Message, World};
use crate::base::Result;
use crate::base::files::{CarriedFile, Carrier, OutputFile, cannot_write, folder_of};

const PIECE_BYTES: usize = 256 << 10;

/// Sends this rank's files to the first.
#[derive(Debug)]
pub(super) struct ToFirstRank {
    world: World,
    files_begun: AtomicU64,
}

impl ToFirstRank {
    pub fn new(world: World) -> Self {
        Self { world, files_begun: 0.into() }
    }
}

impl Carrier for ToFirstRank {
    fn create(&self, path: &Path) -> Box<dyn CarriedFile> {
        let number = self.files_begun.fetch_add(1, Ordering::Relaxed);
        Box::new(Outgoing { world: self.world, number, path: path.to_owned(), piece: Vec::new(), is_open: false })
    }
}

struct Outgoing {
    world: World,
    number: u64,
    path: PathBuf,
    piece: Vec<u8>,
    /// Whether the first rank has begun the file, and waits for the rest.
    is_open: bool,
}

impl Outgoing {
    fn send(&mut self, step: FileStep) {
        let report = Report::File { number: self.number, path: self.path.clone(), step };
        self.world.send_message(0, &Message::new(&report).with_attachment(&self.piece));
        self.piece.clear();
        self.is_open = step == FileStep::Append;
    }
}

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE_BYTES {
            self.send(FileStep::Append);
        }
        let taken = bytes.len().min(PIECE_BYTES - self.piece.len());
        self.piece.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Nobody can read the file before it is committed, so nothing is sent early.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CarriedFile for Outgoing {
    fn commit(&mut self) {
        self.send(FileStep::Commit);
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        if self.is_open {
            self.piece.clear();
            self.send(FileStep::Discard);
        }
    }
}

/// The files that the first rank has begun for the others, by rank and number. Dropping this removes their drafts.
#[derive(Default)]
pub(super) struct Incoming(HashMap<(usize, u64), OutputFile>);

impl Incoming {
    pub fn take(&mut self, rank: usize, number: u64, path: &Path, step: FileStep, piece: &[u8]) -> Result<()> {
        let mut file = match self.0.remove(&(rank, number)) {
            Some(file) => file,
            None => {
                let folder = folder_of(path);
                fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
                OutputFile::create(path)?
            }
        };
        file.writer().write_all(piece)?;
        match step {
            FileStep::Append => _ = self.0.insert((rank, number), file),
            FileStep::Commit => file.commit(false)?,
            FileStep::Discard => {}
        }
        Ok(())
    }
}
