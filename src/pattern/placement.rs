//! Where a pattern goes on a board.

use num_bigint::BigInt;

use super::Pattern;
use super::cells::Cells;
use super::source::Placement;
use crate::board::Board;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Coordinate, Position};

impl Pattern {
    /// The same cells, moved so that the top left corner of their [bounds](Self::bounds) is at
    /// (`x`, `y`).
    pub fn at(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> Self {
        let target = Position { x: x.into().0, y: y.into().0 };
        let corner = self.bounds().map(|bounds| bounds.corner).unwrap_or_default();
        Self { placement: Placement::Chosen, ..self.moved(&corner, &target) }
    }

    /// The pattern where it belongs on a board.
    ///
    /// It stays where its file or [`at`](Self::at) put it if it fits there. Otherwise it is centred
    /// on a board with edges, as Golly centres it, and starts at (0, 0) on one without.
    ///
    /// ```
    /// use life::{Bounds, Pattern, Topology};
    ///
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.placed_on(&Topology::torus(8, 8))?.bounds(), Some(Bounds::new(-1, -1, 3, 3)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pattern is larger than the board, or [`at`](Self::at) put it over an edge.
    pub fn placed_on(&self, board: &dyn Board) -> Result<Self> {
        let Some(cells) = self.extent().filter(|_| !board.is_unbounded()) else { return Ok(self.clone()) };
        self.check_size(&cells, board)?;
        let frame = match self.placement {
            Placement::Stated if lies_on(&cells, board) => return Ok(self.clone()),
            Placement::Chosen => return self.check_lies_on(board).map(|()| self.clone()),
            Placement::Stated => cells,
            Placement::Loose => self.frame().filter(|frame| fits(frame, board)).unwrap_or(cells),
        };
        let centered = Position { x: first_cell(&frame.width), y: first_cell(&frame.height) };
        Ok(Self { placement: Placement::Stated, ..self.moved(&frame.corner, &centered) })
    }

    /// Refuses a pattern with a cell beyond the board's edge.
    pub(crate) fn check_lies_on(&self, board: &dyn Board) -> Result<()> {
        let Some(cells) = self.extent().filter(|cells| !lies_on(cells, board)) else { return Ok(()) };
        self.check_size(&cells, board)?;
        let range = |name: &str, side: Option<u64>| {
            let first = first_cell(&side?.into());
            Some(format!("{name} from {first} to {}", &first + side? - 1))
        };
        let ranges: Vec<_> = [range("x", board.width()), range("y", board.height())].into_iter().flatten().collect();
        let (Bounds { corner, width, height }, ranges) = (cells, ranges.join(" and "));
        Err(Error::input(format!(
            "the {width}x{height} pattern at {},{} reaches beyond the board, which has {ranges}; \
             move it onto the board",
            corner.x, corner.y
        )))
    }

    fn check_size(&self, cells: &Bounds, board: &dyn Board) -> Result<()> {
        if fits(cells, board) {
            return Ok(());
        }
        let (Bounds { width, height, .. }, size) = (cells, board.describe_size());
        let message = format!("the pattern is {width}x{height}, but the board is only {size}; choose a larger board");
        Err(self.source.locate_error(Error::input(message), None))
    }

    /// The pattern with whatever lay at `from` now at `to`.
    pub(crate) fn moved(&self, from: &Position, to: &Position) -> Self {
        let frame = self.frame.clone().map(|frame| Bounds { corner: &(&frame.corner + to) - from, ..frame });
        Self { shift: &(&self.shift + to) - from, frame, ..self.clone() }
    }
}

/// Where a centred side of this length begins.
fn first_cell(length: &Count) -> BigInt {
    -BigInt::from(&length.0 >> 1)
}

fn fits(area: &Bounds, board: &dyn Board) -> bool {
    let within = |length: &Count, side: Option<u64>| side.is_none_or(|side| *length <= side.into());
    within(&area.width, board.width()) && within(&area.height, board.height())
}

fn lies_on(area: &Bounds, board: &dyn Board) -> bool {
    let within = |start: &BigInt, end: &BigInt, side: Option<u64>| {
        side.is_none_or(|side| {
            let first = first_cell(&side.into());
            *start >= first && *end <= first + side
        })
    };
    let end = area.end();
    within(&area.corner.x, &end.x, board.width()) && within(&area.corner.y, &end.y, board.height())
}
