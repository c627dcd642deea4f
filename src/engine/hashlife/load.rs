//! Building HashLife's tree from other stores of cells.

use hashbrown::HashMap;

use super::store::{Halt, Store};
use crate::geometry::{Point, Window};
use crate::kernel::Packing;
use crate::pattern::cells::Cells;
use crate::pattern::quadtree::{LEAF_LEVEL, Quadtree};
use crate::pattern::tree::{EMPTY, NodeId, Tree};

/// The root and level of a tree with the cells in `window`. It is centred on the point from which
/// the window's corner lies at `corner`.
pub(super) fn from_runs(
    store: &mut Store,
    packing: Packing,
    cells: &dyn Cells,
    window: &Window,
    corner: Point,
) -> Result<(NodeId, u32), Halt> {
    let (side, mut level) = (packing.side as i64, packing.side.ilog2());
    let most_leaves = store.budget / (8 * packing.words() + 64);
    let mut squares: Vec<(Point, NodeId)> = Vec::new();
    // One row of leaves at a time, by their columns.
    let (mut band, mut band_y) = (HashMap::<i64, Vec<u64>>::new(), 0);
    let mut finish_band = |band: &mut HashMap<i64, Vec<u64>>, y: i64| {
        band.drain().try_for_each(|(x, leaf)| store.add_leaf(&leaf).map(|id| squares.push((Point::new(x, y), id))))
    };
    let mut loaded = Ok(());
    cells.runs(window, &mut |run| {
        let (start, end, y) = (corner.x + run.x, corner.x + run.end(), corner.y + run.y);
        if loaded.is_ok() && y >> level != band_y {
            loaded = finish_band(&mut band, std::mem::replace(&mut band_y, y >> level));
        }
        if band.len() + (run.length >> level) as usize > most_leaves {
            loaded = Err(Halt::Full);
        }
        for column in (start >> level..=(end - 1) >> level).take_while(|_| loaded.is_ok()) {
            let (from, to) = ((start - column * side).max(0), (end - column * side).min(side));
            let leaf = band.entry(column).or_insert_with(|| vec![0; packing.words()]);
            packing.fill(leaf, from as usize, (y & (side - 1)) as usize, (to - from) as usize, run.state);
        }
    });
    loaded.and_then(|()| finish_band(&mut band, band_y))?;

    let is_central = |place: Point| (-1..=0).contains(&place.x) && (-1..=0).contains(&place.y);
    while !squares.iter().all(|&(place, _)| is_central(place)) {
        let mut parents = HashMap::<Point, [NodeId; 4]>::new();
        for (Point { x, y }, id) in squares {
            parents.entry(Point::new(x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize] = id;
        }
        squares = parents
            .into_iter()
            .map(|(place, children)| Ok((place, store.join(children)?)))
            .collect::<Result<_, Halt>>()?;
        level += 1;
    }
    let mut quarters = [EMPTY; 4];
    squares.into_iter().for_each(|(Point { x, y }, id)| quarters[(2 * (y + 1) + x + 1) as usize] = id);
    Ok((store.join(quarters)?, level + 1))
}

/// The root of a copy of a tree that is larger than a leaf.
pub(super) fn from_tree(store: &mut Store, packing: Packing, tree: &Quadtree) -> Result<NodeId, Halt> {
    Copier { store, packing, tree, done: HashMap::new() }.square(tree.root, tree.level)
}

struct Copier<'a> {
    store: &'a mut Store,
    packing: Packing,
    tree: &'a Quadtree,
    /// With whether the square is a leaf, since leaves and branches are numbered separately.
    done: HashMap<(NodeId, bool), NodeId>,
}

impl Copier<'_> {
    fn square(&mut self, node: NodeId, level: u32) -> Result<NodeId, Halt> {
        let key = (node, level == LEAF_LEVEL);
        if let Some(&id) = self.done.get(&key).or((node == EMPTY).then_some(&EMPTY)) {
            return Ok(id);
        }
        let id = if level == self.packing.side.ilog2() {
            let mut leaf = vec![0; self.packing.words()];
            self.paint(node, level, (0, 0), &mut leaf);
            self.store.add_leaf(&leaf)?
        } else {
            let mut children = self.tree.children(node);
            for child in &mut children {
                *child = self.square(*child, level - 1)?;
            }
            self.store.join(children)?
        };
        self.done.insert(key, id);
        Ok(id)
    }

    fn paint(&self, node: NodeId, level: u32, (x, y): (usize, usize), leaf: &mut [u64]) {
        if node == EMPTY {
            return;
        }
        if level == LEAF_LEVEL {
            for (n, &state) in self.tree.leaf(node).iter().enumerate().filter(|(_, state)| **state != 0) {
                self.packing.fill(leaf, x + n % 8, y + n / 8, 1, state);
            }
        } else {
            let half = 1 << (level - 1);
            for (n, child) in self.tree.children(node).into_iter().enumerate() {
                self.paint(child, level - 1, (x + n % 2 * half, y + n / 2 * half), leaf);
            }
        }
    }
}
