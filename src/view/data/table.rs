//! CSV and JSON Lines: a row for each frame.

use std::io::Write;

use super::number_or_null;
use crate::error::Result;
use crate::output_file::OutputFile;
use crate::snapshot::Snapshot;
use crate::view::View;
use crate::view::destination::Destination;

const COLUMNS: [&str; 6] = ["generation", "population", "x", "y", "width", "height"];

type Row = [Option<String>; COLUMNS.len()];

pub(in crate::view) struct Table {
    destination: Destination,
    header: String,
    line: fn(Row) -> String,
    file: Option<OutputFile>,
}

impl Table {
    pub fn csv(destination: Destination) -> Self {
        let line = |row: Row| row.map(Option::unwrap_or_default).join(",");
        Self { destination, header: COLUMNS.join(",") + "\n", line, file: None }
    }

    pub fn jsonl(destination: Destination) -> Self {
        let line = |row: Row| {
            let fields = COLUMNS.iter().zip(row).map(|(name, value)| format!("\"{name}\": {}", number_or_null(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        };
        Self { destination, header: String::new(), line, file: None }
    }
}

impl View for Table {
    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let file = none.insert(self.destination.open(0)?);
                file.write_all(self.header.as_bytes())?;
                file
            }
        };
        Ok(writeln!(file, "{}", (self.line)(row(frame)))?)
    }

    fn finish(&mut self) -> Result<()> {
        self.file.take().map_or(Ok(()), OutputFile::commit)
    }
}

fn row(frame: &Snapshot<'_>) -> Row {
    let bounds = frame.bounds();
    let bounds = bounds.as_ref();
    [
        Some(frame.generation().to_string()),
        Some(frame.population().to_string()),
        bounds.map(|bounds| bounds.x().to_string()),
        bounds.map(|bounds| bounds.y().to_string()),
        bounds.map(|bounds| bounds.width().to_string()),
        bounds.map(|bounds| bounds.height().to_string()),
    ]
}
