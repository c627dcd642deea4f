//! Text as people save it, made plain for every reader of patterns and rules.

use std::borrow::Cow;

use crate::error::{Error, Result};

/// DOS ended text files with this.
const CONTROL_Z: u8 = 0x1a;

/// How many bytes are looked at to tell text from other data.
const SAMPLE: usize = 1024;

/// The most text that is converted from another encoding, in which it may grow threefold.
const MOST_CONVERTED: usize = 1 << 28;

/// The text in `bytes`, with `\n` between its lines and no odd or invisible spaces.
///
/// UTF-8, UTF-16 and UTF-32 are read with or without a byte-order mark. A byte that is not UTF-8 is
/// taken for Windows-1252, which includes Latin-1. Lines keep their numbers.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if is_binary(bytes) {
        return Err(Error::input("this is binary data, not text in any format that life reads"));
    }
    let text = match Wide::detect(bytes) {
        Some(wide) => Cow::Owned(wide.decode(bytes)?),
        None => decode_narrow(bytes)?,
    };
    // Nearly every large file is tidy already, and is neither copied nor walked by character.
    let is_tidy = |block: &[u8]| block.iter().fold(true, |tidy, &byte| tidy & is_plain(byte));
    if text.as_bytes().chunks(SAMPLE).all(is_tidy) { Ok(text) } else { tidy(&text).map(Cow::Owned) }
}

/// Whether data that starts with these bytes is surely not text.
pub(crate) fn is_binary(start: &[u8]) -> bool {
    let sample = &start[..start.len().min(SAMPLE)];
    let unpadded =
        sample.iter().rposition(|&byte| byte != 0 && byte != CONTROL_Z).map_or(sample, |last| &sample[..last]);
    let controls = unpadded.iter().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    controls > 4 + unpadded.len() / 20 && Wide::detect(sample).is_none()
}

/// The start of some text from a file, quoted so that it is safe to print in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t')
}

/// An encoding with several bytes to each unit.
#[derive(Clone, Copy)]
struct Wide {
    size: usize,
    big_endian: bool,
}

impl Wide {
    /// Without a byte-order mark, the zero bytes of ASCII characters give the encoding away.
    fn detect(bytes: &[u8]) -> Option<Self> {
        let encodings = [(4, false), (4, true), (2, false), (2, true)];
        encodings.map(|(size, big_endian)| Self { size, big_endian }).into_iter().find(|wide| {
            let sample = || wide.units(bytes).take(64);
            let ascii = sample().filter(|&unit| u8::try_from(unit).is_ok_and(|byte| is_plain(byte) || byte == b'\r'));
            sample().next() == Some(0xfeff) || ascii.count() * 2 > sample().count().max(2)
        })
    }

    fn units(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        let append = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        bytes
            .chunks_exact(self.size)
            .map(move |unit| if self.big_endian { unit.iter().fold(0, append) } else { unit.iter().rfold(0, append) })
    }

    fn decode(self, bytes: &[u8]) -> Result<String> {
        check_convertible(bytes)?;
        // A shell's `echo` adds a newline of one byte.
        if !bytes[bytes.len() - bytes.len() % self.size..].iter().all(u8::is_ascii_whitespace) {
            return Err(Error::input(format!("the UTF-{} text is cut short inside a character", self.size * 8)));
        }
        let or_unknown = |character: Option<char>| character.unwrap_or(char::REPLACEMENT_CHARACTER);
        Ok(match self.size {
            2 => {
                char::decode_utf16(self.units(bytes).map(|unit| unit as u16)).map(Result::ok).map(or_unknown).collect()
            }
            _ => self.units(bytes).map(char::from_u32).map(or_unknown).collect(),
        })
    }
}

fn check_convertible(bytes: &[u8]) -> Result<()> {
    if bytes.len() <= MOST_CONVERTED {
        return Ok(());
    }
    Err(Error::limit(format!("the limit for text that is not UTF-8 is {} MiB; save it as UTF-8", MOST_CONVERTED >> 20)))
}

fn decode_narrow(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Cow::Borrowed(text));
    }
    check_convertible(bytes)?;
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(windows_1252));
    }
    Ok(Cow::Owned(text))
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    FROM_0X80.chars().nth(usize::from(byte.wrapping_sub(0x80))).unwrap_or(char::from(byte))
}

fn tidy(text: &str) -> Result<String> {
    // The second form is a byte-order mark that an editor took for Latin-1 and saved again.
    let text = text.trim_start_matches('\u{feff}').trim_start_matches("ï»¿");
    let text = text.trim_end_matches(['\0', char::from(CONTROL_Z)]);
    let is_final_mark = |(_, after): &(&str, &str)| after.trim().is_empty();
    let mut rest = text.split_once(char::from(CONTROL_Z)).filter(is_final_mark).map_or(text, |(before, _)| before);
    let mut tidy = String::with_capacity(rest.len());
    loop {
        let plain = rest.bytes().position(|byte| !is_plain(byte)).unwrap_or(rest.len());
        tidy.push_str(&rest[..plain]);
        let mut characters = rest[plain..].chars();
        let Some(odd) = characters.next() else { return Ok(tidy) };
        rest = characters.as_str();
        match odd {
            '\0' => {
                let error = Error::input("found a NUL byte, so the file is damaged or holds binary data");
                return Err(error.at_line(tidy.matches('\n').count() + 1));
            }
            '\x1b' => match after_color_code(rest) {
                Some(after) => rest = after,
                None => tidy.push(odd),
            },
            // CR CR LF is one line end that was converted twice.
            '\r' if rest.starts_with('\n') || rest.starts_with("\r\n") => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' => {}
            '\u{feff}' => {}
            space if space.is_whitespace() => tidy.push(' '),
            other => tidy.push(other),
        }
    }
}

/// Text saved from a terminal has codes such as `[32m` after an escape character.
fn after_color_code(text: &str) -> Option<&str> {
    text.strip_prefix('[')?
        .trim_start_matches(|part: char| part.is_ascii_digit() || part == ';')
        .strip_prefix(['m', 'K'])
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "#C très “vite”\nx = 1\n\no!\n";

    #[test]
    fn reads_every_wide_encoding_with_and_without_a_mark() {
        for text in [TEXT.to_owned(), format!("\u{feff}{TEXT}")] {
            let encodings: [Vec<u8>; 5] = [
                text.clone().into_bytes(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
                text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
            ];
            for bytes in encodings {
                assert_eq!(decode(&bytes).unwrap(), TEXT);
            }
        }
    }

    #[test]
    fn reads_windows_1252() {
        assert_eq!(decode(b"#C tr\xe8s\xa0\x93vite\x94\nx = 1\n\no!\n").unwrap(), TEXT);
    }

    #[test]
    fn every_line_end_becomes_one_newline() {
        for end in ["\r", "\r\n", "\r\r\n", "\u{2028}"] {
            assert_eq!(decode(TEXT.replace('\n', end).as_bytes()).unwrap(), TEXT, "{end:?}");
        }
    }

    #[test]
    fn drops_what_cannot_be_seen() {
        assert_eq!(decode("a\u{a0}b\u{200b}c\u{3000}\n\x1a\r\n".as_bytes()).unwrap(), "a bc \n");
        assert_eq!(decode(b"o!\n\x1a\x1a\x1a\x1a\x1a\x1a\x1a\0\0\0\0\0\0\0\0").unwrap(), "o!\n");
    }

    #[test]
    fn refuses_to_convert_more_than_the_limit() {
        assert!(decode(&vec![0x80; MOST_CONVERTED + 1]).unwrap_err().to_string().contains("256 MiB"));
    }

    #[test]
    fn refuses_binary_data() {
        assert!(decode(&(0..=255).collect::<Vec<u8>>()).unwrap_err().to_string().contains("binary"));
        assert!(decode(b"one\ntwo\0three").unwrap_err().to_string().starts_with("line 2"));
        assert!(decode(&[0; 2000]).unwrap_err().to_string().contains("binary"));
    }
}
