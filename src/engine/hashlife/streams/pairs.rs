//! Gosper's recursion on pairs of layers.
//!
//! A *pair* is a square of layer 0 and the same square of layer 1. It is stored as a branch, so that its result is
//! remembered like any other.
//!
//! To cut pairs up and join them, a list of pairs is *unzipped* into a list of *layers*: layer 0 of every pair, and
//! then layer 1 of every pair. That is an ordinary list of squares, so the methods of [`Step`] work on it.

use std::sync::Mutex;

use super::block::{Block, GENERATIONS, LEAF_LEVEL, Leaf, PERIOD, leaf_to_words};
use super::lanes::{LaneCache, are_passing};
use crate::base::geometry::Point;
use crate::engine::hashlife::step::{Advance, Operation, Step, StepError, StepScratch};
use crate::engine::hashlife::store::PAIR;
use crate::kernel::LEAF_WORDS;
use crate::pattern::store::tree::{EMPTY, NodeId};

/// What a pair's branch has as its last child. A branch remembers only one result, so each operation needs pairs of
/// its own.
const FOR_ADVANCING: NodeId = EMPTY;
const FOR_MERGING: NodeId = PAIR;

/// As [`Advance`], for a pair of layers.
#[derive(Clone, Copy)]
pub(super) struct AdvanceLayers<'a> {
    pub velocities: &'a [Point],
    pub lanes: &'a Mutex<LaneCache>,
}

impl Operation for AdvanceLayers<'_> {
    const NUMBER: u32 = 1;

    fn apply(self, step: &mut Step<'_>, pairs: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        let mut passing = step.list();
        let mut others = step.list();
        let verdicts = are_passing(step, pairs, level, self.velocities, self.lanes)?;
        for (&pair, &is_passing) in pairs.iter().zip(&verdicts) {
            if is_passing { passing.push(pair) } else { others.push(pair) }
        }

        // Layers that never meet advance as two ordinary squares, which HashLife is likely to have seen before.
        unzip(step, &mut passing);
        step.results(Advance, &mut passing, level)?;
        zip(step, &mut passing, FOR_ADVANCING)?;

        unzip(step, &mut others);
        self.advance_together(step, &mut others, level)?;
        zip(step, &mut others, FOR_ADVANCING)?;

        for (pair, is_passing) in pairs.iter_mut().zip(verdicts).rev() {
            *pair = if is_passing { passing.pop() } else { others.pop() }.unwrap_or(EMPTY);
        }
        step.recycle([passing, others]);
        Ok(())
    }
}

impl AdvanceLayers<'_> {
    /// The middle half of the root, after the step. All cells start in layer 0.
    pub fn run(self, step: &mut Step<'_>, root: NodeId, level: u32) -> Result<NodeId, StepError> {
        let mut pair = vec![root, EMPTY];
        zip(step, &mut pair, FOR_ADVANCING)?;
        step.results(self, &mut pair, level)?;
        unzip(step, &mut pair);
        merge_layers(step, &mut pair, level - 1)?;
        Ok(pair[0])
    }

    /// Replaces layers that may meet with their results.
    fn advance_together(self, step: &mut Step<'_>, layers: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        step.split(layers);
        if level == LEAF_LEVEL + 1 {
            return self.advance_blocks(step, layers);
        }
        step.advance_quarters(layers, level, |step, smaller| {
            zip(step, smaller, FOR_ADVANCING)?;
            step.results(self, smaller, level - 1)?;
            unzip(step, smaller);
            Ok(())
        })
    }

    /// Advances each four leaves of both layers as one block, and divides its middle anew: the cells that moved
    /// backward in the last period go to layer 1, and all others to layer 0.
    fn advance_blocks(self, step: &mut Step<'_>, layers: &mut Vec<NodeId>) -> Result<(), StepError> {
        read_merged_leaves(step, layers);
        let kernel = step.kernel.bits();
        let StepScratch { quarters, middles, .. } = step.scratch;
        middles.resize(quarters.len() / 2, 0);
        let (first, second) = middles.as_chunks_mut().0.split_at_mut(layers.len() / 8);
        for (four, (first, second)) in quarters.chunks_exact(4 * LEAF_WORDS).zip(first.iter_mut().zip(second)) {
            let block = Block::of_quarters(four).after(GENERATIONS - PERIOD, kernel);
            let later = block.after(PERIOD, kernel).middle();
            let mut backward = Leaf::default();
            for &velocity in self.velocities {
                let moved = block.moved_cells(&later, Point::default() - velocity);
                backward = std::array::from_fn(|y| backward[y] | moved[y]);
            }
            *first = leaf_to_words(&std::array::from_fn(|y| later[y] ^ backward[y]));
            *second = leaf_to_words(&backward);
        }
        Ok(step.nodes.add_leaves(middles, layers)?)
    }
}

/// The square that has the cells of both layers of a pair.
#[derive(Clone, Copy)]
struct MergeLayers;

impl Operation for MergeLayers {
    const NUMBER: u32 = 2;

    fn apply(self, step: &mut Step<'_>, pairs: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        unzip(step, pairs);
        step.split(pairs);
        merge_layers(step, pairs, level - 1)?;
        Ok(step.nodes.join_all(pairs)?)
    }
}

/// Replaces a list of layers with the squares that have the cells of both.
fn merge_layers(step: &mut Step<'_>, layers: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
    if level == LEAF_LEVEL {
        read_merged_leaves(step, layers);
        return Ok(step.nodes.add_leaves(&step.scratch.quarters, layers)?);
    }
    zip(step, layers, FOR_MERGING)?;
    step.results(MergeLayers, layers, level)
}

/// Takes a list of layers whose squares are leaves, and puts the cells of both into the scratch's `quarters`.
fn read_merged_leaves(step: &mut Step<'_>, layers: &[NodeId]) {
    let words = &mut step.scratch.quarters;
    step.nodes.read_leaves(layers, words);
    let (first, second) = words.split_at_mut(layers.len() / 2 * LEAF_WORDS);
    first.iter_mut().zip(second).for_each(|(first, second)| *first |= *second);
    words.truncate(words.len() / 2);
}

/// Replaces a list of layers with their pairs. `purpose` is [`FOR_ADVANCING`] or [`FOR_MERGING`].
fn zip(step: &mut Step<'_>, layers: &mut Vec<NodeId>, purpose: NodeId) -> Result<(), StepError> {
    let mut pairs = step.list();
    let (first, second) = layers.split_at(layers.len() / 2);
    let children = |(&a, &b): (&NodeId, &NodeId)| if a | b == EMPTY { [EMPTY; 4] } else { [a, b, PAIR, purpose] };
    pairs.extend(first.iter().zip(second).flat_map(children));
    step.recycle([std::mem::replace(layers, pairs)]);
    Ok(step.nodes.join_all(layers)?)
}

/// Replaces a list of pairs with their layers.
fn unzip(step: &Step<'_>, pairs: &mut Vec<NodeId>) {
    let count = pairs.len();
    pairs.iter().for_each(|&pair| step.nodes.prefetch_branch(pair));
    pairs.resize(2 * count, EMPTY);
    for n in 0..count {
        [pairs[n], pairs[count + n], _, _] = step.nodes.children(pairs[n]);
    }
}
