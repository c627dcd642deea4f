//! The pattern files in a folder and below it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::pattern::library::plain_name;

/// What lies beside patterns without being one: rules, notes and the results of earlier runs.
const OTHER_EXTENSIONS: [&str; 16] = [
    "rule", "table", "tree", "md", "html", "csv", "json", "jsonl", "journal", "old", "svg", "npy", "apng", "y4m",
    "mp4", "webm",
];

/// A pattern's own name is looked for in this much of its file.
const NAMED_BYTES: u64 = 2048;

/// Names as [`Pattern::open`](crate::Pattern::open) takes them, with each folder replaced by the pattern files
/// in it and below it. Rules, tables and other results that lie among them are left out.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("blinker.rle"), "3o!")?;
/// std::fs::write(folder.path().join("results.csv"), "")?;
/// let names = life::expand_folders(&["glider".into(), folder.path().display().to_string()])?;
/// assert!(names.len() == 2 && names[1].ends_with("blinker.rle"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If a folder cannot be read or holds no patterns, or standard input is named twice.
pub fn expand_folders(names: &[String]) -> Result<Vec<String>> {
    check_stdin_once(names.iter().map(String::as_str))?;
    let mut expanded = Vec::new();
    for name in names {
        if name == "-" || !Path::new(name).is_dir() {
            expanded.push(name.clone());
            continue;
        }
        let files = patterns_in(Path::new(name))?;
        if files.is_empty() {
            return Err(Error::input("the folder holds no patterns").in_file(name));
        }
        expanded.extend(files.iter().map(|file| file.display().to_string()));
    }
    Ok(expanded)
}

/// Refuses a list of patterns that has `-` more than once, since standard input can be read only once.
///
/// # Errors
///
/// If it does.
pub fn check_stdin_once<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    if names.into_iter().filter(|name| *name == "-").count() > 1 {
        return Err(Error::usage("standard input can be read only once; name - a single time"));
    }
    Ok(())
}

/// The files in the order of their names, without those that are seldom patterns.
pub(crate) fn patterns_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_other = |path: &PathBuf| {
        OTHER_EXTENSIONS.iter().any(|other| path.extension().unwrap_or_default().eq_ignore_ascii_case(other))
    };
    Ok(files_in(folder)?.into_iter().filter(|path| !is_other(path)).collect())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let (mut entries, mut files) = (entries.map_err(|error| Error::from(error).in_file(folder.display()))?, Vec::new());
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        // A link to a folder is not followed, since it could lead in a circle.
        if entry.file_type()?.is_dir() {
            files.extend(files_in(&entry.path())?);
        } else if !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    Ok(files)
}

/// A file's name up to its extensions.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".gz");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
}

/// The first file with this file name, or else with this stem, or else whose pattern has the name.
pub(in crate::format) fn find(name: &str, folders: &[PathBuf]) -> Result<Option<PathBuf>> {
    let all = |list: fn(&Path) -> Result<Vec<PathBuf>>| {
        folders.iter().map(|folder| list(folder)).collect::<Result<Vec<_>>>().map(|lists| lists.concat())
    };
    let (wanted, patterns, files) = (plain_name(name), all(patterns_in)?, all(files_in)?);
    let by_file = files
        .iter()
        .find(|file| file.ends_with(name))
        .or_else(|| patterns.iter().find(|file| plain_name(&stem(file)) == wanted));
    Ok(by_file
        .or_else(|| patterns.iter().find(|file| own_name(file).is_some_and(|own| plain_name(&own) == wanted)))
        .cloned())
}

fn own_name(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    fs::File::open(Some(file).filter(|file| file.is_file())?).ok()?.take(NAMED_BYTES).read_to_end(&mut start).ok()?;
    let text = crate::base::text::decode(&start).ok()?;
    let name = text.lines().find_map(|line| line.strip_prefix("#N ").or(line.strip_prefix("!Name:")))?;
    Some(name.trim().trim_end_matches(".rle").to_owned())
}
