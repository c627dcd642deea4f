//! Files that are written straight from the cells of one frame.

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{summary, text};
use crate::error::Result;
use crate::format::{Document, PatternFormat};
use crate::output_file::OutputFile;
use crate::snapshot::Snapshot;
use crate::view::View;
use crate::view::destination::Destination;
use crate::view::options::Ending;

type Content = Box<dyn Fn(&Snapshot<'_>, &mut dyn Write) -> Result<()> + Send>;

/// Writes a file for each frame that it is shown.
pub(in crate::view) struct Stills {
    destination: Destination,
    content: Content,
    written: u64,
    /// Held back so that nothing is replaced if another output fails on the last frame.
    latest: Option<OutputFile>,
}

impl Stills {
    pub fn new(
        destination: Destination,
        content: impl Fn(&Snapshot<'_>, &mut dyn Write) -> Result<()> + Send + 'static,
    ) -> Self {
        Self { destination, content: Box::new(content), written: 0, latest: None }
    }

    pub fn summary(destination: Destination, ending: Option<Ending>) -> Self {
        Self::new(destination, move |frame, out| summary::write(frame, ending.as_ref(), out))
    }

    pub fn text(destination: Destination, start: &Snapshot<'_>) -> Result<Self> {
        text::check(start.scene)?;
        Ok(Self::new(destination, text::write))
    }

    pub fn pattern(destination: Destination, format: PatternFormat, start: &Snapshot<'_>) -> Result<Self> {
        format.check(start.scene.states())?;
        Ok(Self::new(destination, move |frame, out| {
            let Snapshot { cells, generation, scene } = *frame;
            let rule = &scene.rule_and_board();
            format.write(&Document { cells, generation, rule, states: scene.states(), notes: &scene.notes }, out)
        }))
    }

    pub fn gzipped(self) -> Self {
        Self::new(self.destination, move |frame, out| {
            let mut plain = BufWriter::new(GzEncoder::new(out, Compression::default()));
            (self.content)(frame, &mut plain)?;
            plain.into_inner().map_err(|error| error.into_error())?.finish()?;
            Ok(())
        })
    }
}

impl View for Stills {
    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.finish()?;
        let mut file = self.destination.open(self.written)?;
        (self.content)(frame, &mut file)?;
        file.flush()?;
        self.latest = Some(file);
        self.written += 1;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.latest.take().map_or(Ok(()), OutputFile::commit)
    }
}
