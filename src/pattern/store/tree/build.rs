//! The one way to make a tree of any cells.

use super::from_blocks::{BLOCK_LEVEL, from_blocks};
use super::from_runs::StripBuilder;
use super::from_tree::from_tree;
use super::{EMPTY, LEAF_LEVEL, LeafStore, NodeId, NodeStore, Quadtree, QuadtreeBuilder};
use crate::base::geometry::{Bounds, MAX_SIDE, Point, Position};
use crate::base::{Budget, Result};
use crate::pattern::store::{Cells, runs_from};
use crate::rule::State;

/// In a root of a higher level, the cells may lie too far from the corner for 64 bits.
const HIGHEST_LISTED_LEVEL: u32 = MAX_SIDE.ilog2() + 1;

/// Cells are scattered if each has more space than this to itself, on average.
const SCATTERED_AREA: f64 = 1024.0;

/// A list of runs is read once for each block across, so one of more blocks than this is not painted.
const WIDEST_PAINTED_LIST: i64 = 16 << BLOCK_LEVEL;

/// Puts the cells under the smallest branch that holds them all and is centred on `center`: that is
/// the top left cell of its south-east quarter. Returns the branch and its level. The work draws on `budget`.
pub(crate) fn build_tree(
    cells: &dyn Cells,
    center: &Position,
    store: &mut impl NodeStore,
    budget: &Budget,
) -> Result<(NodeId, u32)> {
    let least_level = store.leaf_level() + 1;
    let Some(bounds) = cells.bounds() else { return Ok((EMPTY, least_level)) };
    let level = level_around(&bounds, center).max(least_level);
    let corner = center.back_by(level - 1);
    let root = match cells.as_tree() {
        Some((tree, at)) if level.min(tree.root().1) >= tree.leaf_level().max(store.leaf_level()) => {
            from_tree(tree, &corner - &at, level, store, budget)?
        }
        _ if level <= HIGHEST_LISTED_LEVEL => from_runs(cells, &corner, level, store, budget)?,
        _ => {
            // The cells lie too far from the root's corner to list. So list them into a tree at their own corner, and
            // copy that.
            let mut near = QuadtreeBuilder::new(budget)?;
            let near_level = HIGHEST_LISTED_LEVEL;
            let root = from_runs(cells, &bounds.corner, near_level, &mut near, budget)?;
            let shift = &corner - &bounds.corner;
            from_tree(&near.finish(root, near_level, bounds.corner), shift, level, store, budget)?
        }
    };
    Ok((root, level))
}

/// The level of the root that [`build_in_order`] makes for cells with these bounds.
pub(crate) fn root_level(bounds: &Bounds, center: &Position) -> u32 {
    level_around(bounds, center).max(LEAF_LEVEL + 1)
}

/// As [`build_tree`], for cells with these bounds, but the squares of each level reach the store in tree order, and
/// cells of any number need only a little of `budget`. This suits a store that passes its squares on.
pub(crate) fn build_in_order(
    cells: &dyn Cells,
    bounds: &Bounds,
    center: &Position,
    store: &mut impl LeafStore,
    budget: &Budget,
) -> Result<NodeId> {
    let level = root_level(bounds, center);
    let corner = center.back_by(level - 1);
    let window = bounds.to_window();
    if let Some(live) = window.as_ref().filter(|live| live.width.max(live.height) <= 1 << BLOCK_LEVEL) {
        return from_blocks(cells, live, false, &corner, level, store);
    }
    if let Some((tree, at)) = cells.as_tree() {
        return from_tree(tree, &corner - &at, level, store, budget);
    }
    let is_scattered = bounds.width.to_f64() * bounds.height.to_f64() > SCATTERED_AREA * cells.population().to_f64();
    let is_wide_list = cells.is_listed() && bounds.width.to_f64() > WIDEST_PAINTED_LIST as f64;
    if let Some(live) = window.as_ref().filter(|_| !is_scattered && !is_wide_list) {
        return from_blocks(cells, live, false, &corner, level, store);
    }
    // These cells are listed faster than painted. But runs come row by row, so only a tree puts them in order.
    match (to_quadtree(cells, center, &budget.share(0.4)), &window) {
        (Ok(tree), _) => from_tree(&tree, Position::default(), level, store, budget),
        (Err(error), Some(live)) if error.is_out_of_memory() => {
            from_blocks(cells, live, is_scattered, &corner, level, store)
        }
        (Err(error), _) => Err(error),
    }
}

/// As [`build_tree`], into a tree of its own.
pub(crate) fn to_quadtree(cells: &dyn Cells, center: &Position, budget: &Budget) -> Result<Quadtree> {
    let mut builder = QuadtreeBuilder::new(budget)?;
    let (root, level) = build_tree(cells, center, &mut builder, budget)?;
    Ok(builder.finish(root, level, center.back_by(level - 1)))
}

/// A tree of single cells anywhere in 64 bits, which come in reading order.
pub(crate) fn tree_of_points(cells: &[(Point, State)], budget: &Budget) -> Result<Quadtree> {
    let mut builder = QuadtreeBuilder::new(budget)?;
    let level = i64::BITS;
    let mut strips = StripBuilder::new(&mut builder, level, budget);
    for &(Point { x, y }, state) in cells {
        strips.add(x.abs_diff(i64::MIN), y.abs_diff(i64::MIN), 1, state)?;
    }
    let root = strips.finish()?;
    Ok(builder.finish(root, level, Point::new(i64::MIN, i64::MIN).into()))
}

fn from_runs(
    cells: &dyn Cells,
    corner: &Position,
    level: u32,
    store: &mut impl NodeStore,
    budget: &Budget,
) -> Result<NodeId> {
    let mut strips = StripBuilder::new(store, level, budget);
    runs_from(cells, corner, |run| strips.add(run.x as u64, run.y as u64, run.length as u64, run.state))?;
    strips.finish()
}

/// The level of the smallest square that is centred on `center` and holds `bounds`.
pub(super) fn level_around(bounds: &Bounds, center: &Position) -> u32 {
    let before = center - &bounds.corner;
    let after = &bounds.end() - center;
    let farthest = [before.x, before.y, after.x, after.y].into_iter().max().unwrap_or_default() - 1_u8;
    farthest.bits() as u32 + 1
}
