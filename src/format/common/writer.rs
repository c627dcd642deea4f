//! What the writers have in common: the document that they are given, its cells as whole runs, and buffered text.

use std::io::Write;

use super::progress::WriteProgress;
use crate::base::geometry::{MAX_SIDE, Window};
use crate::base::{Count, Error, Resources, Result};
use crate::pattern::MAX_LISTED_CELLS;
use crate::pattern::source::Notes;
use crate::pattern::store::{CellRun, Cells};
use crate::rule::Rule;

/// Text is handed on in pieces of about this many bytes.
const PIECE_BYTES: usize = 1 << 16;

/// All that a pattern file can hold, and the resources for writing it.
pub(crate) struct Document<'a> {
    pub cells: &'a dyn Cells,
    pub generation: &'a Count,
    /// The rule's name with the board's suffix, as in `B3/S23:T30,20`.
    pub rule: &'a str,
    pub traits: RuleTraits,
    pub notes: &'a Notes,
    pub resources: &'a Resources,
}

/// The facts about a rule that decide how a file is written.
#[derive(Clone, Copy)]
pub(crate) struct RuleTraits {
    pub states: usize,
    /// Whether macrocell takes its form for many states; see [`Rule::is_multistate`].
    pub is_multistate: bool,
}

impl RuleTraits {
    pub fn of(rule: &dyn Rule) -> Self {
        Self { states: rule.states(), is_multistate: rule.states() > 2 || rule.is_multistate() }
    }
}

/// Cells that are few enough, and close enough together, for a format that lists them one run after another.
pub(in crate::format) struct Listing<'a> {
    document: &'a Document<'a>,
    /// The smallest window around the cells.
    pub window: Window,
}

impl<'a> Listing<'a> {
    /// Refuses cells that cannot be listed. `format` is the name that the error gives.
    pub fn new(document: &'a Document<'a>, format: &str) -> Result<Self> {
        let population = document.cells.population();
        if population > MAX_LISTED_CELLS.into() {
            return Err(Error::limit(format!(
                "{population} cells are too many for {format}, which lists 10^10 at most; use the mc (macrocell) format"
            )));
        }
        let window = match document.cells.bounds() {
            None => Window::default(),
            Some(bounds) => bounds.to_window().ok_or_else(|| {
                let (width, height) = (bounds.width(), bounds.height());
                let bits = MAX_SIDE.ilog2();
                Error::limit(format!(
                    "{width}x{height} is too large for {format}, where a side is 2^{bits} at most; \
                     use the mc (macrocell) format"
                ))
            })?,
        };
        Ok(Self { document, window })
    }

    /// Writes the text that `spell` makes of each run, in reading order and measured from the window's corner.
    ///
    /// A store may give a run in parts, such as one for each word of 64 cells. They are joined first, so that the file
    /// does not depend on the store.
    pub fn write(
        &self,
        out: &mut dyn Write,
        mut spell: impl FnMut(CellRun, &mut TextBuffer<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = TextBuffer::new(self.document, out);
        // The latest run, which the next may still continue.
        let mut open = None::<CellRun>;
        self.document.cells.runs(&self.window, &mut |run| {
            buffer.progress.add(run.length as u64)?;
            if open.as_mut().is_some_and(|open| open.absorb(&run)) {
                return Ok(());
            }
            buffer.flush_if_full()?;
            open.replace(run).map_or(Ok(()), |whole| spell(whole, &mut buffer))
        })?;
        if let Some(last) = open {
            spell(last, &mut buffer)?;
        }
        buffer.finish()
    }
}

/// Text on its way out. Unlike a `BufWriter`, it lets the latest bytes be changed.
pub(in crate::format) struct TextBuffer<'a> {
    pub text: Vec<u8>,
    /// It counts the live cells that the text stands for.
    pub progress: WriteProgress<'a>,
    out: &'a mut dyn Write,
}

impl<'a> TextBuffer<'a> {
    pub fn new(document: &Document<'a>, out: &'a mut dyn Write) -> Self {
        let progress = WriteProgress::new(document.resources, || document.cells.population().to_f64());
        Self { text: Vec::new(), progress, out }
    }

    #[inline]
    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.text.len() >= PIECE_BYTES {
            self.out.write_all(&self.text)?;
            self.text.clear();
            self.progress.check_wanted()?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.out.write_all(&self.text)?)
    }
}

/// Appends a number in decimal, several times faster than `write!`.
pub(in crate::format) fn put_number(number: i64, text: &mut Vec<u8>) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
