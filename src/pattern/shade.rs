//! How much lives under each pixel of a zoomed-out picture.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::run::CellRun;
use crate::base::Count;
use crate::base::geometry::{Bounds, Point, Position, Window};

/// The share of a pixel under which something lives, which must not round to nothing.
pub(crate) fn visible_share(share: f64) -> f32 {
    (share as f32).clamp(f32::MIN_POSITIVE, 1.0)
}

/// Shades cells within `bounds` by adding each of their `runs` to the pixels over it.
pub(super) fn shade_by_runs(
    bounds: Option<Bounds>,
    zoom: &Zoom,
    shares: &mut [f32],
    runs: impl FnOnce(&Window, &mut dyn FnMut(CellRun)),
) {
    shares.fill(0.0);
    let Some(live) = bounds.and_then(|bounds| bounds.to_window()) else { return };
    let span = BigInt::from(zoom.span.0.clone());
    // Where the first pixel begins within the live cells, and where each begins from there.
    let edges = |start: BigInt, pixels: usize, side: i64| {
        let edge = |pixel: usize| (&start + &span * pixel).clamp(0.into(), side.into()).to_i64().unwrap_or(side);
        let first = edge(0);
        (first, (0..=pixels).map(|pixel| edge(pixel) - first).collect::<Vec<_>>())
    };
    let (left, columns) = edges(&zoom.corner.x - &live.corner.x, zoom.width, live.width);
    let (top, rows) = edges(&zoom.corner.y - &live.corner.y, zoom.height, live.height);
    let window = Window {
        corner: live.corner.plus(Point::new(left, top)),
        width: columns[zoom.width],
        height: rows[zoom.height],
    };
    let mut counts = vec![0.0_f64; shares.len()];
    let (mut row, mut column) = (0, 0);
    runs(&window, &mut |run| {
        while rows[row + 1] <= run.y {
            row += 1;
        }
        let mut x = run.x;
        while x < run.end() {
            if !(columns[column]..columns[column + 1]).contains(&x) {
                column = columns.partition_point(|&edge| edge <= x) - 1;
            }
            let stop = run.end().min(columns[column + 1]);
            counts[row * zoom.width + column] += (stop - x) as f64;
            x = stop;
        }
    });
    let area = zoom.span.to_f64().powi(2);
    for (share, count) in shares.iter_mut().zip(counts).filter(|(_, count)| *count > 0.0) {
        *share = visible_share(count / area);
    }
}

/// A picture of `width` by `height` pixels, each over `span` by `span` cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zoom {
    pub corner: Position,
    pub span: Count,
    pub width: usize,
    pub height: usize,
}
