//! Catagolue's soups, which are made from the SHA-256 of a text.

use sha2::{Digest, Sha256};

use super::symmetry::Symmetry;
use crate::base::geometry::{Point, Rect};

/// The side of the square that a digest fills.
const SIDE: i64 = 16;

/// A soup's rows, lowest bit first.
pub(in crate::pattern) type Rows = [u32; 2 * SIDE as usize];

/// The soup's area and its cells: the digest in the bottom right corner, and its images under the symmetry.
pub(in crate::pattern) fn hashsoup(text: &str, symmetry: Symmetry) -> (Rect, Rows) {
    let digest = Sha256::digest(text);
    // Catagolue lays each symmetry out in a way of its own, so the cases go by its names.
    let name = symmetry.to_string();
    let (width, height) = match name.as_str() {
        "C1" | "D2_x" => (SIDE, SIDE),
        "D2_+1" | "D2_+2" => (SIDE, 2 * SIDE),
        _ => (2 * SIDE, 2 * SIDE),
    };
    let area = symmetry.area_within(width, height);
    // Where a cell of the digest goes: to no place, to one or to two.
    let place = |Point { x, y }| {
        let corner = Point::new(area.right - SIDE, area.bottom - SIDE);
        // With a diagonal mirror, half of the digest fills a quarter. D4_x has the other half in the next one.
        let mirrored =
            (name.starts_with("D4_x") && x <= y).then_some(Point::new(corner.x + x, area.top + SIDE - 1 - y));
        let own = match name.as_str() {
            "D2_x" | "D4_x1" | "D4_x4" | "D8_1" | "D8_4" if x < y => None,
            // Catagolue's oldest program transposed the digest. Only the texts of a later one, which start with `l_`,
            // do not.
            "C2_2" if !text.starts_with("l_") => Some(corner + Point::new(y, x)),
            _ => Some(corner + Point::new(x, y)),
        };
        own.into_iter().chain(mirrored)
    };
    let is_alive = |cell: &Point| digest[(2 * cell.y + cell.x / 8) as usize] << (cell.x % 8) & 0x80 != 0;
    let mut rows = Rows::default();
    for cell in Rect::new(Point::default(), SIDE, SIDE).points().filter(is_alive).flat_map(place) {
        for image in symmetry.transforms().iter().map(|transform| transform.within(&area, cell) - area.corner()) {
            rows[image.y as usize] |= 1 << image.x;
        }
    }
    (area, rows)
}
