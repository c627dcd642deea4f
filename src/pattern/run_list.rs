//! Cells listed as runs.

use super::cells::{Cells, Run};
use crate::count::Count;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::rule::State;

/// A code below this is a whole run that goes on in its row and state: the gap before it in the
/// high four bits, and its length less one in the low four. From here up, the low bits flag what
/// changes, and the changes, the gap and the length follow as numbers.
const LONG_FORM: u8 = 0xf0;
const NEW_ROW: u8 = 1;
const NEW_STATE: u8 = 2;

/// About how many bytes of codes lie between two bookmarks.
const BOOKMARK_SPACING: usize = 1024;

/// Runs in reading order, measured from an origin. No two overlap, and no two that touch have the
/// same state, so equal cells make equal lists.
///
/// Each run is coded as its difference from the one before, which in a dense pattern takes a byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunList {
    pub origin: Position,
    codes: Vec<u8>,
    /// Places in `codes` from which decoding can start.
    bookmarks: Vec<(usize, Cursor)>,
    /// Where `codes` leave off.
    cursor: Cursor,
    /// The last run, which is not coded while it may still grow.
    open: Option<Run>,
    coded_cells: u128,
    /// Around the coded runs, but for the right end of the last row.
    coded_rect: Option<Rect>,
    highest_coded_state: State,
}

/// The end and the state of the run before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cursor {
    x: i64,
    y: i64,
    state: State,
}

impl RunList {
    /// Lists runs given in any order. Runs may overlap where they have the same state.
    pub fn from_unsorted(mut runs: Vec<Run>) -> Self {
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        runs.into_iter().collect()
    }

    /// Copies the cells in a window.
    pub fn copy(cells: &(impl Cells + ?Sized), window: &Window) -> Self {
        let mut list = Self { origin: window.corner.clone(), ..Self::default() };
        cells.runs(window, &mut |run| list.push(run));
        list
    }

    /// Adds a run that starts no earlier than the last one.
    #[inline]
    pub fn push(&mut self, run: Run) {
        self.extend([run]);
    }

    /// Adds runs in reading order, which is faster than pushing each.
    #[inline]
    pub fn extend(&mut self, runs: impl IntoIterator<Item = Run>) {
        let mut runs = runs.into_iter();
        let Some(mut open) = self.open.or_else(|| runs.next()) else { return };
        let mut short_cells = 0;
        for run in runs {
            if open.end() >= run.x && open.y == run.y && open.state == run.state {
                open.length = open.length.max(run.end() - open.x);
                continue;
            }
            let gap = open.x.wrapping_sub(self.cursor.x) as u64;
            if gap < 15 && open.length <= 16 && open.y == self.cursor.y && open.state == self.cursor.state {
                self.codes.push((gap as u8) << 4 | (open.length - 1) as u8);
                short_cells += open.length as u64;
            } else {
                self.encode_long(open);
            }
            self.cursor.x = open.end();
            open = run;
        }
        self.open = Some(open);
        self.coded_cells += u128::from(short_cells);
    }

    #[inline(never)]
    fn encode_long(&mut self, run: Run) {
        if self.codes.len() >= (self.bookmarks.len() + 1) * BOOKMARK_SPACING {
            self.bookmarks.push((self.codes.len(), self.cursor));
        }
        self.coded_rect = Some(self.rect_with(run));
        self.highest_coded_state = self.highest_coded_state.max(run.state);
        let (new_row, new_state) = (run.y != self.cursor.y, run.state != self.cursor.state);
        self.codes.push(LONG_FORM | (u8::from(new_row) * NEW_ROW) | (u8::from(new_state) * NEW_STATE));
        if new_row {
            put_number(&mut self.codes, run.y.wrapping_sub(self.cursor.y));
        }
        if new_state {
            self.codes.push(run.state);
        }
        put_number(&mut self.codes, run.x.wrapping_sub(self.cursor.x));
        put_number(&mut self.codes, run.length);
        (self.cursor.y, self.cursor.state) = (run.y, run.state);
        self.coded_cells += run.length as u128;
    }

    /// The smallest rectangle around the coded runs and one more.
    fn rect_with(&self, run: Run) -> Rect {
        let added = Rect::new(Point::new(run.x, run.y), run.length, 1);
        self.coded_rect.map_or(added, |rect| Rect { right: rect.right.max(self.cursor.x), ..rect }.union(&added))
    }

    pub fn iter(&self) -> impl Iterator<Item = Run> + '_ {
        self.iter_from(0, Cursor::default())
    }

    fn iter_from(&self, offset: usize, cursor: Cursor) -> impl Iterator<Item = Run> + '_ {
        Decoder { codes: self.codes[offset..].iter(), cursor }.chain(self.open)
    }

    pub fn last(&self) -> Option<Run> {
        self.open
    }

    /// The memory that the runs take, in bytes.
    pub fn size(&self) -> usize {
        self.codes.len()
    }

    pub fn highest_state(&self) -> State {
        self.open.map_or(0, |run| run.state.max(self.highest_coded_state))
    }

    /// The smallest rectangle around the cells, measured from the origin.
    pub fn rect(&self) -> Option<Rect> {
        self.open.map(|run| self.rect_with(run))
    }
}

/// Collects runs that come in reading order.
impl FromIterator<Run> for RunList {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut list = Self::default();
        list.extend(runs);
        list
    }
}

/// Writes seven bits a byte, lowest first, with the sign as the very lowest.
fn put_number(codes: &mut Vec<u8>, number: i64) {
    let mut bits = (number << 1 ^ number >> 63) as u64;
    while bits >= 0x80 {
        codes.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    codes.push(bits as u8);
}

struct Decoder<'a> {
    codes: std::slice::Iter<'a, u8>,
    cursor: Cursor,
}

impl Decoder<'_> {
    fn number(&mut self) -> i64 {
        let mut bits = 0;
        for (index, byte) in self.codes.by_ref().enumerate() {
            bits |= u64::from(byte & 0x7f) << (7 * index);
            if *byte < 0x80 {
                break;
            }
        }
        (bits >> 1) as i64 ^ -((bits & 1) as i64)
    }
}

impl Iterator for Decoder<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let code = *self.codes.next()?;
        let (gap, length) = if code < LONG_FORM {
            (i64::from(code >> 4), i64::from(code & 15) + 1)
        } else {
            if code & NEW_ROW != 0 {
                self.cursor.y = self.cursor.y.wrapping_add(self.number());
            }
            if code & NEW_STATE != 0 {
                self.cursor.state = *self.codes.next()?;
            }
            (self.number(), self.number())
        };
        let run = Run { x: self.cursor.x.wrapping_add(gap), y: self.cursor.y, length, state: self.cursor.state };
        self.cursor.x = run.end();
        Some(run)
    }
}

impl Cells for RunList {
    fn population(&self) -> Count {
        Count((self.coded_cells + self.open.map_or(0, |run| run.length as u128)).into())
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Window::at(&self.origin, self.rect()?).into())
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        let Some(rect) = window.seen_from(&self.origin) else { return };
        let above = self.bookmarks.partition_point(|(_, cursor)| cursor.y < rect.top);
        let (offset, cursor) = self.bookmarks[..above].last().copied().unwrap_or_default();
        for run in self.iter_from(offset, cursor).take_while(|run| run.y < rect.bottom) {
            let (start, end) = (run.x.max(rect.left), run.end().min(rect.right));
            if start < end && run.y >= rect.top {
                visit(Run { x: start - rect.left, y: run.y - rect.top, length: end - start, state: run.state });
            }
        }
    }
}
