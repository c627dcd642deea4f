//! Reading a byte for each tile out of the cells: whether a cell lives, or the shade of a square of cells.
//!
//! There are two ways to find shades, and they give the same result. For a crowded picture, it is fastest to fetch
//! every cell as a bit and count. For a sparse or a huge one, the store itself works out the share of each pixel that
//! lives.

use crate::base::geometry::{Point, Window};
use crate::pattern::store::{BITS_AS_BYTES, Cells, Zoom};

/// The most cells whose bits are fetched at once to be counted.
const BAND_CELLS: usize = 1 << 24;

/// Counting every bit is faster than visiting the live cells, unless fewer than one cell in this many lives.
const SPARSE: f64 = 256.0;

/// A byte for each cell in the window: 0 if it is dead, and otherwise 1. It is made from bits, since engines hand those
/// over much faster than states.
pub(super) fn live_cells(cells: &dyn Cells, window: &Window) -> Vec<u8> {
    let (columns, rows) = (window.width as usize, window.height as usize);
    let mut words = vec![0; columns.div_ceil(64) * rows];
    cells.paint_bits(window, &mut words);
    let mut tiles = Vec::with_capacity(columns * rows + 64);
    for row in words.chunks_exact(columns.div_ceil(64)) {
        let end = tiles.len() + columns;
        for word in row {
            tiles.extend_from_slice(word.to_le_bytes().map(|byte| BITS_AS_BYTES[usize::from(byte)]).as_flattened());
        }
        tiles.truncate(end);
    }
    tiles
}

/// For each pixel, 0 if nothing lives under it, or else one of this many shades from 1 up.
pub(super) fn shades(cells: &dyn Cells, zoom: &Zoom, shades: u8) -> Vec<u8> {
    let scale = ShadeScale::new(zoom, shades);
    measured(cells, zoom, |share| scale.shade(share))
}

/// For each pixel, the share of its cells that live.
pub(super) fn shares(cells: &dyn Cells, zoom: &Zoom) -> Vec<f32> {
    measured(cells, zoom, |share| share)
}

/// The `value` of each pixel's share of live cells.
fn measured<T: Copy>(cells: &dyn Cells, zoom: &Zoom, value: impl Fn(f32) -> T) -> Vec<T> {
    let span = zoom.span.to_f64();
    let row_of_pixels = span * span * zoom.width as f64;
    // The count of a column of cells under a pixel must fit a byte, and a row of pixels must fit a band.
    let can_count = span <= f64::from(u8::MAX) && row_of_pixels <= BAND_CELLS as f64;
    if can_count && row_of_pixels * zoom.height as f64 <= SPARSE * cells.population().to_f64() {
        by_counting(cells, zoom, value)
    } else {
        by_shares(cells, zoom, value)
    }
}

/// Which shade each share of live cells gets.
///
/// The shade follows the logarithm of the number of cells, so that from any distance a line of gliders is about halfway
/// from the faintest to the brightest.
struct ShadeScale {
    /// The shade of a lone cell.
    faintest: u8,
    /// The least share that gets each shade after that.
    least_shares: Vec<f32>,
}

impl ShadeScale {
    fn new(zoom: &Zoom, shades: u8) -> Self {
        let span = zoom.span.to_f64();
        // Near by, the shades are needed to tell densities apart. From far away, most patterns are thin lines and dots,
        // which must be bright to be seen at all.
        let faintest = ((0.3 + 0.06 * span.log2()).min(0.7) * f64::from(shades)).round().max(1.0) as u8;
        let steps = shades - faintest;
        let least_share = |step: u8| span.powf(2.0 * ((f64::from(step) - 0.5) / f64::from(steps) - 1.0)) as f32;
        Self { faintest, least_shares: (1..=steps).map(least_share).collect() }
    }

    fn shade(&self, share: f32) -> u8 {
        if share > 0.0 { self.faintest + self.least_shares.partition_point(|least| *least <= share) as u8 } else { 0 }
    }
}

fn by_shares<T>(cells: &dyn Cells, zoom: &Zoom, value: impl Fn(f32) -> T) -> Vec<T> {
    let mut shares = vec![0.0; zoom.width * zoom.height];
    cells.shade(zoom, &mut shares);
    shares.into_iter().map(value).collect()
}

/// Counts the live cells under each row of pixels in two steps. First each column of cells is summed in a byte, eight
/// columns with one addition of words. Then the columns under each pixel are added up.
fn by_counting<T: Copy>(cells: &dyn Cells, zoom: &Zoom, value: impl Fn(f32) -> T) -> Vec<T> {
    let span = zoom.span.at_most(u8::MAX.into()) as usize;
    let area = span * span;
    let columns = span * zoom.width;
    let value_of_count: Vec<T> = (0..=area).map(|count| value((count as f64 / area as f64) as f32)).collect();
    let stride = columns.div_ceil(64);
    let band_rows = (BAND_CELLS / (area * zoom.width)).max(1);
    let mut words = Vec::new();
    let mut sums = vec![0_u8; 64 * stride];
    let mut tiles = Vec::with_capacity(zoom.width * zoom.height);
    for top in (0..zoom.height).step_by(band_rows) {
        let height = span * band_rows.min(zoom.height - top);
        let corner = zoom.corner.plus(Point::new(0, (span * top) as i64));
        words.resize(stride * height, 0);
        cells.paint_bits(&Window { corner, width: columns as i64, height: height as i64 }, &mut words);
        for rows in words.chunks_exact(stride * span) {
            sums.fill(0);
            for row in rows.chunks_exact(stride) {
                for (eight, byte) in
                    sums.as_chunks_mut().0.iter_mut().zip(row.iter().flat_map(|word| word.to_le_bytes()))
                {
                    let bits = u64::from_ne_bytes(BITS_AS_BYTES[usize::from(byte)]);
                    *eight = (u64::from_ne_bytes(*eight) + bits).to_ne_bytes();
                }
            }
            let count = |sums: &[u8]| sums.iter().map(|sum| usize::from(*sum)).sum::<usize>();
            tiles.extend(sums[..columns].chunks_exact(span).map(|sums| value_of_count[count(sums)]));
        }
    }
    tiles
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::pattern::{Pattern, Soup};

    /// The shares of a 9x7 picture, as a list of the cells gives them and as a tree does.
    fn shares(cells: &[(i64, i64)], corner: Point, span: u64) -> [Vec<f32>; 2] {
        let pattern = Pattern::from_cells(cells.iter().map(|&(x, y)| (Point::new(x, y), 1)));
        let tree = crate::pattern::tests::tree(&pattern, &Point::new(3, -5).into());
        let zoom = Zoom { corner: corner.into(), span: span.into(), width: 9, height: 7 };
        [&pattern, &tree as &dyn Cells].map(|cells| {
            let mut shares = vec![0.0; 63];
            cells.shade(&zoom, &mut shares);
            shares
        })
    }

    proptest! {
        #[test]
        fn counting_bits_gives_the_same_shades(seed: u64, density in 0.0..1.0_f64, span in 2..40_u64, x in -90..0_i64) {
            let soup = Pattern::from(Soup::new(seed, 150, 100).density(density));
            let zoom = Zoom { corner: Point::new(x, -45).into(), span: span.into(), width: 9, height: 7 };
            let scale = ShadeScale::new(&zoom, 30);
            let shade = |share| scale.shade(share);
            prop_assert_eq!(by_counting(&soup, &zoom, shade), by_shares(&soup, &zoom, shade));
        }

        #[test]
        fn a_tree_shades_small_spans_exactly(
            cells in prop::collection::vec((-150..150_i64, -150..150_i64), 0..400),
            (x, y) in (-200..50_i64, -200..50_i64),
            span in 2..=64_u64,
        ) {
            let [listed, from_tree] = shares(&cells, Point::new(x, y), span);
            prop_assert!(listed.iter().zip(&from_tree).all(|(a, b)| (a - b).abs() <= a * 1e-4), "{listed:?} {from_tree:?}");
        }

        #[test]
        fn a_lone_cell_shows_even_in_a_corner(
            (x, y) in (-1_i64 << 50..1 << 50, -1_i64 << 50..1 << 50),
            span in (2..1_u64 << 50, 0..48_u32).prop_map(|(span, shift)| (span >> shift).max(2)),
            (right, bottom) in any::<(bool, bool)>(),
        ) {
            let edge = |is_far: bool, pixels: i64| i64::from(is_far) * (pixels * span as i64 - 1);
            let [listed, from_tree] = shares(&[(x + edge(right, 9), y + edge(bottom, 7))], Point::new(x, y), span);
            let lit = |shares: &[f32]| shares.iter().position(|share| *share > 0.0);
            prop_assert_eq!(lit(&listed), Some(8 * usize::from(right) + 54 * usize::from(bottom)));
            prop_assert_eq!(lit(&from_tree), lit(&listed));
        }
    }
}
