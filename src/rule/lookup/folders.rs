//! The folders in which rule files are looked up, and the files in memory that come before them.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::alike;
use crate::base::{Error, Result};
use crate::rule::file::{ColorFile, FileRule};
use crate::rule::{Rule, RuleFile};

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

/// The places where rule files lie, in the order in which they are searched.
#[derive(Clone, Debug, Default)]
pub(super) struct Folders {
    /// Each of these counts as a folder of its own, so two may have one name.
    pub in_memory: Vec<RuleFile>,
    pub paths: Vec<PathBuf>,
}

impl Folders {
    /// These folders and then one more.
    pub fn with(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        // The folder of a bare file name is the empty path, which cannot be listed.
        self.paths.push(if folder == Path::new("") { ".".into() } else { folder });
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
        for file in self.open(name, &extensions) {
            let file = file?;
            if let Some(file) = ColorFile::if_only_colors(&file) {
                colors.get_or_insert(file);
                continue;
            }
            let rule = FileRule::shared(name, &file).map_err(|error| file.locate_error(error))?;
            if colors.is_none() && !rule.has_colors() {
                colors = self.shared_colors(name)?;
            }
            return Ok(Some(recolor(rule, colors)));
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
        self.open(&format!("{family}-shared"), &["rule"]).next().map(|file| ColorFile::new(file?)).transpose()
    }

    /// The first file `NAME.rule`, if it has only colours. As in Golly, a slash in the name is an underscore.
    pub fn color_file(&self, name: &str) -> Option<ColorFile> {
        ColorFile::if_only_colors(&self.open(&name.replace('/', "_"), &["rule"]).next()?.ok()?)
    }

    /// Whether a file in memory has this name and more than colours.
    pub fn has_transitions_in_memory(&self, name: &str) -> bool {
        self.named_in_memory(name, &EXTENSIONS).any(|file| ColorFile::if_only_colors(file).is_none())
    }

    /// Gives a built-in rule the colours of a file, if one has the name that was `typed` or the rule's own name.
    pub fn recolor(&self, rule: Arc<dyn Rule>, typed: &str) -> Arc<dyn Rule> {
        if self.paths.is_empty() && self.in_memory.is_empty() {
            return rule;
        }
        let file = self.color_file(typed).or_else(|| self.color_file(&rule.name()));
        // Whoever makes the rule again from its files knows only its own name, and not the one that was typed.
        let file = file.map(|file| file.renamed(format!("{}.rule", rule.name().replace('/', "_"))));
        recolor(rule, file)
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
        let in_memory = self.in_memory.iter().filter_map(|file| Some(split_extension(file.name())?.0.to_owned()));
        in_memory.chain(self.paths.iter().flat_map(in_folder)).collect()
    }

    /// Each file of this name with one of the `extensions`. A file on the disk is read when its turn comes.
    fn open(&self, name: &str, extensions: &[&str]) -> impl Iterator<Item = Result<RuleFile>> {
        let on_disk = extensions.iter().flat_map(move |extension| {
            let file_name = move || format!("{name}.{extension}");
            self.locate(name, extension).map(move |path| Ok(RuleFile::new(file_name(), read(&path)?).read_from(path)))
        });
        self.named_in_memory(name, extensions).cloned().map(Ok).chain(on_disk)
    }

    fn named_in_memory(&self, name: &str, extensions: &[&str]) -> impl Iterator<Item = &RuleFile> {
        extensions.iter().flat_map(move |&extension| {
            self.in_memory.iter().filter(move |file| split_extension(file.name()) == Some((name, extension)))
        })
    }

    /// The file of this name in each folder that has one. Trying each case of the extension is faster than
    /// listing a large folder, which a sweep would do for every rule.
    fn locate(&self, name: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
        self.paths.iter().filter(|_| is_plain(name)).filter_map(move |folder| {
            let mut paths = cases(extension).map(|extension| folder.join(format!("{name}.{extension}")));
            paths.find(|path| path.is_file() && has_exact_name(folder, path))
        })
    }
}

/// Whether a file in a folder has just the capitals of its path. Windows and macOS open `Snake.rule` as `snake.rule`
/// too, and the rule would then be saved under a name that other systems do not find.
fn has_exact_name(folder: &Path, path: &Path) -> bool {
    let Some(Ok(entries)) = cfg!(any(windows, target_os = "macos")).then(|| fs::read_dir(folder)) else { return true };
    entries.flatten().any(|entry| Some(&*entry.file_name()) == path.file_name())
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
