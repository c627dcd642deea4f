//! Reading a file's content in whichever format it has.

use super::common::lines::Lines;
use super::common::metadata::Metadata;
use super::common::options::ReadOptions;
use super::detect::{self, Syntax};
use super::input::{archive, bytes};
use super::own_rule::{self, PastedRules};
use super::plain::{grid, guess};
use super::{apgcode, life_1, macrocell, mcell, npy, picture, plaintext, rle};
use crate::base::{Budget, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::store::Body;

/// Reads a file, or the `member` of a zip archive.
pub(super) fn parse(bytes: &[u8], member: Option<&str>, options: &ReadOptions) -> Result<Pattern> {
    let mut metadata = Metadata { options: options.clone(), ..Metadata::default() };
    let body = if archive::is_archive(bytes) {
        archive::read(bytes, member, &mut metadata, read_content)?
    } else if member.is_some() {
        return Err(Error::input("a file that is no zip archive is in the place of its folder"));
    } else {
        read_content(bytes, &mut metadata)?
    };
    own_rule::find_in_comments(&mut metadata);
    Ok(metadata.finish(body))
}

fn read_content(bytes: &[u8], metadata: &mut Metadata) -> Result<Body> {
    let unpacked = bytes::unpack(bytes)?;
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    if let Some(format) = picture::detect(bytes) {
        return picture::read(bytes, format, metadata);
    }
    if metadata.options.width.is_some() || metadata.options.cut.is_some() {
        return Err(Error::usage("only a picture can be resized, dithered or cut at a brightness, and this is none"));
    }
    if npy::is_npy(bytes) {
        return npy::read(bytes, metadata);
    }
    let _memory = Budget::process().reserve(crate::base::text::decoding_bytes(bytes))?;
    let text = crate::base::text::decode(bytes)?;
    let Some(pasted) = PastedRules::split(&text)? else { return read_text(&text, metadata) };
    let body = read_text(&pasted.rest, metadata)?;
    pasted.attach(metadata).map(|()| body)
}

/// The formats of Life programs come first. Others are guessed only where those find no cells.
fn read_text(text: &str, metadata: &mut Metadata) -> Result<Body> {
    let (lines, untouched) = (detect::first_block(Lines::new(text)), metadata.clone());
    let found = detect::find_pattern(text, metadata);
    let is_announced = found.as_ref().is_ok_and(|(syntax, found)| syntax.is_announced(found));
    if let Some(format) = metadata.options.format.filter(|_| !is_announced) {
        *metadata = untouched;
        return guess::read_as(format, lines, metadata);
    }
    if !is_announced && metadata.options.marks.is_some_and(|marks| grid::has_marks(lines.clone(), marks)) {
        *metadata = untouched;
        return grid::read(lines, metadata);
    }
    let was_recognised = found.is_ok();
    let usual = found.and_then(|(syntax, found)| {
        let read = match syntax {
            Syntax::Rle => rle::read,
            Syntax::Plaintext => plaintext::read,
            Syntax::Life1 => life_1::read,
            Syntax::Macrocell => macrocell::read,
            Syntax::MCell => mcell::read,
            Syntax::Apgcode => apgcode::read,
        };
        read(found, metadata)
    });
    if is_announced || usual.as_ref().map_or_else(Error::is_out_of_memory, |body| !body.cells().population().is_zero())
    {
        return usual;
    }
    let Some(read) = guess::reader(lines.clone(), was_recognised)? else { return usual };
    *metadata = untouched;
    read(lines, metadata)
}
