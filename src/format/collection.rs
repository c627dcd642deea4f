//! Names that stand for several patterns: folders, and files with one RLE pattern after another.
//!
//! This only cuts the text. Each piece is then read as any other file is, when its pattern is asked for, so that a
//! damaged piece fails alone and a long file is never in memory as patterns all at once.

use std::io::{self, BufRead};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::common::options::ReadOptions;
use super::input::bytes::{GZIP, Input, unpack};
use super::input::folders::expand_folders;
use super::read::parse;
use super::{macrocell, rle};
use crate::base::files::folder_of;
use crate::base::text::{decode, decoding_bytes};
use crate::base::{Budget, Buffer, Result};
use crate::pattern::Pattern;

/// The name of standard input.
const STDIN: &str = "-";

/// The line with which a rule's table begins, if one is pasted among the patterns.
const RULE_MARK: &str = "@RULE";

/// One of the patterns that a name stands for.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// The name that [`Pattern::open`] takes for the pattern, or for the file that it is in.
    file: String,
    /// Which of several patterns in the file this is, from 1.
    number: Option<usize>,
    /// The content, if it had to be read to tell how many patterns there are, and cannot just be opened again.
    content: Option<Result<Content>>,
}

/// A pattern's share of a file.
#[derive(Clone, Debug)]
struct Content {
    bytes: Arc<Buffer<u8>>,
    own: Range<usize>,
    /// A rule's table that lies elsewhere in the file. It serves every pattern.
    table: Range<usize>,
}

impl Member {
    /// What to call the pattern: its name, followed by `#2` if it is the second of several in a file.
    pub fn name(&self) -> String {
        self.numbered(&self.file)
    }

    /// The name to open, unless the content has been read already.
    pub fn unread_name(&self) -> Option<&str> {
        self.content.is_none().then_some(&self.file)
    }

    /// Reads the pattern. The lines in messages about one of several count from its own first line.
    pub fn open(&self, options: &ReadOptions) -> Result<Pattern> {
        let Some(content) = &self.content else { return Pattern::open_with(&self.file, options) };
        let path = Some(Path::new(&self.file)).filter(|_| self.file != STDIN);
        let name = self.numbered(if path.is_some() { &self.file } else { "standard input" });
        let parsed = content.clone().and_then(|Content { bytes, own, table }| match table.is_empty() {
            true => parse(&bytes[own], None, options),
            false => parse(&[&bytes[own], b"\n", &bytes[table]].concat(), None, options),
        });
        let mut pattern = parsed.map_err(|error| error.in_file(&name))?;
        let source = &mut pattern.source;
        source.warnings = source.warnings.drain(..).map(|warning| warning.in_file(&name)).collect();
        source.file = Some(name);
        source.folder = path.map(|path| folder_of(path).to_owned());
        source.has_more |= self.number.is_some();
        source.set_input(path.map(Path::to_owned));
        Ok(pattern)
    }

    fn numbered(&self, file: &str) -> String {
        self.number.map_or_else(|| file.to_owned(), |number| format!("{file}#{number}"))
    }
}

/// The patterns that these names stand for, in order. Standard input is read if it is among them.
///
/// A file that cannot be read is one member, which gives the error when it is opened.
pub(crate) fn members(names: &[String]) -> Result<Vec<Member>> {
    Ok(expand_folders(names)?.into_iter().flat_map(members_of_file).collect())
}

fn members_of_file(file: String) -> Vec<Member> {
    let one = |content| vec![Member { file: file.clone(), number: None, content }];
    let bytes = match file.as_str() {
        STDIN if may_stdin_be_rle() => match Input::new(io::stdin().lock(), 0).and_then(Input::read_whole) {
            Ok(bytes) => bytes,
            Err(error) => return one(Some(Err(error))),
        },
        // A pipe that has a name is not looked into, since it could then not be opened again.
        name if name != STDIN && Path::new(name).is_file() => match Input::open(Path::new(name)) {
            Ok(input) if !input.is_long_macrocell() => match input.read_whole() {
                Ok(bytes) => bytes,
                Err(_) => return one(None),
            },
            _ => return one(None),
        },
        _ => return one(None),
    };
    match split(&bytes) {
        Ok(Some(contents)) => {
            let member =
                |(content, number)| Member { file: file.clone(), number: Some(number), content: Some(Ok(content)) };
            contents.into_iter().zip(1..).map(member).collect()
        }
        _ if file == STDIN => one(Some(Ok(Content { own: 0..bytes.len(), bytes: bytes.into(), table: 0..0 }))),
        _ => one(None),
    }
}

/// Looks at the first bytes of standard input without taking them. A macrocell file may be too long to read whole, and so
/// may one that is gzipped.
fn may_stdin_be_rle() -> bool {
    let mut stdin = io::stdin().lock();
    stdin.fill_buf().is_ok_and(|start| !start.starts_with(macrocell::SIGNATURE.as_bytes()) && !start.starts_with(GZIP))
}

/// The content of each pattern, if a file has several.
fn split(file: &[u8]) -> Result<Option<Vec<Content>>> {
    let unpacked = unpack(file)?;
    let file = unpacked.as_deref().unwrap_or(file);
    if file.iter().filter(|&&byte| byte == b'!').nth(1).is_none() {
        return Ok(None);
    }
    let _memory = Budget::process().reserve(decoding_bytes(file))?;
    let text = decode(file)?;
    let (starts, table_start) = find_starts(&text);
    if starts.len() < 2 {
        return Ok(None);
    }
    let mut bytes = Buffer::new(&Budget::process());
    bytes.room_for(text.len())?.extend_from_slice(text.as_bytes());
    let bytes = Arc::new(bytes);
    let end_after =
        |place: usize| starts.get(starts.partition_point(|&start| start <= place)).map_or(text.len(), |&end| end);
    let table = table_start.map_or(0..0, |start| start..end_after(start));
    let content = |&start: &usize| {
        let own = start..end_after(start);
        Content { bytes: bytes.clone(), table: if own.contains(&table.start) { 0..0 } else { table.clone() }, own }
    };
    Ok(Some(starts.iter().map(content).collect()))
}

/// Where each RLE pattern of a text begins, and where the first pasted rule does.
///
/// A pattern ends at its `!`, and begins at its header or else its body, together with the comments just above that. The
/// first pattern has all that stands before it.
fn find_starts(text: &str) -> (Vec<usize>, Option<usize>) {
    let mut starts = Vec::new();
    let mut table = None;
    let mut comments = None;
    let mut is_in_pattern = false;
    let mut has_headers = false;
    let mut place = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let start = place;
        place += line.len();
        let line = line.trim();
        if line.starts_with('#') {
            comments.get_or_insert(start);
            continue;
        }
        if line.is_empty() {
            continue;
        }
        let first_line = comments.take().unwrap_or(start);
        if line.starts_with(RULE_MARK) {
            table.get_or_insert(start);
        }
        let is_header = rle::is_header(line);
        // A word such as `boo!` is a body too. It counts only in a file that is nothing but such bodies.
        let is_body = || rle::is_bare_body(line) && (line.contains('$') || !has_headers && line.ends_with('!'));
        if is_header || !is_in_pattern && is_body() {
            starts.push(if starts.is_empty() { 0 } else { first_line });
            is_in_pattern = true;
            has_headers |= is_header;
        }
        is_in_pattern &= !line.contains('!');
    }
    (starts, table)
}
