//! Filling the panels' halos from their neighbours, and from across the board's edges.

use super::joins::{EdgeJoins, fold};
use super::layout::{ColumnPlace, PanelLayout, RowPlace};
use super::panel::PanelBuffer;
use super::word_bits::{get, set};
use crate::engine::parallel::parallel_for;
use crate::kernel::{BitKernel, LANES, Word};

/// Columns of a halo that lie in one word and come from one word, or are dead.
struct ColumnCopy {
    /// How far the nearest of them is from the strip's own.
    distance: usize,
    /// Each a strip and a column of words.
    to: [usize; 2],
    from: Option<[usize; 2]>,
    mask: u64,
    /// How far the bits are rotated to the left.
    rotation: u32,
}

/// A row that a panel cannot fill from its own neighbouring lanes.
struct RowCopy {
    /// How far it is from the rows that need it.
    distance: usize,
    to: RowPlace,
    from: Option<RowPlace>,
}

/// A cell beyond an edge that is not joined straight.
struct CellCopy {
    to: BitPlace,
    from: Option<BitPlace>,
}

#[derive(Clone, Copy)]
struct BitPlace {
    panel: u32,
    /// Among all bits of a plane.
    bit: u32,
}

/// A short step leaves out the columns and rows that are too far away to matter.
pub(super) struct HaloCopies {
    columns: Vec<ColumnCopy>,
    rows: Vec<RowCopy>,
    cells: Vec<CellCopy>,
}

impl HaloCopies {
    pub fn new(layout: &PanelLayout, joins: &EdgeJoins) -> Self {
        let (columns, rows) = (column_copies(layout, joins.across), row_copies(layout, joins.down));
        Self { columns, rows, cells: cell_copies(layout, joins) }
    }

    /// Fills all halos to a depth, but those between the lanes of a panel, which the panel does itself.
    pub fn fill<W: Send>(
        &self,
        layout: &PanelLayout,
        kernel: &BitKernel,
        depth: usize,
        panels: &mut [PanelBuffer<'_>],
        workers: &mut [W],
    ) {
        let count = workers.len().min(layout.bands);
        parallel_for(&mut workers[..count], panels.chunks_mut(layout.strips), |_, band| {
            kernel.isa.vectorized(
                #[inline(always)]
                || self.fill_columns(layout, depth, band),
            );
        });
        self.fill_rows(layout, depth, panels);
        // Such edges are filled for every generation, so only the planes that neighbours see matter.
        for plane in kernel.planes_seen().iter().map(|&plane| 64 * LANES * layout.index(plane, 0, 0)) {
            for &CellCopy { to, from } in &self.cells {
                let cell = from.map_or(0, |from| get(panels[from.panel as usize].words, plane + from.bit as usize));
                set(panels[to.panel as usize].words, plane + to.bit as usize, cell);
            }
        }
    }

    #[inline(always)]
    fn fill_columns(&self, layout: &PanelLayout, depth: usize, band: &mut [PanelBuffer<'_>]) {
        for &ColumnCopy { to, from, mask, rotation, .. } in self.columns.iter().filter(|copy| copy.distance <= depth) {
            for plane in 0..layout.planes {
                let top = |[strip, column]: [usize; 2]| (strip, layout.index(plane, column, layout.halo));
                let ((strip, top), from) = (top(to), from.map(top));
                for row in 0..layout.lane_height {
                    let source = from.map_or(Word::default(), |(strip, top)| band[strip].words[top + row]);
                    let target = &mut band[strip].words[top + row];
                    *target = target.with_bits_of(source, rotation, mask);
                }
            }
        }
    }

    fn fill_rows(&self, layout: &PanelLayout, depth: usize, panels: &mut [PanelBuffer<'_>]) {
        for &RowCopy { to, from, .. } in self.rows.iter().take_while(|copy| copy.distance <= depth) {
            for strip in 0..layout.strips {
                for top in (0..layout.panel_words()).step_by(layout.column_height) {
                    let cells = |at: RowPlace| panels[layout.panel(at.band, strip)].words[top + at.row].0[at.lane];
                    let cells = from.map_or(0, cells);
                    panels[layout.panel(to.band, strip)].words[top + to.row].0[to.lane] = cells;
                }
            }
        }
    }
}

fn column_copies(layout: &PanelLayout, joined: bool) -> Vec<ColumnCopy> {
    let mut copies: Vec<ColumnCopy> = Vec::new();
    for strip in 0..layout.strips {
        let (own, first) = (layout.own_columns(strip), copies.len());
        let beside = |distance: usize| [own.start as i64 - distance as i64, (own.end + distance - 1) as i64];
        for (distance, x) in (1..=layout.halo).flat_map(|distance| beside(distance).map(|x| (distance, x))) {
            let (to, from) =
                (layout.column_in(strip, x), fold(x, layout.width, joined).map(|x| layout.column_place(x)));
            if from == Some(to) {
                continue;
            }
            let (mask, rotation) = (1 << to.bit, from.map_or(0, |from| (64 + to.bit - from.bit) as u32 % 64));
            let word = |place: ColumnPlace| [place.strip, place.column];
            let (to, from) = (word(to), from.map(word));
            match copies[first..].iter_mut().find(|copy| (copy.to, copy.from, copy.rotation) == (to, from, rotation)) {
                Some(copy) => copy.mask |= mask,
                None => copies.push(ColumnCopy { distance, to, from, mask, rotation }),
            }
        }
    }
    // Both halos have bits in every column of words, which is so fetched from memory only once.
    copies.sort_by_key(|copy| copy.to);
    copies
}

fn row_copies(layout: &PanelLayout, joined: bool) -> Vec<RowCopy> {
    let (halo, mut copies) = (layout.halo, Vec::new());
    for distance in 1..=halo {
        let (above, below) = (halo - distance, halo + layout.lane_height + distance - 1);
        let outer_halos = (0..layout.bands)
            .flat_map(|band| [RowPlace { band, lane: 0, row: above }, RowPlace { band, lane: LANES - 1, row: below }]);
        let beyond_the_board = Some(layout.height + distance - 1)
            .filter(|&y| y < LANES * layout.bands * layout.lane_height)
            .map(|y| layout.row_place(y));
        let needed = outer_halos.chain(beyond_the_board).filter(|&to| layout.y_at(to) < (layout.height + halo) as i64);
        copies.extend(needed.map(|to| {
            let from = fold(layout.y_at(to), layout.height, joined).map(|y| layout.row_place(y));
            RowCopy { distance, to, from }
        }));
    }
    copies
}

fn cell_copies(layout: &PanelLayout, joins: &EdgeJoins) -> Vec<CellCopy> {
    let place = |column: ColumnPlace, row: RowPlace| BitPlace {
        panel: layout.panel(row.band, column.strip) as u32,
        bit: ((layout.index(0, column.column, row.row) * LANES + row.lane) * 64 + column.bit) as u32,
    };
    let mut copies = Vec::new();
    for &(to, from) in &joins.exceptions {
        let from = from.map(|from| place(layout.column_place(from.x as usize), layout.row_place(from.y as usize)));
        for row in layout.copies_of_row(to.y) {
            copies.extend(layout.copies_of_column(to.x).map(|column| CellCopy { to: place(column, row), from }));
        }
    }
    copies
}
