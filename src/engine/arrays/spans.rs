//! Cutting the caller's arrays into pieces that threads can work on apart.

use std::collections::VecDeque;
use std::ops::Range;

/// Boards that follow each other in the arrays. There is at least one, until the last is split off.
pub(super) struct Span<'a> {
    /// The boards' places in the whole array.
    pub boards: Range<usize>,
    /// The bytes of their cells at the start.
    pub now: &'a [u8],
    /// The bytes of all frames of the first board, then of the second, and so on.
    pub frames: &'a mut [u8],
}

impl<'a> Span<'a> {
    /// Takes off this many of the first boards.
    pub fn split_off(&mut self, count: usize) -> Self {
        let all = self.boards.len();
        let boards = self.boards.start..self.boards.start + count;
        let (now, later_now) = self.now.split_at(self.now.len() / all * count);
        let frame_bytes = self.frames.len() / all * count;
        let (frames, later_frames) = std::mem::take(&mut self.frames).split_at_mut(frame_bytes);
        *self = Self { boards: boards.end..self.boards.end, now: later_now, frames: later_frames };
        Self { boards, now, frames }
    }
}

/// Boards that are advanced alike, wherever they lie in the arrays.
#[derive(Default)]
pub(super) struct Spans<'a>(VecDeque<Span<'a>>);

impl<'a> Spans<'a> {
    pub fn push(&mut self, span: Span<'a>) {
        self.0.push_back(span);
    }

    pub fn boards(&self) -> usize {
        self.0.iter().map(|span| span.boards.len()).sum()
    }

    /// The place of each board in the whole array.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|span| span.boards.clone())
    }

    /// Each span, with the number of boards that come before it among these.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut Span<'a>)> {
        self.0.iter_mut().scan(0, |before, span| Some((std::mem::replace(before, *before + span.boards.len()), span)))
    }

    /// Takes off the first boards, up to `count` of them. It gives `None` if none are left.
    pub fn split_off(&mut self, mut count: usize) -> Option<Self> {
        let mut taken = Self::default();
        while let Some(first) = self.0.front_mut().filter(|_| count > 0) {
            let span = first.split_off(count.min(first.boards.len()));
            if first.boards.is_empty() {
                self.0.pop_front();
            }
            count -= span.boards.len();
            taken.push(span);
        }
        (!taken.0.is_empty()).then_some(taken)
    }
}
