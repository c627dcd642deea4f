//! Zip archives: one pattern, with the rule files beside it. Nothing is unpacked to disk.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use super::bytes;
use crate::base::text::{decode, excerpt, one_line};
use crate::base::{Buffer, Error, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::reader::{MAX_BYTES, too_large};
use crate::format::own_rule;
use crate::pattern::store::Body;
use crate::rule::split_suffix;

/// The extensions of patterns, and then those that count only if there are none of the first.
const EXTENSIONS: [&[&str]; 2] = [
    &["rle", "cells", "lif", "life", "l", "mc", "mcl", "csv", "tsv", "json", "npy"],
    &["txt", "png", "gif", "bmp", "pbm", "jpg", "jpeg", "webp"],
];

const MAX_NAMED: usize = 8;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(in crate::format) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Reads the `wanted` member, or else the only pattern.
pub(in crate::format) fn read(
    bytes: &[u8],
    wanted: Option<&str>,
    metadata: &mut Metadata,
    read_member: fn(&[u8], &mut Metadata) -> Result<Body>,
) -> Result<Body> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(failure)?;
    // macOS adds a hidden file for each real one.
    let is_file =
        |name: &String| !name.ends_with('/') && !name.starts_with("__MACOSX/") && !file_name(name).starts_with('.');
    let names: Vec<_> = archive.file_names().flatten().map(String::from).filter(is_file).collect();
    let member = choose(&names, wanted)?;
    let in_member =
        |error: Error| if wanted.is_some() { error } else { error.prefixed(format_args!("in {}", excerpt(member))) };
    let body = content(&mut archive, member).and_then(|bytes| read_member(&bytes, metadata)).map_err(in_member)?;

    let rule = metadata.source.rule.as_ref().map(|(rule, _)| split_suffix(rule).0.to_owned()).unwrap_or_default();
    for (extension, section) in [("rule", ""), ("table", "@TABLE\n"), ("tree", "@TREE\n")] {
        if let Some(name) =
            names.iter().find(|name| file_name(name).eq_ignore_ascii_case(&format!("{rule}.{extension}")))
        {
            let bytes = content(&mut archive, name)?;
            let kept = decode(&bytes).and_then(|text| own_rule::keep(&rule, &format!("{section}{text}"), metadata));
            if kept.map_err(|error| error.prefixed(format_args!("in {}", excerpt(name))))? {
                break;
            }
        }
    }
    Ok(body)
}

fn choose<'a>(names: &'a [String], wanted: Option<&str>) -> Result<&'a str> {
    let with = |extensions: &&[&str]| -> Vec<_> {
        let is_pattern = |name: &&String| {
            name.trim_end_matches(".gz")
                .rsplit_once('.')
                .is_some_and(|(_, found)| extensions.contains(&&*found.to_lowercase()))
        };
        names.iter().filter(is_pattern).collect()
    };
    let patterns = EXTENSIONS.iter().map(with).find(|found| !found.is_empty()).unwrap_or_default();
    let listed: Vec<_> = patterns.iter().take(MAX_NAMED).map(|name| format!("{name:?}")).collect();
    let listed = listed.join(", ") + if patterns.len() > MAX_NAMED { " and more" } else { "" };
    if let Some(wanted) = wanted {
        let mut alike = names.iter().filter(|name| file_name(name) == wanted);
        let found = names.iter().find(|name| *name == wanted).or(alike.next().filter(|_| alike.next().is_none()));
        return found
            .map(String::as_str)
            .ok_or_else(|| Error::input(format!("the zip archive has no such member; it has {listed}")));
    }
    match patterns[..] {
        [only] => Ok(only),
        [] => Err(Error::input("the zip archive holds no pattern file")),
        _ => Err(Error::input(format!(
            "the zip archive holds {} patterns, {listed}; name one, as in archive.zip/member.rle",
            patterns.len()
        ))),
    }
}

fn file_name(member: &str) -> &str {
    member.rsplit(['/', '\\']).next().unwrap_or(member)
}

fn content(archive: &mut Archive<'_>, name: &str) -> Result<Buffer<u8>> {
    let size = archive.by_name(name).map_err(failure)?.size();
    if size > MAX_BYTES as u64 {
        return Err(too_large("after decompression the member is"));
    }
    // A member may hold more than it says.
    let member = std::io::Read::take(archive.by_name(name).map_err(failure)?, size + 1);
    let bytes = bytes::read_stream(member, size as usize)?;
    if bytes.len() as u64 == size {
        Ok(bytes)
    } else {
        Err(Error::input("the zip archive is damaged: a member has not the size that it states"))
    }
}

fn failure(error: ZipError) -> Error {
    let cause = one_line(&error);
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::InvalidPassword => {
            Error::input(format!("life cannot open this zip archive ({cause}); unpack it"))
        }
        _ => Error::input(format!("the zip archive is damaged or cut short ({cause}); fetch it again")),
    }
}
