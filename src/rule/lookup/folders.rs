//! The folders in which rule files are looked up.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::rule::Rule;
use crate::rule::color::Recolored;
use crate::rule::file::{ColorFile, FileRule};

const MAX_FILE_BYTES: u64 = 128 << 20;

/// In the order in which they are looked for. Golly had the last two before it had the first.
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

#[derive(Clone, Debug, Default)]
pub(in crate::rule) struct Folders(pub Vec<PathBuf>);

impl Folders {
    /// The rule in the first file that has this name and more than colours. The name may have an extension.
    pub fn load(&self, text: &str) -> Result<Option<Arc<dyn Rule>>> {
        let (name, extensions) =
            split_extension(text).map_or((text, EXTENSIONS.to_vec()), |(name, extension)| (name, vec![extension]));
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

    /// Golly's way to give Worm-1 and Worm-2 the same colours is a file Worm-shared.rule.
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

    /// A built-in rule, in the colours of a file with the name that was `typed` or with the rule's own.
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
        Some(file) => Arc::new(Recolored { colors: file.colors(rule.states()), rule }),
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

/// Whether `name` can only mean a file directly in a folder. Names come from other people's patterns.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control())
}

/// Errors name the file.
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

/// The first such folder: beside a Golly on `PATH`, or among the system's shared data.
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
