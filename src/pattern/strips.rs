//! Building a tree from runs, at a cost that follows the runs and not their lengths.
//!
//! A strip is a row of squares of one size. Eight rows of cells make a strip of leaves, and two
//! strips make one of the next level.

use super::quadtree::Quadtree;
use super::tree::{EMPTY, NodeId};
use crate::rule::State;

/// Equal cells or squares side by side, from `first` to `last`.
#[derive(Clone, Copy)]
struct Span<T> {
    first: u64,
    last: u64,
    value: T,
}

/// Takes runs in reading order, measured from the tree's corner.
#[derive(Default)]
pub(super) struct TreeBuilder {
    tree: Quadtree,
    /// The rows of cells that are not yet in a strip, and which strip they will be.
    rows: [Vec<Span<State>>; 8],
    strip_y: u64,
    strips: Vec<(u64, Vec<Span<NodeId>>)>,
}

impl TreeBuilder {
    pub fn add(&mut self, x: u64, y: u64, length: u64, state: State) {
        if y / 8 != self.strip_y {
            self.close_strip();
            self.strip_y = y / 8;
        }
        self.rows[(y % 8) as usize].push(Span { first: x, last: x + (length - 1), value: state });
    }

    fn close_strip(&mut self) {
        let rows = self.rows.each_ref().map(Vec::as_slice);
        let leaves = join(rows, |cells| self.tree.add_leaf(bytemuck::cast(cells)));
        if !leaves.is_empty() {
            self.strips.push((self.strip_y, leaves));
        }
        self.rows.iter_mut().for_each(Vec::clear);
    }

    pub fn finish(mut self) -> Quadtree {
        self.close_strip();
        let Self { mut tree, mut strips, .. } = self;
        while strips.iter().any(|(y, spans)| *y > 0 || spans.iter().any(|span| span.last > 0)) {
            tree.level += 1;
            let join_pair = |pair: &[(u64, Vec<Span<NodeId>>)]| {
                let mut halves: [&[_]; 2] = [&[], &[]];
                pair.iter().for_each(|(y, spans)| halves[(y % 2) as usize] = spans);
                (pair[0].0 / 2, join(halves, |children| tree.add_branch(tree.level, bytemuck::cast(children))))
            };
            strips = strips.chunk_by(|a, b| a.0 / 2 == b.0 / 2).map(join_pair).collect();
        }
        tree.root = strips.first().map_or(EMPTY, |(_, spans)| spans[0].value);
        tree
    }
}

/// Cuts `N` rows into squares of `N` by `N`. `name` is asked once about each stretch of equal ones.
fn join<T: Copy + Default, const N: usize>(
    mut rows: [&[Span<T>]; N],
    mut name: impl FnMut([[T; N]; N]) -> NodeId,
) -> Vec<Span<NodeId>> {
    let (side, mut joined) = (N as u64, Vec::new());
    let mut unseen = 0;
    while let Some(start) = rows.iter().filter_map(|row| row.first()).map(|span| span.first / side).min() {
        let column = start.max(unseen);
        let (left, right) = (column * side, column * side + (side - 1));
        let (mut square, mut last) = ([[T::default(); N]; N], u64::MAX);
        for (row, values) in rows.iter().zip(&mut square) {
            for span in row.iter().take_while(|span| span.first <= right) {
                values[(span.first.max(left) - left) as usize..=(span.last.min(right) - left) as usize]
                    .fill(span.value);
            }
            last = last.min(match row.first() {
                None => u64::MAX,
                Some(span) if span.first > right => span.first / side - 1,
                Some(span) if span.first <= left && span.last >= right => (span.last - (side - 1)) / side,
                Some(_) => column,
            });
        }
        joined.push(Span { first: column, last, value: name(square) });
        for row in &mut rows {
            *row = &row[row.iter().take_while(|span| span.last / side <= last).count()..];
        }
        unseen = last + 1;
    }
    joined
}
