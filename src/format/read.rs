//! From a file's bytes to its pattern, in whichever format it has.

use super::common::lines::Lines;
use super::common::metadata::Metadata;
use super::common::options::ReadOptions;
use super::input::archive;
use super::input::bytes::{self, Input};
use super::own_rule::{self, PastedRules};
use super::plain::{grid, guess};
use super::{INPUT_FORMATS, detect, macrocell, picture};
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
        let text = decode(piece).map_err(|error| error.after_lines(lines_read))?;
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
/// 2. as the user's options say, if they name a format or the marks of a grid;
/// 3. as plaintext or RLE without a header, if that gives any live cell;
/// 4. in the format of `plain` that fits best.
///
/// If none of them does, the outcome of the third stands, which is an error or an empty pattern.
fn read_text(text: &str, metadata: &mut Metadata) -> Result<Body> {
    // The formats of Life programs are tried on a copy, so that a failed attempt leaves no notes or warnings behind.
    let mut attempt = metadata.clone();
    let detected = detect::find_pattern(text, &mut attempt);
    let is_announced = detected.as_ref().is_ok_and(|detected| detected.is_announced);
    let lines = detect::first_block(Lines::new(text));
    if !is_announced {
        if let Some(format) = metadata.options.format {
            return guess::read_as(format, lines, metadata);
        }
        if metadata.options.marks.is_some_and(|marks| grid::has_marks(lines.clone(), marks)) {
            return grid::read(lines, metadata);
        }
    }
    let was_detected = detected.is_ok();
    let outcome = detected.and_then(|detected| (detected.read)(detected.place, &mut attempt));
    let is_final = is_announced
        || match &outcome {
            Ok(body) => !body.cells().population().is_zero(),
            Err(error) => error.is_out_of_memory(),
        };
    if !is_final && let Some(read) = guess::reader(lines.clone(), was_detected)? {
        return read(lines, metadata);
    }
    *metadata = attempt;
    outcome
}
