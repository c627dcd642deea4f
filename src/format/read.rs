//! From a file's bytes to its pattern, in whichever format it has.

use super::common::lines::Lines;
use super::common::metadata::Metadata;
use super::common::options::ReadOptions;
use super::input::archive;
use super::input::bytes::{self, Input};
use super::own_rule::{self, PastedRules};
use super::{INPUT_FORMATS, detect, macrocell, picture, plain};
use crate::base::text::{decode, decoding_bytes};
use crate::base::{Budget, Buffer, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::store::Body;

/// As [`parse`], for a file that has not been read into memory.
pub(super) fn parse_input(input: Input<'_>, member: Option<&str>, options: &ReadOptions) -> Result<Pattern> {
    if !input.is_long_macrocell() || member.is_some() || options.is_for_picture() {
        return parse(&input.read_whole()?, member, options);
    }
    let mut metadata = Metadata::new(options);
    let body = read_macrocell_in_pieces(input, &mut metadata)?;
    own_rule::find_in_comments(&mut metadata);
    Ok(metadata.finish(body))
}

fn read_macrocell_in_pieces(input: Input<'_>, metadata: &mut Metadata) -> Result<Body> {
    let mut reader = macrocell::Reader::new()?;
    let mut lines_read = 0;
    // A rule that is pasted into the file must be seen whole, so the text is kept from the piece in which one begins.
    let mut kept = Buffer::new(&Budget::process());
    input.for_each_piece(|piece| {
        let _memory = Budget::process().reserve(decoding_bytes(piece))?;
        let text = decode(piece).map_err(|error| error.map_line(|line| Some(lines_read + line)))?;
        if !kept.is_empty() || own_rule::has_pasted_rule(&text) {
            return kept.room_for(piece.len()).map(|kept| kept.extend_from_slice(piece));
        }
        let mut lines = Lines { rest: &text, number: lines_read + 1 };
        reader.read_lines(&mut lines, metadata)?;
        lines_read = lines.number - 1;
        Ok(())
    })?;
    if kept.is_empty() {
        return reader.finish(metadata);
    }
    // The signature and empty lines stand for what has been read, so that the others keep their numbers.
    let _memory = Budget::process().reserve((lines_read + kept.len()) as f64 + decoding_bytes(&kept))?;
    let signature = if lines_read > 0 { macrocell::SIGNATURE } else { "" };
    let text = [signature, &"\n".repeat(lines_read), &decode(&kept)?].concat();
    let pasted = PastedRules::split(&text)?;
    let rest = pasted.as_ref().map_or(&text, |pasted| &pasted.rest);
    reader.read_lines(&mut Lines::new(&rest[signature.len()..]), metadata)?;
    let body = reader.finish(metadata)?;
    pasted.map_or(Ok(()), |pasted| pasted.attach(metadata))?;
    Ok(body)
}

/// Reads a file, or the `member` of a zip archive.
pub(super) fn parse(file: &[u8], member: Option<&str>, options: &ReadOptions) -> Result<Pattern> {
    let mut metadata = Metadata::new(options);
    let body = if archive::is_archive(file) {
        metadata.source.has_more = true;
        archive::read(file, member, &mut metadata, read_content)?
    } else if member.is_some() {
        return Err(Error::input("a file that is no zip archive is in the place of its folder"));
    } else {
        read_content(file, &mut metadata)?
    };
    own_rule::find_in_comments(&mut metadata);
    Ok(metadata.finish(body))
}

/// Reads a file that is no archive, though it may be gzipped.
fn read_content(file: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let unpacked = bytes::unpack(file)?;
    let content = unpacked.as_deref().unwrap_or(file);
    if metadata.options.is_for_picture() && !picture::is_picture(content) {
        return Err(Error::usage("only a picture can be resized, dithered or cut at a brightness, and this is none"));
    }
    if let Some(read) = INPUT_FORMATS.iter().find_map(|format| format.reader_for_bytes(content)) {
        return read(content, metadata);
    }
    let _memory = Budget::process().reserve(decoding_bytes(content))?;
    let text = decode(content)?;
    let Some(pasted) = PastedRules::split(&text)? else { return read_text(&text, metadata) };
    let body = read_text(&pasted.rest, metadata)?;
    pasted.attach(metadata)?;
    Ok(body)
}

/// Reads text in the first of these ways that applies:
///
/// 1. in the format that a signature or a header announces;
/// 2. as a grid of the marks that the user gave;
/// 3. as tidy plaintext, or as RLE without a header;
/// 4. in the one way that `plain` finds to explain it.
fn read_text(text: &str, metadata: &mut Metadata) -> Result<Body> {
    detect::refuse_foreign(text)?;
    // The formats of Life programs are tried on a copy, so that a failed attempt leaves no notes or warnings behind.
    let mut attempt = metadata.clone();
    let detected = detect::find_pattern(text, &mut attempt);
    let is_announced = detected.as_ref().is_ok_and(|detected| detected.is_announced);
    let lines = detect::first_block(Lines::new(text), metadata);
    if !is_announced && let Some(outcome) = plain::read_with_given_marks(lines.clone(), metadata) {
        return outcome;
    }
    match detected.and_then(|detected| (detected.read)(detected.place, &mut attempt)) {
        Ok(body) => {
            *metadata = attempt;
            Ok(body)
        }
        Err(error) if is_announced || error.is_out_of_memory() => Err(error),
        Err(error) => plain::read(lines, metadata, error),
    }
}
