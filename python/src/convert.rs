//! From Python's values to the library's, with errors that name the argument, and back.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use life::{Bounds, Coordinate, Count, Keyword};
use num_bigint::{BigInt, BigUint};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyString};
use serde::Serialize;

use crate::exceptions::ArgumentTypeError;

/// No count or coordinate has more binary digits.
const MAX_BITS: u64 = 4096;
/// A message shows no more of a value than this.
const SHOWN_CHARACTERS: usize = 60;

/// An argument that may be left out.
pub type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// An integer type that an argument can be converted to.
pub trait Integer: TryFrom<BigInt> + PartialOrd + Display + Clone {}

impl<T: TryFrom<BigInt> + PartialOrd + Display + Clone> Integer for T {}

/// A value from Python, and the name that errors give it.
#[derive(Clone, Copy)]
pub struct Argument<'a, 'py> {
    pub name: &'a str,
    pub value: &'a Bound<'py, PyAny>,
}

impl<'a, 'py> Argument<'a, 'py> {
    pub fn new(name: &'a str, value: &'a Bound<'py, PyAny>) -> Self {
        Self { name, value }
    }

    /// Converts an argument if it was given.
    pub fn given<T>(
        name: &'a str,
        value: Optional<'a, 'py>,
        convert: impl FnOnce(Self) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        value.map(|value| convert(Self { name, value })).transpose()
    }

    pub fn wrong_value(self, wanted: impl Display) -> PyErr {
        PyValueError::new_err(self.complaint(wanted))
    }

    pub fn wrong_type(self, wanted: impl Display) -> PyErr {
        ArgumentTypeError::new_err(self.complaint(wanted))
    }

    fn complaint(self, wanted: impl Display) -> String {
        let Self { name, value } = self;
        let shown = value.repr().map(|shown| shown.to_string()).ok();
        match shown.filter(|shown| shown.chars().count() <= SHOWN_CHARACTERS) {
            Some(shown) => format!("{name} must be {wanted}, not {shown}"),
            None => format!("{name} must be {wanted}"),
        }
    }

    /// Anything that Python takes as an index, such as an int or a numpy integer, but no float.
    fn integer(self) -> PyResult<BigInt> {
        let integer: BigInt = self.value.extract().map_err(|_| self.wrong_type("an integer"))?;
        if integer.bits() > MAX_BITS {
            return Err(self.wrong_value(format_args!("within 2**{MAX_BITS} of 0")));
        }
        Ok(integer)
    }

    pub fn coordinate(self) -> PyResult<Coordinate> {
        self.integer().map(Coordinate::from)
    }

    pub fn count(self) -> PyResult<Count> {
        // Python gives 64 bits directly, but any larger integer only through calls of its methods.
        if let Ok(small) = self.value.extract::<u64>() {
            return Ok(small.into());
        }
        BigUint::try_from(self.integer()?).map(Count::from).map_err(|_| self.wrong_value("at least 0"))
    }

    pub fn positive(self) -> PyResult<Count> {
        match BigUint::try_from(self.integer()?) {
            Ok(count) if count != BigUint::ZERO => Ok(count.into()),
            _ => Err(self.wrong_value("at least 1")),
        }
    }

    pub fn within<T: Integer>(self, range: RangeInclusive<T>) -> PyResult<T> {
        match T::try_from(self.integer()?) {
            Ok(integer) if range.contains(&integer) => Ok(integer),
            _ => Err(self.wrong_value(format_args!("from {} to {}", range.start(), range.end()))),
        }
    }

    pub fn real(self, range: RangeInclusive<f64>) -> PyResult<f64> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        let number: f64 = self.value.extract().map_err(|_| self.wrong_type(&wanted))?;
        if range.contains(&number) { Ok(number) } else { Err(self.wrong_value(wanted)) }
    }

    /// True or False. Not every truth value will do, since Python takes "no" for true.
    pub fn flag(self) -> PyResult<bool> {
        let is = |truth: bool| self.value.eq(PyBool::new(self.value.py(), truth)).unwrap_or(false);
        [false, true].into_iter().find(|truth| is(*truth)).ok_or_else(|| self.wrong_type("True or False"))
    }

    pub fn is_text(self) -> bool {
        self.value.is_instance_of::<PyString>()
    }

    pub fn text(self) -> PyResult<String> {
        self.value.cast::<PyString>().map_err(|_| self.wrong_type("a string"))?.extract()
    }

    pub fn path(self) -> PyResult<PathBuf> {
        self.value.extract().map_err(|_| self.wrong_type("a string or a path"))
    }

    /// A string, parsed as the command would parse it.
    pub fn parsed<T: FromStr<Err = life::Error>>(self) -> PyResult<T> {
        self.text()?.parse().map_err(|error| PyValueError::new_err(format!("{}: {error}", self.name)))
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
                    digits.trim().parse::<i128>().ok()?.into_pyobject(self.value.py()).ok().map(Bound::into_any)
                };
                text.split([',', 'x']).map(number).collect::<Option<Vec<_>>>().unwrap_or_default()
            }
            Err(_) => {
                self.value.try_iter().map_err(|_| self.wrong_type(wanted))?.take(N + 1).collect::<PyResult<_>>()?
            }
        };
        items.try_into().map_err(|_| self.wrong_value(wanted))
    }

    /// Two integers, such as `(width, height)`.
    pub fn pair<T: Integer>(self, wanted: &str, range: RangeInclusive<T>) -> PyResult<(T, T)> {
        let [first, second] = self.items(wanted)?;
        let name = format!("each number of {}", self.name);
        Ok((Argument::new(&name, &first).within(range.clone())?, Argument::new(&name, &second).within(range)?))
    }

    /// `(width, height)`, or one side of a square.
    pub fn size<T: Integer>(self, range: RangeInclusive<T>) -> PyResult<(T, T)> {
        match self.integer() {
            Ok(_) => self.within(range).map(|side| (side.clone(), side)),
            Err(_) => self.pair("(width, height)", range),
        }
    }

    /// `(x, y, width, height)`.
    pub fn window(self) -> PyResult<Bounds> {
        let [x, y, width, height] = self.items("(x, y, width, height)")?;
        bounds(&format!("the {}'s ", self.name), [&x, &y, &width, &height])
    }
}

/// A rectangle from its x, y, width and height. Errors put `prefix` before those names, as in "the view's width".
pub fn bounds(prefix: &str, [x, y, width, height]: [&Bound<'_, PyAny>; 4]) -> PyResult<Bounds> {
    let place = |name, value| Argument::new(&format!("{prefix}{name}"), value).coordinate();
    let side = |name, value| Argument::new(&format!("{prefix}{name}"), value).positive();
    Ok(Bounds::new(place("x", x)?, place("y", y)?, side("width", width)?, side("height", height)?))
}

/// The x, y, width and height of a rectangle, which Python is given as a tuple.
pub type Rectangle = (BigInt, BigInt, BigUint, BigUint);

pub fn rectangle(bounds: &Bounds) -> Rectangle {
    (bounds.x().into(), bounds.y().into(), bounds.width().clone().into(), bounds.height().clone().into())
}

/// A copy as `bytes`. If Python has no memory for it, this raises MemoryError, where `PyBytes::new` would panic.
pub fn bytes<'py>(py: Python<'py>, content: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, content.len(), |copy| {
        copy.copy_from_slice(content);
        Ok(())
    })
}

/// Rows as dicts and lists, with the fields of the command's JSON. They go by way of that JSON, since serde has no type
/// for an integer of any size.
pub fn rows<'py>(py: Python<'py>, rows: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(rows).map_err(|error| PyValueError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}
