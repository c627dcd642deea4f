//! `life.step`: arrays in, arrays out.

use life::{ArrayStepper, Cause, Count, Resources};
use numpy::Element;
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::argument::{Argument, Optional};
use crate::arrays::{Array, contiguous, converted, describe_cell, empty, view, whole_numbers};
use crate::call::Call;
use crate::exceptions::exception;
use crate::steppers::{Board, stepper};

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
    let (py, cells) = (cells.py(), whole_numbers(Argument("cells", cells))?);
    let generations = Argument::given("gens", gens, Argument::count)?.unwrap_or(1.into());
    let topology = Argument::given("topology", topology, Argument::parsed)?;
    let &[.., height, width] = cells.shape() else {
        let shape = cells.getattr("shape")?;
        return Err(PyValueError::new_err(format!("cells must have rows and columns, not the shape {shape}")));
    };
    let (call, rule) = (Call::default(), Argument::given("rule", rule, Argument::rule)?);
    let stepper = stepper(py, rule, Board { width, height, topology })?
        .with_resources(Resources::default().with_interrupt(call.interrupt()));
    check_dtype(&cells, &stepper)?;

    let next = Step { call, stepper, generations }.of(&contiguous(&cells)?)?;
    if next.dtype().is_equiv_to(&cells.dtype()) { Ok(next) } else { converted(&next, &cells.dtype()) }
}

/// Refuses a type that could not hold the result.
fn check_dtype(cells: &Array<'_>, stepper: &ArrayStepper) -> PyResult<()> {
    let (dtype, rule) = (cells.dtype(), stepper.rule());
    let most_states = match (dtype.kind(), dtype.itemsize()) {
        (b'b', _) => 2,
        (b'i', 1) => 128,
        _ => 256,
    };
    if rule.states() <= most_states {
        return Ok(());
    }
    let (name, states) = (rule.name(), rule.states());
    Err(PyValueError::new_err(format!("cells of dtype {dtype} cannot hold the {states} states of {name}; use uint8")))
}

struct Step {
    call: Call,
    stepper: ArrayStepper,
    generations: Count,
}

impl Step {
    /// The later boards of a contiguous array. Seen as unsigned, a negative cell is a state that no rule has.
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
            // numpy takes any byte but 0 for True, and Pillow's are 255.
            Some(Cause::ForeignState { .. }) if dtype.kind() == b'b' => {
                self.of(&converted(view::<u8>(now)?.as_untyped(), &dtype)?)
            }
            Some(&Cause::ForeignState { index }) => {
                let (cell, rule) = (describe_cell("cells", now, index)?, self.stepper.rule());
                Err(PyValueError::new_err(format!(
                    "{cell}, but {} has only states 0 to {}",
                    rule.name(),
                    rule.states() - 1
                )))
            }
            _ => Err(exception(error)),
        }
    }

    fn fill<T: Element + Copy + Ord + From<u8> + Into<u64>>(
        &self,
        now: &Array<'_>,
        next: &Array<'_>,
    ) -> PyResult<life::Result<()>> {
        let py = now.py();
        let (now, mut next) = (view::<T>(now)?.try_readonly()?, view::<T>(next)?.try_readwrite()?);
        let (now, next) = (now.as_slice()?, next.as_slice_mut()?);
        let mut work = || self.stepper.step(now, next, &self.generations);
        // Waking a thread would take longer than a brief step.
        if self.stepper.is_brief(now.len(), &self.generations) { Ok(work()) } else { self.call.run_borrowing(py, work) }
    }
}
