//! The ways to come by a pattern: a file, standard input, text, or a name.

use std::path::Path;
use std::str::FromStr;
use std::{fs, io};

use super::bytes;
use crate::base::files::folder_of;
use crate::base::suggest::nearest_name;
use crate::base::{Buffer, Cause, Error, Notice, Result};
use crate::format::apgcode;
use crate::format::common::options::ReadOptions;
use crate::format::read::parse;
use crate::pattern::names::apgcode_of;
use crate::pattern::{BuiltinPattern, Pattern, library};

const EXTENSIONS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "txt"];

impl Pattern {
    /// Reads a pattern file: RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, an apgcode, a matrix, a
    /// grid, coordinates, JSON, npy or a picture, also gzipped or zipped. The content decides the format,
    /// whatever the name says. `archive.zip/member.rle` names one of several in an archive.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, passes a limit, or is damaged or ambiguous.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &ReadOptions::default())
    }

    /// As [`Pattern::read`], told what the content leaves open.
    ///
    /// # Errors
    ///
    /// As [`Pattern::read`].
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let file = path.ancestors().find(|file| file.is_file()).unwrap_or(path);
        let member = path.strip_prefix(file).ok().and_then(Path::to_str).filter(|member| !member.is_empty());
        let mut pattern = parse_named(bytes::read_file(file), member, options, path.display().to_string())?;
        pattern.source.folder = Some(folder_of(file).to_owned());
        Ok(pattern)
    }

    /// Finds a pattern as a user would name it: `-` is standard input, and otherwise `name` is a file,
    /// a built-in pattern, a name that [`identify`](crate::identify) gives, an apgcode, or RLE itself.
    /// A missing `glider.rle` gives the built-in, with a warning.
    ///
    /// ```
    /// assert_eq!(life::Pattern::open("xq4_153")?.population(), 5);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If nothing has that name, or as [`Pattern::read`].
    pub fn open(name: &str) -> Result<Self> {
        Self::open_with(name, &ReadOptions::default())
    }

    /// As [`Pattern::open`], told what the content leaves open.
    ///
    /// # Errors
    ///
    /// As [`Pattern::open`].
    pub fn open_with(name: &str, options: &ReadOptions) -> Result<Self> {
        if name == "-" {
            return parse_named(bytes::read_stream(io::stdin().lock(), 0), None, options, "standard input".into());
        }
        let path = Path::new(name);
        let is_missing = fs::symlink_metadata(path)
            .is_err_and(|error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename));
        if is_missing || path.is_dir() {
            if let Some(pattern) = Self::builtin(name) {
                return Ok(pattern);
            }
            if let Some(code) = apgcode_of(name).or(Some(name).filter(|name| apgcode::is_apgcode(name))) {
                return apgcode::decode(code);
            }
            if let Some(file) = super::folders::find(name, &options.folders)?.filter(|_| is_missing) {
                return Self::read_with(file, options);
            }
            if let Some(rle) = as_typed_rle(name) {
                return parse(rle.as_bytes(), None, options).map_err(|error| error.in_file("the typed pattern"));
            }
        }
        if !is_missing {
            return Self::read_with(path, options);
        }
        let stem = without_extension(name);
        let mut pattern = Self::builtin(stem).ok_or_else(|| not_found(name))?;
        pattern
            .source
            .warnings
            .push(Notice::warning(format_args!("there is no file {name}, so this is the built-in {stem}")));
        Ok(pattern)
    }

    /// Reads the content of a pattern file.
    ///
    /// # Errors
    ///
    /// As [`Pattern::read`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, &ReadOptions::default())
    }

    /// As [`Pattern::from_bytes`], told what the content leaves open.
    ///
    /// # Errors
    ///
    /// As [`Pattern::read`].
    pub fn from_bytes_with(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        parse(bytes, None, options)
    }

    /// A pattern of the built-in library. Capitals, spaces and hyphens in the name do not matter.
    ///
    /// ```
    /// let gun = life::Pattern::builtin("gosper-glider-gun").unwrap();
    /// assert_eq!(gun.population(), 36);
    /// ```
    pub fn builtin(name: &str) -> Option<Self> {
        library::find(name)?.rle.parse().ok()
    }
}

/// Reads the text of a pattern file.
///
/// ```
/// let glider: life::Pattern = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5);
/// assert_eq!(glider.rule(), Some("B3/S23"));
/// # Ok::<(), life::Error>(())
/// ```
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_bytes(text.as_bytes())
    }
}

fn parse_named(
    bytes: Result<Buffer<u8>>,
    member: Option<&str>,
    options: &ReadOptions,
    name: String,
) -> Result<Pattern> {
    let mut pattern = bytes.and_then(|bytes| parse(&bytes, member, options)).map_err(|error| error.in_file(&name))?;
    pattern.source.warnings = pattern.source.warnings.drain(..).map(|warning| warning.in_file(&name)).collect();
    pattern.source.file = Some(name);
    Ok(pattern)
}

/// An argument that is RLE, with its closing `!`, which shells make awkward to type.
fn as_typed_rle(name: &str) -> Option<String> {
    let is_rle = crate::format::rle::is_header(name)
        || name.contains(['$', '!']) && crate::format::rle::is_bare_body(&format!("${name}"));
    is_rle.then(|| if name.contains('!') { name.to_owned() } else { format!("{name}!") })
}

fn without_extension(name: &str) -> &str {
    match name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.') {
        Some((stem, extension)) if EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)) => stem,
        _ => name,
    }
}

fn not_found(argument: &str) -> Error {
    let path = Path::new(argument);
    let file_name = path.file_name().and_then(|name| name.to_str()).unwrap_or(argument);
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().take(10_000);
    let files: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let is_bare = file_name == argument;
    let builtins: Vec<_> = BuiltinPattern::all().map(|entry| entry.name()).filter(|_| is_bare).collect();

    // Extensions are left out, since a shared `.rle` makes any two short names look alike.
    let typed = without_extension(file_name);
    let stems = files.iter().filter(|file| without_extension(file) != *file).map(|file| without_extension(file));
    let contains_typed =
        |name: &&str| typed.len() > 2 && library::plain_name(name).contains(&library::plain_name(typed));
    let mut similar: Vec<_> = builtins.iter().copied().filter(contains_typed).take(5).collect();
    if similar.is_empty() {
        similar.extend(nearest_name(typed, builtins.iter().copied().chain(stems)));
    }
    let hint = match similar[..] {
        [] if argument.contains("://") => "; life fetches nothing, so download it first".into(),
        [] => String::new(),
        [name] => match files.iter().find(|file| without_extension(file) == name) {
            Some(file) => format!("; did you mean {}?", path.with_file_name(file).display()),
            None => format!("; did you mean {name}?"),
        },
        [name, ref others @ ..] => format!("; did you mean {name}, or {}?", others.join(", ")),
    };
    let what = if is_bare { "no such file or built-in pattern" } else { "no such file" };
    let error = Error::io(io::ErrorKind::NotFound, format!("{what}{hint}")).in_file(argument);
    if is_bare && hint.is_empty() { error.because(Cause::UnknownPattern) } else { error }
}
