//! Judging from a sample of leaves whether a pattern has passing streams.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::block::{Block, LEAF_LEVEL, Leaf, PERIOD, leaf_from_words};
use super::lanes::HIGHEST_LEVEL;
use crate::base::geometry::Point;
use crate::engine::hashlife::store::Store;
use crate::kernel::BitKernel;
use crate::pattern::store::tree::{EMPTY, NodeId};

/// How far gliders and the standard spaceships go in a [`PERIOD`], each in the direction called forward.
pub(super) const VELOCITIES: [Point; 4] = [Point::new(1, 1), Point::new(1, -1), Point::new(2, 0), Point::new(0, 2)];

/// The most leaves that are looked at.
const SAMPLES: usize = 1024;
/// Layers pay when streams are at least this many times as long as they are far apart.
const LENGTH_PER_DISTANCE: i64 = 128;
/// Layers are used when at least this many of the samples are part of such streams.
const MIN_PASSING: usize = 48;

/// A leaf that has been run by itself.
struct Sample {
    place: Point,
    block: Block,
    /// The block's middle, a [`PERIOD`] later.
    later: Leaf,
}

/// The velocities at which a pattern has streams that run close to streams in the opposite direction.
pub(super) fn passing_velocities(store: &Store, kernel: &BitKernel, root: NodeId, level: u32) -> Vec<Point> {
    if level > HIGHEST_LEVEL {
        return Vec::new();
    }
    let sample = |(leaf, place)| {
        let block = Block::around(&leaf_from_words(store.leaf(leaf)));
        Sample { place, block, later: block.after(PERIOD, kernel).middle() }
    };
    let samples: Vec<_> = sample_leaves(store, root, level).into_iter().map(sample).collect();
    let moving_at = |velocity: Point| -> Vec<Point> {
        let moving = samples.iter().filter(|sample| sample.block.moved_cells(&sample.later, velocity) != [0; 32]);
        moving.map(|sample| sample.place).collect()
    };
    // Streams near something that stands still are likely to react with it, so they do not count.
    let still = moving_at(Point::default());
    let are_passing = |&velocity: &Point| {
        let (forward, backward) = (moving_at(velocity), moving_at(Point::default() - velocity));
        let distance = |a: &Point, b: &Point| (a.x - b.x).abs().max((a.y - b.y).abs());
        let near = forward.iter().map(|place| distance(place, &forward[0])).max().unwrap_or(0) / LENGTH_PER_DISTANCE;
        let is_near = |others: &[Point], place: &Point| others.iter().any(|other| distance(place, other) < near);
        forward.iter().filter(|place| is_near(&backward, place) && !is_near(&still, place)).count() >= MIN_PASSING
    };
    VELOCITIES.into_iter().filter(are_passing).collect()
}

/// Some leaves that are not empty, each with its place in the root.
fn sample_leaves(store: &Store, root: NodeId, level: u32) -> Vec<(NodeId, Point)> {
    let mut nodes = vec![(root, Point::default())];
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for side in (LEAF_LEVEL..level).rev().map(|level| 1 << level) {
        let children = nodes.iter().flat_map(|&(node, corner)| {
            (0..)
                .zip(store.children(node))
                .map(move |(n, child)| (child, corner + Point::new(n % 2 * side, n / 2 * side)))
        });
        nodes = children.filter(|(child, _)| *child != EMPTY).collect();
        nodes = nodes.partial_shuffle(&mut random, SAMPLES).0.to_vec();
    }
    nodes
}
