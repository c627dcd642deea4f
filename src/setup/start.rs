//! The cells that a run starts from.

use crate::board::Board;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::pattern::{Pattern, Soup, Symmetry};

/// The pattern with its top left at `at`, or else wherever it belongs on the board.
pub(crate) fn place(pattern: &Pattern, board: &dyn Board, at: Option<Point>) -> Result<Pattern> {
    match at {
        Some(Point { x, y }) => pattern.at(x, y).placed_on(board),
        None => pattern.placed_on(board),
    }
}

/// `--density`, `--soup` and `--symmetry`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoupOptions {
    pub density: f64,
    pub size: Option<(u64, u64)>,
    pub symmetry: Option<Symmetry>,
}

impl SoupOptions {
    /// The random start that `seed` gives on a board.
    pub fn soup(&self, board: &dyn Board, seed: u64) -> Result<Soup> {
        let symmetry = self.symmetry.unwrap_or_default();
        let usual = symmetry.soup_size();
        let (width, height) =
            self.size.unwrap_or((board.width().unwrap_or(usual.0), board.height().unwrap_or(usual.1)));
        let soup = Soup::new(seed, width, height).density(self.density).symmetry(symmetry);
        let area = soup.area();
        if !board.area().encloses(&area) {
            let side = |side: Option<u64>| side.map_or("endless".to_owned(), |side| side.to_string());
            return Err(Error::usage(format!(
                "the random start is {}x{}, but the board is only {} wide and {} high; choose a smaller --soup",
                area.width(),
                area.height(),
                side(board.width()),
                side(board.height()),
            )));
        }
        Ok(soup)
    }
}
