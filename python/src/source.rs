//! What `Pattern(source, **options)` reads.

use std::path::PathBuf;

use life::front_end::MAX_CELLS_ACROSS;
use life::{Part, Pattern, ReadOptions};
use pyo3::exceptions::{PyFileNotFoundError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyDict};

use crate::arrays::Numbers;
use crate::convert::Argument;
use crate::exceptions::PatternNotFoundError;
use crate::options::{OptionTable, given_options, names, setter, unknown_option};

/// The options for reading a file. Type checkers learn of them from `_ReadOptions` in the stub `_life.pyi`.
const READ_OPTIONS: &OptionTable<ReadOptions> = &[
    ("read_as", |reading, format| Ok(reading.with_format(format.keyword()?))),
    ("marks", |reading, marks| Ok(reading.with_marks(marks.parsed()?))),
    ("resize", |reading, width| Ok(reading.with_width(width.within(1..=MAX_CELLS_ACROSS)?))),
    ("threshold", |reading, grey| Ok(reading.with_threshold(grey.real(0.0..=1.0)?))),
    ("dither", |reading, dither| Ok(if dither.flag()? { reading.with_dither() } else { reading })),
];

/// Where a pattern's cells come from.
pub enum Source {
    /// Whatever the command takes for a pattern.
    Name(String),
    File(PathBuf),
    /// The content of a file. It may be huge, so it stays in Python's object, as a text does.
    Content(PyBackedBytes),
    Text(PyBackedStr),
    Array(Numbers),
    Cells(Box<Pattern>),
}

/// How a source is read.
pub struct Reading {
    options: ReadOptions,
    is_inverted: bool,
}

impl Source {
    pub fn new(source: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let argument = Argument::new("source", source);
        Ok(if argument.is_text() {
            // No name has a line break, so such a string is the text of a file. That may be longer than a name can be.
            match source.extract::<PyBackedStr>()? {
                text if text.contains('\n') => Self::Text(text),
                name => Self::Name(name.to_string()),
            }
        } else if let Ok(bytes) = source.cast::<PyBytes>() {
            Self::Content(bytes.clone().into())
        } else if source.hasattr("__fspath__")? {
            Self::File(argument.path()?)
        } else if source.hasattr("__len__")? || source.hasattr("__array_interface__")? || source.hasattr("__array__")? {
            let format = options.map(|options| options.get_item("read_as")).transpose()?.flatten();
            let is_list = format.is_some_and(|format| format.eq("coordinates").unwrap_or(false));
            Self::Array(Numbers::new(argument, is_list)?)
        } else {
            return Err(argument.wrong_type("a name, a path, the text of a pattern file or an array"));
        })
    }

    /// The name or the path, which the command would put in the `pattern` field of an identity.
    pub fn label(&self) -> Option<String> {
        match self {
            Self::Name(name) => Some(name.clone()),
            Self::File(path) => Some(path.display().to_string()),
            Self::Content(_) | Self::Text(_) | Self::Array(_) | Self::Cells(_) => None,
        }
    }

    pub fn read(self, Reading { options, is_inverted }: Reading) -> life::Result<Part> {
        let pattern = match self {
            Self::Name(name) => Pattern::open_with(&name, &options)?,
            Self::File(path) => Pattern::read_with(path, &options)?,
            Self::Content(bytes) => Pattern::from_bytes_with(&bytes, &options)?,
            Self::Text(text) => Pattern::from_bytes_with(text.as_bytes(), &options)?,
            Self::Array(numbers) => numbers.into_pattern(&options)?,
            Self::Cells(pattern) => *pattern,
        };
        let part = Part::new(pattern);
        Ok(if is_inverted { part.invert() } else { part })
    }
}

/// A name that leads nowhere may be a missing file or a slip in a built-in name, so it is both kinds of error.
pub fn widen_not_found(py: Python<'_>, error: PyErr) -> PyErr {
    if error.is_instance_of::<PyFileNotFoundError>(py) {
        return PatternNotFoundError::new_err(error.value(py).to_string());
    }
    error
}

impl Reading {
    pub fn new(source: &Source, given: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut options = ReadOptions::default().with_folders_from_environment();
        let mut is_inverted = false;
        let mut cuts_greys = false;
        for (name, value) in &given_options(given) {
            let option = Argument::new(name, value);
            if name == "invert" {
                is_inverted = option.flag()?;
                continue;
            }
            let Some(set) = setter(READ_OPTIONS, name) else {
                return Err(unknown_option(option, names(READ_OPTIONS).chain(["invert"])));
            };
            options = set(options, option)?;
            // `dither=False` asks for nothing, and so contradicts nothing.
            if name == "dither" && !option.flag()? {
                continue;
            }
            if matches!(source, Source::Cells(_)) || matches!(source, Source::Array(_)) && name != "read_as" {
                return Err(PyValueError::new_err(format!("{name} is for reading a file, and source is none")));
            }
            if name == "threshold" || name == "dither" {
                if cuts_greys {
                    let message = "threshold and dither are two ways to do one thing; give one of them";
                    return Err(PyValueError::new_err(message));
                }
                cuts_greys = true;
            }
        }
        Ok(Self { options, is_inverted })
    }
}
