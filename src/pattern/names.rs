//! What people call objects. Every name comes from the library of built-in patterns, whose entries have their apgcodes.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::library::{BuiltinPattern, plain_name};

/// The common name of the object with this apgcode.
pub(crate) fn common_name(apgcode: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| coded_objects().collect());
    NAMES.get(apgcode).copied()
}

/// The apgcode of the object with this common name, whatever its capitals and punctuation.
pub(crate) fn apgcode_of(name: &str) -> Option<&'static str> {
    let wanted = plain_name(name);
    coded_objects().find(|(_, known)| plain_name(known) == wanted).map(|(code, _)| code)
}

/// The built-in patterns that repeat and have no apgcode, each with its common name.
pub(crate) fn uncoded_objects() -> impl Iterator<Item = (BuiltinPattern, &'static str)> {
    BuiltinPattern::all().filter_map(|entry| match entry.object()? {
        (None, name) => Some((entry, name)),
        _ => None,
    })
}

fn coded_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    BuiltinPattern::all().filter_map(|entry| entry.object()).filter_map(|(code, name)| Some((code?, name)))
}
