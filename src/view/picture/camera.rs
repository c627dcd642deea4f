//! Which cells each frame shows.

use crate::geometry::Bounds;
use crate::snapshot::Scene;

impl Scene {
    /// `area`, but from edge to edge along each side of the board that ends.
    pub(in crate::view) fn with_finite_sides(&self, mut area: Bounds) -> Bounds {
        if let Some(width) = self.board_width {
            (area.corner.x, area.width) = ((-i128::from(width / 2)).into(), width.into());
        }
        if let Some(height) = self.board_height {
            (area.corner.y, area.height) = ((-i128::from(height / 2)).into(), height.into());
        }
        area
    }
}
