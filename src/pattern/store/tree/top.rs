//! The top of a tree whose root may be far larger than its cells.
//!
//! The cells lie in at most four squares of about their own size. Those are built first, and then joined level by level
//! into their parents. A square is known here by its column and row among the squares of its level.

use super::{EMPTY, NodeId, NodeStore};
use crate::base::Result;
use crate::base::geometry::{Point, Position};

/// The offsets of the 2x2 squares from `first` on, in tree order: that in which a descent from the root comes to them.
pub(super) fn four_squares(first: &Position) -> [Point; 4] {
    // The border between two columns is that between larger squares, the more zeros the second column's number ends in.
    let second = first.plus(Point::new(1, 1));
    let columns_part_first = second.x.trailing_zeros() > second.y.trailing_zeros();
    [0, 1, 2, 3].map(|n| if columns_part_first { Point::new(n / 2, n % 2) } else { Point::new(n % 2, n / 2) })
}

/// The root of level `root_level` over some squares of level `base`, which come in tree order.
pub(super) fn join_upwards(
    mut squares: Vec<(Position, NodeId)>,
    base: u32,
    root_level: u32,
    store: &mut impl NodeStore,
) -> Result<NodeId> {
    let parent = |place: &Position| Position { x: &place.x >> 1, y: &place.y >> 1 };
    for level in base + 1..=root_level {
        let mut parents = Vec::new();
        for siblings in squares.chunk_by(|(a, _), (b, _)| parent(a) == parent(b)) {
            let mut children = [EMPTY; 4];
            for (place, id) in siblings {
                children[2 * usize::from(place.y.bit(0)) + usize::from(place.x.bit(0))] = *id;
            }
            parents.push((parent(&siblings[0].0), store.add_branch(level, children)?));
        }
        squares = parents;
    }
    Ok(squares.into_iter().find(|(place, _)| *place == Position::default()).map_or(EMPTY, |(_, root)| root))
}
