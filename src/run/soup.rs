//! The form of a random start.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::board::Board;
use crate::cause::Cause;
use crate::error::{Error, ErrorKind, Result};
use crate::pattern::{Soup, Symmetry};

/// What was asked of a random start, apart from its seed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoupOptions {
    pub density: f64,
    pub size: Option<(u64, u64)>,
    pub symmetry: Option<Symmetry>,
}

impl Default for SoupOptions {
    fn default() -> Self {
        Self { density: 0.5, size: None, symmetry: None }
    }
}

impl SoupOptions {
    /// The random start that `seed` gives on a board.
    pub fn on(&self, board: &dyn Board, seed: u64) -> Result<Soup> {
        if !(0.0..=1.0).contains(&self.density) {
            return Err(Error::usage(format!("a density is a chance from 0 to 1, not {}", self.density)));
        }
        let symmetry = self.symmetry.unwrap_or_default();
        let default_size = symmetry.soup_size();
        let (width, height) =
            self.size.unwrap_or((board.width().unwrap_or(default_size.0), board.height().unwrap_or(default_size.1)));
        fitted(Soup::new(seed, width, height).density(self.density).symmetry(symmetry), board)
    }

    /// Catagolue's soup for a text, on a board.
    pub fn hashed_on(&self, board: &dyn Board, text: &str) -> Result<Soup> {
        if self.size.is_some() || self.density != Self::default().density {
            return Err(Error::usage("a hashsoup has the size and the density that Catagolue gives it"));
        }
        fitted(Soup::hashed(text, self.symmetry.unwrap_or_default()), board)
    }
}

fn fitted(soup: Soup, board: &dyn Board) -> Result<Soup> {
    let area = soup.area();
    if board.area().encloses(&area) {
        return Ok(soup);
    }
    let (width, height, size) = (area.width(), area.height(), board.describe_size());
    let message = format!("the random start is {width}x{height}, but the board is only {size}");
    Err(Error::usage(message).because(Cause::SoupTooLarge))
}

/// A seed from the system. It has at most 15 digits, which a spreadsheet keeps.
pub(super) fn draw_seed() -> Result<u64> {
    let failed = |error| Error::new(ErrorKind::Io, format!("cannot draw a seed ({error})")).because(Cause::NeedsSeed);
    Ok(SysRng.try_next_u64().map_err(failed)? % 10_u64.pow(15))
}
