//! The random start that a user's options ask for.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::base::{Cause, Error, ErrorKind, Notice, Resources, Result};
use crate::board::Board;
use crate::pattern::{Soup, Symmetry};
use crate::rule::chance::Chance;

const DEFAULT_DENSITY: f64 = 0.5;

/// What was asked of a random start.
#[derive(Clone, Debug)]
pub(crate) struct SoupOptions {
    pub seed: Option<u64>,
    pub hashsoup: Option<String>,
    pub density: f64,
    pub size: Option<(u64, u64)>,
    pub symmetry: Option<Symmetry>,
}

impl Default for SoupOptions {
    fn default() -> Self {
        Self { seed: None, hashsoup: None, density: DEFAULT_DENSITY, size: None, symmetry: None }
    }
}

impl SoupOptions {
    /// The random start on a board. If a seed has to be drawn, the user is told of it.
    pub fn resolve(&self, board: &dyn Board, resources: &Resources) -> Result<Soup> {
        let soup = match &self.hashsoup {
            Some(text) => self.hashed(text)?,
            None => self.seeded(self.seed_or_draw(resources)?, board)?,
        };
        let area = soup.area();
        if board.area().encloses(&area) {
            return Ok(soup);
        }
        let (width, height, size) = (area.width(), area.height(), board.describe_size());
        let message = format!("the random start is {width}x{height}, but the board is only {size}");
        Err(Error::usage(message).because(Cause::SoupTooLarge))
    }

    /// The options of a start whose chances have settled the seed already. Catagolue's soups take none, so beside a
    /// hashsoup the seed is the chances' alone.
    pub fn beside(&self, chance: Option<Chance>) -> Self {
        let seed = chance.map_or(self.seed, |chance| self.hashsoup.is_none().then_some(chance.seed));
        Self { seed, ..self.clone() }
    }

    /// The seed that was given, or else a fresh one from the system, of which the user is told. That has at most 15
    /// digits, which a spreadsheet keeps.
    pub fn seed_or_draw(&self, resources: &Resources) -> Result<u64> {
        self.seed_or_draw_for("start", resources)
    }

    /// As [`SoupOptions::seed_or_draw`]. The user is told that the seed is that of a random `subject`.
    pub fn seed_or_draw_for(&self, subject: &str, resources: &Resources) -> Result<u64> {
        if let Some(seed) = self.seed {
            return Ok(seed);
        }
        let failed =
            |error| Error::new(ErrorKind::Io, format!("cannot draw a seed ({error})")).because(Cause::NeedsSeed);
        let seed = SysRng.try_next_u64().map_err(failed)? % 10_u64.pow(15);
        let note = Notice::note(format_args!("random {subject} with seed {seed}"));
        resources.notify(note.because(Cause::SeedDrawn(seed)));
        Ok(seed)
    }

    pub fn has_default_density(&self) -> bool {
        self.density == DEFAULT_DENSITY
    }

    fn seeded(&self, seed: u64, board: &dyn Board) -> Result<Soup> {
        if !(0.0..=1.0).contains(&self.density) {
            return Err(Error::usage(format!("a density is a chance from 0 to 1, not {}", self.density)));
        }
        let symmetry = self.symmetry.unwrap_or_default();
        let (default_width, default_height) = symmetry.soup_size();
        let (width, height) =
            self.size.unwrap_or((board.width().unwrap_or(default_width), board.height().unwrap_or(default_height)));
        Ok(Soup::new(seed, width, height).density(self.density).symmetry(symmetry))
    }

    fn hashed(&self, text: &str) -> Result<Soup> {
        if self.seed.is_some() {
            return Err(Error::usage("a hashsoup takes the place of a seed; give one of them"));
        }
        if self.size.is_some() || !self.has_default_density() {
            return Err(Error::usage("a hashsoup has the size and the density that Catagolue gives it"));
        }
        Ok(Soup::hashed(text, self.symmetry.unwrap_or_default()))
    }
}
