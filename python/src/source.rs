//! What `Pattern(source, **options)` reads.

use std::path::PathBuf;

use life::{Part, Pattern, ReadOptions};
use pyo3::exceptions::{PyFileNotFoundError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::argument::Argument;
use crate::arrays;
use crate::exceptions::PatternNotFoundError;
use crate::options::{for_each_option, unknown_option};
use crate::settings::{self, Apply};

pub enum Source {
    /// Whatever the command takes for a pattern.
    Name(String),
    File(PathBuf),
    /// The content of a file.
    Content(Vec<u8>),
    Cells(Box<Pattern>),
}

/// How a source is read.
pub struct Reading {
    options: ReadOptions,
    is_inverted: bool,
}

impl Source {
    pub fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        let argument = Argument("source", source);
        Ok(if argument.is_text() {
            // No name has a line break, and a whole file's text is longer than an argument of the command could be.
            match argument.text()? {
                text if text.contains('\n') => Self::Content(text.into_bytes()),
                name => Self::Name(name),
            }
        } else if let Ok(bytes) = source.cast::<PyBytes>() {
            Self::Content(bytes.as_bytes().to_vec())
        } else if source.hasattr("__fspath__")? {
            Self::File(argument.path()?)
        } else if source.hasattr("__len__")? || source.hasattr("__array_interface__")? || source.hasattr("__array__")? {
            Self::Cells(arrays::to_pattern(argument)?.into())
        } else {
            return Err(argument.wrong_type("a name, a path, the text of a pattern file or an array"));
        })
    }

    /// What the command would call it.
    pub fn label(&self) -> Option<String> {
        match self {
            Self::Name(name) => Some(name.clone()),
            Self::File(path) => Some(path.display().to_string()),
            Self::Content(_) | Self::Cells(_) => None,
        }
    }

    pub fn read(self, Reading { options, is_inverted }: Reading) -> life::Result<Part> {
        let pattern = match self {
            Self::Name(name) => Pattern::open_with(&name, &options)?,
            Self::File(path) => Pattern::read_with(path, &options)?,
            Self::Content(bytes) => Pattern::from_bytes_with(&bytes, &options)?,
            Self::Cells(pattern) => *pattern,
        };
        Ok(Part::new(pattern).apply(is_inverted.then_some(()), |part, ()| part.invert()))
    }
}

/// A name that leads nowhere may be a missing file or a slip in a built-in name, so it is both kinds of error.
pub fn widen_not_found(py: Python<'_>, error: PyErr) -> PyErr {
    match error.is_instance_of::<PyFileNotFoundError>(py) {
        true => PatternNotFoundError::new_err(error.value(py).to_string()),
        false => error,
    }
}

impl Reading {
    pub fn new(source: &Source, given: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let start = Self { options: settings::read_options(), is_inverted: false };
        let mut cuts = 0;
        for_each_option(given, start, |Self { options, is_inverted }, option| {
            let options = match option.0 {
                "invert" => return Ok(Self { options, is_inverted: option.flag()? }),
                "dither" if !option.flag()? => return Ok(Self { options, is_inverted }),
                "read_as" => options.with_format(option.keyword()?),
                "marks" => options.with_marks(option.parsed()?),
                "resize" => options.with_width(option.within(1..=1 << 28)?),
                "threshold" => options.with_threshold(option.real(0.0..=1.0)?),
                "dither" => options.with_dither(),
                _ => return Err(unknown_option(option, "read_as marks resize threshold dither invert")),
            };
            cuts += usize::from(matches!(option.0, "threshold" | "dither"));
            if matches!(source, Source::Cells(_)) {
                Err(PyValueError::new_err(format!("{} is for reading a file, and source is none", option.0)))
            } else if cuts > 1 {
                Err(PyValueError::new_err("threshold and dither are two ways to do one thing; give one of them"))
            } else {
                Ok(Self { options, is_inverted })
            }
        })
    }
}
