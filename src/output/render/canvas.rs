//! The tiles of one frame as palette indices, and how they differ from those of the frame before.

use std::borrow::Cow;

/// A palette index for each tile, row by row. A canvas that has been painted has at least one tile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::output) struct Canvas {
    pub columns: usize,
    pub tiles: Vec<u8>,
    /// The pixels cut off the left and the top by a camera that is between cells. Such a canvas has
    /// a spare column and row to make up for them.
    pub offset: Option<(usize, usize)>,
    /// The tiles of a figure are rectangles of equal pixels, in rows of any height and columns of any width. These then have
    /// the pixel at which each row or column starts, and last the one at which they end. Otherwise they are empty.
    pub row_edges: Vec<usize>,
    pub column_edges: Vec<usize>,
}

/// Tiles or pixels of one colour, side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::output) struct ColorRun {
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

/// How often neighbouring tiles differ in a patch, which is roughly what the patch costs to compress.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::output) struct Edges {
    /// The edges in a [crop](Canvas::crop).
    pub of_crop: u32,
    /// The edges in a [crop of the changes](Canvas::crop_changes).
    pub of_changes: u32,
}

impl Canvas {
    pub fn new(columns: usize, tiles: Vec<u8>) -> Self {
        Self { columns, tiles, offset: None, row_edges: Vec::new(), column_edges: Vec::new() }
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.tiles.chunks_exact(self.columns)
    }

    /// A rectangle, never empty, that holds all that has changed since `previous`; or `None` if the
    /// camera glides, which moves every line, or the tiles have other sizes.
    pub fn changes_since(&self, previous: &Self) -> Option<Patch> {
        if self.offset.is_some() || self.row_edges != previous.row_edges || self.column_edges != previous.column_edges {
            return None;
        }
        let changed = self.rows().zip(previous.rows()).enumerate().filter(|(_, (now, before))| now != before);
        let (mut left, mut right) = (self.columns, 0);
        let mut rows = None;
        for (y, (now, before)) in changed {
            // Only the tiles outside the columns found so far need to be compared.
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
        Cow::Owned(self.patched(patch, self.rows_of(patch).collect::<Vec<_>>().concat()))
    }

    /// A crop in which every tile that is the same in `previous` has the index `unchanged`.
    pub fn crop_changes(&self, patch: Patch, previous: &Self, unchanged: u8) -> Self {
        let mut tiles = Vec::with_capacity(patch.columns * patch.rows);
        for (now, before) in self.rows_of(patch).zip(previous.rows_of(patch)) {
            tiles.extend(now.iter().zip(before).map(|(&now, &before)| if now == before { unchanged } else { now }));
        }
        self.patched(patch, tiles)
    }

    /// A canvas with the shape of a patch of this one.
    fn patched(&self, patch: Patch, tiles: Vec<u8>) -> Self {
        let row_edges = self.row_edges.get(patch.top..=patch.top + patch.rows).unwrap_or_default().to_vec();
        let column_edges = self.column_edges.get(patch.left..=patch.left + patch.columns).unwrap_or_default().to_vec();
        Self { row_edges, column_edges, ..Self::new(patch.columns, tiles) }
    }

    /// Counts the edges in both kinds of crop, without making either. A tall patch is judged by a sample of its rows.
    pub fn edges(&self, patch: Patch, previous: &Self) -> Edges {
        const SAMPLE_ROWS: usize = 32;
        let (mut of_crop, mut of_changes) = (0, 0);
        for (now, before) in self.rows_of(patch).zip(previous.rows_of(patch)).step_by(patch.rows.div_ceil(SAMPLE_ROWS))
        {
            for ((left, right), (old_left, old_right)) in now.iter().zip(&now[1..]).zip(before.iter().zip(&before[1..]))
            {
                let is_edge = left != right;
                let (left_changed, right_changed) = (left != old_left, right != old_right);
                of_crop += u32::from(is_edge);
                of_changes += u32::from((left_changed != right_changed) | (left_changed & is_edge));
            }
        }
        Edges { of_crop, of_changes }
    }
}

impl ColorRun {
    /// Visits the longest possible runs in `tiles`, which must not be empty. It compares 64 tiles at a time with their
    /// right-hand neighbours, so a long run costs no branch for each tile.
    #[inline]
    pub fn each_in(tiles: &[u8], mut visit: impl FnMut(Self)) {
        let (these, rest) = tiles[..tiles.len() - 1].as_chunks();
        let (next, next_rest) = tiles[1..].as_chunks();
        let last_edges = rest.iter().zip(next_rest).rfold(0, |edges, (a, b)| edges << 1 | u64::from(a != b));
        let all_edges = these.iter().zip(next).map(|(these, next)| differences(these, next)).chain([last_edges]);
        let mut start = 0;
        for (block, mut edges) in all_edges.enumerate() {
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

/// Compares 64 pairs of bytes, and sets the bit of each place at which they differ.
#[inline]
fn differences(these: &[u8; 64], those: &[u8; 64]) -> u64 {
    /// Multiplying by this brings the lowest bits of eight bytes together in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; 64] = std::array::from_fn(|n| u8::from(these[n] != those[n]));
    let bytes = flags.as_chunks().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56);
    bytes.enumerate().fold(0, |bits, (n, byte)| bits | byte << (8 * n))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn runs_are_as_long_as_they_can_be(tiles in prop::collection::vec(0..3_u8, 1..300)) {
            let mut found = Vec::new();
            ColorRun::each_in(&tiles, |run| found.push(run));
            let runs = tiles.chunk_by(|a, b| a == b).map(|run| ColorRun { color: run[0], length: run.len() as u32 });
            prop_assert_eq!(&found, &runs.collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_patch_just_holds_the_changes() {
        let canvas = |tiles: [u8; 12]| Canvas::new(4, tiles.into());
        let (before, now) =
            (canvas([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]), canvas([1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0]));
        let patch = now.changes_since(&before).unwrap();
        assert_eq!(patch, Patch { left: 1, top: 1, columns: 2, rows: 2 });
        assert_eq!(now.crop_changes(patch, &before, 9).tiles, [9, 1, 1, 9]);
        assert_eq!(now.edges(patch, &before), Edges { of_crop: 1, of_changes: 2 });
    }
}
