//! Pictures and animations in memory, for a notebook.

use life::{Format, RunBuilder};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::call_with;

/// What a browser plays.
const PLAYED: [&str; 5] = ["gif", "apng", "html", "mp4", "webm"];

/// The bytes of a run in the format with this name.
pub fn render(py: Python<'_>, run: RunBuilder, format: &'static str) -> PyResult<Vec<u8>> {
    call_with(py, run, move |run| {
        let mut bytes = Vec::new();
        run.build()?.write_to(format.parse()?, &mut bytes)?;
        Ok(bytes)
    })
}

/// A `life.Animation` of a run.
pub fn animation<'py>(
    py: Python<'py>,
    run: RunBuilder,
    format: Option<Format>,
    title: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let format = format.map_or(PLAYED[0], Format::name);
    if !PLAYED.contains(&format) {
        return Err(PyValueError::new_err(format!("format must be one of {}, not {format}", PLAYED.join(", "))));
    }
    py.import("life._animation")?.call_method1("Animation", (render(py, run, format)?, format, title))
}
