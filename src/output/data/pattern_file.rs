//! RLE, plaintext, Life 1.06 and macrocell files, plain or gzipped.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::write_limit::WriteLimit;
use crate::base::Result;
use crate::format::{Document, PatternFormat, RuleTraits};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::simulation::Snapshot;

pub(in crate::output) struct PatternFile {
    format: PatternFormat,
    is_gzipped: bool,
    limit: WriteLimit,
}

impl PatternFile {
    pub fn start(format: PatternFormat, is_gzipped: bool, setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        format.check(setup.scene.universe.rule.states())?;
        Ok(Box::new(Self { format, is_gzipped, limit: WriteLimit::new(setup.resources.interrupt()) }))
    }
}

impl FormatWriter for PatternFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let Snapshot { cells, generation, scene, resources, .. } = *frame;
        let (rule, traits) = (scene.universe.name(), RuleTraits::of(&*scene.universe.rule));
        let document = Document { cells, generation, rule, traits, notes: &scene.notes, budget: resources.budget() };
        let write = |out: &mut dyn Write| {
            if !self.is_gzipped {
                return self.format.write(&document, out);
            }
            let mut packed = GzEncoder::new(out, Compression::default());
            self.format.write(&document, &mut packed)?;
            Ok(packed.try_finish()?)
        };
        // A checkpoint is finished however long that takes.
        let out = sink.next_file()?;
        if self.format == PatternFormat::Macrocell { write(out) } else { self.limit.write(out, write) }
    }
}
