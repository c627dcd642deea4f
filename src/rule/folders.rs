//! The folders in which `.rule` files are looked up.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file::FileRule;
use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Folders(pub Vec<PathBuf>);

impl Folders {
    /// The rule in the first file `NAME.rule`.
    pub fn load(&self, name: &str) -> Result<Option<FileRule>> {
        let Some(path) = self.locate(name) else { return Ok(None) };
        let mut rule = with_content(&path, |bytes| FileRule::parse(name, bytes))?;
        // Golly's way to give Worm-1 and Worm-2 the same colours is a file Worm-shared.rule.
        if !rule.has_colors()
            && let Some((family, _)) = name.rsplit_once('-')
            && let Some(path) = self.locate(&format!("{family}-shared"))
        {
            with_content(&path, |bytes| rule.share_colors(bytes))?;
        }
        Ok(Some(rule))
    }

    /// The names of the rules here, folder by folder.
    pub fn names(&self) -> Vec<String> {
        let in_folder = |folder: &PathBuf| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let name = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".rule")?.to_owned());
            let mut names: Vec<String> = entries.filter_map(name).filter(|name| is_plain(name)).collect();
            names.sort_unstable();
            names
        };
        self.0.iter().flat_map(in_folder).collect()
    }

    fn locate(&self, name: &str) -> Option<PathBuf> {
        let file = is_plain(name).then(|| format!("{name}.rule"))?;
        self.0.iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
    }
}

/// Whether `name` can only mean a file directly in a folder. Names come from other people's patterns.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control())
}

/// Reads a file and hands it to `parse`. Errors name the file.
fn with_content<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(Error::limit(format!("a rule file can be at most {} MiB long", MAX_FILE_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
