//! Text as people save it, made plain for every reader of patterns and rules.

use std::borrow::Cow;

use anstyle_parse::state::{Action, State, state_change};

use super::{Error, Result};

/// DOS marked the end of a text file with this character.
const CONTROL_Z: char = '\x1a';
const ESCAPE: char = '\x1b';

/// An [`excerpt`] has at most this many characters.
const EXCERPT_LENGTH: usize = 40;

/// The text in `bytes`, with `\n` between its lines, plain spaces for odd ones, and without invisible characters and
/// a terminal's colour codes. Lines keep their numbers.
///
/// The bytes are UTF-8, or UTF-16 after a byte-order mark. Invalid ones become U+FFFD, which does no harm in a comment.
/// The only error is a NUL within the text.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Nearly every large file is tidy already, and is neither copied nor walked by character.
    if is_tidy(text.as_bytes()) { Ok(text) } else { tidy(&text).map(Cow::Owned) }
}

/// The most memory that [`decode`] takes for these bytes.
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

/// Within a block there is no early exit, so that the compiler checks a vector of bytes at a time.
fn is_tidy(bytes: &[u8]) -> bool {
    bytes.chunks(1024).all(|block| block.iter().fold(true, |tidy, &byte| tidy & is_plain(byte)))
}

/// The start of some text from a file, quoted so that it is safe to print in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_LENGTH) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Another library's error as a part of a message: on one line, and safe to print.
pub(crate) fn one_line(error: &impl std::fmt::Display) -> String {
    error.to_string().replace(char::is_control, " ").trim_end().to_owned()
}

/// A user's text in a form that any line can hold, and from which [`unquoted`] gets back every character. Plain words
/// stay as they are, and all else becomes a JSON string.
pub(crate) fn quoted_if_needed(text: &str) -> String {
    let is_visible = |sign: char| sign.is_ascii_graphic() || sign == ' ' || sign.is_alphanumeric();
    if !text.is_empty() && text.trim() == text && !text.starts_with('"') && text.chars().all(is_visible) {
        return text.to_owned();
    }
    let spelled = |sign: char| match sign {
        '"' | '\\' => format!("\\{sign}"),
        _ if is_visible(sign) => sign.to_string(),
        _ => sign.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    format!("\"{}\"", text.chars().map(spelled).collect::<String>())
}

/// The text that [`quoted_if_needed`] has spelled so.
pub(crate) fn unquoted(spelled: &str) -> String {
    let spelled = spelled.trim();
    serde_json::from_str(spelled).unwrap_or_else(|_| spelled.to_owned())
}

/// As [`one_line`] for a fault in JSON, but without its line and column, which the caller gives in its own terms.
pub(crate) fn json_fault(error: &serde_json::Error) -> String {
    one_line(error).split(" at line ").next().unwrap_or_default().to_owned()
}

fn is_plain(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t')
}

fn tidy(text: &str) -> Result<String> {
    let mut rest = without_padding(text);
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
            ESCAPE => match after_color_code(rest) {
                Some(after) => rest = after,
                None => tidy.push(odd),
            },
            '\r' if rest.starts_with('\n') => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            // These cannot be seen: the soft hyphen, spaces of no width, and marks for the direction of writing.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' => {}
            // A byte-order mark lies within the text where two files were joined.
            '\u{feff}' => {}
            space if space.is_whitespace() => tidy.push(' '),
            other => tidy.push(other),
        }
    }
}

/// The text without the Ctrl-Z and the NULs with which old systems ended a file and filled its last block.
fn without_padding(text: &str) -> &str {
    let unpadded = text.trim_end_matches(['\0', CONTROL_Z]);
    // A file of nothing but NULs is binary data, and not an empty text.
    let text = if unpadded.is_empty() { text } else { unpadded };
    match text.split_once(CONTROL_Z) {
        Some((before, after)) if after.trim().is_empty() => before,
        _ => text,
    }
}

/// Given the text after an escape character, skips a code that sets a colour (`[32m`) or erases the line (`[K`).
///
/// Any other code gives `None`, and stays in the text for a reader to refuse. It may move the cursor or swallow the
/// next letter, so that dropping it would shift cells without a word.
fn after_color_code(text: &str) -> Option<&str> {
    let mut state = State::Escape;
    for (at, byte) in text.bytes().enumerate() {
        match state_change(state, byte) {
            (_, Action::CsiDispatch) if matches!(byte, b'm' | b'K') => return Some(&text[at + 1..]),
            (next @ (State::CsiEntry | State::CsiParam), _) => state = next,
            (_, Action::Param) => {}
            _ => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;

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
    fn rare_encodings_are_refused() {
        let encodings: [Vec<u8>; 2] = [
            TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("\u{feff}{TEXT}").chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
        ];
        for bytes in encodings {
            let error = decode(&bytes).unwrap_err();
            assert!(error.kind() == ErrorKind::Input && error.to_string().contains("UTF-8"));
        }
    }

    #[test]
    fn invalid_bytes_are_replaced() {
        assert_eq!(decode(b"#C tr\xe8s\no!\n").unwrap(), "#C tr\u{fffd}s\no!\n");
    }

    #[test]
    fn every_line_end_becomes_one_newline() {
        for end in ["\r", "\r\n", "\u{2028}"] {
            assert_eq!(decode(TEXT.replace('\n', end).as_bytes()).unwrap(), TEXT, "{end:?}");
        }
    }

    #[test]
    fn drops_what_cannot_be_seen() {
        assert_eq!(decode("a\u{a0}b\u{200b}c\u{3000}\n\x1a\r\n".as_bytes()).unwrap(), "a bc \n");
        assert_eq!(decode(b"o!\n\x1a\x1a\x1a\x1a\x1a\x1a\x1a\0\0\0\0\0\0\0\0").unwrap(), "o!\n");
    }

    #[test]
    fn drops_colour_codes_and_no_other_escapes() {
        assert_eq!(decode(b"\x1b[1;32mo\x1b[38:5:208mb\x1b[m\x1b[K\n").unwrap(), "ob\n");
        for text in ["o\x1b[3Co", "o\x1bo", "\x1b]0;title\no", "\x1b[3\nm", "\x1b[é", "o\x1b["] {
            assert_eq!(decode(text.as_bytes()).unwrap(), text);
        }
    }

    #[test]
    fn refuses_binary_data_at_the_line_of_its_first_nul() {
        let every_byte: Vec<u8> = (0..=255).collect();
        for (bytes, line) in [(&every_byte[..], 1), (b"one\ntwo\0three", 2), (&[0; 2000], 1)] {
            assert_eq!(decode(bytes).unwrap_err().line(), Some(line));
        }
    }
}
