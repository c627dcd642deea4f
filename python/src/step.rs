//! `life.step`: arrays in, arrays out.
//!
//! It keeps a stepper for each rule from call to call, so that a loop finds and compiles its rule only once. A rule
//! that depends on files is looked up again in every call, since neither a path nor a file's time tells its content.

use std::collections::BTreeMap;
use std::env;
use std::sync::{Mutex, MutexGuard, PoisonError};

use life::{ArrayStepper, Cause, Count, Resources, Rules, RunBuilder, TopologyKind};
use life_command::Apply;
use numpy::Element;
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, contiguous, converted, describe_cell, empty, view, whole_numbers};
use crate::call::{Call, builder};
use crate::convert::{Argument, Optional};
use crate::exceptions::exception;
use crate::rule::GivenRule;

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
    let rule = Argument::given("rule", rule, GivenRule::new)?;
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
        } else if had_rule_folders || !stepper.rule().files().is_empty() {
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
    origin: Origin,
}

/// The key is the rule as it was given.
fn kept() -> MutexGuard<'static, BTreeMap<Option<GivenRule>, Kept>> {
    static KEPT: Mutex<BTreeMap<Option<GivenRule>, Kept>> = Mutex::new(BTreeMap::new());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The stepper for a rule and a board, from an earlier call if possible.
fn stepper(py: Python<'_>, rule: Option<GivenRule>, board: Board) -> PyResult<ArrayStepper> {
    if let Some(known) = kept().get_mut(&rule).filter(|known| known.origin.is_unchanged()) {
        if known.board != board {
            known.stepper = board.stepper(known.builder.clone()).map_err(exception)?;
            known.board = board;
        }
        return Ok(known.stepper.clone());
    }

    // A large table takes seconds to compile, so a rule is looked up in a call that Ctrl-C can end. If it turns out to
    // be the kept one, the library shares that one's table and kernel.
    let had_rule_folders = has_rule_folders();
    let builder = builder().apply(rule.clone(), GivenRule::set);
    let (stepper, builder) = Call::default().run(py, move || Ok((board.stepper(builder.clone())?, builder)))?;
    let origin = Origin::of(rule.as_ref().and_then(GivenRule::text), &stepper, had_rule_folders);
    let mut kept = kept();
    if kept.len() == MAX_RULES && !kept.contains_key(&rule) {
        kept.clear();
    }
    kept.insert(rule, Kept { builder, board, stepper: stepper.clone(), origin });
    Ok(stepper)
}
