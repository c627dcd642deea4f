//! The rules that need no file, from their notations.

pub(crate) mod jvn;
pub(crate) mod larger_than_life;
pub(crate) mod life;
pub(crate) mod life_like;
pub(crate) mod postfix;
pub(crate) mod wireworld;

use std::sync::Arc;

use self::jvn::Jvn;
use self::life_like::MapOrder;
use self::postfix::Postfix;
use self::wireworld::WireWorld;
use super::{Life, Rule};
use crate::base::Result;

/// `None` if `text` is in no notation, and an error if it is in one but wrong.
pub(super) fn from_notation(text: &str) -> Option<Result<Arc<dyn Rule>>> {
    match Postfix::split(text) {
        // A MAP rule's digits may end like a postfix.
        Some((base, postfix)) => match without_postfix(base, MapOrder::Reading) {
            Some(Ok(base)) => Some(postfix.apply(base)),
            fault => without_postfix(text, MapOrder::QuickLife).filter(Result::is_ok).or(fault),
        },
        None => without_postfix(text, MapOrder::QuickLife),
    }
}

fn without_postfix(text: &str, order: MapOrder) -> Option<Result<Arc<dyn Rule>>> {
    let text: String = text.split_whitespace().collect();
    if text.eq_ignore_ascii_case("Life") {
        return Some(Ok(Arc::new(Life)));
    }
    larger_than_life::parse(&text).or_else(|| life_like::parse(&text, order).map(|rule| Ok(Arc::new(rule?) as _)))
}

/// The rule that was asked for as `name`, given the canonical `spelling` that the name stands for.
pub(super) fn from_name(name: &str, spelling: &str) -> Option<Result<Arc<dyn Rule>>> {
    match (spelling, Jvn::named(spelling)) {
        (_, Some(rule)) => Some(Ok(Arc::new(rule))),
        ("WireWorld", _) => Some(Ok(Arc::new(WireWorld))),
        // In this spelling Golly knows the rule as a file, and writes the name back.
        _ if name == "BriansBrain" => {
            Some(life_like::parse(spelling, MapOrder::QuickLife)?.map(|rule| Arc::new(rule.named(name)) as _))
        }
        _ => from_notation(spelling),
    }
}
