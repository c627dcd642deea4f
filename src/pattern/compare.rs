//! Where two patterns differ, and how many cells were born between two generations.

use super::Pattern;
use super::store::Cells;
use super::store::tree::{Operand, combine};
use crate::base::geometry::transform::SAME;
use crate::base::geometry::{Bounds, Coordinate, Position, Window};
use crate::base::{Budget, Count, Error, Result};
use crate::rule::State;

/// The cells in which two patterns differ.
///
/// ```
/// use life::{Comparison, Pattern};
///
/// let (block, boat): (Pattern, Pattern) = ("2o$2o!".parse()?, "2o$obo$bo!".parse()?);
/// let comparison = Comparison::new(&block, &boat)?;
/// assert_eq!(comparison.count(), 3);
/// assert_eq!(comparison.first(1)?[0].states, [1, 0]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    patterns: [Pattern; 2],
    differences: Pattern,
    rectangles: Option<[Bounds; 2]>,
}

/// A cell in which two patterns differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The column.
    pub x: Coordinate,
    /// The row.
    pub y: Coordinate,
    /// Its state in each pattern.
    pub states: [State; 2],
}

impl Comparison {
    /// Compares by position. If both are matrices, grids, pictures or finite boards, their rectangles are laid with
    /// their top left corners together, and places count from that corner.
    ///
    /// # Errors
    ///
    /// If a pattern does not fit its own board, or the work does not fit the memory budget.
    pub fn new(first: &Pattern, second: &Pattern) -> Result<Self> {
        match [on_its_board(first)?, on_its_board(second)?] {
            [(first, Some(own)), (second, Some(other))] => {
                let origin = Position::default();
                Self::of([first.moved(&own.corner, &origin), second.moved(&other.corner, &origin)], Some([own, other]))
            }
            [(first, _), (second, _)] => Self::of([first, second], None),
        }
    }

    /// Compares the shapes wherever they lie. Places count from the top left of the live cells.
    ///
    /// # Errors
    ///
    /// If the work does not fit the memory budget.
    pub fn anywhere(first: &Pattern, second: &Pattern) -> Result<Self> {
        Self::of([first.at(0, 0), second.at(0, 0)], None)
    }

    fn of(patterns: [Pattern; 2], rectangles: Option<[Bounds; 2]>) -> Result<Self> {
        let differences =
            patterns[0].edit_without_turns().combine(Operand::Cells(&patterns[1]), &|a, b| (a != b).into()).finish()?;
        Ok(Self { patterns, differences, rectangles })
    }

    /// How many cells differ.
    pub fn count(&self) -> Count {
        self.differences.population()
    }

    /// Whether the two are the same: no cell differs, and if they were compared as rectangles, those have one size.
    pub fn is_same(&self) -> bool {
        let same_size =
            |[first, second]: &[Bounds; 2]| (&first.width, &first.height) == (&second.width, &second.height);
        self.count().is_zero() && self.rectangles.as_ref().is_none_or(same_size)
    }

    /// The two rectangles, if the patterns were compared from the corners of those; see [`Comparison::new`].
    pub fn rectangles(&self) -> Option<&[Bounds; 2]> {
        self.rectangles.as_ref()
    }

    /// The first differences in reading order, at most `wanted` of them.
    ///
    /// # Errors
    ///
    /// If the work does not fit the memory budget.
    pub fn first(&self, wanted: usize) -> Result<Vec<Difference>> {
        let mut places = Vec::new();
        let mut rest = self.differences.clone();
        while let Some(bounds) = rest.bounds().filter(|_| places.len() < wanted) {
            // Cells too far apart to list are taken one at a time: the first of the top row, which is then removed.
            let Some(window) = bounds.to_window() else {
                let top_row = rest.edit_without_turns().crop(&Bounds { height: 1.into(), ..bounds }).finish()?;
                let cell = Bounds { corner: top_row.corner(), width: 1.into(), height: 1.into() };
                let erase = |state, inside| if inside == 0 { state } else { 0 };
                rest = rest.edit_without_turns().combine(Operand::Rectangle(&cell), &erase).finish()?;
                places.push(cell.corner);
                continue;
            };
            // The visitor's error only ends the visit early.
            _ = rest.runs(&window, &mut |run| {
                places.extend(run.points().take(wanted - places.len()).map(|cell| window.corner.plus(cell)));
                if places.len() < wanted { Ok(()) } else { Err(Error::limit("enough are found")) }
            });
            break;
        }
        Ok(places.into_iter().map(|place| self.at(place)).collect())
    }

    fn at(&self, place: Position) -> Difference {
        let cell = Window { corner: place, width: 1, height: 1 };
        let states = self.patterns.each_ref().map(|pattern| {
            let mut state = [0];
            pattern.paint(&cell, &mut state);
            state[0]
        });
        Difference { x: Coordinate(cell.corner.x), y: Coordinate(cell.corner.y), states }
    }
}

/// The pattern as it lies on the board that its file names, and the rectangle of that board. Without a board, the
/// rectangle is the pattern's own if its file spells out every cell, as a matrix does.
fn on_its_board(pattern: &Pattern) -> Result<(Pattern, Option<Bounds>)> {
    let Some(board) = pattern.own_board()? else {
        return Ok((pattern.clone(), pattern.frame().filter(|_| pattern.source.is_board)));
    };
    Ok((pattern.placed_on(&*board)?, board.finite_area().map(|area| Window::from(area).into())))
}

/// How many cells live in `now` and not `before`, whatever their states.
///
/// If the cells fill a fair share of their rectangle, both generations are painted as bits and compared a word at a
/// time. Otherwise most words would be empty, and it is faster to compare them as trees.
pub(crate) fn births(before: &dyn Cells, now: &dyn Cells, budget: &Budget) -> Result<Count> {
    /// Rows are compared about this many words at a time.
    const BAND_WORDS: i64 = 1 << 13;
    /// A rectangle is painted if it has at most this many places for each live cell.
    const PLACES_PER_CELL: f64 = 1024.0;
    /// A tiny pattern counts as if it had this many more cells, and a vast one as if it had only [`MOST_CELLS`].
    const SPARE_CELLS: f64 = 64.0;
    const MOST_CELLS: f64 = 1e7;
    /// A band has at least one row, so this bounds its memory.
    const WIDEST: i64 = 1 << 24;

    if let Some(births) = now.births_since(before) {
        return Ok(births.into());
    }
    let is_filled = |window: &Window| {
        let cells = SPARE_CELLS + now.population().to_f64().min(MOST_CELLS);
        window.rect().cells() <= PLACES_PER_CELL * cells && window.width <= WIDEST
    };
    let Some(window) = now.extent().and_then(|extent| extent.to_window()).filter(is_filled) else {
        let is_born = |now, before| State::from(now != 0 && before == 0);
        return Ok(combine(now, Operand::Cells(before), &is_born, SAME, budget)?.population());
    };
    let stride = (window.width + 63) / 64;
    let mut births = 0;
    for band in window.bands(BAND_WORDS / stride.max(1) + 1) {
        let [before, now] = [before, now].map(|cells| {
            let mut words = vec![0; (stride * band.height) as usize];
            cells.paint_bits(&band, &mut words);
            words
        });
        births += now.iter().zip(before).map(|(now, before)| u64::from((now & !before).count_ones())).sum::<u64>();
    }
    Ok(births.into())
}
