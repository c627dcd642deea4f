//! What `step` keeps from call to call, so that a loop finds and compiles its rule once.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use life::{ArrayStepper, RunBuilder, TopologyKind};
use pyo3::prelude::*;

use crate::call::Call;
use crate::exceptions::exception;
use crate::settings::{self, Apply};

/// The most rules that are kept.
const MAX_RULES: usize = 64;

/// A rule as it was given, and when its file was written if it is a path.
type RuleKey = (Option<String>, Option<SystemTime>);

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    pub topology: Option<TopologyKind>,
}

impl Board {
    /// An array without rows or columns has its rule checked like any other.
    fn stepper(self, builder: RunBuilder) -> life::Result<ArrayStepper> {
        let builder = builder.size(self.width.max(1) as u64, self.height.max(1) as u64);
        builder.apply(self.topology, RunBuilder::topology).array_stepper()
    }
}

struct Kept {
    /// Its clones share the rule that it has found.
    builder: RunBuilder,
    /// The latest board, and its stepper.
    board: Board,
    stepper: ArrayStepper,
}

fn kept() -> MutexGuard<'static, BTreeMap<RuleKey, Kept>> {
    static KEPT: Mutex<BTreeMap<RuleKey, Kept>> = Mutex::new(BTreeMap::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn stepper(py: Python<'_>, rule: Option<String>, board: Board) -> PyResult<ArrayStepper> {
    let path = rule.as_deref().and_then(|rule| rule.split(':').next()).filter(|name| name.contains('.'));
    let written = path.and_then(|path| fs::metadata(path).ok()?.modified().ok());
    let key = (rule, written);
    if let Some(known) = kept().get_mut(&key) {
        if known.board != board {
            (known.stepper, known.board) = (board.stepper(known.builder.clone()).map_err(exception)?, board);
        }
        return Ok(known.stepper.clone());
    }
    // A large table takes seconds to compile.
    let builder = settings::builder().apply(key.0.clone(), RunBuilder::rule);
    let new = Call::default().run(py, move || Ok(Kept { stepper: board.stepper(builder.clone())?, builder, board }))?;
    let (stepper, mut kept) = (new.stepper.clone(), kept());
    if kept.len() == MAX_RULES {
        kept.clear();
    }
    kept.insert(key, new);
    Ok(stepper)
}
