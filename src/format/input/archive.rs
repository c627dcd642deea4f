//! Zip archives: one pattern, with the rule files beside it. Nothing is unpacked to disk.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::bytes::Input;
use crate::base::text::{decode, excerpt, one_line};
use crate::base::{Buffer, Error, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::reader::{BinaryReader, InputFormat, MAX_FILE_BYTES, not_a_pattern, too_large};
use crate::format::{INPUT_FORMATS, own_rule};
use crate::pattern::store::Body;

/// An error lists no more of an archive's patterns than this.
const MAX_LISTED: usize = 8;

/// The extensions of Golly's rule files, the preferred one first. A file of the two older kinds holds a single section
/// of a `.rule` file, and is read with that section's heading put before it.
const RULE_FILES: [(&str, &str); 3] = [("rule", ""), ("table", "@TABLE\n"), ("tree", "@TREE\n")];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// An archive begins with its first member, or with the end of its directory if it has no members.
pub(in crate::format) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Reads the `wanted` member, or else the only pattern, with `read_member`.
pub(in crate::format) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
    metadata: &mut Metadata,
    read_member: BinaryReader,
) -> Result<Body> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(failure)?;
    let names: Vec<_> = archive.file_names().flatten().map(String::from).filter(|name| is_visible_file(name)).collect();
    let member = match wanted {
        Some(wanted) => find_member(&names, wanted)?,
        None => only_pattern(&names)?,
    };
    let body = match content(&mut archive, member).and_then(|bytes| read_member(&bytes, metadata)) {
        Ok(body) => body,
        // A member that the user named is a part of the path, which the error will have anyway.
        Err(error) if wanted.is_some() => return Err(error),
        Err(error) => return Err(in_member(error, member)),
    };
    attach_rule(&mut archive, &names, metadata)?;
    Ok(body)
}

/// macOS adds a hidden file under `__MACOSX/` for each real one.
fn is_visible_file(member: &str) -> bool {
    !member.ends_with('/') && !member.starts_with("__MACOSX/") && !file_name(member).starts_with('.')
}

fn file_name(member: &str) -> &str {
    member.rsplit(['/', '\\']).next().unwrap_or(member)
}

/// The member with this path, or else the only one with this file name.
fn find_member<'a>(names: &'a [String], wanted: &str) -> Result<&'a str> {
    if let Some(exact) = names.iter().find(|name| *name == wanted) {
        return Ok(exact);
    }
    let alike: Vec<_> = names.iter().filter(|name| file_name(name) == wanted).collect();
    match alike[..] {
        [only] => Ok(only),
        _ => Err(Error::input(format!("the zip archive has no such member; it has {}", list(&patterns(names))))),
    }
}

fn only_pattern(names: &[String]) -> Result<&str> {
    if names.iter().any(|name| ["[Content_Types].xml", "content.xml"].contains(&name.as_str())) {
        return Err(not_a_pattern("this is a spreadsheet or a document of an office program; save it as CSV or text"));
    }
    match patterns(names)[..] {
        [only] => Ok(only),
        [] => Err(Error::input("the zip archive holds no pattern file")),
        ref several => Err(Error::input(format!(
            "the zip archive holds {} patterns, {}; name one, as in archive.zip/member.rle",
            several.len(),
            list(several)
        ))),
    }
}

/// The members that seem to be patterns, by their extensions.
fn patterns(names: &[String]) -> Vec<&str> {
    let sure = with_extensions(names, |format| format.extensions);
    if sure.is_empty() { with_extensions(names, |format| format.doubtful_extensions) } else { sure }
}

fn with_extensions(names: &[String], extensions_of: fn(&InputFormat) -> &[&str]) -> Vec<&str> {
    let has_one = |name: &&str| {
        let Some((_, extension)) = name.trim_end_matches(".gz").rsplit_once('.') else { return false };
        INPUT_FORMATS.iter().flat_map(extensions_of).any(|known| known.eq_ignore_ascii_case(extension))
    };
    names.iter().map(String::as_str).filter(has_one).collect()
}

fn list(members: &[&str]) -> String {
    let quoted: Vec<_> = members.iter().take(MAX_LISTED).map(|name| format!("{name:?}")).collect();
    quoted.join(", ") + if members.len() > MAX_LISTED { " and more" } else { "" }
}

/// Gives the pattern the archive's rule file of the name that it asks for, if there is one with transitions.
fn attach_rule(archive: &mut Archive<'_>, names: &[String], metadata: &mut Metadata) -> Result<()> {
    let Some(rule) = metadata.rule_name() else { return Ok(()) };
    for (extension, heading) in RULE_FILES {
        let wanted = format!("{rule}.{extension}");
        let Some(member) = names.iter().find(|name| file_name(name).eq_ignore_ascii_case(&wanted)) else { continue };
        let bytes = content(archive, member)?;
        let was_kept = decode(&bytes).and_then(|text| own_rule::keep(&rule, &format!("{heading}{text}"), metadata));
        if was_kept.map_err(|error| in_member(error, member))? {
            break;
        }
    }
    Ok(())
}

fn content(archive: &mut Archive<'_>, name: &str) -> Result<Buffer<u8>> {
    let member = archive.by_name(name).map_err(failure)?;
    let size = member.size();
    if size > MAX_FILE_BYTES as u64 {
        return Err(too_large("after decompression the member is"));
    }
    // A member may hold more than it states. Reading one byte more shows that, without unpacking the rest.
    let bytes = Input::new(member.take(size + 1), size)?.read_whole()?;
    if bytes.len() as u64 != size {
        return Err(Error::input("the zip archive is damaged: a member has not the size that it states"));
    }
    Ok(bytes)
}

fn in_member(error: Error, member: &str) -> Error {
    error.prefixed(format_args!("in {}", excerpt(member)))
}

fn failure(error: ZipError) -> Error {
    let cause = one_line(&error);
    match error {
        ZipError::CompressionMethodNotSupported(number) => {
            // The numbers are those of section 4.4.5 of the format's specification.
            let method = match number {
                9 => "Deflate64",
                12 => "bzip2",
                14 => "LZMA",
                93 => "zstd",
                95 => "xz",
                98 => "PPMd",
                _ => "a rare method",
            };
            Error::input(format!(
                "the zip archive is packed with {method}, which life does not unpack; unpack it first"
            ))
        }
        ZipError::UnsupportedArchive(_) | ZipError::InvalidPassword => {
            Error::input(format!("life cannot open this zip archive ({cause}); unpack it"))
        }
        _ => Error::input(format!("the zip archive is damaged or cut short ({cause}); fetch it again")),
    }
}
