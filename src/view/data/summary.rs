//! The JSON summary of a generation.

use std::io::Write;

use super::number_or_null;
use crate::error::Result;
use crate::snapshot::Snapshot;
use crate::view::options::Ending;

pub(super) fn write(frame: &Snapshot<'_>, ending: Option<&Ending>, out: &mut dyn Write) -> Result<()> {
    let (generation, population) = (frame.generation(), frame.population());
    let rule = serde_json::Value::from(frame.scene.rule_and_board());
    let seed = number_or_null(frame.scene.notes.seed);
    write!(out, r#"{{"generation": {generation}, "population": {population}, "rule": {rule}, "seed": {seed}"#)?;
    match frame.bounds() {
        Some(bounds) => {
            let (x, y, width, height) = (bounds.x(), bounds.y(), bounds.width(), bounds.height());
            write!(out, r#", "bounds": {{"x": {x}, "y": {y}, "width": {width}, "height": {height}}}"#)?;
        }
        None => write!(out, r#", "bounds": null"#)?,
    }
    if let Some(Ending { generation, stable, period }) = ending {
        let (stable, period) = if generation == frame.generation() { (*stable, period) } else { (false, &None) };
        write!(out, r#", "stable": {stable}, "period": {}"#, number_or_null(period.as_ref()))?;
    }
    Ok(writeln!(out, "}}")?)
}
