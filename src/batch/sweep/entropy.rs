//! The entropy of a board's 2x2 blocks.
//!
//! The blocks overlap, and none reaches across an edge, so a board of W by H cells has (W - 1)(H - 1) of them. A board of
//! two states is counted 64 blocks at a time. Any other is counted from its runs, in a time that does not depend on its
//! size, and so is a board that is nearly empty.

use std::collections::BTreeMap;

use crate::base::geometry::{Point, Rect, Window};
use crate::base::{Buffer, Error, Resources, Result};
use crate::pattern::store::{CellRun, Cells};
use crate::rule::State;

/// A board that has more places than this for each live cell is nearly empty.
const PLACES_PER_CELL: f64 = 256.0;
/// The bits of a board are painted in bands of about this many words.
const BAND_WORDS: i64 = 1 << 13;

/// The states of a cell and of the one below it.
type Column = [State; 2];

/// How often each block occurs, by its left and its right column. The empty block is left out.
type Counts = BTreeMap<[Column; 2], u128>;

/// Shannon's entropy in bits. The `board` must be at least 2 cells wide and high.
pub(super) fn block_entropy(cells: &dyn Cells, board: &Window, states: usize, resources: &Resources) -> Result<f64> {
    let count = if states == 2 && is_filled(board, cells) { count_by_bits } else { count_by_runs };
    let counts = count(cells, board, resources)?;
    let all = (board.width - 1) as u128 * (board.height - 1) as u128;
    let empty = all - counts.values().sum::<u128>();
    let shares = counts.into_values().chain([empty]).filter(|count| *count > 0).map(|count| count as f64 / all as f64);
    // Starting from 0 and subtracting keeps a uniform board from having the entropy -0.
    Ok(shares.fold(0.0, |entropy, share| entropy - share * share.log2()))
}

/// Whether it is faster to look at every place of a board than to go by its live cells.
pub(super) fn is_filled(board: &Window, cells: &dyn Cells) -> bool {
    board.rect().cells() <= PLACES_PER_CELL * cells.population().to_f64()
}

fn count_by_bits(cells: &dyn Cells, board: &Window, resources: &Resources) -> Result<Counts> {
    let stride = (board.width as usize).div_ceil(64);
    let band_rows = (BAND_WORDS / stride as i64 + 1).min(board.height - 1);
    let mut words = Buffer::filled(resources.budget(), stride as f64 * (band_rows + 1) as f64, 0_u64)?;
    let mut counts = [0_u64; 16];
    for top in (0..board.height - 1).step_by(band_rows as usize) {
        check_interrupt(resources)?;
        // Each band has the first row of the next one too.
        let band = Rect::new(Point::new(0, top), board.width, (band_rows + 1).min(board.height - top));
        let words = &mut words[..stride * band.height() as usize];
        cells.paint_bits(&Window::at(&board.corner, band), words);
        for (upper, lower) in words.chunks(stride).zip(words.chunks(stride).skip(1)) {
            for word in 0..stride {
                let blocks_left = board.width as usize - 1 - 64 * word;
                let within = if blocks_left >= 64 { u64::MAX } else { (1 << blocks_left) - 1 };
                let to_the_right = |row: &[u64]| row[word] >> 1 | row.get(word + 1).map_or(0, |next| next << 63);
                let lefts = columns_by_kind(upper[word], lower[word]);
                let rights = columns_by_kind(to_the_right(upper), to_the_right(lower));
                for (block, count) in counts.iter_mut().enumerate().skip(1) {
                    *count += u64::from((lefts[block / 4] & rights[block % 4] & within).count_ones());
                }
            }
        }
    }
    let column = |kind: State| [kind / 2, kind % 2];
    Ok((0..).zip(counts).skip(1).map(|(block, count)| ([column(block / 4), column(block % 4)], count.into())).collect())
}

/// For 64 cells and those below them, which columns are `[0, 0]`, `[0, 1]`, `[1, 0]` and `[1, 1]`.
fn columns_by_kind(upper: u64, lower: u64) -> [u64; 4] {
    [!upper & !lower, !upper & lower, upper & !lower, upper & lower]
}

fn count_by_runs(cells: &dyn Cells, board: &Window, resources: &Resources) -> Result<Counts> {
    let budget = resources.budget();
    let mut counter =
        RunCounter { board, counts: Counts::new(), y: 0, above: Buffer::new(budget), row: Buffer::new(budget) };
    cells.runs(board, &mut |run| {
        if run.y != counter.y {
            check_interrupt(resources)?;
            counter.move_down_to(run.y);
        }
        counter.row.push(run)
    })?;
    counter.move_down_to(board.height);
    Ok(counter.counts)
}

/// Takes the runs of a board row by row, and counts the blocks of each row with the one above it.
struct RunCounter<'a> {
    board: &'a Window,
    counts: Counts,
    /// The row whose runs are being collected.
    y: i64,
    above: Buffer<CellRun>,
    row: Buffer<CellRun>,
}

impl RunCounter<'_> {
    /// Finishes the present row, and the empty ones from there to row `y`. Only the first of those has any blocks but
    /// empty ones.
    fn move_down_to(&mut self, y: i64) {
        for lower in self.y..y.min(self.y + 2) {
            if lower > 0 {
                self.count_rows();
            }
            std::mem::swap(&mut self.above, &mut self.row);
            self.row.clear();
        }
        self.y = y;
    }

    /// Goes through the two rows in stretches of equal columns. Each has blocks within it, and one where it begins.
    fn count_rows(&mut self) {
        let width = self.board.width;
        let mut rows = [&self.above[..], &self.row[..]];
        let mut add = |block: [Column; 2], count: i64| {
            if count > 0 && block != [[0; 2]; 2] {
                *self.counts.entry(block).or_default() += count as u128;
            }
        };
        let mut x = 0;
        let mut before = None;
        while x < width {
            let [(upper, upper_end), (lower, lower_end)] = rows.each_mut().map(|runs| stretch_at(runs, x, width));
            let column = [upper, lower];
            let end = upper_end.min(lower_end);
            if let Some(before) = before.replace(column) {
                add([before, column], 1);
            }
            add([column, column], end - x - 1);
            x = end;
        }
    }
}

/// The state at `x` in a row, and how far it surely goes on. A run that has ended there is taken off the row.
fn stretch_at(runs: &mut &[CellRun], x: i64, width: i64) -> (State, i64) {
    if runs.first().is_some_and(|run| run.end() <= x) {
        *runs = &runs[1..];
    }
    match runs.first() {
        Some(run) if run.x <= x => (run.state, run.end()),
        Some(run) => (0, run.x),
        None => (0, width),
    }
}

fn check_interrupt(resources: &Resources) -> Result<()> {
    if resources.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
}
