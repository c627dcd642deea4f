//! Where the cells of one frame lie in a panel.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::base::Count;
use crate::base::geometry::{Bounds, Position};
use crate::output::render::figure::shape::{CellShape, Extent, Size, grown};

/// Places in the plane are floats. A view that reaches beyond this is refused, before any sum of them could overflow.
pub(super) const FURTHEST: f64 = 1e300;

/// Ties the grid of tiles to the pixels. It measures from a cell in sight, so its floats stay small and exact however
/// far away the cells are, and however many lie under a tile.
#[derive(Clone)]
pub(in crate::output::render::figure) struct Aim {
    pub shape: CellShape,
    /// The top left cell of some tile.
    pub anchor: Position,
    /// The middle of that tile, in pixels from the corner of the area for the cells.
    pub origin: (f64, f64),
    /// The cells and the pixels along a tile's side.
    pub span: Count,
    pub side: f64,
}

/// What a camera that is not bound to whole cells looks at.
pub(super) struct Look {
    /// The cell from whose middle the plane is measured.
    pub origin: Position,
    /// The point of the plane that is in the middle of the picture.
    pub middle: (f64, f64),
    pub pixels_per_cell: f64,
}

impl Aim {
    pub(super) fn of(Look { origin, middle: (x, y), pixels_per_cell }: Look, shape: CellShape, area: Size) -> Self {
        // The cells along a tile's side are a power of two, and tiles are counted in pairs from cell 0. So a tile keeps
        // its cells through many frames of a zoom, and then joins its neighbours, and its shade does not flicker.
        let span = (1.0 / pixels_per_cell).max(1.0).log2().floor().exp2();
        let whole_span = BigUint::from_f64(span).unwrap_or_default();
        let pair = BigInt::from(&whole_span * 2_u8);
        let aligned = |start: &BigInt, offset: f64| {
            (start + BigInt::from_f64(offset).unwrap_or_default()).div_floor(&pair) * &pair
        };
        let [column, row, ..] = shape.cells_over([x, y, x, y]);
        let anchor = Position { x: aligned(&origin.x, column), y: aligned(&origin.y, row) };
        let offset = &anchor - &origin;
        let [column, row] = [offset.x, offset.y].map(|cells| cells.to_f64().unwrap_or(0.0) + (span - 1.0) / 2.0);
        let (tile_x, tile_y) = shape.middle(column, row);
        Self {
            shape,
            anchor,
            origin: (
                area.width / 2.0 + (tile_x - x) * pixels_per_cell,
                area.height / 2.0 + (tile_y - y) * pixels_per_cell,
            ),
            span: Count(whole_span),
            side: span * pixels_per_cell,
        }
    }

    /// So many cells as a number of tiles. One that is too large for a float's sums is cut down to one that is still far
    /// out of sight.
    pub fn in_tiles(&self, cells: &BigInt) -> f64 {
        const PLACES: u8 = 20;
        const FAR: f64 = 1e12;
        let tiles = (cells << PLACES).div_floor(&self.span.0.clone().into());
        (tiles.to_f64().unwrap_or(FAR) / f64::from(1 << PLACES)).clamp(-FAR, FAR)
    }

    /// The edges of a rectangle of cells, in tiles from the anchor.
    pub fn tiles_of(&self, cells: &Bounds) -> Extent {
        let (near, far) = (&cells.corner - &self.anchor, &cells.end() - &self.anchor);
        [near.x, near.y, far.x, far.y].map(|edge| self.in_tiles(&edge))
    }

    /// The pixel at a point that is so many tiles right of and below the anchor's corner.
    pub fn pixel_at(&self, column: f64, row: f64) -> (f64, f64) {
        let (x, y) = self.shape.middle(column - 0.5, row - 0.5);
        (self.origin.0 + x * self.side, self.origin.1 + y * self.side)
    }

    /// The pixels that a rectangle of tiles takes.
    pub fn pixels_of(&self, tiles: Extent) -> Extent {
        let [left, top, right, bottom] = self.shape.edges_of(tiles).map(|edge| edge * self.side);
        let (x, y) = self.origin;
        [x + left, y + top, x + right, y + bottom]
    }

    /// The whole pixels that a rectangle of tiles touches.
    pub fn whole_pixels_of(&self, tiles: Extent) -> Extent {
        let [left, top, right, bottom] = grown(self.pixels_of(tiles), -1e-3);
        [left.floor(), top.floor(), right.ceil(), bottom.ceil()]
    }

    /// The whole tiles that cover a rectangle of pixels.
    pub fn tiles_over(&self, [left, top, right, bottom]: Extent) -> Extent {
        /// A tile that reaches no further than this into the rectangle does so only by an error of rounding.
        const SLACK: f64 = 1e-6;
        let (x, y) = self.origin;
        let plane = [left - x, top - y, right - x, bottom - y].map(|pixels| pixels / self.side);
        if !self.shape.has_square_lattice() {
            return self.shape.cells_over(plane);
        }
        let [left, top, right, bottom] = plane.map(|edge| edge + 0.5);
        [(left + SLACK).floor(), (top + SLACK).floor(), (right - SLACK).ceil(), (bottom - SLACK).ceil()]
    }

    /// The top left cell of the tile that is so many whole tiles from the anchor.
    pub fn cell_at(&self, column: f64, row: f64) -> Position {
        let cells = |tiles: f64| BigInt::from_f64(tiles).unwrap_or_default() * BigInt::from(self.span.0.clone());
        &self.anchor + &Position { x: cells(column), y: cells(row) }
    }
}
