//! The cells of one frame as a pattern file, or as rows of `.` and `O`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::base::geometry::{Bounds, Point, Window};
use crate::base::{Error, Result};
use crate::format::{Document, PatternFormat, RuleTraits, WriteProgress};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::pattern::MAX_LISTED_CELLS;
use crate::simulation::{Scene, Snapshot};

/// The most cells of a text file that are held in memory at once.
const PIECE_CELLS: i64 = 1 << 20;

/// An RLE, plaintext, Life 1.06 or macrocell file.
pub(in crate::output) struct PatternFile {
    format: PatternFormat,
    is_gzipped: bool,
}

impl PatternFile {
    pub fn plain(format: PatternFormat, setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        Ok(Box::new(Self::new(format, setup)?))
    }

    pub fn gzipped(format: PatternFormat, setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        Ok(Box::new(Self { is_gzipped: true, ..Self::new(format, setup)? }))
    }

    fn new(format: PatternFormat, setup: WriterSetup<'_>) -> Result<Self> {
        format.check(setup.scene.universe.rule.states())?;
        Ok(Self { format, is_gzipped: false })
    }
}

impl FormatWriter for PatternFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let out = sink.next_file()?;
        if !self.is_gzipped {
            return write_pattern(frame, self.format, out);
        }
        let mut packed = GzEncoder::new(out, Compression::default());
        write_pattern(frame, self.format, &mut packed)?;
        Ok(packed.try_finish()?)
    }
}

/// Writes a frame's cells as a whole pattern file.
pub(crate) fn write_pattern(frame: &Snapshot<'_>, format: PatternFormat, out: &mut dyn Write) -> Result<()> {
    let Snapshot { cells, generation, scene, resources, .. } = *frame;
    let rule = scene.universe.name();
    let traits = RuleTraits::of(&*scene.universe.rule);
    format.write(&Document { cells, generation, rule, traits, notes: &scene.notes, resources }, out)
}

/// A whole finite board, or else the pattern's bounds, with a character for each cell.
pub(in crate::output) struct TextFile {
    /// The character of each state.
    marks: Vec<char>,
}

impl TextFile {
    pub fn start(WriterSetup { scene, options, .. }: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
        let marks = options.marks.as_ref().map_or(vec!['.', 'O'], |marks| marks.all().to_vec());
        let states = scene.universe.rule.states();
        if states > marks.len() {
            let rule = scene.universe.rule.name();
            return Err(Error::usage(format!(
                "txt has marks for {} states, but {rule} has {states}; give a mark for each, or write rle or npy",
                marks.len()
            )));
        }
        // A finite board that is too large can be refused before the run.
        Self::window(scene, None)?;
        Ok(Box::new(Self { marks }))
    }

    /// The cells to write, given the bounds of those that live.
    fn window(scene: &Scene, live: Option<Bounds>) -> Result<Window> {
        let area = scene.universe.with_finite_sides(live.unwrap_or_else(|| Bounds::new(0, 0, 1, 1)));
        area.to_window().filter(|window| window.rect().cells() <= MAX_LISTED_CELLS as f64).ok_or_else(|| {
            let (width, height) = (area.width(), area.height());
            Error::limit(format!("{width}x{height} cells are over txt's limit of 10^10; write rle or mc instead"))
        })
    }

    /// Writes the window a piece at a time. A piece is several whole rows, or a part of one very long row.
    fn write_rows(&self, frame: &Snapshot<'_>, window: &Window, out: &mut dyn Write) -> Result<()> {
        let mut cells = Vec::new();
        let mut progress = WriteProgress::new(frame.resources, || window.rect().cells());
        for band in window.bands((PIECE_CELLS / window.width).max(1)) {
            for left in (0..band.width).step_by(PIECE_CELLS as usize) {
                let width = PIECE_CELLS.min(band.width - left);
                let piece = Window { corner: band.corner.plus(Point::new(left, 0)), width, ..band };
                cells.resize((piece.width * piece.height) as usize, 0);
                frame.cells.paint(&piece, &mut cells);
                for row in cells.chunks(width as usize) {
                    let text: String = row.iter().map(|cell| self.marks[usize::from(*cell)]).collect();
                    out.write_all(text.as_bytes())?;
                    if left + width == band.width {
                        out.write_all(b"\n")?;
                    }
                }
                progress.add(cells.len() as u64)?;
            }
        }
        Ok(())
    }
}

impl FormatWriter for TextFile {
    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let window = Self::window(frame.scene, frame.bounds())?;
        self.write_rows(frame, &window, sink.next_file()?)
    }
}
