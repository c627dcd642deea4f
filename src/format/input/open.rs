//! The ways to come by a pattern: a file, standard input, text, or a name.

use std::path::{MAIN_SEPARATOR, Path};
use std::str::FromStr;
use std::{fs, io};

use super::bytes::Input;
use super::folders;
use crate::base::files::{file_in, folder_of};
use crate::base::suggest::nearest_name;
use crate::base::{Cause, Error, Notice, Result};
use crate::format::common::options::ReadOptions;
use crate::format::read::{parse, parse_input};
use crate::format::{apgcode, rle};
use crate::pattern::names::apgcode_of;
use crate::pattern::{BuiltinPattern, Pattern, library};

/// A built-in's name may have one of these after it, as in `glider.rle`.
const EXTENSIONS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "txt"];

/// A mistyped name is compared with no more of the files in its folder than this.
const MAX_COMPARED_FILES: usize = 10_000;
/// An error suggests at most this many built-in patterns.
const MAX_SUGGESTED: usize = 5;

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

    /// As [`Pattern::read`], with options for what the content leaves open.
    ///
    /// # Errors
    ///
    /// As [`Pattern::read`].
    pub fn read_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let file = file_in(path).unwrap_or(path);
        let member = path.strip_prefix(file).ok().and_then(Path::to_str).filter(|member| !member.is_empty());
        // An archive parts its folders with `/` on every system.
        let member = member.map(|member| member.replace(MAIN_SEPARATOR, "/"));
        let mut pattern = parse_named(Input::open(file), member.as_deref(), options, path.display().to_string())?;
        pattern.source.folder = Some(folder_of(file).to_owned());
        pattern.source.set_input(Some(file.to_owned()));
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

    /// As [`Pattern::open`], with options for what the content leaves open.
    ///
    /// # Errors
    ///
    /// As [`Pattern::open`].
    pub fn open_with(name: &str, options: &ReadOptions) -> Result<Self> {
        if name == "-" {
            let mut pattern = parse_named(Input::new(io::stdin().lock(), 0), None, options, "standard input".into())?;
            pattern.source.set_input(None);
            return Ok(pattern);
        }
        let path = Path::new(name);
        let is_missing = file_in(path).is_none()
            && fs::symlink_metadata(path)
                .is_err_and(|error| matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename));
        if is_missing || path.is_dir() {
            if let Some(pattern) = Self::builtin(name) {
                return Ok(pattern);
            }
            if let Some(code) = apgcode_of(name) {
                return apgcode::decode(code);
            }
            if apgcode::is_apgcode(name) {
                return apgcode::decode(name);
            }
            if let Some(file) = folders::find(name, &options.folders)?
                && is_missing
            {
                return Self::read_with(file, options);
            }
            if let Some(text) = as_typed_rle(name) {
                return parse(text.as_bytes(), None, options).map_err(|error| error.in_file("the typed pattern"));
            }
        }
        if !is_missing {
            return Self::read_with(path, options);
        }
        let stem = without_extension(name);
        let mut pattern = Self::builtin(stem).ok_or_else(|| not_found(name))?;
        let warning = Notice::warning(format_args!("there is no file {name}, so this is the built-in {stem}"));
        pattern.source.warnings.push(warning);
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

    /// As [`Pattern::from_bytes`], with options for what the content leaves open.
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

/// Parses the input, and puts `name` on the pattern, its warnings, and any error in reading or parsing.
fn parse_named(input: Result<Input<'_>>, member: Option<&str>, options: &ReadOptions, name: String) -> Result<Pattern> {
    let mut pattern =
        input.and_then(|input| parse_input(input, member, options)).map_err(|error| error.in_file(&name))?;
    pattern.source.warnings = pattern.source.warnings.drain(..).map(|warning| warning.in_file(&name)).collect();
    pattern.source.file = Some(name);
    Ok(pattern)
}

/// The argument as whole RLE, if it is RLE. Its closing `!` may be left out, since shells make that awkward to type.
fn as_typed_rle(name: &str) -> Option<String> {
    // A word such as `bob` is a body too, so one without a header must have a `$` or a `!`. That being so, the letters
    // of many states are allowed in a single row too, which the `$` put in front achieves.
    let is_body = name.contains(['$', '!']) && rle::is_bare_body(&format!("${name}"));
    let is_rle = is_body || rle::is_header(name);
    is_rle.then(|| if name.contains('!') { name.to_owned() } else { format!("{name}!") })
}

fn without_extension(name: &str) -> &str {
    match name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.') {
        Some((stem, extension)) if EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)) => stem,
        _ => name,
    }
}

/// The error for a name that nothing has, with the names that may have been meant.
fn not_found(argument: &str) -> Error {
    let path = Path::new(argument);
    let file_name = path.file_name().and_then(|name| name.to_str()).unwrap_or(argument);
    // With a folder in it, the argument cannot mean a built-in pattern.
    let is_bare = file_name == argument;
    let builtins = if is_bare { BuiltinPattern::all().map(|entry| entry.name()).collect() } else { Vec::new() };
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().take(MAX_COMPARED_FILES);
    let files: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();

    let hint = match similar_names(without_extension(file_name), &builtins, &files)[..] {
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

/// The built-in patterns whose names contain all the words that were typed, or else the built-in or file that is spelled most like it.
///
/// Files are compared without their extensions, since a shared `.rle` makes any two short names look alike.
fn similar_names<'a>(typed: &str, builtins: &[&'a str], files: &'a [String]) -> Vec<&'a str> {
    // One or two letters are a part of too many names.
    if typed.len() > 2 {
        let words = Vec::from_iter(typed.split([' ', '-', '_']).map(library::plain_name));
        let contains_part = |name: &&str| words.iter().all(|word| library::plain_name(name).contains(word));
        let containing: Vec<_> = builtins.iter().copied().filter(contains_part).take(MAX_SUGGESTED).collect();
        if !containing.is_empty() {
            return containing;
        }
    }
    let stems = files.iter().filter(|file| without_extension(file) != *file).map(|file| without_extension(file));
    Vec::from_iter(nearest_name(typed, builtins.iter().copied().chain(stems)))
}
