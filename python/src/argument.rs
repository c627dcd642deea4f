//! From Python's values to the library's, with errors that name the argument.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use life::{Bounds, Coordinate, Count, Keyword};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::exceptions::ArgumentTypeError;

/// No count or coordinate has more binary digits.
const MAX_BITS: u64 = 4096;
/// A message shows no more of a value than this.
const SHOWN_CHARACTERS: usize = 60;

/// An argument that may be left out.
pub type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// A name and a value.
#[derive(Clone, Copy)]
pub struct Argument<'a, 'py>(pub &'a str, pub &'a Bound<'py, PyAny>);

impl<'a, 'py> Argument<'a, 'py> {
    /// Converts an argument if it was given.
    pub fn given<T>(
        name: &'a str,
        value: Optional<'a, 'py>,
        convert: impl FnOnce(Self) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        value.map(|value| convert(Self(name, value))).transpose()
    }

    pub fn wrong_value(self, wanted: impl Display) -> PyErr {
        PyValueError::new_err(self.complaint(wanted))
    }

    pub fn wrong_type(self, wanted: impl Display) -> PyErr {
        ArgumentTypeError::new_err(self.complaint(wanted))
    }

    fn complaint(self, wanted: impl Display) -> String {
        let Self(name, value) = self;
        let shown = value.repr().map(|shown| shown.to_string()).ok();
        match shown.filter(|shown| shown.chars().count() <= SHOWN_CHARACTERS) {
            Some(shown) => format!("{name} must be {wanted}, not {shown}"),
            None => format!("{name} must be {wanted}"),
        }
    }

    /// The digits of anything that Python takes as an index, and so of no float.
    fn digits(self) -> PyResult<String> {
        let py = self.1.py();
        let whole = self.1.call_method0(intern!(py, "__index__")).map_err(|_| self.wrong_type("an integer"))?;
        if whole.call_method0(intern!(py, "bit_length"))?.extract::<u64>()? > MAX_BITS {
            return Err(self.wrong_value(format_args!("within 2**{MAX_BITS} of 0")));
        }
        Ok(whole.to_string())
    }

    pub fn coordinate(self) -> PyResult<Coordinate> {
        self.digits()?.parse().map_err(|error| self.refusal(&error))
    }

    pub fn count(self) -> PyResult<Count> {
        match self.1.extract::<u64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => self.digits()?.parse().map_err(|_| self.wrong_value("at least 0")),
        }
    }

    pub fn positive(self) -> PyResult<Count> {
        let count = self.digits()?.parse().ok().filter(|count: &Count| !count.is_zero());
        count.ok_or_else(|| self.wrong_value("at least 1"))
    }

    pub fn within<T: FromStr + PartialOrd + Display>(self, range: RangeInclusive<T>) -> PyResult<T> {
        let whole = self.digits()?.parse().ok().filter(|whole| range.contains(whole));
        whole.ok_or_else(|| self.wrong_value(format_args!("from {} to {}", range.start(), range.end())))
    }

    pub fn real(self, range: RangeInclusive<f64>) -> PyResult<f64> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        let number: f64 = self.1.extract().map_err(|_| self.wrong_type(&wanted))?;
        if range.contains(&number) { Ok(number) } else { Err(self.wrong_value(wanted)) }
    }

    /// Not just any truth value, since "no" is true.
    pub fn flag(self) -> PyResult<bool> {
        let is = |truth: bool| self.1.eq(PyBool::new(self.1.py(), truth)).unwrap_or(false);
        [false, true].into_iter().find(|truth| is(*truth)).ok_or_else(|| self.wrong_type("True or False"))
    }

    pub fn is_text(self) -> bool {
        self.1.is_instance_of::<PyString>()
    }

    pub fn text(self) -> PyResult<String> {
        self.1.cast::<PyString>().map_err(|_| self.wrong_type("a string"))?.extract()
    }

    pub fn path(self) -> PyResult<PathBuf> {
        self.1.extract().map_err(|_| self.wrong_type("a string or a path"))
    }

    /// A rule's notation or name, or the path of its file.
    pub fn rule(self) -> PyResult<String> {
        if self.is_text() { self.text() } else { Ok(self.path()?.to_string_lossy().into_owned()) }
    }

    /// A string as the library reads it.
    pub fn parsed<T: FromStr<Err = life::Error>>(self) -> PyResult<T> {
        self.text()?.parse().map_err(|error| self.refusal(&error))
    }

    fn refusal(self, error: &life::Error) -> PyErr {
        PyValueError::new_err(format!("{}: {error}", self.0))
    }

    pub fn keyword<T: Keyword>(self) -> PyResult<T> {
        self.one_of(T::VARIANTS, T::name)
    }

    /// One of the choices by its name, in either case.
    pub fn one_of<T: Copy>(self, choices: &[T], name: fn(T) -> &'static str) -> PyResult<T> {
        let wanted = Vec::from_iter(choices.iter().map(|choice| format!("'{}'", name(*choice)))).join(" or ");
        let typed = self.text().map_err(|_| self.wrong_type(&wanted))?;
        choices
            .iter()
            .copied()
            .find(|choice| name(*choice).eq_ignore_ascii_case(&typed))
            .ok_or_else(|| self.wrong_value(wanted))
    }

    /// The items of a sequence of this length. A string is cut at commas and at an x, as the command takes it.
    fn items<const N: usize>(self, wanted: &str) -> PyResult<[Bound<'py, PyAny>; N]> {
        let items = match self.text() {
            Ok(text) => {
                let number = |digits: &str| {
                    digits.trim().parse::<i128>().ok()?.into_pyobject(self.1.py()).ok().map(Bound::into_any)
                };
                text.split([',', 'x']).map(number).collect::<Option<Vec<_>>>().unwrap_or_default()
            }
            Err(_) => self.1.try_iter().map_err(|_| self.wrong_type(wanted))?.take(N + 1).collect::<PyResult<_>>()?,
        };
        items.try_into().map_err(|_| self.wrong_value(wanted))
    }

    /// Two integers, such as `(width, height)`.
    pub fn pair<T: FromStr + PartialOrd + Display + Clone>(
        self,
        wanted: &str,
        range: RangeInclusive<T>,
    ) -> PyResult<(T, T)> {
        let ([first, second], name) = (self.items(wanted)?, format!("each number of {}", self.0));
        Ok((Argument(&name, &first).within(range.clone())?, Argument(&name, &second).within(range)?))
    }

    /// `(width, height)`, or one side of a square.
    pub fn size<T: FromStr + PartialOrd + Display + Clone>(self, range: RangeInclusive<T>) -> PyResult<(T, T)> {
        match self.digits() {
            Ok(_) => self.within(range).map(|side| (side.clone(), side)),
            Err(_) => self.pair("(width, height)", range),
        }
    }

    pub fn window(self) -> PyResult<Bounds> {
        let [x, y, width, height] = self.items("(x, y, width, height)")?;
        bounds(&format!("the {}'s ", self.0), [&x, &y, &width, &height])
    }
}

/// A rectangle from its x, y, width and height, whose names have a prefix in errors.
pub fn bounds(prefix: &str, [x, y, width, height]: [&Bound<'_, PyAny>; 4]) -> PyResult<Bounds> {
    let place = |name, value| Argument(&format!("{prefix}{name}"), value).coordinate();
    let side = |name, value| Argument(&format!("{prefix}{name}"), value).positive();
    Ok(Bounds::new(place("x", x)?, place("y", y)?, side("width", width)?, side("height", height)?))
}
