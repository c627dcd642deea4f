//! One frame as palette indices.

use std::borrow::Cow;

/// A palette index for each tile, row by row. There is at least one tile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::output) struct Canvas {
    pub columns: usize,
    pub tiles: Vec<u8>,
    /// The pixels cut off the left and the top by a camera that is between cells. Such a canvas has
    /// a spare column and row to make up for them.
    pub offset: Option<(usize, usize)>,
}

/// Tiles or pixels of one colour, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::output) struct Span {
    pub color: u8,
    pub length: u32,
}

/// A rectangle of a canvas, in tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::output) struct Patch {
    pub left: usize,
    pub top: usize,
    pub columns: usize,
    pub rows: usize,
}

impl Canvas {
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.tiles.chunks_exact(self.columns)
    }

    /// A rectangle, never empty, that holds all that has changed since `previous`; or `None` if the
    /// camera glides, which moves every line.
    pub fn changes_since(&self, previous: &Self) -> Option<Patch> {
        if self.offset.is_some() {
            return None;
        }
        let changed = self.rows().zip(previous.rows()).enumerate().filter(|(_, (now, before))| now != before);
        let (mut left, mut right, mut rows) = (self.columns, 0, None);
        for (y, (now, before)) in changed {
            let differs = |x: &usize| now[*x] != before[*x];
            left = (0..left).find(differs).unwrap_or(left);
            right = (right..self.columns).rfind(differs).map_or(right, |x| x + 1);
            rows.get_or_insert(y..y).end = y + 1;
        }
        Some(match rows {
            Some(rows) => Patch { left, top: rows.start, columns: right - left, rows: rows.len() },
            None => Patch { left: 0, top: 0, columns: 1, rows: 1 },
        })
    }

    fn rows_of(&self, patch: Patch) -> impl Iterator<Item = &[u8]> {
        self.rows().skip(patch.top).take(patch.rows).map(move |row| &row[patch.left..][..patch.columns])
    }

    pub fn crop(&self, patch: Patch) -> Cow<'_, Self> {
        if patch.columns * patch.rows == self.tiles.len() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self {
            columns: patch.columns,
            tiles: self.rows_of(patch).collect::<Vec<_>>().concat(),
            offset: None,
        })
    }

    /// A crop in which the tiles that are the same in `previous` are `unchanged`.
    pub fn crop_changes(&self, patch: Patch, previous: &Self, unchanged: u8) -> Self {
        let mut tiles = Vec::with_capacity(patch.columns * patch.rows);
        for (now, before) in self.rows_of(patch).zip(previous.rows_of(patch)) {
            tiles.extend(now.iter().zip(before).map(|(&now, &before)| if now == before { unchanged } else { now }));
        }
        Self { columns: patch.columns, tiles, offset: None }
    }

    /// How often neighbouring tiles differ in a [crop](Canvas::crop) and in a
    /// [crop of the changes](Canvas::crop_changes), which is roughly what each costs to compress.
    /// A tall patch is judged by some of its rows.
    pub fn edges(&self, patch: Patch, previous: &Self) -> (u32, u32) {
        const SAMPLE_ROWS: usize = 32;
        let (mut plain, mut changes) = (0, 0);
        for (now, before) in self.rows_of(patch).zip(previous.rows_of(patch)).step_by(patch.rows.div_ceil(SAMPLE_ROWS))
        {
            for ((left, right), (old_left, old_right)) in now.iter().zip(&now[1..]).zip(before.iter().zip(&before[1..]))
            {
                let (is_edge, changed) = (left != right, (left != old_left, right != old_right));
                plain += u32::from(is_edge);
                changes += u32::from((changed.0 != changed.1) | (changed.0 & is_edge));
            }
        }
        (plain, changes)
    }
}

impl Span {
    /// Visits the longest possible spans in `tiles`, which is not empty.
    #[inline]
    pub fn each_in(tiles: &[u8], mut visit: impl FnMut(Self)) {
        let mut start = 0;
        for (block, (these, next)) in tiles.chunks(64).zip(tiles[1..].chunks(64)).enumerate() {
            let mut edges = differences(these, next);
            while edges != 0 {
                let end = 64 * block + edges.trailing_zeros() as usize + 1;
                visit(Self { color: tiles[start], length: (end - start) as u32 });
                start = end;
                edges &= edges - 1;
            }
        }
        visit(Self { color: tiles[start], length: (tiles.len() - start) as u32 });
    }
}

/// A bit for each of up to 64 places at which the two differ.
#[inline]
fn differences(these: &[u8], those: &[u8]) -> u64 {
    /// Multiplying by this brings the lowest bits of eight bytes together in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    flags.iter_mut().zip(these.iter().zip(those)).for_each(|(flag, (a, b))| *flag = u8::from(a != b));
    let bytes = flags.as_chunks().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56);
    bytes.enumerate().fold(0, |bits, (n, byte)| bits | byte << (8 * n))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn spans_are_the_runs_of_equal_tiles(tiles in prop::collection::vec(0..3_u8, 1..300)) {
            let mut spans = Vec::new();
            Span::each_in(&tiles, |span| spans.push(span));
            let runs = tiles.chunk_by(|a, b| a == b).map(|run| Span { color: run[0], length: run.len() as u32 });
            prop_assert_eq!(&spans, &runs.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_patch_just_holds_the_changes() {
        let canvas = |tiles: [u8; 12]| Canvas { columns: 4, tiles: tiles.into(), offset: None };
        let (before, now) =
            (canvas([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]), canvas([1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0]));
        let patch = now.changes_since(&before).unwrap();
        assert_eq!(patch, Patch { left: 1, top: 1, columns: 2, rows: 2 });
        assert_eq!(now.crop_changes(patch, &before, 9).tiles, [9, 1, 1, 9]);
        assert_eq!(now.edges(patch, &before), (1, 2));
    }
}
