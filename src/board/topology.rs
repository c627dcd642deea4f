//! The boards that Golly knows.

use super::Board;
use crate::geometry::{Point, Rect};

/// One of the built-in boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    size: Option<(u64, u64)>,
    wraps: bool,
}

impl Topology {
    /// Space without edges.
    pub fn unbounded() -> Self {
        Self { size: None, wraps: false }
    }

    /// A rectangle with nothing but dead cells around it.
    pub fn plane(width: u64, height: u64) -> Self {
        Self { size: Some((width, height)), wraps: false }
    }

    /// A rectangle whose opposite edges are joined.
    pub fn torus(width: u64, height: u64) -> Self {
        Self { size: Some((width, height)), wraps: true }
    }
}

impl Board for Topology {
    fn width(&self) -> Option<u64> {
        self.size.map(|size| size.0)
    }

    fn height(&self) -> Option<u64> {
        self.size.map(|size| size.1)
    }

    fn wrap(&self, outside: Point) -> Option<Point> {
        let (width, height) = self.size.filter(|_| self.wraps)?;
        let area = Rect::centered(width as i64, height as i64);
        let Point { x, y } = outside - area.corner();
        Some(area.corner() + Point::new(x.rem_euclid(area.width()), y.rem_euclid(area.height())))
    }

    fn suffix(&self) -> Option<String> {
        let letter = if self.wraps { 'T' } else { 'P' };
        self.size.map(|(width, height)| format!("{letter}{width},{height}"))
    }
}
