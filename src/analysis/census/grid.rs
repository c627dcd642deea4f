//! What the stabiliser needs of the grid that holds a soup.
//!
//! Besides advancing the cells, a grid helps to take spaceships out. It knows cheaply where cells have changed, and so
//! can suggest *candidates*: patches that have the size of an earlier one, but lie elsewhere.

use crate::analysis::ash::component::Component;
use crate::analysis::ash::track::Track;
use crate::analysis::shape::Shape;
use crate::base::Result;
use crate::base::geometry::{Point, Rect};
use crate::pattern::Soup;
use crate::pattern::store::CellRun;

/// The generations from one sample, or look at the soup, to the next. Most periods that occur divide it.
pub(super) const INTERVAL: u64 = 24;

/// Cells farther than this from a spaceship cannot touch it before the next sample.
pub(super) const SAFE_DISTANCE: i64 = INTERVAL as i64 + 2;

/// Cells of two states, which are sampled every [`INTERVAL`] generations.
pub(super) trait SoupGrid {
    /// Names some cells that seem to be a spaceship, until the next sample.
    type Candidate: Copy;

    /// Starts again, with a soup.
    fn load(&mut self, soup: &Soup) -> Result<()>;

    /// Goes on to the next sample. Returns false if the soup does not fit, and is lost.
    fn advance(&mut self) -> Result<bool>;

    fn population(&self) -> u64;

    /// Whether the latest step changed nothing.
    fn is_asleep(&self) -> bool;

    fn cells(&self) -> Shape;

    /// Rectangles around every live cell that was dead at the previous sample.
    fn changes(&self) -> impl Iterator<Item = Rect> + Clone;

    /// The cells that seem to be spaceships at this sample.
    fn candidates(&self) -> &[Self::Candidate];

    /// A candidate's cells, if no others are near.
    fn isolated(&self, candidate: Self::Candidate) -> Option<Shape>;

    /// Whether the path of `ship`, which is this candidate, is clear for good. That is so if no other cell can get in
    /// its way without first showing among the [changes](SoupGrid::changes).
    fn has_clear_path(&self, candidate: Self::Candidate, ship: &Component) -> bool;

    /// Takes a candidate's cells out.
    fn remove(&mut self, candidate: Self::Candidate) -> Result<()>;

    /// Brings dead cells to life. They need not show before the next sample.
    fn insert(&mut self, run: CellRun) -> Result<()>;
}

/// Whether a spaceship ever comes within [`SAFE_DISTANCE`] of a rectangle.
pub(super) fn approaches(ship: &Component, rect: Rect) -> bool {
    ship.track.meets(&Track::still(rect), Point::new(SAFE_DISTANCE, SAFE_DISTANCE))
}
