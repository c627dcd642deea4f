//! Cells listed as runs, each coded as its difference from the one before.
//!
//! | code | first byte | then |
//! | --- | --- | --- |
//! | short: same row and state, gap below 15, length up to 16 | gap × 16 + length − 1 | nothing |
//! | long: anything else | [`LONG_FORM`], with [`NEW_ROW`] and [`NEW_STATE`] | rows down, state, gap, length |
//!
//! The gap is measured from the end of the run before, so it is usually negative in a new row. A code can be read only
//! after all those before it, so the list keeps bookmarks from which a window far down can be reached.

use super::{CellRun, Cells, Visit};
use crate::base::geometry::{Bounds, Point, Position, Rect, Window};
use crate::base::{Budget, Buffer, Count, Error, Result};
use crate::rule::State;

/// A first byte from here up starts a long code. Its low bits flag whether a row and a state follow.
const LONG_FORM: u8 = 0xf0;
const NEW_ROW: u8 = 1;
const NEW_STATE: u8 = 2;
/// The most bytes that a code takes: the flags, a state and three numbers of ten bytes.
const LONGEST_CODE: usize = 32;

/// About how many bytes of codes lie between two bookmarks.
const BOOKMARK_SPACING: usize = 1024;

/// Runs in reading order, measured from an origin. No two overlap, and no two that touch have the
/// same state, so equal cells make equal lists. In a dense pattern a run takes about a byte.
#[derive(Debug, PartialEq)]
pub(crate) struct RunList {
    pub origin: Position,
    codes: Buffer<u8>,
    /// Places in `codes` from which decoding can start.
    bookmarks: Vec<(usize, Cursor)>,
    /// Where `codes` leave off.
    cursor: Cursor,
    /// The last run, which is not coded while it may still grow.
    open: Option<CellRun>,
    coded_cells: u128,
    /// The rectangle around the coded runs, except that short codes in the last row may reach farther right. Only long
    /// codes update it, which keeps the short ones fast; [`RunList::rect_with`] adds the rest.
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
    pub fn new(budget: &Budget) -> Self {
        Self {
            origin: Position::default(),
            codes: Buffer::new(budget),
            bookmarks: Vec::new(),
            cursor: Cursor::default(),
            open: None,
            coded_cells: 0,
            coded_rect: None,
            highest_coded_state: 0,
        }
    }

    /// Lists runs that come in reading order.
    pub fn from_sorted(runs: impl IntoIterator<Item = CellRun>, budget: &Budget) -> Result<Self> {
        let mut list = Self::new(budget);
        list.extend(runs).map(|()| list)
    }

    /// Lists runs given in any order. Runs may overlap where they have the same state.
    pub fn from_unsorted(runs: &mut [CellRun], budget: &Budget) -> Result<Self> {
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        Self::from_sorted(runs.iter().copied(), budget)
    }

    /// Copies the cells in a window.
    pub fn copy(cells: &dyn Cells, window: &Window, budget: &Budget) -> Result<Self> {
        let mut list = Self { origin: window.corner.clone(), ..Self::new(budget) };
        cells.runs(window, &mut |run| list.push(run)).map(|()| list)
    }

    /// Adds a run that starts no earlier than the last one.
    #[inline]
    pub fn push(&mut self, run: CellRun) -> Result<()> {
        self.extend([run])
    }

    /// Adds runs in reading order, which is faster than pushing each. After an error the list is of no use.
    #[inline]
    pub fn extend(&mut self, runs: impl IntoIterator<Item = CellRun>) -> Result<()> {
        let mut runs = runs.into_iter();
        let Some(mut open) = self.open.or_else(|| runs.next()) else { return Ok(()) };
        let mut short_cells = 0;
        for run in runs {
            if open.absorb(&run) {
                continue;
            }
            let gap = open.x.wrapping_sub(self.cursor.x) as u64;
            if gap < 15 && open.length <= 16 && open.y == self.cursor.y && open.state == self.cursor.state {
                self.codes.push((gap as u8) << 4 | (open.length - 1) as u8)?;
                short_cells += open.length as u64;
            } else {
                self.encode_long(open)?;
            }
            self.cursor.x = open.end();
            open = run;
        }
        self.open = Some(open);
        self.coded_cells += u128::from(short_cells);
        Ok(())
    }

    #[inline(never)]
    fn encode_long(&mut self, run: CellRun) -> Result<()> {
        if self.codes.len() >= (self.bookmarks.len() + 1) * BOOKMARK_SPACING {
            self.bookmarks.push((self.codes.len(), self.cursor));
        }
        self.coded_rect = Some(self.rect_with(run));
        self.highest_coded_state = self.highest_coded_state.max(run.state);
        let new_row = run.y != self.cursor.y;
        let new_state = run.state != self.cursor.state;
        let codes = self.codes.room_for(LONGEST_CODE)?;
        codes.push(LONG_FORM | (u8::from(new_row) * NEW_ROW) | (u8::from(new_state) * NEW_STATE));
        if new_row {
            put_number(codes, run.y.wrapping_sub(self.cursor.y));
        }
        if new_state {
            codes.push(run.state);
        }
        put_number(codes, run.x.wrapping_sub(self.cursor.x));
        put_number(codes, run.length);
        self.cursor.y = run.y;
        self.cursor.state = run.state;
        self.coded_cells += run.length as u128;
        Ok(())
    }

    /// The smallest rectangle around the coded runs and one more.
    fn rect_with(&self, run: CellRun) -> Rect {
        let added = Rect::new(Point::new(run.x, run.y), run.length, 1);
        self.coded_rect.map_or(added, |rect| Rect { right: rect.right.max(self.cursor.x), ..rect }.union(&added))
    }

    pub fn iter(&self) -> impl Iterator<Item = CellRun> + '_ {
        self.iter_from(0, Cursor::default())
    }

    pub fn into_runs(self) -> impl Iterator<Item = CellRun> {
        let Self { codes, open, .. } = self;
        Decoder { codes: (0..codes.len()).map(move |at| codes[at]), cursor: Cursor::default() }.chain(open)
    }

    fn iter_from(&self, offset: usize, cursor: Cursor) -> impl Iterator<Item = CellRun> + '_ {
        Decoder { codes: self.codes[offset..].iter().copied(), cursor }.chain(self.open)
    }

    /// Whether this list has every cell that `other` has in a window, when the window's corner is laid on the top left
    /// corner of this list's cells.
    pub fn covers(&self, other: &dyn Cells, window: &Window) -> bool {
        let corner = self.rect().unwrap_or_default().corner();
        let mut own = self.iter().peekable();
        let visited = other.runs(window, &mut |run| {
            let run = run.moved(corner);
            while own.next_if(|own| (own.y, own.end()) <= (run.y, run.x)).is_some() {}
            let holds =
                |own: &&CellRun| (own.y, own.state) == (run.y, run.state) && own.x <= run.x && run.end() <= own.end();
            own.peek().filter(holds).map(drop).ok_or_else(|| Error::input("the cells differ"))
        });
        visited.is_ok()
    }

    pub fn last(&self) -> Option<CellRun> {
        self.open
    }

    /// About the number of runs: a short one takes a byte, and a long one a few.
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

/// Writes seven bits a byte, lowest first, with the sign as the very lowest.
fn put_number(codes: &mut Vec<u8>, number: i64) {
    let mut bits = (number << 1 ^ number >> 63) as u64;
    while bits >= 0x80 {
        codes.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    codes.push(bits as u8);
}

struct Decoder<I> {
    codes: I,
    cursor: Cursor,
}

impl<I: Iterator<Item = u8>> Decoder<I> {
    fn number(&mut self) -> i64 {
        let mut bits = 0;
        for (index, byte) in self.codes.by_ref().enumerate() {
            bits |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                break;
            }
        }
        (bits >> 1) as i64 ^ -((bits & 1) as i64)
    }
}

impl<I: Iterator<Item = u8>> Iterator for Decoder<I> {
    type Item = CellRun;

    #[inline]
    fn next(&mut self) -> Option<CellRun> {
        let code = self.codes.next()?;
        let (gap, length) = if code < LONG_FORM {
            (i64::from(code >> 4), i64::from(code & 15) + 1)
        } else {
            if code & NEW_ROW != 0 {
                self.cursor.y = self.cursor.y.wrapping_add(self.number());
            }
            if code & NEW_STATE != 0 {
                self.cursor.state = self.codes.next()?;
            }
            (self.number(), self.number())
        };
        let run = CellRun { x: self.cursor.x.wrapping_add(gap), y: self.cursor.y, length, state: self.cursor.state };
        self.cursor.x = run.end();
        Some(run)
    }
}

impl Cells for RunList {
    fn is_listed(&self) -> bool {
        true
    }

    fn population(&self) -> Count {
        Count((self.coded_cells + self.open.map_or(0, |run| run.length as u128)).into())
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Window::at(&self.origin, self.rect()?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let Some(rect) = window.seen_from(&self.origin) else { return Ok(()) };
        let above = self.bookmarks.partition_point(|(_, cursor)| cursor.y < rect.top);
        let (offset, cursor) = self.bookmarks[..above].last().copied().unwrap_or_default();
        let near = self.iter_from(offset, cursor).take_while(|run| run.y < rect.bottom);
        near.filter_map(|run| run.within(rect)).try_for_each(visit)
    }
}
