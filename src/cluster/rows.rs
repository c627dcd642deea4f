//! A rectangle of cells in the form in which it travels.

use crate::count::Count;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::pattern::cells::{Cells, Run, visit_bit_runs, visit_state_runs};
use crate::pattern::run_list::RunList;

/// About the most bytes in one message of a stream of rows.
const PIECE_BYTES: usize = 1 << 22;

/// How much room a cell takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Packing {
    Bit,
    Byte,
}

impl Packing {
    pub fn of(states: usize) -> Self {
        if states == 2 { Self::Bit } else { Self::Byte }
    }

    fn row_bytes(self, width: i64) -> usize {
        match self {
            Self::Bit => (width as usize).div_ceil(64) * 8,
            Self::Byte => width as usize,
        }
    }

    /// Cuts an area into pieces of whole rows, from the top down, that are small enough to send.
    pub fn pieces(self, area: Rect) -> impl Iterator<Item = Rect> {
        let rows = PIECE_BYTES.div_ceil(self.row_bytes(area.width()));
        let piece = move |top| Rect { top, bottom: area.bottom.min(top + rows as i64), ..area };
        (area.top..area.bottom).step_by(rows).map(piece)
    }
}

/// Cells whose top left is at (0, 0).
pub(super) struct Rows {
    pub area: Rect,
    packing: Packing,
    words: Vec<u64>,
}

impl Rows {
    /// Dead cells, as many as `area` has.
    pub fn new(packing: Packing, area: Rect) -> Self {
        let bytes = packing.row_bytes(area.width()) * area.height() as usize;
        Self {
            area: Rect::new(Point::default(), area.width(), area.height()),
            packing,
            words: vec![0; bytes.div_ceil(8)],
        }
    }

    /// A copy of what `cells` has in `area`.
    pub fn read(packing: Packing, cells: &dyn Cells, area: Rect) -> Self {
        let mut rows = Self::new(packing, area);
        match packing {
            Packing::Bit => cells.paint_bits(&area.into(), &mut rows.words),
            Packing::Byte => cells.paint(&area.into(), rows.bytes_mut()),
        }
        rows
    }

    /// The opposite of [`Rows::bytes`].
    pub fn from_bytes(packing: Packing, area: Rect, bytes: &[u8]) -> Self {
        let mut rows = Self::new(packing, area);
        rows.bytes_mut().copy_from_slice(bytes);
        rows
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.byte_count()]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let count = self.byte_count();
        &mut bytemuck::cast_slice_mut(&mut self.words)[..count]
    }

    fn byte_count(&self) -> usize {
        self.packing.row_bytes(self.area.width()) * self.area.height() as usize
    }

    fn list(&self) -> RunList {
        RunList::copy(self, &self.area.into())
    }
}

impl Cells for Rows {
    fn population(&self) -> Count {
        self.list().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.list().bounds()
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        let Some(rect) = window.seen_from(&Position::default()) else { return };
        let Some(shown) = rect.intersection(&self.area) else { return };
        let mut visit = |run: Run| {
            let (start, end) = (run.x.max(shown.left), run.end().min(shown.right));
            if start < end {
                visit(Run { x: start - rect.left, y: run.y - rect.top, length: end - start, ..run });
            }
        };
        let length = self.packing.row_bytes(self.area.width());
        for y in shown.top..shown.bottom {
            let start = y as usize * length;
            match self.packing {
                Packing::Byte => visit_state_runs(&self.bytes()[start..][..length], Point::new(0, y), &mut visit),
                Packing::Bit => {
                    let words = self.words[start / 8..][..length / 8].iter().zip((0..).step_by(64));
                    words.for_each(|(word, x)| visit_bit_runs(*word, Point::new(x, y), &mut visit));
                }
            }
        }
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        let is_whole_rows = |rect: &Rect| self.area.encloses(rect) && rect.width() == self.area.width();
        let stride = (window.width as usize).div_ceil(64);
        match window.seen_from(&Position::default()).filter(is_whole_rows) {
            Some(rect) if self.packing == Packing::Bit => {
                words.copy_from_slice(&self.words[rect.top as usize * stride..rect.bottom as usize * stride]);
            }
            _ => RunList::copy(self, window).paint_bits(window, words),
        }
    }
}
