//! CSV and JSON lines: a row for each frame.

use serde::Serialize;

use crate::base::geometry::{Bounds, Coordinate};
use crate::base::{Count, Result};
use crate::output::rows::{RowWriter, TableFormat};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::simulation::Snapshot;

const COLUMNS: &[&str] = &["generation", "population", "x", "y", "width", "height", "births", "deaths"];

#[derive(Serialize)]
struct Row<'a> {
    generation: &'a Count,
    population: Count,
    x: Option<Coordinate>,
    y: Option<Coordinate>,
    width: Option<&'a Count>,
    height: Option<&'a Count>,
    /// Left out unless changes are counted, and null where there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    births: Option<Option<&'a Count>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deaths: Option<Option<&'a Count>>,
}

pub(in crate::output) struct FrameRows {
    rows: RowWriter,
    has_header: bool,
    has_changes: bool,
}

impl FrameRows {
    pub fn start(format: TableFormat, setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        let has_changes = setup.options.counts_changes;
        let columns = &COLUMNS[..COLUMNS.len() - if has_changes { 0 } else { 2 }];
        Ok(Box::new(Self { rows: RowWriter { format, columns, is_compact: false }, has_header: false, has_changes }))
    }
}

impl FormatWriter for FrameRows {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let (out, bounds) = (sink.file()?, frame.bounds());
        if !std::mem::replace(&mut self.has_header, true) {
            self.rows.write_header(out)?;
        }
        let bounds = bounds.as_ref();
        let (x, y) = (bounds.map(Bounds::x), bounds.map(Bounds::y));
        let (width, height) = (bounds.map(Bounds::width), bounds.map(Bounds::height));
        let (births, deaths) = frame.changes().map(|changes| (&changes.births, &changes.deaths)).unzip();
        let (births, deaths) = self.has_changes.then_some((births, deaths)).unzip();
        let (generation, population) = (frame.generation(), frame.population());
        Ok(self.rows.write(&Row { generation, population, x, y, width, height, births, deaths }, out)?)
    }
}
