//! Listing the pattern files in a folder and below it, and finding one of them by its name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::{Error, Result, text};
use crate::pattern::library::plain_name;

/// The extensions of files that often lie among patterns and seldom are any: rules, notes and the results of runs.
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

/// The files in and below a folder in the order of their names, without those that are seldom patterns.
pub(crate) fn patterns_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_in(folder)?;
    files.retain(|file| may_be_pattern(file));
    Ok(files)
}

fn may_be_pattern(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    !OTHER_EXTENSIONS.iter().any(|other| extension.eq_ignore_ascii_case(other))
}

/// Hidden files and folders are left out. So are links to folders, since they could lead in a circle.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(|error| unreadable(error, folder))?;
        if entry.path().is_dir() {
            continue;
        }
        if entry.depth() == 0 {
            return Err(Error::from(io::Error::from(io::ErrorKind::NotADirectory)).in_file(folder.display()));
        }
        files.push(entry.into_path());
    }
    Ok(files)
}

fn unreadable(error: walkdir::Error, folder: &Path) -> Error {
    let place = error.path().unwrap_or(folder).display().to_string();
    // The only other error is a circle of links, and no link is followed.
    let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
    Error::from(cause).in_file(place)
}

/// A file's name without its extension, and without a `.gz` after that.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(".gz");
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned()
}

/// Searches the folders for a file with this file name, or else with this stem, or else whose pattern has this name.
pub(super) fn find(name: &str, folders: &[PathBuf]) -> Result<Option<PathBuf>> {
    let mut files = Vec::new();
    for folder in folders {
        files.extend(files_in(folder)?);
    }
    let wanted = plain_name(name);
    let patterns = || files.iter().filter(|file| may_be_pattern(file));
    let found = files
        .iter()
        .find(|file| file.ends_with(name))
        .or_else(|| patterns().find(|file| plain_name(&stem(file)) == wanted))
        .or_else(|| patterns().find(|file| own_name(file).is_some_and(|own| plain_name(&own) == wanted)));
    Ok(found.cloned())
}

/// The name in a file's `#N` or `!Name:` line.
fn own_name(file: &Path) -> Option<String> {
    // Opening a named pipe would wait for a writer.
    if !file.is_file() {
        return None;
    }
    let mut start = Vec::new();
    File::open(file).ok()?.take(NAMED_BYTES).read_to_end(&mut start).ok()?;
    let text = text::decode(&start).ok()?;
    let name = text.lines().find_map(|line| line.strip_prefix("#N ").or(line.strip_prefix("!Name:")))?;
    Some(name.trim().trim_end_matches(".rle").to_owned())
}
