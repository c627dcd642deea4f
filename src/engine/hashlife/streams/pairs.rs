//! Gosper's recursion on pairs of layers.
//!
//! A pair is stored as a branch, so that its result is remembered as any other. A list of *layers* has
//! layer 0 of some pairs and then layer 1 of the same, and is cut up and joined as any list of squares.

use std::sync::Mutex;

use super::block::{Block, GENERATIONS, LEAF_LEVEL, LEAF_WORDS, Leaf, PERIOD, leaf_to_words};
use super::lane_cache::LaneCache;
use crate::base::geometry::Point;
use crate::engine::hashlife::step::{Advance, Operation, Step, StepError, StepScratch};
use crate::engine::hashlife::store::PAIR;
use crate::pattern::store::tree::{EMPTY, NodeId};

/// As [`Advance`], for a pair of layers.
#[derive(Clone, Copy)]
pub(super) struct AdvanceLayers<'a> {
    pub velocities: &'a [Point],
    pub lanes: &'a Mutex<LaneCache>,
}

impl Operation for AdvanceLayers<'_> {
    const NUMBER: u32 = 1;

    fn apply(self, step: &mut Step<'_>, pairs: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        step.advance_pairs(self, pairs, level)
    }
}

/// The square that has the cells of both layers of a pair.
#[derive(Clone, Copy)]
struct MergeLayers;

impl Operation for MergeLayers {
    const NUMBER: u32 = 2;

    fn apply(self, step: &mut Step<'_>, pairs: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        step.unzip(pairs);
        step.split(pairs);
        step.merge_layers(pairs, level - 1)?;
        Ok(step.nodes.join_all(pairs)?)
    }
}

impl Step<'_> {
    /// The middle half of the root, after the step. All cells start in layer 0.
    pub(super) fn run_in_layers(
        &mut self,
        operation: AdvanceLayers<'_>,
        root: NodeId,
        level: u32,
    ) -> Result<NodeId, StepError> {
        let mut pair = vec![root, EMPTY];
        self.zip(&mut pair)?;
        self.results(operation, &mut pair, level)?;
        self.unzip(&mut pair);
        self.merge_layers(&mut pair, level - 1).map(|()| pair[0])
    }

    /// Replaces a list of layers with their pairs.
    fn zip(&mut self, layers: &mut Vec<NodeId>) -> Result<(), StepError> {
        self.zip_with(EMPTY, layers)
    }

    /// The `last` child gives each operation pairs of its own, as a branch remembers only one result.
    fn zip_with(&mut self, last: NodeId, layers: &mut Vec<NodeId>) -> Result<(), StepError> {
        let (mut pairs, (first, second)) = (self.list(), layers.split_at(layers.len() / 2));
        pairs.extend(
            first.iter().zip(second).flat_map(|(&a, &b)| if a | b == EMPTY { [EMPTY; 4] } else { [a, b, PAIR, last] }),
        );
        self.recycle([std::mem::replace(layers, pairs)]);
        Ok(self.nodes.join_all(layers)?)
    }

    /// Replaces a list of pairs with their layers.
    fn unzip(&mut self, pairs: &mut Vec<NodeId>) {
        let count = pairs.len();
        pairs.iter().for_each(|&pair| self.nodes.prefetch_branch(pair));
        pairs.resize(2 * count, EMPTY);
        for n in 0..count {
            [pairs[n], pairs[count + n], _, _] = self.nodes.children(pairs[n]);
        }
    }

    /// Replaces each pair with its result.
    fn advance_pairs(
        &mut self,
        operation: AdvanceLayers<'_>,
        pairs: &mut [NodeId],
        level: u32,
    ) -> Result<(), StepError> {
        let (mut passing, mut others, are_passing) =
            (self.list(), self.list(), self.are_passing(pairs, level, operation.velocities, operation.lanes)?);
        for (&pair, &is_passing) in pairs.iter().zip(&are_passing) {
            if is_passing { passing.push(pair) } else { others.push(pair) }
        }
        self.unzip(&mut passing);
        self.results(Advance, &mut passing, level)?;
        self.zip(&mut passing)?;
        self.unzip(&mut others);
        self.advance_together(operation, &mut others, level)?;
        self.zip(&mut others)?;
        for (pair, is_passing) in pairs.iter_mut().zip(are_passing).rev() {
            *pair = if is_passing { passing.pop() } else { others.pop() }.unwrap_or(EMPTY);
        }
        self.recycle([passing, others]);
        Ok(())
    }

    /// Replaces layers that may meet with their results.
    fn advance_together(
        &mut self,
        operation: AdvanceLayers<'_>,
        layers: &mut Vec<NodeId>,
        level: u32,
    ) -> Result<(), StepError> {
        self.split(layers);
        if level == LEAF_LEVEL + 1 {
            return self.advance_blocks(layers, operation.velocities);
        }
        self.advance_quarters(layers, level, |step, smaller| {
            step.zip(smaller)?;
            step.results(operation, smaller, level - 1)?;
            step.unzip(smaller);
            Ok(())
        })
    }

    /// Advances each four leaves of both layers as one block, and divides its middle anew.
    fn advance_blocks(&mut self, layers: &mut Vec<NodeId>, velocities: &[Point]) -> Result<(), StepError> {
        self.read_merged_leaves(layers);
        let StepScratch { quarters, middles, .. } = self.scratch;
        middles.resize(quarters.len() / 2, 0);
        let (first, second) = middles.as_chunks_mut().0.split_at_mut(layers.len() / 8);
        for (four, (first, second)) in quarters.chunks_exact(4 * LEAF_WORDS).zip(first.iter_mut().zip(second)) {
            let block = Block::of_quarters(four).after(GENERATIONS - PERIOD, self.kernel.bits());
            let (later, mut backward) = (block.after(PERIOD, self.kernel.bits()).middle(), Leaf::default());
            for &velocity in velocities {
                let moved = block.moved_cells(&later, Point::default() - velocity);
                backward = std::array::from_fn(|y| backward[y] | moved[y]);
            }
            *first = leaf_to_words(&std::array::from_fn(|y| later[y] ^ backward[y]));
            *second = leaf_to_words(&backward);
        }
        Ok(self.nodes.add_leaves(middles, layers)?)
    }

    /// Puts the cells of both layers into the scratch's `quarters`.
    fn read_merged_leaves(&mut self, layers: &[NodeId]) {
        let words = &mut self.scratch.quarters;
        self.nodes.read_leaves(layers, words);
        let (first, second) = words.split_at_mut(layers.len() / 2 * LEAF_WORDS);
        first.iter_mut().zip(second).for_each(|(first, second)| *first |= *second);
        words.truncate(words.len() / 2);
    }

    /// Replaces a list of layers with the squares that have the cells of both.
    fn merge_layers(&mut self, layers: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        if level == LEAF_LEVEL {
            self.read_merged_leaves(layers);
            return Ok(self.nodes.add_leaves(&self.scratch.quarters, layers)?);
        }
        self.zip_with(PAIR, layers)?;
        self.results(MergeLayers, layers, level)
    }
}
