//! Shading from cells that can be listed.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::visible_share;
use crate::geometry::{Point, Window};
use crate::pattern::cells::{Cells, Zoom};

/// Does [`Cells::shade`] by adding each run to the pixels over it.
pub(in crate::pattern) fn shade_by_runs(cells: &(impl Cells + ?Sized), zoom: &Zoom, shares: &mut [f32]) {
    shares.fill(0.0);
    let Some(live) = cells.bounds().and_then(|bounds| bounds.to_window()) else { return };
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
    cells.runs(&window, &mut |run| {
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
