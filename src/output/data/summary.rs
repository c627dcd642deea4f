//! The JSON summary of a generation.

use serde::Serialize;

use crate::base::geometry::Bounds;
use crate::base::{Count, Result};
use crate::output::rows::write_json;
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::simulation::{End, Snapshot};

#[derive(Serialize)]
struct Summary<'a> {
    generation: &'a Count,
    population: Count,
    rule: &'a str,
    seed: Option<u64>,
    bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Option<&'a Count>>,
}

struct SummaryFile {
    end: End,
}

pub(in crate::output) fn start_summary(setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
    Ok(Box::new(SummaryFile { end: setup.end.clone() }))
}

impl FormatWriter for SummaryFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let Snapshot { generation, scene, .. } = *frame;
        let period = match &self.end {
            End::Stable { generation: from, period } => Some(Some(period).filter(|_| from == generation)),
            End::NotStable => Some(None),
            End::Generation | End::Loop { .. } => None,
        };
        let (population, bounds, stable) = (frame.population(), frame.bounds(), period.map(|period| period.is_some()));
        let summary = Summary {
            generation,
            population,
            rule: scene.universe.name(),
            seed: scene.notes.seed,
            bounds,
            stable,
            period,
        };
        Ok(write_json(&summary, false, sink.next_file()?)?)
    }
}
