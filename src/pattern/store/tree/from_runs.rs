//! Building a tree from runs, at a cost that follows the runs and not their lengths.
//!
//! A strip is a row of squares of one size. Some rows of cells make a strip of leaves, and two strips make one of the
//! next level, much as the digits of a binary counter carry. Only the latest two strips of each level are kept.
//!
//! Rows and strips are both lists of stretches: equal things side by side. So a run of 2^59 cells is one stretch in its
//! row, and at most three at each level above: its two ends and the equal squares between them.

use super::{EMPTY, NodeId, NodeStore};
use crate::base::{Budget, Buffer, Result};
use crate::pattern::store::CellRun;
use crate::rule::State;

/// Equal cells or squares side by side, from `first` to `last`.
#[derive(Clone, Copy)]
struct Stretch<T> {
    first: u64,
    last: u64,
    value: T,
}

type Strip<T> = Buffer<Stretch<T>>;

/// Takes runs in reading order, measured from the tree's corner.
pub(super) struct StripBuilder<'a, S> {
    store: &'a mut S,
    /// The rows of cells that are not yet in a strip.
    rows: Vec<Strip<State>>,
    /// Which strip of leaves those rows will be, counted from the top.
    y: u64,
    /// An upper and a lower strip for each level, from the leaves' to the root's.
    levels: Vec<[Strip<NodeId>; 2]>,
}

impl<'a, S: NodeStore> StripBuilder<'a, S> {
    pub fn new(store: &'a mut S, level: u32, budget: &Budget) -> Self {
        let rows = (0..1 << store.leaf_level()).map(|_| Buffer::new(budget)).collect();
        let levels = (store.leaf_level()..=level).map(|_| [(); 2].map(|()| Buffer::new(budget))).collect();
        Self { store, rows, y: 0, levels }
    }

    pub fn add(&mut self, x: u64, y: u64, length: u64, state: State) -> Result<()> {
        let strip = y >> self.store.leaf_level();
        let row = y as usize & (self.rows.len() - 1);
        if strip != self.y {
            // The highest bit that changes tells up to which level the old strips are now complete.
            self.close((strip ^ self.y).ilog2() as usize)?;
            self.y = strip;
        }
        self.rows[row].push(Stretch { first: x, last: x + (length - 1), value: state })
    }

    /// Completes all strips, and returns the root.
    pub fn finish(mut self) -> Result<NodeId> {
        let top = self.levels.len() - 1;
        self.close(top)?;
        Ok(self.levels[top][0].first().map_or(EMPTY, |root| root.value))
    }

    /// Turns the rows into a strip of leaves, and completes the strips of this many levels above.
    fn close(&mut self, levels: usize) -> Result<()> {
        let store = &mut *self.store;
        let y = self.y;
        let mut runs = Vec::new();
        join(&mut self.rows, &mut self.levels[0][y as usize & 1], |square| {
            runs.clear();
            runs.extend(square.iter().map(|&(y, Stretch { first, last, value })| CellRun {
                x: first as i64,
                y: y as i64,
                length: (last - first + 1) as i64,
                state: value,
            }));
            store.add_leaf(&runs)
        })?;
        for height in 1..=levels {
            let (below, above) = self.levels.split_at_mut(height);
            join(&mut below[height - 1], &mut above[0][(y >> height) as usize & 1], |square| {
                let mut children = [EMPTY; 4];
                for &(y, Stretch { first, last, value }) in square {
                    children[2 * y..][first as usize..=last as usize].fill(value);
                }
                store.add_branch(store.leaf_level() + height as u32, children)
            })?;
        }
        Ok(())
    }
}

/// Cuts `rows` into squares, adds those to `joined`, and empties the rows. `add_square` is asked once
/// for each stretch of equal squares, and given the parts of each row that lie in one.
fn join<T: Copy>(
    rows: &mut [Strip<T>],
    joined: &mut Strip<NodeId>,
    mut add_square: impl FnMut(&[(usize, Stretch<T>)]) -> Result<NodeId>,
) -> Result<()> {
    let level = rows.len().ilog2();
    let last_cell = rows.len() as u64 - 1;
    let mut left_over: Vec<(usize, &[Stretch<T>])> = rows.iter().map(|row| &row[..]).enumerate().collect();
    let mut square = Vec::new();
    // The first column of squares that is not made yet.
    let mut unseen = 0;
    loop {
        left_over.retain(|(_, row)| !row.is_empty());
        let Some(start) = left_over.iter().map(|(_, row)| row[0].first >> level).min() else { break };
        let column = start.max(unseen);
        let (left, right) = (column << level, column << level | last_cell);
        // The last column up to which every row goes on as it is in this one: all empty, or all one stretch.
        let mut last = u64::MAX;
        square.clear();
        for &(y, row) in &left_over {
            let clip = |part: &Stretch<T>| Stretch {
                first: part.first.max(left) - left,
                last: part.last.min(right) - left,
                ..*part
            };
            square.extend(row.iter().take_while(|part| part.first <= right).map(|part| (y, clip(part))));
            last = last.min(match row[0] {
                Stretch { first, .. } if first > right => (first >> level) - 1,
                Stretch { first, last, .. } if first <= left && last >= right => (last - last_cell) >> level,
                _ => column,
            });
        }
        joined.push(Stretch { first: column, last, value: add_square(&square)? })?;
        for (_, row) in &mut left_over {
            *row = &row[row.iter().take_while(|part| part.last >> level <= last).count()..];
        }
        unseen = last + 1;
    }
    rows.iter_mut().for_each(Buffer::clear);
    Ok(())
}
