//! The name of an output: of one file, or of a numbered file for each frame.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The most digits that a name may pad its number to. No 64-bit number has more.
const MAX_DIGITS: usize = 20;

/// The name of one file, or of a numbered file for each frame.
#[derive(Clone, Debug)]
pub(crate) enum FileName {
    Single(PathBuf),
    Numbered { before: String, digits: usize, after: String },
}

impl FileName {
    /// The last `%d`, `%4d` or `%04d` stands for the number. `%20d` is text, as it is in a web address.
    pub fn parse(path: &Path) -> Self {
        let text = path.to_str().unwrap_or_default();
        let numbered = text.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let is_padding =
                digits.bytes().all(|digit| digit.is_ascii_digit()) && (digits.len() < 2 || digits.starts_with('0'));
            if !is_padding {
                return None;
            }
            let digits = if digits.is_empty() { 0 } else { digits.parse().ok()? };
            (digits <= MAX_DIGITS).then(|| Self::Numbered { before: text[..at].into(), digits, after: after.into() })
        });
        numbered.unwrap_or_else(|| Self::Single(path.to_owned()))
    }

    pub fn path(&self, frame: u64) -> PathBuf {
        match self {
            Self::Single(path) => path.clone(),
            Self::Numbered { before, digits, after } => format!("{before}{frame:0digits$}{after}").into(),
        }
    }
}

impl Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single(path) => path.display().fmt(f),
            Self::Numbered { before, digits: 0, after } => write!(f, "{before}%d{after}"),
            Self::Numbered { before, digits, after } => write!(f, "{before}%0{digits}d{after}"),
        }
    }
}

/// Every number that a name may have been given at the start of `text`. A digit may also belong to the rest of the
/// name, so `120.png` gives 1, 12 and 120.
pub(crate) fn leading_numbers(text: &str) -> impl Iterator<Item = u64> {
    let digits = text.bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit).count();
    (1..=digits).filter_map(|length| text[..length].parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_printf_numbers_are_replaced() {
        let cases = [
            ("f/%d.png", "f/12.png"),
            ("f%04d.png", "f0012.png"),
            ("50%/%3d/a.rle", "50%/012/a.rle"),
            ("50%-old.png", "50%-old.png"),
            ("%999999d.png", "%999999d.png"),
            ("My%20documents/%d.png", "My%20documents/12.png"),
            ("my%20demo.png", "my%20demo.png"),
            ("%+4d.png", "%+4d.png"),
        ];
        for (template, twelfth) in cases {
            assert_eq!(FileName::parse(Path::new(template)).path(12), Path::new(twelfth));
        }
    }
}
