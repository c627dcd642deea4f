//! What the writers have in common: limits, whole runs in order, and buffered text.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::geometry::{MAX_SIDE, Point, Position, Window};
use crate::pattern::cells::{Cells, Run};

/// The most cells that a file lists.
pub(super) const MOST_CELLS: u64 = 10_000_000_000;

/// Text is handed on in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

/// A visit to the cells cannot be broken off, so a failed write is noticed after about this many.
const CELLS_PER_BAND: u64 = 1 << 24;

/// Cells that are few and close enough to list.
pub(super) struct Listing<'a> {
    cells: &'a dyn Cells,
    population: u64,
    /// The smallest around the cells.
    pub window: Window,
}

impl<'a> Listing<'a> {
    pub fn new(cells: &'a dyn Cells, format: &str) -> Result<Self> {
        let population = cells.population();
        let Some(population) = population.to_u64().filter(|population| *population <= MOST_CELLS) else {
            return Err(Error::limit(format!(
                "{population} cells are too many for {format}, which lists 10^10 at most; use the mc (macrocell) format"
            )));
        };
        let window = match cells.bounds() {
            None => Window { corner: Position::default(), width: 0, height: 0 },
            Some(bounds) => bounds.to_window().ok_or_else(|| {
                let (width, height, bits) = (bounds.width(), bounds.height(), MAX_SIDE.ilog2());
                Error::limit(format!(
                    "{width}x{height} is too large for {format}, where a side is 2^{bits} at most; use the mc (macrocell) format"
                ))
            })?,
        };
        Ok(Self { cells, population, window })
    }

    /// Writes the text that `spell` makes of each whole run, measured from the window's corner.
    pub fn write(&self, out: &mut dyn Write, mut spell: impl FnMut(Run, &mut Spool<'_>)) -> io::Result<()> {
        let mut spool = Spool::new(out);
        let mut open: Option<Run> = None;
        let Window { corner, width, height } = &self.window;
        let band_height = height / (self.population / CELLS_PER_BAND + 1) as i64 + 1;
        let mut top = 0;
        while top < *height && spool.has_room() {
            let band = Window {
                corner: corner.plus(Point::new(0, top)),
                width: *width,
                height: band_height.min(height - top),
            };
            self.cells.runs(&band, &mut |run| {
                let run = Run { y: top + run.y, ..run };
                match &mut open {
                    Some(last) if last.end() == run.x && last.y == run.y && last.state == run.state => {
                        last.length += run.length
                    }
                    open => {
                        if let Some(last) = open.replace(run).filter(|_| spool.has_room()) {
                            spell(last, &mut spool);
                        }
                    }
                }
            });
            top += band_height;
        }
        if let Some(last) = open {
            spell(last, &mut spool);
        }
        spool.finish()
    }
}

/// Text on its way out, which can be added to without an error to handle each time.
pub(super) struct Spool<'a> {
    pub text: Vec<u8>,
    out: &'a mut dyn Write,
    outcome: io::Result<()>,
}

impl<'a> Spool<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { text: Vec::new(), out, outcome: Ok(()) }
    }

    /// Hands the text on if there is enough of it. After a failure, more text is pointless.
    #[inline]
    pub fn has_room(&mut self) -> bool {
        if self.text.len() >= PIECE && self.outcome.is_ok() {
            self.outcome = self.out.write_all(&self.text);
            self.text.clear();
        }
        self.outcome.is_ok()
    }

    pub fn finish(self) -> io::Result<()> {
        self.outcome.and_then(|()| self.out.write_all(&self.text))
    }
}

/// Appends a number in decimal, several times faster than `write!`.
pub(super) fn put_number(number: i64, text: &mut Vec<u8>) {
    if number < 0 {
        text.push(b'-');
    }
    let (start, mut rest) = (text.len(), number.unsigned_abs());
    loop {
        text.push(b'0' + (rest % 10) as u8);
        rest /= 10;
        if rest == 0 {
            return text[start..].reverse();
        }
    }
}
