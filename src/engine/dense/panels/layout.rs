//! How a board of bits is cut into panels.
//!
//! Stepping a whole board once for each generation would wait for memory. So the board is cut into
//! *panels* that fit the cache, and each panel advances many generations before the next has its turn.
//!
//! ```text
//!          the board               one panel                 one lane
//!       strip 0  strip 1        +--------------+       +------------------+
//!      +--------+--------+      | lane 0       |       |       halo       |
//! band | panel  | panel  |      | lane 1       |       |   +----------+   |
//!  0   |        |        |  ->  | ...          |  ->   |   | own rows |   |
//!      +--------+--------+      | lane 7       |       |   +----------+   |
//! band | panel  | panel  |      +--------------+       |                  |
//!  1   +--------+--------+                             +------------------+
//! ```
//!
//! A [`Word`] holds 64 cells from each of the eight lanes, so a vector instruction steps eight distant
//! rows at once, and no bit ever moves between lanes. The *halo* is a copy of the cells around a lane.
//! Each generation makes one more ring of it invalid, so a panel can advance as many generations as
//! the halo is deep. Then all halos are filled again.
//!
//! A lane's row is *strided*: neighbouring cells lie in neighbouring words, so that finding them takes no
//! shifts. It is a ring, of the own cells, the right halo and the left halo. In a row of three words:
//!
//! ```text
//!            bit 0   bit 1   bit 2         bit 63
//! word 0    | x = 0 |   3   |   6   | ... |  -3   |
//! word 1    |   1   |   4   |   7   | ... |  -2   |
//! word 2    |   2   |   5   |   8   | ... |  -1   |
//! ```
//!
//! Under chance, drawing the random numbers takes many times as long as the rule, so the layout serves that. The same ring
//! is then *packed*, with 64 neighbouring cells in each word, which is how the numbers come. And the halo is only one cell
//! deep, so that no cell's number is drawn twice.

use std::ops::Range;

use crate::engine::Job;
use crate::engine::dense::joins::EdgeJoins;
use crate::kernel::{CellOrder, LANES, PanelShape, Word};

/// The most cells across a strip. With so few, a wave fits the second-level cache.
const WIDEST_STRIP: usize = 1024;
/// The most own rows in a lane.
const TALLEST_LANE: usize = 512;
/// At this depth, the left and the right halo together add one word to a row.
const DEEPEST_HALO: usize = 32;
/// The rows of a wave in the widest strip. Three columns of so many rows fit the first-level cache. With fewer,
/// starting each column would take too much of the time.
const WAVE_ROWS: usize = 48;
/// A board of up to this size stays in the cache, since two such buffers fit any second-level cache.
const CACHED_BYTES: usize = 192 << 10;
/// With fewer cells than this each, threads would spend their time meeting.
const CELLS_PER_THREAD: usize = 1 << 20;
/// The same under chance, where a cell takes longer, but the threads meet after every generation.
const CELLS_PER_THREAD_UNDER_CHANCE: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::dense) struct PanelLayout {
    pub width: usize,
    pub height: usize,
    pub planes: usize,
    pub strips: usize,
    pub bands: usize,
    /// A strip's own columns of cells; the last strip may have fewer. If there are several strips, it is a multiple of
    /// 64.
    pub strip_width: usize,
    /// A lane's own rows; the last lanes may reach beyond the board.
    pub lane_height: usize,
    pub halo: usize,
    /// Strided, or else packed.
    pub order: CellOrder,
    /// The words in a panel's row.
    pub columns: usize,
    /// The words in a panel's column: its rows, and perhaps a few that are not used.
    pub column_height: usize,
    /// The rows that go through all generations of a step together.
    pub wave: usize,
    /// Whether the whole board stays in the cache.
    pub is_cached: bool,
    pub threads: usize,
}

/// Where a row of the board is kept.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::dense) struct RowPlace {
    pub band: usize,
    pub lane: usize,
    pub row: usize,
}

/// Where a column of the board is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::dense) struct ColumnPlace {
    pub strip: usize,
    pub column: usize,
    pub bit: usize,
}

impl PanelLayout {
    pub fn new(job: &Job, planes: usize, joins: &EdgeJoins) -> Self {
        let area = job.board.area();
        let has_chance = job.chance.is_some();
        let (width, height) = (area.width() as usize, area.height() as usize);
        let cells_per_thread = if has_chance { CELLS_PER_THREAD_UNDER_CHANCE } else { CELLS_PER_THREAD };
        let threads = job.threads().min(width.saturating_mul(height) / cells_per_thread).max(1);
        let strip_width = match width.div_ceil(WIDEST_STRIP) {
            1 => width,
            strips => width.div_ceil(strips).next_multiple_of(64),
        };
        let strips = width.div_ceil(strip_width);
        let fewest_bands = height.div_ceil(LANES * TALLEST_LANE);
        // More bands are added until the threads get equal shares, or so many panels that it does not matter, or until
        // the lanes would grow too short.
        let shares_evenly = |&bands: &usize| {
            let panels = bands.saturating_mul(strips);
            panels % threads == 0 || panels >= 6 * threads || height / (bands + 1) < LANES * DEEPEST_HALO
        };
        let bands = (fewest_bands..).find(shares_evenly).unwrap_or(fewest_bands);
        let lane_height = height.div_ceil(LANES * bands);
        // A deeper halo is more rows to compute, but is filled less often, and the cells then travel
        // less between the cache and the memory.
        let is_cached =
            strips == 1 && bands == 1 && planes * lane_height * width.div_ceil(64) * size_of::<Word>() <= CACHED_BYTES;
        let best_depth = if is_cached { (lane_height / 2).isqrt().max(4) } else { (2 * lane_height).isqrt() };
        // Beyond an edge that is not straight, a halo would not evolve as the cells that it stands for do, so it is
        // only one cell deep and is filled for each generation. Otherwise the depth is made even, which brings the
        // cells back to the buffer that they started in.
        let is_straight = joins.exceptions.is_empty();
        let deepest = if is_straight && !has_chance { DEEPEST_HALO } else { 1 };
        let halo = best_depth.next_multiple_of(2).min(lane_height).min(deepest);
        // A row of a torus that fills whole words closes to a ring by itself, and needs no halo at its sides.
        let is_whole_ring = is_straight && joins.across && strips == 1 && width % 64 == 0;
        let columns = (strip_width + if is_whole_ring { 0 } else { 2 * halo }).div_ceil(64);
        // Columns that lie a multiple of 2 KiB apart would compete for the same places in the cache.
        let rows = lane_height + 2 * halo;
        let column_height = (rows..).find(|height| *height < 32 || (4..=28).contains(&(height % 32))).unwrap_or(rows);
        let wave = WAVE_ROWS * (WIDEST_STRIP / 64 / columns).max(1);
        Self {
            width,
            height,
            planes,
            strips,
            bands,
            strip_width,
            lane_height,
            halo,
            order: if has_chance { CellOrder::Packed } else { CellOrder::Strided },
            columns,
            column_height,
            wave,
            is_cached,
            threads,
        }
    }

    /// A panel's rows, with the halos.
    pub fn rows(&self) -> usize {
        self.lane_height + 2 * self.halo
    }

    pub fn plane_words(&self) -> usize {
        self.column_height * self.columns
    }

    pub fn shape(&self) -> PanelShape {
        PanelShape { columns: self.columns, height: self.column_height, order: self.order }
    }

    /// The panels are numbered band by band.
    #[inline]
    pub fn panel(&self, band: usize, strip: usize) -> usize {
        band * self.strips + strip
    }

    /// Where a word lies in its panel.
    #[inline]
    pub fn index(&self, plane: usize, column: usize, row: usize) -> usize {
        (plane * self.columns + column) * self.column_height + row
    }

    pub fn panel_words(&self) -> usize {
        self.planes * self.plane_words()
    }

    /// The memory for all panels, and a second buffer for each thread.
    pub fn bytes(&self) -> f64 {
        (self.strips as f64 * self.bands as f64 + self.threads as f64) * (self.panel_words() * size_of::<Word>()) as f64
    }

    /// The board's columns that a strip owns.
    pub fn own_columns(&self, strip: usize) -> Range<usize> {
        strip * self.strip_width..self.width.min((strip + 1) * self.strip_width)
    }

    /// The words that a strip's own columns take in a packed row of the board.
    pub fn own_words(&self, strip: usize) -> Range<usize> {
        self.own_columns(strip).start / 64..self.own_columns(strip).end.div_ceil(64)
    }

    /// The bits of a strip's column of words that are its own cells.
    pub fn own_bits(&self, strip: usize, column: usize) -> u64 {
        let cells = self.own_columns(strip).len();
        let bits = match self.order {
            CellOrder::Packed => cells.saturating_sub(64 * column),
            _ => cells.saturating_sub(column).div_ceil(self.columns),
        };
        !u64::MAX.unbounded_shl(bits as u32)
    }

    /// The row of the board that a place holds. In a halo, it may lie beyond the board.
    pub fn y_at(&self, place: RowPlace) -> i64 {
        ((place.band * LANES + place.lane) * self.lane_height + place.row) as i64 - self.halo as i64
    }

    pub fn row_place(&self, y: usize) -> RowPlace {
        let lane = y / self.lane_height;
        RowPlace { band: lane / LANES, lane: lane % LANES, row: self.halo + y % self.lane_height }
    }

    /// The places of eight rows from `y` on.
    pub fn row_places(&self, y: usize) -> [RowPlace; LANES] {
        std::array::from_fn(|n| self.row_place(y + n))
    }

    pub fn column_place(&self, x: usize) -> ColumnPlace {
        self.column_in(x / self.strip_width, x as i64)
    }

    /// Where a strip has a column that is its own or in its halo.
    pub fn column_in(&self, strip: usize, x: i64) -> ColumnPlace {
        let place = (x - (strip * self.strip_width) as i64).rem_euclid(64 * self.columns as i64) as usize;
        match self.order {
            CellOrder::Packed => ColumnPlace { strip, column: place / 64, bit: place % 64 },
            _ => ColumnPlace { strip, column: place % self.columns, bit: place / self.columns },
        }
    }

    /// Every place that holds a column, be it a strip's own or in a halo. The column may lie beyond the board.
    pub fn copies_of_column(&self, x: i64) -> impl Iterator<Item = ColumnPlace> {
        let near = x.max(0) as usize / self.strip_width;
        let halo = self.halo as i64;
        (near.saturating_sub(1)..self.strips.min(near + 2)).filter_map(move |strip| {
            let own = self.own_columns(strip);
            (own.start as i64 - halo..own.end as i64 + halo).contains(&x).then(|| self.column_in(strip, x))
        })
    }

    /// Every place that holds a row, be it a lane's own or in a halo. The row may lie beyond the board.
    pub fn copies_of_row(&self, y: i64) -> impl Iterator<Item = RowPlace> {
        let near = y.max(0) as usize / self.lane_height;
        (near.saturating_sub(1)..(LANES * self.bands).min(near + 2)).filter_map(move |lane| {
            let row = usize::try_from(y + self.halo as i64 - (lane * self.lane_height) as i64).ok()?;
            (row < self.rows()).then_some(RowPlace { band: lane / LANES, lane: lane % LANES, row })
        })
    }
}
