//! `life.step`: arrays in, arrays out.
//!
//! It keeps a stepper for each rule from call to call, so that a loop finds and compiles its rule only once.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use life::{ArrayStepper, Cause, Count, Resources, RunBuilder, TopologyKind};
use life_command::Apply;
use numpy::Element;
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, contiguous, converted, describe_cell, empty, view, whole_numbers};
use crate::call::{Call, builder};
use crate::convert::{Argument, Optional};
use crate::exceptions::exception;

/// The most rules whose steppers are kept.
const MAX_RULES: usize = 64;

/// Returns the boards in `cells`, `gens` generations on, as a new array of the same shape and dtype.
///
/// The last two axes are rows and columns, and any before them are separate boards, which are shared among the
/// cores. `cells` is an array of bools or integers in any memory layout, or nested lists. Floats, and states that
/// the rule lacks, raise ValueError.
///
/// `rule` is a notation such as "B36/S23", a name, or the path of a .rule file. `topology` is "plane", which has
/// dead cells beyond its edges, "torus", "klein", "cross" or "sphere".
///
/// >>> life.step([[0, 1, 0]] * 3).tolist()
/// [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
#[pyfunction]
#[pyo3(signature = (cells, gens=None, rule=None, topology=None))]
#[pyo3(text_signature = "(cells, gens=1, rule='B3/S23', topology='plane')")]
pub fn step<'py>(
    cells: &Bound<'py, PyAny>,
    gens: Optional<'_, 'py>,
    rule: Optional<'_, 'py>,
    topology: Optional<'_, 'py>,
) -> PyResult<Array<'py>> {
    let py = cells.py();
    let cells = whole_numbers(Argument::new("cells", cells))?;
    let generations = Argument::given("gens", gens, Argument::count)?.unwrap_or(1.into());
    let topology = Argument::given("topology", topology, Argument::parsed)?;
    let &[.., height, width] = cells.shape() else {
        let shape = cells.getattr("shape")?;
        return Err(PyValueError::new_err(format!("cells must have rows and columns, not the shape {shape}")));
    };
    let rule = Argument::given("rule", rule, Argument::rule)?;
    let call = Call::default();
    let stepper = stepper(py, rule, Board { width, height, topology })?
        .with_resources(Resources::default().with_interrupt(call.interrupt()));
    check_dtype(&cells, &stepper)?;

    let next = Step { call, stepper, generations }.of(&contiguous(&cells)?)?;
    if next.dtype().is_equiv_to(&cells.dtype()) { Ok(next) } else { converted(&next, &cells.dtype()) }
}

/// Refuses a type that could not hold the result.
fn check_dtype(cells: &Array<'_>, stepper: &ArrayStepper) -> PyResult<()> {
    let dtype = cells.dtype();
    let rule = stepper.rule();
    let most_states = match (dtype.kind(), dtype.itemsize()) {
        (b'b', _) => 2,
        (b'i', 1) => 128,
        _ => 256,
    };
    if rule.states() <= most_states {
        return Ok(());
    }
    let states = format!("the {} states of {}", rule.states(), rule.name());
    Err(PyValueError::new_err(format!("cells of dtype {dtype} cannot hold {states}; use uint8")))
}

struct Step {
    call: Call,
    stepper: ArrayStepper,
    generations: Count,
}

impl Step {
    /// The later boards of a contiguous array.
    ///
    /// Its cells are read as unsigned integers of the same size. A negative cell is then a state that the rule lacks,
    /// and is refused as one.
    fn of<'py>(&self, now: &Array<'py>) -> PyResult<Array<'py>> {
        let dtype = now.dtype();
        let next = empty(now, &dtype)?;
        let outcome = match dtype.itemsize() {
            1 => self.fill::<u8>(now, &next),
            2 => self.fill::<u16>(now, &next),
            4 => self.fill::<u32>(now, &next),
            _ => self.fill::<u64>(now, &next),
        };
        let Err(error) = outcome? else { return Ok(next) };
        match error.cause() {
            // numpy takes any byte but 0 for True, and Pillow's are 255. Such an array is stepped again, with ones.
            Some(Cause::ForeignState { .. }) if dtype.kind() == b'b' => {
                self.of(&converted(view::<u8>(now)?.as_untyped(), &dtype)?)
            }
            Some(&Cause::ForeignState { index }) => {
                let cell = describe_cell("cells", now, index)?;
                let rule = self.stepper.rule();
                let highest = rule.states() - 1;
                Err(PyValueError::new_err(format!("{cell}, but {} has only states 0 to {highest}", rule.name())))
            }
            _ => Err(exception(error)),
        }
    }

    /// Steps `now` into `next`. The outer error is Python's, and the inner one the library's.
    fn fill<T: Element + Copy + Ord + From<u8> + Into<u64>>(
        &self,
        now: &Array<'_>,
        next: &Array<'_>,
    ) -> PyResult<life::Result<()>> {
        let py = now.py();
        let now = view::<T>(now)?.try_readonly()?;
        let now = now.as_slice()?;
        let mut next = view::<T>(next)?.try_readwrite()?;
        let next = next.as_slice_mut()?;
        let mut work = || self.stepper.step(now, next, &self.generations);
        // Waking a thread would take longer than a brief step.
        if self.stepper.is_brief(now.len(), &self.generations) { Ok(work()) } else { self.call.run_borrowing(py, work) }
    }
}

/// A rule as it was given.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RuleKey {
    text: Option<String>,
    /// When the rule's file was written, if the text is a path. A file that is edited is then read again.
    written: Option<SystemTime>,
}

impl RuleKey {
    fn new(text: Option<String>) -> Self {
        // Only text with an extension can be a path, so a notation costs no call to the file system.
        let path = text.as_deref().and_then(|text| text.split(':').next()).filter(|name| name.contains('.'));
        Self { written: path.and_then(|path| fs::metadata(path).ok()?.modified().ok()), text }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Board {
    width: usize,
    height: usize,
    topology: Option<TopologyKind>,
}

impl Board {
    fn stepper(self, builder: RunBuilder) -> life::Result<ArrayStepper> {
        // An array without rows or columns gets a board all the same, so that its rule is checked like any other's.
        let builder = builder.size(self.width.max(1) as u64, self.height.max(1) as u64);
        builder.apply(self.topology, RunBuilder::topology).array_stepper()
    }
}

/// What is kept for a rule.
struct Kept {
    /// This has found the rule, and its clones do not look for it again.
    builder: RunBuilder,
    /// The latest board, which the stepper is for.
    board: Board,
    stepper: ArrayStepper,
}

fn kept() -> MutexGuard<'static, BTreeMap<RuleKey, Kept>> {
    static KEPT: Mutex<BTreeMap<RuleKey, Kept>> = Mutex::new(BTreeMap::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The stepper for a rule and a board, from an earlier call if possible.
fn stepper(py: Python<'_>, rule: Option<String>, board: Board) -> PyResult<ArrayStepper> {
    let key = RuleKey::new(rule);
    if let Some(known) = kept().get_mut(&key) {
        if known.board != board {
            known.stepper = board.stepper(known.builder.clone()).map_err(exception)?;
            known.board = board;
        }
        return Ok(known.stepper.clone());
    }

    // A large table takes seconds to compile, so a new rule is made in a call that Ctrl-C can end.
    let builder = builder().apply(key.text.clone(), RunBuilder::rule);
    let new = Call::default().run(py, move || Ok(Kept { stepper: board.stepper(builder.clone())?, builder, board }))?;
    let stepper = new.stepper.clone();
    let mut kept = kept();
    if kept.len() == MAX_RULES {
        kept.clear();
    }
    kept.insert(key, new);
    Ok(stepper)
}
