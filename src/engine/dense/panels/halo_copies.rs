//! Filling the panels' halos from their neighbours, and from across the board's edges.
//!
//! Where each cell of a halo comes from is worked out once, as three lists of copies. Columns are copied first, and
//! whole rows then take the corners along. Single cells come last, and put right whatever is not joined straight.

use super::layout::{ColumnPlace, PanelLayout, RowPlace};
use super::wave::PanelBuffer;
use crate::engine::dense::joins::{EdgeJoins, Join, fold};
use crate::engine::parallel::parallel_for;
use crate::kernel::{BitCopy, BitKernel, LANES, Word, get_bit, set_bit};

/// Columns of a halo that lie in one word and come from one word, or are dead.
struct ColumnCopy {
    /// How far the nearest of them is from the strip's own.
    distance: usize,
    to: WordColumn,
    from: Option<WordColumn>,
    bits: BitCopy,
}

/// A column of words, in any band.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WordColumn {
    strip: usize,
    column: usize,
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
    /// The bit's number among all bits of a plane.
    bit: u32,
}

/// The copies for all halos. Each knows its distance, so that a short step can leave out those too far away to matter.
pub(super) struct HaloCopies {
    columns: Vec<ColumnCopy>,
    rows: Vec<RowCopy>,
    cells: Vec<CellCopy>,
}

impl HaloCopies {
    pub fn new(layout: &PanelLayout, joins: &EdgeJoins) -> Self {
        let columns = column_copies(layout, joins.across);
        let rows = row_copies(layout, joins.down);
        Self { columns, rows, cells: cell_copies(layout, joins) }
    }

    /// Fills the halos to a depth. Those between the lanes of one panel are left, since the panel fills them when it
    /// advances.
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
        // These cells are filled again for every generation, so only the planes that their neighbours see matter.
        for plane in kernel.planes_seen().iter().map(|&plane| 64 * LANES * layout.index(plane, 0, 0)) {
            for &CellCopy { to, from } in &self.cells {
                let cell = from.map_or(0, |from| get_bit(panels[from.panel as usize].words, plane + from.bit as usize));
                set_bit(panels[to.panel as usize].words, plane + to.bit as usize, cell);
            }
        }
    }

    #[inline(always)]
    fn fill_columns(&self, layout: &PanelLayout, depth: usize, band: &mut [PanelBuffer<'_>]) {
        for &ColumnCopy { to, from, bits, .. } in self.columns.iter().filter(|copy| copy.distance <= depth) {
            for plane in 0..layout.planes {
                let top = |WordColumn { strip, column }| (strip, layout.index(plane, column, layout.halo));
                let from = from.map(top);
                let (strip, top) = top(to);
                for row in 0..layout.lane_height {
                    let source = from.map_or(Word::default(), |(strip, top)| band[strip].words[top + row]);
                    bits.apply(source, &mut band[strip].words[top + row]);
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
        let own = layout.own_columns(strip);
        let first = copies.len();
        let beside = |distance: usize| [own.start as i64 - distance as i64, (own.end + distance - 1) as i64];
        for (distance, x) in (1..=layout.halo).flat_map(|distance| beside(distance).map(|x| (distance, x))) {
            let (to, from) =
                (layout.column_in(strip, x), fold(x, layout.width, joined).map(|x| layout.column_place(x)));
            if from == Some(to) {
                continue;
            }
            let bits = BitCopy::new(from.map(|from| from.bit), to.bit);
            let word = |place: ColumnPlace| WordColumn { strip: place.strip, column: place.column };
            let (to, from) = (word(to), from.map(word));
            let mut same_words = copies[first..].iter_mut().filter(|copy| (copy.to, copy.from) == (to, from));
            if !same_words.any(|copy| copy.bits.absorb(bits)) {
                copies.push(ColumnCopy { distance, to, from, bits });
            }
        }
    }
    // The left and the right halo both have bits in every column of words. In this order, each column is fetched from
    // memory only once.
    copies.sort_by_key(|copy| copy.to);
    copies
}

fn row_copies(layout: &PanelLayout, joined: bool) -> Vec<RowCopy> {
    let halo = layout.halo;
    let mut copies = Vec::new();
    for distance in 1..=halo {
        let (above, below) = (halo - distance, halo + layout.lane_height + distance - 1);
        let outer_halos = (0..layout.bands)
            .flat_map(|band| [RowPlace { band, lane: 0, row: above }, RowPlace { band, lane: LANES - 1, row: below }]);
        // The last lanes may have own rows beyond the board's bottom edge, which then serve as its halo.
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
    for &Join { point: to, cell: from } in &joins.exceptions {
        let from = from.map(|from| place(layout.column_place(from.x as usize), layout.row_place(from.y as usize)));
        for row in layout.copies_of_row(to.y) {
            copies.extend(layout.copies_of_column(to.x).map(|column| CellCopy { to: place(column, row), from }));
        }
    }
    copies
}
