//! Numbers about a run and not its cells: a row for each frame in CSV or JSON lines, and the summary in JSON.

use serde::Serialize;

use crate::base::geometry::{Bounds, Coordinate};
use crate::base::{Count, Result};
use crate::output::rows::{RowWriter, TableFormat, write_json};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::simulation::{End, Snapshot};

const COLUMNS: &[&str] = &["generation", "population", "x", "y", "width", "height"];
const COLUMNS_WITH_CHANGES: &[&str] = &["generation", "population", "x", "y", "width", "height", "births", "deaths"];

/// One frame. Its bounds are null if nothing lives.
#[derive(Serialize)]
struct Row<'a> {
    generation: &'a Count,
    population: Count,
    x: Option<Coordinate>,
    y: Option<Coordinate>,
    width: Option<&'a Count>,
    height: Option<&'a Count>,
    /// Births and deaths are left out unless they were asked for. They are null in a frame for which they are unknown,
    /// such as the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    births: Option<Option<&'a Count>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deaths: Option<Option<&'a Count>>,
}

/// A table with a row for each frame.
pub(in crate::output) struct FrameRows {
    rows: RowWriter,
    has_changes: bool,
    is_header_written: bool,
}

impl FrameRows {
    pub fn start(format: TableFormat, setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        let has_changes = setup.options.counts_changes;
        let columns = if has_changes { COLUMNS_WITH_CHANGES } else { COLUMNS };
        let rows = RowWriter { format, columns, is_compact: false };
        Ok(Box::new(Self { rows, has_changes, is_header_written: false }))
    }
}

impl FormatWriter for FrameRows {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        self.is_header_written |= sink.is_continued();
        let out = sink.file()?;
        if !self.is_header_written {
            self.rows.write_header(out)?;
            self.is_header_written = true;
        }
        let bounds = frame.bounds();
        let bounds = bounds.as_ref();
        let row = Row {
            generation: frame.generation(),
            population: frame.population(),
            x: bounds.map(Bounds::x),
            y: bounds.map(Bounds::y),
            width: bounds.map(Bounds::width),
            height: bounds.map(Bounds::height),
            births: self.has_changes.then(|| frame.changes().map(|changes| &changes.births)),
            deaths: self.has_changes.then(|| frame.changes().map(|changes| &changes.deaths)),
        };
        Ok(self.rows.write(&row, out)?)
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    generation: &'a Count,
    population: Count,
    rule: &'a str,
    seed: Option<u64>,
    bounds: Option<Bounds>,
    /// `stable` and `period` are left out unless the run was to stop when it became stable.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Option<&'a Count>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hashsoup: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    synchrony: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noise: Option<f64>,
}

/// One JSON object about a frame, which is usually the last.
pub(in crate::output) struct SummaryFile {
    end: End,
}

impl SummaryFile {
    pub fn start(setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        Ok(Box::new(Self { end: setup.end.clone() }))
    }
}

impl FormatWriter for SummaryFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let Snapshot { generation, scene, .. } = *frame;
        let period = match &self.end {
            End::Stable { generation: stable_from, period } if stable_from == generation => Some(Some(period)),
            // An earlier frame is not stable yet. It is the last one too if the run was cut short.
            End::Stable { .. } | End::NotStable => Some(None),
            End::Generation | End::Loop { .. } => None,
        };
        let summary = Summary {
            generation,
            population: frame.population(),
            rule: scene.universe.name(),
            seed: scene.notes.seed,
            bounds: frame.bounds(),
            stable: period.map(|period| period.is_some()),
            period,
            hashsoup: scene.notes.hashsoup.as_deref(),
            synchrony: scene.universe.chance.and_then(|chance| chance.synchrony),
            noise: scene.universe.chance.and_then(|chance| chance.noise),
        };
        Ok(write_json(&summary, false, sink.next_file()?)?)
    }
}
