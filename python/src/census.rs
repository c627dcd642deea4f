//! `life.census`: what many random starts leave.

use life::RunBuilder;
use pyo3::prelude::*;

use crate::argument::{Argument, Optional};
use crate::call::call_with;
use crate::results;
use crate::settings::{self, Apply, MAX_SIDE};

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
pub fn census<'py>(
    soups: &Bound<'py, PyAny>,
    seed: &Bound<'py, PyAny>,
    rule: Optional<'_, 'py>,
    symmetry: Optional<'_, 'py>,
    density: Optional<'_, 'py>,
    soup: Optional<'_, 'py>,
    gens: Optional<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, soups) = (soups.py(), Argument("soups", soups).within(0..=u64::MAX)?);
    let run = settings::builder()
        .seed(Argument("seed", seed).within(0..=u64::MAX)?)
        .apply(Argument::given("rule", rule, Argument::rule)?, RunBuilder::rule)
        .apply(Argument::given("symmetry", symmetry, Argument::parsed)?, RunBuilder::symmetry)
        .apply(Argument::given("density", density, |density| density.real(0.0..=1.0))?, RunBuilder::density)
        .apply(Argument::given("soup", soup, |soup| soup.size(1..=MAX_SIDE))?, |run, (width, height)| {
            run.soup_size(width, height)
        })
        .apply(Argument::given("gens", gens, Argument::count)?, RunBuilder::generations);
    let census = call_with(py, run, move |run| run.soup_search()?.run(0..soups))?;
    results::rows(py, &census.rows())
}
