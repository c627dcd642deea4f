//! The compiled part of the Python package. It converts types, and all the work is the library's.
//!
//! `pattern` has the class `Pattern`, which reads its `source` and takes the `options` of a run. `step` has the
//! functions for arrays of boards, and the other functions are here. They all `convert` their arguments or their
//! `arrays`, `call` the library in a way that hears Ctrl-C, and turn its errors into `exceptions`.
//!
//! The doc comment of anything that Python can see is its docstring.

mod arrays;
mod call;
mod convert;
mod exceptions;
mod gallery;
mod options;
mod pattern;
mod rule;
mod source;
mod step;

use life::front_end::{Apply, MAX_SIDE};
use life::{Budget, RunBuilder};
use pyo3::prelude::*;

use crate::call::{builder, call_with};
use crate::convert::{Argument, Optional};
use crate::rule::GivenRule;

/// Runs `soups` random starts in unbounded space, and counts the objects that they leave.
///
/// Returns a dict for each object, commonest first, with the fields of `life census`. `symmetry` is one of
/// Catagolue's. `soup` is the size of each start as (width, height), and `density` each cell's chance to live.
/// A start that neither settles nor grows steadily within `gens` generations counts as "unsettled".
///
/// >>> sorted(row["name"] for row in life.census(soups=100, seed=1)[:2])
/// ['blinker', 'block']
#[pyfunction]
#[pyo3(signature = (soups, seed, rule=None, symmetry=None, *, density=None, soup=None, gens=None))]
#[pyo3(text_signature = "(soups, seed, rule='B3/S23', symmetry='C1', *, density=0.5, soup=None, gens=100000)")]
fn census<'py>(
    soups: &Bound<'py, PyAny>,
    seed: &Bound<'py, PyAny>,
    rule: Optional<'_, 'py>,
    symmetry: Optional<'_, 'py>,
    density: Optional<'_, 'py>,
    soup: Optional<'_, 'py>,
    gens: Optional<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = soups.py();
    let soups = Argument::new("soups", soups).within(0..=u64::MAX)?;
    let run = builder()
        .seed(Argument::new("seed", seed).within(0..=u64::MAX)?)
        .apply(Argument::given("rule", rule, GivenRule::new)?, GivenRule::set)
        .apply(Argument::given("symmetry", symmetry, Argument::parsed)?, RunBuilder::symmetry)
        .apply(Argument::given("density", density, |density| density.real(0.0..=1.0))?, RunBuilder::density)
        .apply(Argument::given("soup", soup, |soup| soup.size(1..=MAX_SIDE))?, |run, (width, height)| {
            run.soup_size(width, height)
        })
        .apply(Argument::given("gens", gens, Argument::count)?, RunBuilder::generations);
    let census = call_with(py, run, move |run| run.soup_search()?.run(0..soups))?;
    convert::rows(py, &census.rows())
}

/// Sets the bytes that patterns, engines and outputs may use together, and returns the limit before.
///
/// It starts as half of what the machine allows. Work that would pass it raises MemoryError.
#[pyfunction]
fn set_memory_limit(limit: &Bound<'_, PyAny>) -> PyResult<u64> {
    let limit = Argument::new("limit", limit).within(1..=u64::MAX)?;
    let budget = Budget::process();
    let before = budget.limit();
    budget.set_limit(limit);
    Ok(before)
}

#[pymodule]
mod _life {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::gallery::gallery;
    #[pymodule_export]
    use super::pattern::Pattern;
    #[pymodule_export]
    use super::rule::Rule;
    #[pymodule_export]
    use super::step::{evolve, step};
    #[pymodule_export]
    use super::{census, set_memory_limit};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
