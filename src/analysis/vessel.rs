//! What a kettle needs of the space that holds a soup.

use super::part::{Part, Track};
use super::shape::Shape;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Soup;
use crate::pattern::cells::Run;

/// The generations from one look at the soup to the next. Most periods that occur divide it.
pub(super) const LOOK: u64 = 24;

/// Cells farther than this from a spaceship cannot touch it before the next look.
pub(super) const BERTH: i64 = LOOK as i64 + 2;

/// Cells of two states, which are looked at every [`LOOK`] generations.
pub(super) trait Vessel {
    /// Names some cells that seem to be a spaceship, until the next look.
    type Traveller: Copy;

    /// Starts again, with a soup.
    fn pour(&mut self, soup: &Soup) -> Result<()>;

    /// Goes on to the next look. Returns false if the soup does not fit, and is lost.
    fn advance(&mut self) -> Result<bool>;

    fn population(&self) -> u64;

    /// Whether the latest step changed nothing.
    fn is_asleep(&self) -> bool;

    fn cells(&self) -> Shape;

    /// Rectangles around every live cell that was dead at the look before.
    fn changes(&self) -> impl Iterator<Item = Rect> + Clone;

    fn travellers(&self) -> &[Self::Traveller];

    /// A traveller's cells, if no others are near.
    fn isolated(&self, traveller: Self::Traveller) -> Option<Shape>;

    /// Whether the spaceship that a traveller is is safe from all other cells, until they show among the changes.
    fn has_clear_path(&self, traveller: Self::Traveller, ship: &Part) -> bool;

    /// Takes a traveller's cells out.
    fn remove(&mut self, traveller: Self::Traveller) -> Result<()>;

    /// Brings dead cells to life. They need not show before the next look.
    fn insert(&mut self, run: Run) -> Result<()>;
}

/// Whether a spaceship ever comes within the berth of a rectangle.
pub(super) fn heads_for(ship: &Part, rect: Rect) -> bool {
    ship.track.meets(&Track::still(rect), Point::new(BERTH, BERTH))
}
