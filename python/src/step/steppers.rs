//! The stepper for a call's rule, board and chances.
//!
//! A stepper is kept for each rule from call to call, so that a loop finds and compiles its rule only once. A rule that
//! depends on files is looked up again in every call, since neither a path nor a file's time tells its content.

use std::collections::BTreeMap;
use std::env;
use std::sync::{Mutex, MutexGuard, PoisonError};

use life::front_end::Apply;
use life::{ArrayStepper, Rules, RunBuilder, TopologyKind};
use pyo3::prelude::*;

use crate::call::{Call, builder};
use crate::exceptions::exception;
use crate::rule::GivenRule;

/// The most rules whose steppers are kept.
const MAX_RULES: usize = 64;

/// Where a rule came from, which says whether its text could mean another rule by now.
#[derive(Clone, Copy)]
enum Origin {
    Notation,
    /// A built-in name, found while there were no folders in which a file could take its place.
    Name,
    /// A file, or a name that no file in the folders had at the time.
    Folders,
}

impl Origin {
    fn of(text: Option<&str>, stepper: &ArrayStepper, had_rule_folders: bool) -> Self {
        if text.is_none_or(Rules::is_notation) {
            Self::Notation
        } else if had_rule_folders || stepper.rules().any(|rule| !rule.files().is_empty()) {
            Self::Folders
        } else {
            Self::Name
        }
    }

    fn is_unchanged(self) -> bool {
        match self {
            Self::Notation => true,
            Self::Name => !has_rule_folders(),
            Self::Folders => false,
        }
    }
}

fn has_rule_folders() -> bool {
    env::var_os("LIFE_RULE_DIR").is_some_and(|folders| !folders.is_empty())
}

/// All that a stepper depends on beside its rule.
#[derive(Clone, Copy, PartialEq)]
pub struct Conditions {
    pub width: usize,
    pub height: usize,
    pub topology: Option<TopologyKind>,
    pub synchrony: Option<f64>,
    pub noise: Option<f64>,
    pub seed: Option<u64>,
}

impl Conditions {
    pub fn has_chance(self) -> bool {
        self.synchrony.or(self.noise).is_some()
    }

    /// Whether each call must draw a fresh seed, so that its stepper serves no other.
    fn draws_seed(self) -> bool {
        self.has_chance() && self.seed.is_none()
    }

    fn stepper(self, builder: RunBuilder) -> life::Result<ArrayStepper> {
        // An array without rows or columns gets a board all the same, so that its rule is checked like any other's.
        builder
            .size(self.width.max(1) as u64, self.height.max(1) as u64)
            .apply(self.topology, RunBuilder::topology)
            .apply(self.synchrony, RunBuilder::synchrony)
            .apply(self.noise, RunBuilder::noise)
            .apply(self.seed, RunBuilder::seed)
            .array_stepper()
    }
}

/// What is kept for a rule.
struct Kept {
    /// This has found the rule, and its clones do not look for it again.
    builder: RunBuilder,
    /// The latest conditions, which the stepper is for.
    conditions: Conditions,
    stepper: ArrayStepper,
    origin: Origin,
}

/// The key is the rule as it was given.
fn kept() -> MutexGuard<'static, BTreeMap<Option<GivenRule>, Kept>> {
    static KEPT: Mutex<BTreeMap<Option<GivenRule>, Kept>> = Mutex::new(BTreeMap::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The stepper for a rule under some conditions, from an earlier call if possible.
pub fn stepper(py: Python<'_>, rule: Option<GivenRule>, conditions: Conditions) -> PyResult<ArrayStepper> {
    if let Some(known) = kept().get_mut(&rule).filter(|known| known.origin.is_unchanged()) {
        if known.conditions != conditions || conditions.draws_seed() {
            known.stepper = conditions.stepper(known.builder.clone()).map_err(exception)?;
            known.conditions = conditions;
        }
        return Ok(known.stepper.clone());
    }

    // A large table takes seconds to compile, so a rule is looked up in a call that Ctrl-C can end. If it turns out to
    // be the kept one, the library shares that one's table and kernel.
    let had_rule_folders = has_rule_folders();
    let builder = builder().apply(rule.clone(), GivenRule::set);
    let (stepper, builder) = Call::default().run(py, move || Ok((conditions.stepper(builder.clone())?, builder)))?;
    let origin = Origin::of(rule.as_ref().and_then(GivenRule::text), &stepper, had_rule_folders);
    let mut kept = kept();
    if kept.len() == MAX_RULES && !kept.contains_key(&rule) {
        kept.clear();
    }
    kept.insert(rule, Kept { builder, conditions, stepper: stepper.clone(), origin });
    Ok(stepper)
}
