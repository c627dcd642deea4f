//! `--render`: files of their own for each run.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::{Entry, Row};
use crate::error::{Error, ErrorKind, Result, nearest_name};
use crate::output_file::cannot_write;
use crate::view::{Output, OutputOptions};

/// The columns that are known before a run, and so can name its files.
const FIELDS: &[&str] = Row::COLUMNS.split_at(8).0;
/// The columns that a sweep goes through, in the order of its plan.
const AXES: [&str; 5] = ["pattern", "rule", "width", "density", "seed"];

/// Paths with fields such as `{index}`, and how the pictures look.
pub(crate) struct Render {
    pub templates: Vec<String>,
    pub options: OutputOptions,
}

impl Render {
    /// Refuses a template that would give two runs one name, or that the `first` run could not write.
    pub(super) fn check(&self, lengths: [u64; 5], patterns: &[Entry], first: &Row) -> Result<()> {
        let names: HashSet<_> = patterns.iter().map(|entry| as_file_name(&entry.name)).collect();
        for template in &self.templates {
            fill(template, first)?;
            let has = |field: &str| template.contains(&format!("{{{field}}}"));
            if names.len() < patterns.len() && !has("index") {
                return Err(Error::usage(format!(
                    "two patterns give --render {template} the same name; put {{index}} in it"
                )));
            }
            let missing = AXES.iter().zip(lengths).find(|(axis, length)| *length > 1 && !has(axis));
            if let Some((axis, _)) = missing.filter(|_| !has("index")) {
                return Err(Error::usage(format!(
                    "--render {template} gives several runs the same name; put {{index}} or {{{axis}}} in it"
                )));
            }
        }
        self.outputs(first, self.options.memory).map(drop)
    }

    /// The outputs of one run. Their folders are created.
    pub(super) fn outputs(&self, row: &Row, memory: u64) -> Result<Vec<Output>> {
        let output = |template: &String| {
            let (path, options) = (fill(template, row)?, OutputOptions { threads: 1, memory, ..self.options.clone() });
            // The folder comes second, so that a name which is refused leaves none behind.
            match (Output::new(&path, &options), Path::new(&path).parent()) {
                (Err(error), Some(folder)) if error.kind() == ErrorKind::Io => {
                    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
                    Output::new(&path, &options)
                }
                (output, _) => output,
            }
        };
        self.templates.iter().map(output).collect()
    }
}

fn fill(template: &str, row: &Row) -> Result<String> {
    let (cells, mut pieces) = (row.cells(), template.split('{'));
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (field, rest) =
            piece.split_once('}').ok_or_else(|| Error::usage(format!("--render {template} lacks a }}")))?;
        let Some(column) = FIELDS.iter().position(|known| *known == field) else {
            let hint = nearest_name(field, FIELDS.iter().copied()).map_or_else(
                || format!("the fields are {}", FIELDS.join(", ")),
                |name| format!("did you mean {{{name}}}?"),
            );
            return Err(Error::usage(format!("--render {template} has an unknown field {{{field}}}; {hint}")));
        };
        path += &as_file_name(&cells[column]);
        path += rest;
    }
    Ok(path)
}

/// Keeps a value from leading into another folder, hiding the file or numbering frames.
fn as_file_name(value: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-+.,".contains(character);
    let name: String = value.chars().map(|character| if is_plain(character) { character } else { '_' }).collect();
    match name.trim_start_matches(['.', '_', '-']) {
        "" => "none".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_inside_the_name() {
        let row = Row { pattern: Some("../a/%d.rle".into()), rule: Some("B3/S23".into()), ..Row::new(7) };
        assert_eq!(fill("{pattern}/{rule}-{index}-{seed}.gif", &row).unwrap(), "a__d.rle/B3_S23-7-none.gif");
        assert!(fill("{indx}.gif", &row).unwrap_err().to_string().ends_with("did you mean {index}?"));
        assert!(fill("{index.gif", &row).is_err());
    }
}
