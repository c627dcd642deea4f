//! Text as people save it, made plain for every reader of patterns and rules.

use std::borrow::Cow;

use super::{Error, Result};

/// DOS ended text files with this.
const CONTROL_Z: char = '\x1a';

/// The text in `bytes`, with `\n` between its lines and no odd or invisible spaces. Lines keep their numbers.
///
/// The text is UTF-8, or UTF-16 after a byte-order mark. Invalid bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Nearly every large file is tidy already, and is neither copied nor walked by character.
    if is_tidy(text.as_bytes()) { Ok(text) } else { tidy(&text).map(Cow::Owned) }
}

/// The most memory that [`decode`] takes.
pub(crate) fn decoding_bytes(bytes: &[u8]) -> f64 {
    // An invalid byte becomes three, and the decoded text is copied once more to tidy it.
    let copies = if is_tidy(bytes) {
        0.0
    } else if str::from_utf8(bytes).is_ok() {
        1.0
    } else {
        4.0
    };
    copies * bytes.len() as f64
}

fn is_tidy(bytes: &[u8]) -> bool {
    bytes.chunks(1024).all(|block| block.iter().fold(true, |tidy, &byte| tidy & is_plain(byte)))
}

/// The start of some text from a file, quoted so that it is safe to print in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Another library's error as a part of a message: on one line, and safe to print.
pub(crate) fn one_line(error: &impl std::fmt::Display) -> String {
    error.to_string().replace(char::is_control, " ").trim_end().to_owned()
}

/// The same for a fault in JSON, without the place, which the caller gives in its own terms.
pub(crate) fn json_fault(error: &serde_json::Error) -> String {
    one_line(error).split(" at line ").next().unwrap_or_default().to_owned()
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t')
}

fn tidy(text: &str) -> Result<String> {
    // This is a byte-order mark that an editor took for Latin-1 and saved again.
    let text = text.trim_start_matches("ï»¿");
    let text = Some(text.trim_end_matches(['\0', CONTROL_Z])).filter(|text| !text.is_empty()).unwrap_or(text);
    let is_final_mark = |(_, after): &(&str, &str)| after.trim().is_empty();
    let mut rest = text.split_once(CONTROL_Z).filter(is_final_mark).map_or(text, |(before, _)| before);
    let mut tidy = String::with_capacity(rest.len());
    loop {
        let plain = rest.bytes().position(|byte| !is_plain(byte)).unwrap_or(rest.len());
        tidy.push_str(&rest[..plain]);
        let mut characters = rest[plain..].chars();
        let Some(odd) = characters.next() else { return Ok(tidy) };
        rest = characters.as_str();
        match odd {
            '\0' => {
                let error = Error::input(
                    "found a NUL byte, so this is binary data or text in a rare encoding; save text as UTF-8",
                );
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
    fn reads_utf_8_and_marked_utf_16() {
        let marked = format!("\u{feff}{TEXT}");
        let encodings: [Vec<u8>; 4] = [
            TEXT.into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in encodings {
            assert_eq!(decode(&bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn rare_encodings_are_refused_with_advice() {
        let encodings: [Vec<u8>; 2] = [
            TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("\u{feff}{TEXT}").chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
        ];
        for bytes in encodings {
            assert!(decode(&bytes).unwrap_err().to_string().contains("as UTF-8"));
        }
    }

    #[test]
    fn invalid_bytes_are_replaced() {
        assert_eq!(decode(b"#C tr\xe8s\no!\n").unwrap(), "#C tr\u{fffd}s\no!\n");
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
    fn refuses_binary_data() {
        assert!(decode(&(0..=255).collect::<Vec<u8>>()).unwrap_err().to_string().contains("binary"));
        assert!(decode(b"one\ntwo\0three").unwrap_err().to_string().starts_with("line 2"));
        assert!(decode(&[0; 2000]).unwrap_err().to_string().contains("binary"));
    }
}
