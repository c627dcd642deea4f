//! A pattern's cells as arrays.

use super::Pattern;
use super::cells::Cells;
use crate::budget::{Budget, refused_by_system};
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::rule::State;

impl Pattern {
    /// The states of all cells in `area`, row by row.
    ///
    /// ```
    /// let pattern: life::Pattern = "o$bo!".parse()?;
    /// assert_eq!(pattern.states(&life::Bounds::new(0, 0, 3, 2))?, [1, 0, 0, 0, 1, 0]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit the memory budget.
    pub fn states(&self, area: &Bounds) -> Result<Vec<State>> {
        let what = format!("an array of {}x{} cells", area.width, area.height);
        if area.width.is_zero() || area.height.is_zero() {
            return Ok(Vec::new());
        }
        let mut states = room_for(area.width.to_f64() * area.height.to_f64(), &what)?;
        let window = area.to_window().ok_or_else(|| Error::limit(format!("{what} is too large")))?;
        states.resize((window.width * window.height) as usize, 0);
        self.paint(&window, &mut states);
        Ok(states)
    }

    /// The x and y of each of the [cells](Self::cells).
    ///
    /// ```
    /// assert_eq!("o$2bo!".parse::<life::Pattern>()?.coordinates()?, [[0, 0], [2, 1]]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit the memory budget, or as [`Pattern::cells`].
    pub fn coordinates(&self) -> Result<Vec<[i64; 2]>> {
        let population = self.population();
        let mut coordinates = room_for(population.to_f64(), &format!("an array of {population} cells"))?;
        coordinates.extend(self.cells()?.map(|(cell, _)| [cell.x, cell.y]));
        Ok(coordinates)
    }
}

/// An empty vector with room for this many items. The caller keeps it, so the budget only limits its size.
fn room_for<T>(length: f64, what: &str) -> Result<Vec<T>> {
    let (bytes, mut items) = (length * size_of::<T>() as f64, Vec::new());
    Budget::process().check(bytes, what)?;
    items.try_reserve_exact(length as usize).map_err(|_| refused_by_system(bytes))?;
    Ok(items)
}
