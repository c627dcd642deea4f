//! `life.step` and `life.evolve`: arrays in, arrays out.
//!
//! `axes` finds the boards in an array, `rules` reads a rule or a list of them, and `steppers` has the library's stepper
//! for a call. This file makes the result, and has the stepper fill it.

mod axes;
mod rules;
mod steppers;

use life::{ArrayCell, ArrayStepper, Cause, Count, Resources};
use numpy::prelude::*;
use numpy::{Element, PyArrayDescr};
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;

use self::axes::Axes;
use self::rules::RuleList;
use self::steppers::{Conditions, stepper};
use crate::arrays::{Array, any_array, contiguous, converted, describe_cell, numpy, view};
use crate::call::Call;
use crate::convert::{Argument, Optional};
use crate::exceptions::{ArgumentTypeError, exception};
use crate::rule::GivenRule;

/// Returns the boards in `cells`, `gens` generations on, as a new array of the same shape and dtype.
///
/// The last two axes are rows and columns, unless `axes` names two others. The rest are separate boards, which are
/// shared among the cores. An array of one axis is a row, and needs a rule of one dimension such as "Rule 30".
/// `cells` holds bools, integers or whole floats, in any memory layout or as nested lists. A state that the rule
/// lacks raises ValueError.
///
/// `rule` is a notation such as "B36/S23", a name, or the path of a .rule file; or a list with one for each board.
/// `topology` is "plane", which has dead cells beyond its edges, "torus", "klein", "cross" or "sphere".
///
/// A cell takes its next state with the chance `synchrony`, and then flips with the chance `noise`. The chances are
/// drawn from `seed`, or else from a fresh one, and differ from board to board. They also depend on `generation`,
/// which is that of `cells`, so a loop of single steps must count it up.
///
/// >>> life.step([[0, 1, 0]] * 3).tolist()
/// [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
#[pyfunction]
#[pyo3(signature = (
    cells, gens=None, rule=None, topology=None, *, synchrony=None, noise=None, seed=None, generation=None, axes=None
))]
#[pyo3(text_signature = "(cells, gens=1, rule='B3/S23', topology='plane', *, synchrony=None, noise=None, seed=None, \
                         generation=0, axes=None)")]
#[expect(clippy::too_many_arguments, reason = "Python passes most of them by name")]
pub fn step<'py>(
    cells: &Bound<'py, PyAny>,
    gens: Optional<'_, 'py>,
    rule: Optional<'_, 'py>,
    topology: Optional<'_, 'py>,
    synchrony: Optional<'_, 'py>,
    noise: Optional<'_, 'py>,
    seed: Optional<'_, 'py>,
    generation: Optional<'_, 'py>,
    axes: Optional<'_, 'py>,
) -> PyResult<Array<'py>> {
    let generations = Argument::given("gens", gens, Argument::count)?.unwrap_or(1.into());
    let options = Options { rule, topology, synchrony, noise, seed, generation, axes };
    Task::new(cells, &options, generations, None)?.result()
}

/// Returns the trajectories of the boards in `cells`: as `step`, but with a new axis of frames just before the rows.
///
/// The frames are the start, the generations that are a multiple of `every`, and the last one, `gens` generations on.
/// A result that would pass the memory limit raises MemoryError.
///
/// >>> life.evolve([0, 0, 1, 0, 0], 2, rule="Rule 30").tolist()
/// [[0, 0, 1, 0, 0], [0, 1, 1, 1, 0], [1, 1, 0, 0, 1]]
#[pyfunction]
#[pyo3(signature = (
    cells, gens, every=None, rule=None, topology=None, *, synchrony=None, noise=None, seed=None, generation=None,
    axes=None
))]
#[pyo3(text_signature = "(cells, gens, every=1, rule='B3/S23', topology='plane', *, synchrony=None, noise=None, \
                         seed=None, generation=0, axes=None)")]
#[expect(clippy::too_many_arguments, reason = "Python passes most of them by name")]
pub fn evolve<'py>(
    cells: &Bound<'py, PyAny>,
    gens: &Bound<'py, PyAny>,
    every: Optional<'_, 'py>,
    rule: Optional<'_, 'py>,
    topology: Optional<'_, 'py>,
    synchrony: Optional<'_, 'py>,
    noise: Optional<'_, 'py>,
    seed: Optional<'_, 'py>,
    generation: Optional<'_, 'py>,
    axes: Optional<'_, 'py>,
) -> PyResult<Array<'py>> {
    let generations = Argument::new("gens", gens).count()?;
    let every = Argument::given("every", every, Argument::positive)?.unwrap_or(1.into());
    let options = Options { rule, topology, synchrony, noise, seed, generation, axes };
    Task::new(cells, &options, generations, Some(every))?.result()
}

/// The arguments that the two functions share.
struct Options<'a, 'py> {
    rule: Optional<'a, 'py>,
    topology: Optional<'a, 'py>,
    synchrony: Optional<'a, 'py>,
    noise: Optional<'a, 'py>,
    seed: Optional<'a, 'py>,
    generation: Optional<'a, 'py>,
    axes: Optional<'a, 'py>,
}

impl Options<'_, '_> {
    fn stepper(&self, py: Python<'_>, axes: &Axes) -> PyResult<ArrayStepper> {
        let chance = |name, value| Argument::given(name, value, |chance| chance.real(0.0..=1.0));
        let conditions = Conditions {
            width: axes.width(),
            height: axes.height(),
            topology: Argument::given("topology", self.topology, Argument::parsed)?,
            synchrony: chance("synchrony", self.synchrony)?,
            noise: chance("noise", self.noise)?,
            seed: Argument::given("seed", self.seed, |seed| seed.within(0..=u64::MAX))?,
        };
        if conditions.seed.is_some() && !conditions.has_chance() {
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), c"seed does nothing without synchrony or noise", 1)?;
        }
        let generation = Argument::given("generation", self.generation, Argument::count)?.unwrap_or_default();
        let stepper = match Argument::given("rule", self.rule, |rule| RuleList::new(rule, axes.boards()))?.flatten() {
            Some(list) => {
                let under_first = stepper(py, list.first(), conditions)?;
                list.give_to(py, under_first)?
            }
            None => stepper(py, Argument::given("rule", self.rule, GivenRule::new)?, conditions)?,
        };
        Ok(stepper.at_generation(generation))
    }
}

/// A call whose arguments have been checked.
struct Task<'py> {
    cells: Array<'py>,
    axes: Axes,
    call: Call,
    stepper: ArrayStepper,
    generations: Count,
    /// The generations from frame to frame, if the result is a trajectory.
    every: Option<Count>,
}

impl<'py> Task<'py> {
    fn new(
        cells: &Bound<'py, PyAny>,
        options: &Options<'_, 'py>,
        generations: Count,
        every: Option<Count>,
    ) -> PyResult<Self> {
        let cells = any_array(Argument::new("cells", cells))?;
        let most_states = most_states(&cells.dtype())?;
        let axes = Axes::new(&cells, options.axes.map(|axes| Argument::new("axes", axes)))?;
        let call = Call::default();
        let stepper = options.stepper(cells.py(), &axes)?;
        if let Some(rule) = stepper.rules().find(|rule| rule.states() > most_states) {
            let states = format!("the {} states of {}", rule.states(), rule.name());
            return Err(PyValueError::new_err(format!(
                "cells of dtype {} cannot hold {states}; use uint8",
                cells.dtype()
            )));
        }
        if axes.is_row()
            && let Err(error) = stepper.check_one_dimension()
        {
            let shape = cells.getattr("shape")?;
            let advice = "give it rows and columns, or choose a rule of one dimension such as 'Rule 30'";
            return Err(PyValueError::new_err(format!("cells has the shape {shape}, but {error}; {advice}")));
        }
        let stepper = stepper.with_resources(Resources::default().with_interrupt(call.interrupt()));
        Ok(Self { cells, axes, call, stepper, generations, every })
    }

    fn result(&self) -> PyResult<Array<'py>> {
        let dtype = self.cells.dtype();
        let stand_in = stand_in_for(&dtype);
        let frames = self.frames_within_memory(stand_in.as_ref())?;
        let arranged = self.axes.arranged(&self.cells)?;
        let now = stand_in.map_or_else(|| contiguous(&arranged), |stand_in| converted(&arranged, &stand_in))?;
        let later = self.later(&now, &self.axes.result_shape(frames))?;
        self.axes.restored(&if later.dtype().is_equiv_to(&dtype) { later } else { converted(&later, &dtype)? })
    }

    /// The number of frames, if the result is a trajectory. It refuses a result that would pass the memory limit.
    fn frames_within_memory(&self, stand_in: Option<&Bound<'_, PyArrayDescr>>) -> PyResult<Option<usize>> {
        let frames = self.every.as_ref().map(|every| ArrayStepper::count_frames(&self.generations, every));
        let frames = frames.transpose().map_err(exception)?;
        // A result that is converted at the end exists twice for a moment.
        let dtype = self.cells.dtype();
        let is_swapped = dtype.is_native_byteorder() == Some(false);
        let second_size = stand_in.or(is_swapped.then_some(&dtype)).map_or(0, |second| second.itemsize());
        let bytes = self.cells.len().saturating_mul(dtype.itemsize() + second_size);
        self.stepper.check_room(frames.as_ref().unwrap_or(&1.into()), bytes).map_err(exception)?;
        Ok(frames.map(|frames| frames.to_u64().unwrap_or(u64::MAX) as usize))
    }

    /// The result, of this shape, for a contiguous array in the library's order.
    ///
    /// Integers are read as unsigned ones of the same size. A negative cell is then a state that the rule lacks, and is
    /// refused as one.
    fn later(&self, now: &Array<'py>, shape: &[usize]) -> PyResult<Array<'py>> {
        let py = now.py();
        let dtype = now.dtype();
        let later: Array<'py> = numpy(py)?.call_method1(intern!(py, "empty"), (shape, &dtype))?.cast_into()?;
        if later.is_empty() {
            return Ok(later);
        }
        let outcome = match (dtype.kind(), dtype.itemsize()) {
            (b'f', 4) => self.fill::<f32>(now, &later),
            (b'f', _) => self.fill::<f64>(now, &later),
            (_, 1) => self.fill::<u8>(now, &later),
            (_, 2) => self.fill::<u16>(now, &later),
            (_, 4) => self.fill::<u32>(now, &later),
            _ => self.fill::<u64>(now, &later),
        };
        let Err(error) = outcome? else { return Ok(later) };
        drop(later);
        match error.cause() {
            // numpy takes any byte but 0 for True, and Pillow's are 255. Such an array is stepped again, with ones.
            Some(Cause::ForeignState { .. }) if dtype.kind() == b'b' => {
                self.later(&converted(view::<u8>(now)?.as_untyped(), &dtype)?, shape)
            }
            Some(&Cause::ForeignState { index }) => {
                let cell = describe_cell("cells", &self.cells, self.axes.callers_index(index))?;
                let rule = self.stepper.rule_at(index);
                let highest = rule.states() - 1;
                Err(PyValueError::new_err(format!("{cell}, but {} has only states 0 to {highest}", rule.name())))
            }
            _ => Err(exception(error)),
        }
    }

    /// Fills `later` from `now`. The outer error is Python's, and the inner one the library's.
    fn fill<T: Element + ArrayCell>(&self, now: &Array<'_>, later: &Array<'_>) -> PyResult<life::Result<()>> {
        let Self { call, stepper, generations, every, .. } = self;
        let py = now.py();
        let now = view::<T>(now)?.try_readonly()?;
        let now = now.as_slice()?;
        let mut later = view::<T>(later)?.try_readwrite()?;
        let later = later.as_slice_mut()?;
        let mut work = || match every {
            Some(every) => stepper.evolve(now, later, generations, every),
            None => stepper.step(now, later, generations),
        };
        // Waking a thread would take longer than a brief step.
        if stepper.is_brief(now.len(), generations) { Ok(work()) } else { call.run_borrowing(py, work) }
    }
}

/// How many states a type can hold. It refuses a type that holds none.
fn most_states(dtype: &Bound<'_, PyArrayDescr>) -> PyResult<usize> {
    match (dtype.kind(), dtype.itemsize()) {
        (b'b', _) => Ok(2),
        (b'i', 1) => Ok(128),
        (b'i' | b'u' | b'f', _) => Ok(256),
        _ => Err(ArgumentTypeError::new_err(format!("cells must hold bools, integers or whole floats, not {dtype}"))),
    }
}

/// The type that takes the place of a float which Rust lacks.
fn stand_in_for<'py>(dtype: &Bound<'py, PyArrayDescr>) -> Option<Bound<'py, PyArrayDescr>> {
    match (dtype.kind(), dtype.itemsize()) {
        (b'f', ..4) => Some(f32::get_dtype(dtype.py())),
        (b'f', 9..) => Some(f64::get_dtype(dtype.py())),
        _ => None,
    }
}
