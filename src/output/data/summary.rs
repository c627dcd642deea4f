//! The JSON summary of a generation.

use serde::Serialize;

use crate::count::Count;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::output::rows::write_json;
use crate::output::scene::End;
use crate::output::snapshot::Snapshot;
use crate::output::writer::{FormatWriter, Sink, WriterSetup};

#[derive(Serialize)]
struct Summary<'a> {
    generation: &'a Count,
    population: Count,
    rule: String,
    seed: Option<u64>,
    bounds: Option<Bounds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Option<&'a Count>>,
}

struct SummaryFile;

pub(in crate::output) fn start_summary(_: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
    Ok(Box::new(SummaryFile))
}

impl FormatWriter for SummaryFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut dyn Sink) -> Result<()> {
        let Snapshot { generation, scene, .. } = *frame;
        let period = match &scene.end {
            End::Stable { generation: from, period } => Some(Some(period).filter(|_| from == generation)),
            End::NotStable => Some(None),
            End::Generation | End::Loop { .. } => None,
        };
        let (population, bounds, stable) = (frame.population(), frame.bounds(), period.map(|period| period.is_some()));
        let summary = Summary {
            generation,
            population,
            rule: scene.rule_and_board(),
            seed: scene.notes.seed,
            bounds,
            stable,
            period,
        };
        Ok(write_json(&summary, false, sink.next_file()?)?)
    }
}
