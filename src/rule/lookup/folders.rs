//! The folders in which rule files are looked up.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::alike;
use crate::base::{Error, Result};
use crate::rule::Rule;
use crate::rule::file::{ColorFile, FileRule};

const MAX_FILE_BYTES: u64 = 128 << 20;

/// The extensions of rule files, in the order in which they are looked for. The last two are Golly's older formats.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Whether `text` ends as the name of a rule file does.
pub(crate) fn is_rule_file(text: &str) -> bool {
    split_extension(text).is_some()
}

/// A rule file's name without its extension, and the extension in lower case.
pub(in crate::rule) fn split_extension(text: &str) -> Option<(&str, &'static str)> {
    let (name, written) = text.rsplit_once('.')?;
    EXTENSIONS.into_iter().find(|known| known.eq_ignore_ascii_case(written)).map(|extension| (name, extension))
}

/// Folders in the order in which they are searched.
#[derive(Clone, Debug, Default)]
pub(super) struct Folders(pub Vec<PathBuf>);

impl Folders {
    /// These folders and then one more.
    pub fn with(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        // The folder of a bare file name is the empty path, which cannot be listed.
        self.0.push(if folder == Path::new("") { ".".into() } else { folder });
        self
    }

    /// The rule in the first file of this name that has transitions. An earlier file of the same name that has only
    /// colours lends it those. The name may have an extension.
    pub fn load(&self, text: &str) -> Result<Option<Arc<dyn Rule>>> {
        let (name, extensions) = match split_extension(text) {
            Some((name, extension)) => (name, vec![extension]),
            None => (text, EXTENSIONS.to_vec()),
        };
        let mut colors = None;
        for path in extensions.into_iter().flat_map(|extension| self.locate(name, extension)) {
            let bytes = read(&path)?;
            if let Some(file) = ColorFile::if_only_colors(&bytes) {
                colors.get_or_insert(file);
                continue;
            }
            let rule = FileRule::parse(name, &bytes).map_err(|error| error.in_file(path.display()))?;
            if colors.is_none() && !rule.has_colors() {
                colors = self.shared_colors(name)?;
            }
            return Ok(Some(recolor(Arc::new(rule), colors)));
        }
        Ok(None)
    }

    /// As [`Folders::load`], for the first file whose name differs from `text` only in case or punctuation.
    pub fn load_alike(&self, text: &str) -> Result<Option<Arc<dyn Rule>>> {
        let name = split_extension(text).map_or(text, |(name, _)| name);
        let extension = &text[name.len()..];
        for known in self.names().into_iter().filter(|known| alike(known, name)) {
            if let Some(rule) = self.load(&(known + extension))? {
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }

    /// The colours of a family of rules. In Golly, `Worm-1` and `Worm-2` both take theirs from `Worm-shared.rule`.
    fn shared_colors(&self, name: &str) -> Result<Option<ColorFile>> {
        let Some((family, _)) = name.rsplit_once('-') else { return Ok(None) };
        let Some(path) = self.locate(&format!("{family}-shared"), "rule").next() else { return Ok(None) };
        ColorFile::new(&read(&path)?).map(Some).map_err(|error| error.in_file(path.display()))
    }

    /// The first file `NAME.rule`, if it has only colours. As in Golly, a slash in the name is an underscore.
    pub fn color_file(&self, name: &str) -> Option<(PathBuf, ColorFile)> {
        let path = self.locate(&name.replace('/', "_"), "rule").next()?;
        let colors = ColorFile::if_only_colors(&read(&path).ok()?)?;
        Some((path, colors))
    }

    /// Gives a built-in rule the colours of a file, if one has the name that was `typed` or the rule's own name.
    pub fn recolor(&self, rule: Arc<dyn Rule>, typed: &str) -> Arc<dyn Rule> {
        if self.0.is_empty() {
            return rule;
        }
        let file = self.color_file(typed).or_else(|| self.color_file(&rule.name()));
        recolor(rule, file.map(|(_, colors)| colors))
    }

    /// The names of the rules here, folder by folder.
    pub fn names(&self) -> Vec<String> {
        let in_folder = |folder: &PathBuf| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let name = |entry: fs::DirEntry| Some(split_extension(entry.file_name().to_str()?)?.0.to_owned());
            let mut names: Vec<String> = entries.filter_map(name).filter(|name| is_plain(name)).collect();
            names.sort_unstable();
            names
        };
        self.0.iter().flat_map(in_folder).collect()
    }

    /// The file of this name in each folder that has one. Trying each case of the extension is faster than
    /// listing a large folder, which a sweep would do for every rule.
    fn locate(&self, name: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
        self.0.iter().filter(|_| is_plain(name)).filter_map(move |folder| {
            cases(extension).map(|extension| folder.join(format!("{name}.{extension}"))).find(|path| path.is_file())
        })
    }
}

fn recolor(rule: Arc<dyn Rule>, file: Option<ColorFile>) -> Arc<dyn Rule> {
    match file {
        Some(file) => file.recolor(rule),
        None => rule,
    }
}

/// A word with every choice of capitals, starting with none.
fn cases(word: &str) -> impl Iterator<Item = String> {
    (0..1 << word.len()).map(|capitals: u32| {
        let cased = |(place, c): (usize, char)| if capitals >> place & 1 == 1 { c.to_ascii_uppercase() } else { c };
        word.char_indices().map(cased).collect()
    })
}

/// Whether `name` can only mean a file directly in a folder. Names come from other people's patterns, so one such as
/// `../secret` must not lead out of it.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control())
}

/// The content of a rule file. An error names the file.
fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(Error::limit(format!("a rule file can be at most {} MiB long", MAX_FILE_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}

/// The folder of rule files that came with an installed Golly: beside a Golly on `PATH`, or in the system's shared
/// data.
pub(in crate::rule) fn golly_rules() -> Option<PathBuf> {
    let listed = |variable: &str, default: &str| {
        let list = env::var_os(variable).filter(|list| !list.is_empty()).unwrap_or_else(|| default.into());
        env::split_paths(&list).filter(|folder| folder.is_absolute()).collect::<Vec<_>>()
    };
    let programs = listed("PATH", "").into_iter().flat_map(|folder| {
        ["bgolly", "golly"].map(|name| folder.join(name).with_extension(env::consts::EXE_EXTENSION))
    });
    // A download has the rules beside the program, and a package has them in share/.
    let beside = programs.filter_map(|program| program.canonicalize().ok()).flat_map(|program| {
        let above = |levels: usize, rest: &str| Some(program.ancestors().nth(levels)?.join(rest));
        [above(1, "Rules"), above(2, "share/golly/Rules")]
    });
    let shared = listed("XDG_DATA_DIRS", "/usr/local/share:/usr/share").into_iter();
    beside.flatten().chain(shared.map(|folder| folder.join("golly/Rules"))).find(|folder| folder.is_dir())
}
