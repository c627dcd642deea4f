//! Files of their own for each run of a sweep.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::axes::SweptPattern;
use super::layout::{NOISE, SYNCHRONY};
use super::row::SweepRow;
use crate::base::files::{Carrier, JobFiles, cannot_write};
use crate::base::suggest::nearest_name;
use crate::base::{Cause, Error, ErrorKind, Result};
use crate::output::rows::{Field, Fields};
use crate::output::{Format, Output, OutputOptions, OutputRequest};

/// The columns that are known before a run, and so can name its files.
const COLUMNS: [&str; 10] =
    ["index", "pattern", "rule", "width", "height", "topology", "density", SYNCHRONY, NOISE, "seed"];

/// The one field that is no column.
const STEM: &str = "stem";

/// What a field without a value stands for.
const NO_VALUE: &str = "none";

/// The columns that a sweep goes through, from the one that changes slowest to the one that changes fastest.
pub(super) const AXES: [&str; 8] = ["pattern", "rule", "width", "topology", "density", SYNCHRONY, NOISE, "seed"];

/// The files that each run writes, and how.
pub(super) struct Render {
    /// Paths with fields, such as `gifs/{index}.gif`.
    pub templates: Vec<String>,
    pub format: Option<Format>,
    pub options: OutputOptions,
    pub carrier: Option<Arc<dyn Carrier>>,
}

impl Render {
    /// Refuses a template with an unknown field, or without a field for one of the [`AXES`] that has several values,
    /// which would give two runs one name. `lengths` has the number of values on each axis.
    pub fn check(&self, lengths: [u64; AXES.len()], patterns: &[SweptPattern], first: &SweepRow) -> Result<()> {
        for template in &self.templates {
            fill(template, first)?;
            let has = |field: &str| template.contains(&format!("{{{field}}}"));
            if has("index") {
                continue;
            }
            let names_pattern = has("pattern") || has(STEM);
            let mut owners = HashMap::new();
            for SweptPattern { name, .. } in patterns.iter().filter(|_| names_pattern) {
                let in_path = (has("pattern").then(|| as_file_name(name)), has(STEM).then(|| stem(name)));
                if let Some(other) = owners.insert(in_path, name) {
                    let message = format!("{other} and {name} give {template} the same name; put {{index}} in it");
                    return Err(Error::usage(message));
                }
            }
            let is_named = |axis: &str| if axis == "pattern" { names_pattern } else { has(axis) };
            if let Some((axis, _)) = AXES.iter().zip(lengths).find(|(axis, length)| *length > 1 && !is_named(axis)) {
                let message = format!("{template} gives several runs the same name; put {{index}} or {{{axis}}} in it");
                return Err(Error::usage(message));
            }
        }
        Ok(())
    }

    /// Refuses the files of these runs, each of this many frames, if one is among the sweep's other `files` or is
    /// written twice. Having every field does not rule that out: `{width}{seed}` is 111 both for 1 and 11, and for 11
    /// and 1.
    pub fn check_files(&self, rows: impl Iterator<Item = SweepRow>, frames: u64, files: JobFiles) -> Result<()> {
        let mut outputs = Vec::new();
        for row in rows {
            outputs.extend(self.request_of(&row)?.destinations(frames)?);
        }
        match files.writing(outputs) {
            Err(error) if error.cause() == Some(&Cause::OutputsOverlap) => {
                Err(Error::usage(format!("{error}, for example with {{index}}")).because(Cause::OutputsOverlap))
            }
            outcome => outcome.map(drop),
        }
    }

    /// The outputs of one run. Any folders that they need are created, unless the files are carried away.
    pub fn outputs_of(&self, row: &SweepRow) -> Result<OutputRequest> {
        let request = self.request_of(row)?;
        for path in &request.paths {
            // The folder is made only if the name is good apart from that, so that a refusal leaves none behind.
            if self.carrier.is_none()
                && let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists())
                && Output::new(path, &self.options).is_err_and(|error| error.kind() == ErrorKind::Io)
            {
                fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
            }
        }
        Ok(request)
    }

    fn request_of(&self, row: &SweepRow) -> Result<OutputRequest> {
        let paths = self.templates.iter().map(|template| fill(template, row).map(PathBuf::from));
        Ok(OutputRequest {
            paths: paths.collect::<Result<_>>()?,
            format: self.format,
            options: self.options.clone(),
            carrier: self.carrier.clone(),
        })
    }
}

/// The template with each field replaced by its value in the row.
fn fill(template: &str, row: &SweepRow) -> Result<String> {
    let fields = Fields::of(row)?;
    let cells = fields.in_columns(&COLUMNS)?;
    let mut pieces = template.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (field, rest) = piece.split_once('}').ok_or_else(|| Error::usage(format!("{template} lacks a }}")))?;
        path += &match COLUMNS.iter().position(|known| *known == field).map(|column| &cells[column]) {
            Some(Field::Text(value) | Field::Value(value)) => as_file_name(value),
            None if field == STEM => stem(row.pattern.as_deref().unwrap_or_default()),
            None => return Err(unknown_field(template, field)),
        };
        path += rest;
    }
    Ok(path)
}

fn unknown_field(template: &str, field: &str) -> Error {
    let known = || COLUMNS.into_iter().chain([STEM]);
    let hint = match nearest_name(field, known()) {
        Some(name) => format!("did you mean {{{name}}}?"),
        None => format!("the fields are {}", Vec::from_iter(known()).join(", ")),
    };
    Error::usage(format!("{template} has an unknown field {{{field}}}; {hint}"))
}

/// A pattern's name without folders and extension: `gun` for `guns/gun.mc.gz`. It was a file's name already, so it keeps
/// its spaces and marks, except those that would hide the file or number its frames.
fn stem(pattern: &str) -> String {
    let file = Path::new(pattern).file_name().unwrap_or_default().to_string_lossy();
    let mut stem = &*file;
    // The `.1` of a name such as 25P3H1V0.1 is no extension.
    while let Some((before, extension)) = stem.rsplit_once('.')
        && !before.is_empty()
        && extension.contains(char::is_alphabetic)
    {
        stem = before;
        if !extension.eq_ignore_ascii_case("gz") {
            break;
        }
    }
    match stem.trim_start_matches(['.', '-']) {
        "" => NO_VALUE.to_owned(),
        stem => stem.replace(|character: char| character == '%' || character.is_control(), "_"),
    }
}

/// A value as a part of a file's name. It cannot lead into another folder with `/`, hide the file with a first `.`, or
/// number the frames with `%d`.
fn as_file_name(value: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-+.,".contains(character);
    let name: String = value.chars().map(|character| if is_plain(character) { character } else { '_' }).collect();
    match name.trim_start_matches(['.', '_', '-']) {
        "" => NO_VALUE.to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_inside_the_name() {
        let row = SweepRow { pattern: Some("../a/%d.rle".into()), rule: Some("B3/S23".into()), ..SweepRow::new(7) };
        assert_eq!(fill("{pattern}/{rule}-{index}-{seed}.gif", &row).unwrap(), "a__d.rle/B3_S23-7-none.gif");
        assert!(fill("{indx}.gif", &row).unwrap_err().to_string().contains("{index}"));
        assert!(fill("{index.gif", &row).is_err());
    }
}
