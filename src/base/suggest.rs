//! Choices that users make by name: finding the one that was typed, or suggesting the nearest.

use super::{Error, Result};

/// A name is suggested only if at least this share of it agrees with what was typed.
const LEAST_LIKENESS: f64 = 0.55;

/// A choice that users make by a word, such as an [`EngineKind`](crate::EngineKind) or a [`Flip`](crate::Flip).
///
/// ```
/// use life::{Flip, Keyword};
///
/// assert_eq!(Flip::all().map(Flip::name).collect::<Vec<_>>(), ["x", "y"]);
/// assert_eq!(Flip::named("Y"), Some(Flip::Y));
/// ```
pub trait Keyword: strum::VariantArray + Copy + Into<&'static str> {
    /// Every choice.
    fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// The word for this choice, in lower case.
    fn name(self) -> &'static str {
        self.into()
    }

    /// The choice with this word, in any case.
    fn named(word: &str) -> Option<Self> {
        Self::all().find(|choice| choice.name().eq_ignore_ascii_case(word))
    }
}

impl<T: strum::VariantArray + Copy + Into<&'static str>> Keyword for T {}

/// As [`find_named`], among all the choices of a type.
pub(crate) fn find_keyword<T: Keyword>(what: &str, typed: &str) -> Result<T> {
    find_named(what, typed, T::VARIANTS, |choice| choice.name())
}

/// The known name that `typed` was most likely meant to be, if any is close.
pub(crate) fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The choice with this name, in any case. Failing that, the error suggests the nearest name or lists them all.
pub(crate) fn find_named<T: Copy>(what: &str, typed: &str, choices: &[T], name: fn(&T) -> &'static str) -> Result<T> {
    if let Some(choice) = choices.iter().find(|choice| name(choice).eq_ignore_ascii_case(typed.trim())) {
        return Ok(*choice);
    }
    let names: Vec<_> = choices.iter().map(name).collect();
    Err(Error::usage(match nearest_name(typed, names.iter().copied()) {
        Some(name) => format!("there is no {what} {typed:?}; did you mean {name}?"),
        None => format!("there is no {what} {typed:?}; choose from {}", names.join(", ")),
    }))
}
