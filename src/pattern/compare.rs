//! Where two patterns differ.

use super::Pattern;
use super::edit::Editor;
use super::store::Cells;
use super::store::tree::{Operand, combine};
use crate::base::geometry::transform::SAME;
use crate::base::geometry::{Bounds, Coordinate, Position, Window};
use crate::base::{Budget, Count, Error, Result};
use crate::rule::{Lattice, State};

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
    frames: Option<[Bounds; 2]>,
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
    /// Compares by position. Where both are matrices, grids, pictures or finite boards, they are compared
    /// frame on frame, and places count from the top left.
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

    fn of(patterns: [Pattern; 2], frames: Option<[Bounds; 2]>) -> Result<Self> {
        let differences =
            editor(&patterns[0]).combine(Operand::Cells(&patterns[1]), &|a, b| (a != b).into()).finish()?;
        Ok(Self { patterns, differences, frames })
    }

    /// How many cells differ.
    pub fn count(&self) -> Count {
        self.differences.population()
    }

    /// The two frames, if the patterns were compared frame on frame.
    pub fn frames(&self) -> Option<&[Bounds; 2]> {
        self.frames.as_ref()
    }

    /// The first this many in reading order.
    ///
    /// # Errors
    ///
    /// If the work does not fit the memory budget.
    pub fn first(&self, wanted: usize) -> Result<Vec<Difference>> {
        let (mut places, mut rest) = (Vec::new(), self.differences.clone());
        while let Some(bounds) = rest.bounds().filter(|_| places.len() < wanted) {
            // Cells too far apart to list are taken one at a time.
            let Some(window) = bounds.to_window() else {
                let row = editor(&rest)
                    .crop(&Bounds { height: 1.into(), ..bounds })
                    .finish()?
                    .bounds()
                    .unwrap_or_else(|| Bounds::new(0, 0, 1, 1));
                let cell = Bounds { width: 1.into(), ..row };
                rest = editor(&rest).combine(Operand::Rectangle(&cell), &|state, inside| state & !inside).finish()?;
                places.push(cell.corner);
                continue;
            };
            _ = rest.runs(&window, &mut |run| {
                places.extend(run.points().take(wanted - places.len()).map(|cell| window.corner.plus(cell)));
                if places.len() < wanted { Ok(()) } else { Err(Error::limit("enough are found")) }
            });
            break;
        }
        Ok(places.into_iter().map(|place| self.at(place)).collect())
    }

    fn at(&self, place: Position) -> Difference {
        let (cell, mut states) = (Window { corner: place, width: 1, height: 1 }, [0; 2]);
        self.patterns.iter().zip(states.chunks_mut(1)).for_each(|(pattern, state)| pattern.paint(&cell, state));
        Difference { x: Coordinate(cell.corner.x), y: Coordinate(cell.corner.y), states }
    }
}

/// The pattern where it lies on the board that its file names, and that board or else a frame that is one.
fn on_its_board(pattern: &Pattern) -> Result<(Pattern, Option<Bounds>)> {
    let Some(board) = pattern.own_board()? else {
        return Ok((pattern.clone(), pattern.frame().filter(|_| pattern.source.is_board)));
    };
    Ok((pattern.placed_on(&*board)?, board.finite_area().map(|area| Window::from(area).into())))
}

/// Comparing never turns the cells, so their lattice does not matter.
fn editor(pattern: &Pattern) -> Editor {
    Editor::new(pattern.clone(), Lattice::Square, Budget::process())
}

/// How many cells live in `now` and not `before`, whatever their states.
pub(crate) fn births(before: &dyn Cells, now: &dyn Cells, budget: &Budget) -> Result<Count> {
    /// Rows are compared about this many words at a time.
    const BAND_WORDS: i64 = 1 << 13;
    let is_filled = |window: &Window| {
        window.rect().cells() <= 1024.0 * (64.0 + now.population().to_f64().min(1e7)) && window.width <= 1 << 24
    };
    let Some(window) = now.extent().and_then(|extent| extent.to_window()).filter(is_filled) else {
        return Ok(combine(
            now,
            Operand::Cells(before),
            &|now, before| (now != 0 && before == 0).into(),
            SAME,
            budget,
        )?
        .population());
    };
    let (stride, mut births) = ((window.width + 63) / 64, 0);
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
