//! Which axes of an array are rows and columns.
//!
//! The library takes board after board, and each board row after row. An array whose rows and columns lie elsewhere is
//! transposed to that order, and the result is transposed back.

use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::convert::Argument;

pub struct Axes {
    /// The shape of the caller's array.
    shape: Vec<usize>,
    /// Its axes in the library's order: first those that count boards, then the rows, then the columns. An array of one
    /// axis has only columns.
    order: Vec<usize>,
}

impl Axes {
    /// The axes of `cells`, given the argument `axes` if there is one.
    pub fn new(cells: &Array<'_>, axes: Option<Argument<'_, '_>>) -> PyResult<Self> {
        let shape = cells.shape().to_vec();
        let count = shape.len();
        let refusal = |reason: &str| {
            let shape = cells.getattr("shape")?;
            Err(PyValueError::new_err(format!("cells has the shape {shape}, {reason}")))
        };
        let order = match (axes, &shape[..]) {
            (_, []) => return refusal("but needs rows and columns"),
            (Some(_), [_]) => return refusal("which is a single row; leave out axes"),
            (None, [_, _, .., 1]) => {
                let rows = count - 3;
                let advice = format!("axes=({rows}, {}), or else axes=(-2, -1) for boards one column wide", rows + 1);
                return refusal(&format!("whose last axis looks like a channel; give {advice}"));
            }
            (None, _) => (0..count).collect(),
            (Some(axes), _) => {
                let given = axes.pair("(rows, columns)", -(count as isize)..=count as isize - 1)?;
                let board = <[isize; 2]>::from(given).map(|axis| axis.rem_euclid(count as isize) as usize);
                if board[0] == board[1] {
                    return Err(axes.wrong_value("two different axes"));
                }
                (0..count).filter(|axis| !board.contains(axis)).chain(board).collect()
            }
        };
        Ok(Self { shape, order })
    }

    /// Whether the array has a single axis.
    pub fn is_row(&self) -> bool {
        self.order.len() == 1
    }

    /// How many axes count boards. The frames of a trajectory come just after those.
    fn batch_axes(&self) -> usize {
        self.order.len().saturating_sub(2)
    }

    pub fn boards(&self) -> usize {
        self.order[..self.batch_axes()].iter().map(|&axis| self.shape[axis]).product()
    }

    pub fn width(&self) -> usize {
        self.shape[self.order[self.order.len() - 1]]
    }

    pub fn height(&self) -> usize {
        if self.is_row() { 1 } else { self.shape[self.order[self.batch_axes()]] }
    }

    /// A view of the caller's array in the library's order.
    pub fn arranged<'py>(&self, cells: &Array<'py>) -> PyResult<Array<'py>> {
        transposed(cells, &self.order)
    }

    /// The shape of a result in the library's order, which has an axis for the frames if it is a trajectory.
    pub fn result_shape(&self, frames: Option<usize>) -> Vec<usize> {
        let (batch, board) = self.order.split_at(self.batch_axes());
        let length = |axis: &usize| self.shape[*axis];
        batch.iter().map(length).chain(frames).chain(board.iter().map(length)).collect()
    }

    /// A view of a result in the caller's order. Its frames, if it has any, come just before the rows.
    pub fn restored<'py>(&self, result: &Array<'py>) -> PyResult<Array<'py>> {
        let frames = self.batch_axes();
        let has_frames = result.ndim() > self.order.len();
        // The frames are sorted as if they were the rows, and stay before those since the sort is stable.
        let callers_axis = |axis: usize| self.order[axis - usize::from(has_frames && axis > frames)];
        let mut order: Vec<_> = (0..result.ndim()).collect();
        order.sort_by_key(|&axis| callers_axis(axis));
        transposed(result, &order)
    }

    /// The index that a cell has in the caller's array, given the one that it has in the library's order.
    pub fn callers_index(&self, mut index: usize) -> usize {
        let mut place = vec![0; self.shape.len()];
        for &axis in self.order.iter().rev() {
            place[axis] = index % self.shape[axis];
            index /= self.shape[axis];
        }
        place.iter().zip(&self.shape).fold(0, |index, (place, length)| index * length + place)
    }
}

fn transposed<'py>(array: &Array<'py>, order: &[usize]) -> PyResult<Array<'py>> {
    if order.is_sorted() { Ok(array.clone()) } else { Ok(array.call_method1("transpose", (order,))?.cast_into()?) }
}
