//! The patterns of a sweep, each read once.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::Digest;
use crate::error::{Error, Result};
use crate::format::{self, Document, Loaded, PatternFormat};
use crate::pattern::Notes;

/// What lies beside patterns without being one: rules, notes and the results of earlier runs.
const OTHER_EXTENSIONS: [&str; 14] =
    ["rule", "md", "html", "csv", "json", "jsonl", "journal", "old", "svg", "npy", "apng", "y4m", "mp4", "webm"];

/// A pattern under the name that `--pattern` takes. If it cannot be read, its runs fail.
pub(crate) struct Entry {
    pub name: String,
    pub source: Result<Loaded>,
}

impl Entry {
    /// The name, and a digest of all that bears on a run.
    pub(super) fn fingerprint(&self) -> String {
        let Ok(Loaded { pattern, .. }) = &self.source else { return format!("{} (unreadable)", self.name) };
        let document = Document {
            cells: pattern.cells(),
            generation: pattern.generation(),
            rule: pattern.rule().unwrap_or_default(),
            states: (usize::from(pattern.highest_state()) + 1).max(2),
            notes: &Notes::default(),
        };
        // A macrocell never lists cells, and a digest takes whatever is written.
        let mut digest = Digest::default();
        _ = PatternFormat::Mc.write(&document, &mut digest);
        format!("{} ({digest})", self.name)
    }
}

/// Reads the arguments of `--pattern`. A folder stands for the files in it and below it, by name.
pub(crate) fn load_patterns(arguments: &[String]) -> Result<Vec<Entry>> {
    if arguments.iter().filter(|argument| *argument == "-").count() > 1 {
        return Err(Error::usage("stdin can be read only once; give -p - a single time"));
    }
    let mut names = Vec::new();
    for argument in arguments {
        let (path, before) = (Path::new(argument), names.len());
        if argument != "-" && path.is_dir() {
            list(path, &mut names)?;
        } else {
            names.push(argument.clone());
        }
        if names.len() == before {
            return Err(Error::input("the folder holds no patterns").in_file(argument));
        }
    }
    Ok(names.into_par_iter().map(|name| Entry { source: format::load(&name), name }).collect())
}

fn list(folder: &Path, names: &mut Vec<String>) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| Error::from(error).in_file(folder.display()))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        // A link to a folder is not followed, since it could lead in a circle.
        if entry.file_type()?.is_dir() {
            list(&path, names)?;
        } else if !path.is_dir() && !OTHER_EXTENSIONS.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
            names.push(path.display().to_string());
        }
    }
    Ok(())
}
