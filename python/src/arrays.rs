//! Between numpy's arrays and the library's cells.

use life::{Bounds, Pattern, ReadOptions};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDescr, PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::call::Call;
use crate::convert::{Argument, rectangle};
use crate::exceptions::{ArgumentTypeError, exception};

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// numpy is given this many cells to copy at a time.
const BLOCK_CELLS: usize = 1 << 20;

/// The module numpy. It is imported on first use, so that the command starts without it.
pub fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// An array, from anything that numpy makes one of.
pub fn any_array<'py>(Argument { name, value }: Argument<'_, 'py>) -> PyResult<Array<'py>> {
    let py = value.py();
    let array = numpy(py)?.call_method1(intern!(py, "asarray"), (value,)).map_err(|error| {
        match error.is_instance_of::<PyValueError>(py) {
            true => PyValueError::new_err(format!("{name} is not an array: {}", error.value(py))),
            false => error,
        }
    })?;
    Ok(array.cast_into()?)
}

/// An array of bools or integers.
fn whole_numbers<'py>(argument: Argument<'_, 'py>) -> PyResult<Array<'py>> {
    let name = argument.name;
    let array = any_array(argument)?;
    let advice = match array.dtype().kind() {
        b'b' | b'i' | b'u' => return Ok(array),
        b'f' => "; compare it with a threshold, or convert it with astype",
        _ => "",
    };
    Err(ArgumentTypeError::new_err(format!("{name} must hold bools or integers, not {}{advice}", array.dtype())))
}

/// The same numbers in reading order and in the machine's byte order. They are copied only if they must be.
pub fn contiguous<'py>(array: &Array<'py>) -> PyResult<Array<'py>> {
    if array.is_c_contiguous() && array.is_aligned() && array.dtype().is_native_byteorder() != Some(false) {
        return Ok(array.clone());
    }
    converted(array, &array.dtype().call_method1("newbyteorder", ("=",))?.cast_into()?)
}

/// A copy in reading order. Unlike `astype`, it hears Ctrl-C.
pub fn converted<'py>(array: &Array<'py>, dtype: &Bound<'py, PyArrayDescr>) -> PyResult<Array<'py>> {
    let copy = empty(array, dtype)?;
    copy_in_blocks(array, &copy).map(|()| copy)
}

/// Copies an array in blocks, and checks for signals between them. The blocks come from halving the longest axis, which
/// also keeps the copy of a transposed array within the caches.
fn copy_in_blocks(from: &Array<'_>, to: &Array<'_>) -> PyResult<()> {
    let py = from.py();
    let longest = (0..from.ndim()).rev().max_by_key(|axis| from.shape()[*axis]);
    let Some(axis) = longest.filter(|_| from.len() > BLOCK_CELLS) else {
        to.set_item(py.Ellipsis(), from)?;
        return py.check_signals();
    };
    let halves = |array| numpy(py)?.call_method1("array_split", (array, 2, axis))?.extract::<[Array<'_>; 2]>();
    halves(from)?.iter().zip(&halves(to)?).try_for_each(|(from, to)| copy_in_blocks(from, to))
}

/// A new array of the same shape, in reading order.
pub fn empty<'py>(like: &Array<'py>, dtype: &Bound<'py, PyArrayDescr>) -> PyResult<Array<'py>> {
    let py = like.py();
    Ok(numpy(py)?.call_method1(intern!(py, "empty"), (like.getattr(intern!(py, "shape"))?, dtype))?.cast_into()?)
}

/// The bytes of an array as another type of the same size.
pub fn view<'py, T: Element>(array: &Array<'py>) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let py = array.py();
    Ok(array.call_method1(intern!(py, "view"), (T::get_dtype(py),))?.cast_into()?)
}

/// Names the cell with this index in reading order, and gives its value: `cells[3, 0] is 2`.
pub fn describe_cell(name: &str, array: &Array<'_>, index: usize) -> PyResult<String> {
    let place: Vec<usize> = numpy(array.py())?.call_method1("unravel_index", (index, array.shape()))?.extract()?;
    Ok(format!("{name}{place:?} is {}", array.call_method1("item", (index,))?))
}

/// The numbers of a two-dimensional array, out of Python's hands.
pub enum Numbers {
    /// An array that can only be a matrix. It may be huge, so it takes a byte for each cell.
    States(Box<Pattern>),
    Any {
        width: usize,
        numbers: Vec<i64>,
    },
}

impl Numbers {
    /// `is_list` says that the caller has asked for coordinates.
    pub fn new(argument: Argument<'_, '_>, is_list: bool) -> PyResult<Self> {
        let name = argument.name;
        let array = whole_numbers(argument)?;
        let &[_, width] = array.shape() else {
            let shape = array.getattr("shape")?;
            return Err(PyValueError::new_err(format!("{name} must have two axes, not the shape {shape}")));
        };
        let py = array.py();
        let mut may_be_other = width == 2 || is_list;
        if !array.is_empty() && array.dtype().kind() != b'b' {
            for (extreme, place) in [("min", "argmin"), ("max", "argmax")] {
                let number = array.call_method0(extreme)?.extract::<i64>().ok();
                if !number.is_some_and(|number| may_be_other || u8::try_from(number).is_ok()) {
                    let cell = describe_cell(name, &array, array.call_method0(place)?.extract()?)?;
                    return Err(PyValueError::new_err(format!("{cell}, but a state is from 0 to 255")));
                }
                // In a picture, 255 stands for a live cell.
                may_be_other |= extreme == "max" && number == Some(255);
            }
        }
        if may_be_other {
            return Ok(Self::Any { width, numbers: view::<i64>(&converted(&array, &i64::get_dtype(py))?)?.to_vec()? });
        }
        let states = view::<u8>(&converted(&array, &u8::get_dtype(py))?)?.readonly();
        let states = states.as_slice()?;
        py.detach(|| Pattern::from_states(width, states)).map(|pattern| Self::States(pattern.into())).map_err(exception)
    }

    pub fn into_pattern(self, options: &ReadOptions) -> life::Result<Pattern> {
        match self {
            Self::States(pattern) => Ok(*pattern),
            Self::Any { width, numbers } => Pattern::from_array(width, &numbers, options),
        }
    }
}

/// The states in an area, by row and column.
pub fn states<'py>(py: Python<'py>, pattern: Pattern, area: Bounds) -> PyResult<Bound<'py, PyAny>> {
    let (.., width, height) = rectangle(&area);
    let states = Call::default().run(py, move || pattern.states(&area))?;
    numpy(py)?.call_method1("reshape", (PyArray1::from_vec(py, states), (height, width)))
}

/// A row of x and y for each cell: of `int64`, or of Python's ints if the cells lie beyond its reach.
pub fn coordinates(py: Python<'_>, pattern: Pattern) -> PyResult<Bound<'_, PyAny>> {
    // The library lists the cells as offsets from their top left corner, which numpy then adds at any size.
    let (coordinates, bounds) =
        Call::default().run(py, move || Ok((pattern.at(0, 0).coordinates()?, pattern.bounds())))?;
    let bounds = bounds.unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    let offsets = PyArray1::from_vec(py, coordinates.into_flattened()).call_method1("reshape", (-1, 2))?;
    let fits = |start: life::Coordinate, side: &life::Count| {
        start.to_i64().zip(side.to_u64()).and_then(|(start, side)| start.checked_add_unsigned(side)).is_some()
    };
    let dtype = if fits(bounds.x(), bounds.width()) && fits(bounds.y(), bounds.height()) { "int64" } else { "object" };
    let (x, y, ..) = rectangle(&bounds);
    offsets.add(numpy(py)?.call_method1("array", ([x, y], dtype))?)
}
