//! The board as rows of `.` and `O`.

use super::write_limit::WriteLimit;
use crate::base::geometry::{Bounds, Point, Window};
use crate::base::{Error, Result};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::pattern::MAX_LISTED_CELLS;
use crate::simulation::{Scene, Snapshot};

/// The most cells painted at once.
const PIECE: i64 = 1 << 20;

struct TextFile {
    limit: WriteLimit,
    /// For a dead and a live cell.
    marks: [char; 2],
}

pub(in crate::output) fn start_text(
    WriterSetup { scene, options, resources, .. }: WriterSetup<'_>,
) -> Result<Box<dyn FormatWriter>> {
    if scene.universe.rule.states() > 2 {
        let (rule, states) = (scene.universe.rule.name(), scene.universe.rule.states());
        return Err(Error::usage(format!("txt holds two states, but {rule} has {states}; write rle or npy instead")));
    }
    window(scene, None)?;
    Ok(Box::new(TextFile {
        limit: WriteLimit::new(resources.interrupt()),
        marks: options.marks.map_or(['.', 'O'], |marks| [marks.dead, marks.alive]),
    }))
}

fn window(scene: &Scene, live: Option<Bounds>) -> Result<Window> {
    let area = scene.universe.with_finite_sides(live.unwrap_or_else(|| Bounds::new(0, 0, 1, 1)));
    area.to_window().filter(|window| window.rect().cells() <= MAX_LISTED_CELLS as f64).ok_or_else(|| {
        let (width, height) = (area.width(), area.height());
        Error::limit(format!("{width}x{height} cells are over txt's limit of 10^10; write rle or mc instead"))
    })
}

impl FormatWriter for TextFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let window = window(frame.scene, frame.bounds())?;
        self.limit.write(sink.next_file()?, |out| write_rows(frame, &window, self.marks, out))
    }
}

fn write_rows(frame: &Snapshot<'_>, window: &Window, marks: [char; 2], out: &mut dyn std::io::Write) -> Result<()> {
    let mut cells = Vec::new();
    // A piece is several whole rows, or a part of one.
    for band in window.bands((PIECE / window.width).max(1)) {
        for left in (0..band.width).step_by(PIECE as usize) {
            let piece =
                Window { corner: band.corner.plus(Point::new(left, 0)), width: PIECE.min(band.width - left), ..band };
            cells.resize((piece.width * piece.height) as usize, 0);
            frame.cells.paint(&piece, &mut cells);
            for row in cells.chunks(piece.width as usize) {
                out.write_all(row.iter().map(|cell| marks[usize::from(*cell != 0)]).collect::<String>().as_bytes())?;
                out.write_all(if left + piece.width == band.width { b"\n" } else { b"" })?;
            }
        }
    }
    Ok(())
}
