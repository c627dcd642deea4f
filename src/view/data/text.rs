//! The board as rows of `.` and `O`.

use std::io::Write;

use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point, Window};
use crate::snapshot::{Scene, Snapshot};

const MOST_CELLS: i64 = 10_000_000_000;

/// The most cells painted at once.
const PIECE: i64 = 1 << 20;

/// Refuses what is known to be too much before the run.
pub(super) fn check(scene: &Scene) -> Result<()> {
    if scene.states() > 2 {
        let (rule, states) = (&scene.rule, scene.states());
        return Err(Error::usage(format!("txt holds two states, but {rule} has {states}; write rle or npy instead")));
    }
    window(scene, Bounds::new(0, 0, 1, 1)).map(drop)
}

fn window(scene: &Scene, live: Bounds) -> Result<Window> {
    let area = scene.with_finite_sides(live);
    let is_listable = |window: &Window| window.width.saturating_mul(window.height) <= MOST_CELLS;
    area.to_window().filter(is_listable).ok_or_else(|| {
        let (width, height) = (area.width(), area.height());
        Error::limit(format!("{width}x{height} cells are over txt's limit of 10^10; write rle or mc instead"))
    })
}

pub(super) fn write(frame: &Snapshot<'_>, out: &mut dyn Write) -> Result<()> {
    let window = window(frame.scene, frame.bounds().unwrap_or_else(|| Bounds::new(0, 0, 1, 1)))?;
    // A piece is several whole rows, or a part of one.
    let (columns, rows) = (window.width.min(PIECE), (PIECE / window.width).max(1));
    let mut cells = Vec::new();
    for top in (0..window.height).step_by(rows as usize) {
        for left in (0..window.width).step_by(columns as usize) {
            let (width, height) = (columns.min(window.width - left), rows.min(window.height - top));
            cells.resize((width * height) as usize, 0);
            frame.cells.paint(&Window { corner: window.corner.plus(Point::new(left, top)), width, height }, &mut cells);
            cells.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'.' } else { b'O' });
            for row in cells.chunks(width as usize) {
                out.write_all(row)?;
                if left + width == window.width {
                    out.write_all(b"\n")?;
                }
            }
        }
    }
    Ok(())
}
