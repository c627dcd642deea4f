//! The rules that need no file, with a module for each family.
//!
//! A new family is a module here that implements [`Rule`], and one line in this file: in [`without_postfix`] if it has
//! a notation, or in [`without_notation`] if it has only a name. A name is also listed in `lookup::names`. The engines
//! need no change, since they learn what a rule does by asking it.

mod colored_life;
mod jvn;
mod larger_than_life;
pub(super) mod life_like;
pub(super) mod postfix;
mod wireworld;

use std::sync::Arc;

use self::colored_life::ColoredLife;
use self::jvn::Jvn;
use self::life_like::{Life, MapOrder};
use self::postfix::Postfix;
use self::wireworld::WireWorld;
use super::Rule;
use crate::base::Result;

/// What a notation makes of a text: `None` if the text is not in that notation, and an error if it is but has a
/// mistake.
type Reading = Option<Result<Arc<dyn Rule>>>;

/// The rule that `text` spells in any notation, such as `B3/S23` or `23/36History`.
pub(super) fn from_notation(text: &str) -> Reading {
    let Some((base, postfix)) = Postfix::split(text) else { return without_postfix(text, MapOrder::QuickLife) };
    match without_postfix(base, MapOrder::Reading) {
        Some(Ok(base)) => Some(postfix.apply(base)),
        // The base64 digits of a MAP rule may happen to end in a word such as `Super`, so try the whole text too.
        fault => without_postfix(text, MapOrder::QuickLife).filter(Result::is_ok).or(fault),
    }
}

/// The first family that knows the text as its own decides. `life_like` comes last, because it claims the most: every
/// text that starts with a digit, or with `B`, `S`, `G` or `C` and a digit.
fn without_postfix(text: &str, order: MapOrder) -> Reading {
    let text: String = text.split_whitespace().collect();
    if text.eq_ignore_ascii_case("Life") {
        return Some(Ok(Arc::new(Life)));
    }
    larger_than_life::parse(&text).or_else(|| life_like::parse(&text, order).map(shared))
}

/// The rule that has exactly this name, among those that no notation can spell.
fn without_notation(name: &str) -> Option<Arc<dyn Rule>> {
    match name {
        "WireWorld" => Some(Arc::new(WireWorld)),
        "Immigration" => Some(Arc::new(ColoredLife::IMMIGRATION)),
        "QuadLife" => Some(Arc::new(ColoredLife::QUAD_LIFE)),
        "JvN29" => Some(Arc::new(Jvn::ORIGINAL)),
        "Nobili32" => Some(Arc::new(Jvn::NOBILI)),
        "Hutton32" => Some(Arc::new(Jvn::HUTTON)),
        _ => None,
    }
}

/// The rule that was `typed` as a name, given the canonical `spelling` that the name stands for.
pub(super) fn from_name(typed: &str, spelling: &str) -> Reading {
    // Golly has a rule file of exactly this name, and so writes the name back in place of `/2/3`.
    if typed == "BriansBrain" {
        let rule = life_like::parse(spelling, MapOrder::QuickLife)?;
        return Some(shared(rule.map(|rule| rule.named(typed))));
    }
    without_notation(spelling).map(Ok).or_else(|| from_notation(spelling))
}

fn shared(rule: Result<impl Rule + 'static>) -> Result<Arc<dyn Rule>> {
    Ok(Arc::new(rule?))
}
