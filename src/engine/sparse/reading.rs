//! Tiles as [`Cells`].

use super::tiles::{TileId, Tiles};
use crate::base::geometry::{Bounds, Point, Rect, Window};
use crate::base::{Count, Result};
use crate::kernel::Encoding;
use crate::pattern::store::{CellRun, Cells, Visit, or_bits, paint_bits_by_runs};

impl Tiles {
    /// The smallest rectangle around a tile's live cells.
    pub fn live_rect(&self, id: TileId) -> Option<Rect> {
        let (packing, corner) = (self.packing(), self.rect(id).corner());
        let rows = (0..packing.side).filter_map(|y| {
            let columns = packing.live_columns(self.cells(id), y)?;
            Some(Rect::new(corner + Point::new(columns.start as i64, y as i64), columns.len() as i64, 1))
        });
        rows.reduce(|a, b| a.union(&b))
    }

    /// The tiles with life that overlap a rectangle, in reading order.
    fn shown(&self, rect: Rect) -> Vec<TileId> {
        let (first, last) = (self.place_of(rect.corner()), self.place_of(Point::new(rect.right - 1, rect.bottom - 1)));
        let places = Rect { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 };
        let mut shown: Vec<TileId> = if places.width().saturating_mul(places.height()) < self.ids().len() as i64 {
            places.points().filter_map(|place| self.find(place)).collect()
        } else {
            self.ids().filter(|&id| self.rect(id).intersection(&rect).is_some()).collect()
        };
        shown.retain(|&id| !self.is_empty(id));
        shown.sort_unstable_by_key(|&id| (self.rect(id).top, self.rect(id).left));
        shown
    }
}

impl Cells for Tiles {
    fn population(&self) -> Count {
        let packing = self.packing();
        let count = self.kernel().isa().vectorized(
            #[inline(always)]
            || {
                let mut count = 0;
                for id in self.ids() {
                    count += packing.population(self.cells(id));
                }
                count
            },
        );
        count.into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut live: Option<Rect> = None;
        // The newest tiles tend to be the outermost, and then the rest need not be read.
        for id in self.ids().rev() {
            if !live.is_some_and(|live| live.encloses(&self.rect(id))) && !self.is_empty(id) {
                live = live.into_iter().chain(self.live_rect(id)).reduce(|a, b| a.union(&b));
            }
        }
        Some(Window::at(&self.origin, live?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let Some(rect) = window.seen_from(&self.origin) else { return Ok(()) };
        let mut clip = |run: CellRun| run.within(rect).map_or(Ok(()), &mut *visit);
        for band in self.shown(rect).chunk_by(|&a, &b| self.rect(a).top == self.rect(b).top) {
            let Rect { top, bottom, .. } = self.rect(band[0]);
            for y in top.max(rect.top)..bottom.min(rect.bottom) {
                for &id in band {
                    self.packing().visit_row(
                        self.cells(id),
                        (y - top) as usize,
                        Point::new(self.rect(id).left, y),
                        &mut clip,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        if self.packing().encoding == Encoding::Bytes {
            return paint_bits_by_runs(self, window, words);
        }
        words.fill(0);
        let Some(rect) = window.seen_from(&self.origin) else { return };
        for id in self.shown(rect) {
            let tile = self.rect(id);
            let Some(part) = tile.intersection(&rect) else { continue };
            for y in part.top..part.bottom {
                let row = self.packing().row(self.cells(id), (y - tile.top) as usize) >> (part.left - tile.left);
                or_bits(words, window, row & u64::MAX >> (64 - part.width()), Point::new(part.left, y) - rect.corner());
            }
        }
    }
}
