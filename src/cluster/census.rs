//! A census over the ranks. Soups all cost about the same, so each rank takes a fixed share.

use std::ops::Range;

use super::{Order, World};
use crate::analysis::{Census, SoupSearch};
use crate::error::Result;
use crate::sweep::Shard;

fn share(world: World, soups: &Range<u64>) -> Range<u64> {
    Shard { number: world.rank as u64 + 1, count: world.size as u64 }.slice(soups)
}

/// Counts this rank's share of the soups that follow from `seed`, and adds the others'.
pub(crate) fn lead_census(world: World, search: &SoupSearch, seed: u64, soups: &Range<u64>) -> Result<Census> {
    // A search that cannot run should fail here, once, and not on every rank.
    search.run(0..0)?;
    world.announce(&Order::Census { seed });
    let mut census = search.run(share(world, soups))?;
    for rank in 1..world.size {
        census.merge(&Census::from_json(&world.receive(rank)?)?);
    }
    Ok(census)
}

pub(crate) fn follow_census(world: World, search: &SoupSearch, soups: &Range<u64>) -> Result<()> {
    world.send(0, &search.run(share(world, soups))?.to_json());
    Ok(())
}
