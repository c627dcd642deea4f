//! A zoomed-out picture of a tree, at a cost that follows the pixels and not the cells.

use hashbrown::HashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::walk::{Descent, leaf_population, squares_over};
use super::{EMPTY, NodeId, Tree};
use crate::base::Count;
use crate::base::geometry::Bounds;
use crate::pattern::store::{Zoom, set_bit_indices, visible_share};

/// Shades a picture from the squares that lie under its pixels.
///
/// A square within one pixel is counted whole. One that straddles pixels is cut up, but only down
/// to a *grain* of at most an eighth of a pixel, which goes to the pixel under its middle; so the
/// work follows the pixels, not the cells. Lengths here are in grains.
pub(crate) struct Shader<'a, T> {
    tree: &'a T,
    grain_level: u32,
    pixels_per_grain: f64,
    /// Where the grains' grid begins, in pixels.
    origin: (f64, f64),
    size: (usize, usize),
    shares: &'a mut [f32],
    densities: HashMap<(NodeId, u32), f64>,
}

impl<'a, T: Tree> Shader<'a, T> {
    /// Up to this many cells to a pixel's side, every cell is placed exactly.
    const EXACT_SPAN: u64 = 64;
    /// A larger pixel's side has this many more binary digits than a grain's level, so it spans 8 to 16 grains.
    const GRAIN_DIGITS: u32 = 4;

    pub fn shade(tree: &'a T, zoom: &Zoom, shares: &'a mut [f32]) {
        shares.fill(0.0);
        let span = &zoom.span.0;
        let exact = zoom.span.at_most(Self::EXACT_SPAN + 1) <= Self::EXACT_SPAN;
        let grain_level = if exact { 0 } else { (span.bits() as u32 - Self::GRAIN_DIGITS).min(tree.root().1) };
        let area =
            Bounds { corner: zoom.corner.clone(), width: Count(span * zoom.width), height: Count(span * zoom.height) };
        let level = (area.width.0.bits().max(area.height.0.bits()) as u32).clamp(tree.leaf_level(), tree.root().1);
        // Both numbers may be too large for a float, so they are divided as integers, with 48 binary places.
        let in_pixels =
            |cells: BigInt| (cells << 48_u8).div_floor(&span.clone().into()).to_f64().unwrap_or(0.0) / 2_f64.powi(48);
        let mut shader = Self {
            tree,
            grain_level,
            pixels_per_grain: in_pixels(BigInt::from(1) << grain_level),
            origin: (0.0, 0.0),
            size: (zoom.width, zoom.height),
            shares,
            densities: HashMap::new(),
        };
        for (node, at) in squares_over(tree, &area, level) {
            shader.origin = (in_pixels(at.x - &zoom.corner.x), in_pixels(at.y - &zoom.corner.y));
            shader.add_square(node, level, 0.0, 0.0);
        }
    }

    /// The pixel under the middle of a grain. A grain of many cells that lies across the picture's
    /// edge counts as inside, or life close to the edge would be lost.
    fn pixel(&self, x: f64, y: f64) -> (i64, i64) {
        let reach = if self.grain_level == 0 { 0.0 } else { self.pixels_per_grain / 2.0 };
        let along = |origin: f64, grain: f64, pixels: usize| {
            let middle = origin + (grain + 0.5) * self.pixels_per_grain;
            let is_inside = middle + reach >= 0.0 && middle - reach < pixels as f64;
            if is_inside { (middle as i64).min(pixels as i64 - 1) } else { middle.floor() as i64 }
        };
        (along(self.origin.0, x, self.size.0), along(self.origin.1, y, self.size.1))
    }

    /// Adds a square whose top left grain is (`x`, `y`) to the pixels over it.
    fn add_square(&mut self, node: NodeId, level: u32, x: f64, y: f64) {
        let side = 2_f64.powi((level - self.grain_level) as i32);
        let first = self.pixel(x, y);
        let last = self.pixel(x + side - 1.0, y + side - 1.0);
        if node == EMPTY || last.0 < 0 || last.1 < 0 || first.0 >= self.size.0 as i64 || first.1 >= self.size.1 as i64 {
            return;
        }
        if first == last {
            let Ok(density) = self.value((node, level));
            self.add(first, density * (side * self.pixels_per_grain).powi(2));
        } else if level == self.tree.leaf_level() {
            let cell = 0.5_f64.powi(self.grain_level as i32);
            let middle = |start: f64, n: usize| start + (n as f64 + 0.5) * cell - 0.5;
            for row in 0..1 << level {
                for column in set_bit_indices(self.tree.leaf_row(node, row)) {
                    self.add(self.pixel(middle(x, column), middle(y, row)), (cell * self.pixels_per_grain).powi(2));
                }
            }
        } else {
            for (n, child) in self.tree.children(node).into_iter().enumerate() {
                self.add_square(child, level - 1, x + (n % 2) as f64 * side / 2.0, y + (n / 2) as f64 * side / 2.0);
            }
        }
    }

    fn add(&mut self, (x, y): (i64, i64), share: f64) {
        let (width, height) = self.size;
        if (0..width as i64).contains(&x) && (0..height as i64).contains(&y) {
            let pixel = &mut self.shares[y as usize * width + x as usize];
            *pixel = visible_share(f64::from(*pixel) + share);
        }
    }
}

/// The share of a square's cells that live.
impl<T: Tree> Descent for Shader<'_, T> {
    type Square = (NodeId, u32);
    type Value = f64;

    type Error = std::convert::Infallible;

    fn known(&mut self, (node, level): (NodeId, u32)) -> Result<Option<f64>, Self::Error> {
        Ok(if node == EMPTY {
            Some(0.0)
        } else if level == self.tree.leaf_level() {
            Some(leaf_population(self.tree, node) as f64 / f64::from(1 << (2 * level)))
        } else {
            self.densities.get(&(node, level)).copied()
        })
    }

    fn quarters(&self, (node, level): (NodeId, u32)) -> [(NodeId, u32); 4] {
        self.tree.children(node).map(|child| (child, level - 1))
    }

    fn join(&mut self, square: (NodeId, u32), quarters: [f64; 4]) -> Result<f64, Self::Error> {
        let density = quarters.iter().sum::<f64>() / 4.0;
        self.densities.insert(square, density);
        Ok(density)
    }
}
