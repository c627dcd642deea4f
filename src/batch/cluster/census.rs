//! A census over the ranks. Soups all cost about the same, so equal stretches of them keep every rank busy.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::followers::Followers;
use super::messages::RankTask;
use crate::analysis::{Census, PartialCensus, SoupSearch};
use crate::base::Result;
use crate::batch::journal::Shard;
use crate::batch::soup_census::SoupCensus;

pub(super) fn lead_census(followers: &mut Followers, job: &SoupCensus) -> Result<Census> {
    let ranks = 1 + followers.ranks().len();
    let mut leader = Leader { followers, late: BTreeSet::new() };
    let census = job.count_by(ranks, |search, soups| leader.count(search, soups));
    leader.followers.give_up(leader.late);
    census
}

struct Leader<'a> {
    followers: &'a mut Followers,
    /// The ranks whose stretch has gone to the others. Each gets no more until its answer has come, and been dropped.
    late: BTreeSet<usize>,
}

impl Leader<'_> {
    /// Counts one round's soups. The stretch of a rank that goes silent is shared out again.
    fn count(&mut self, search: &SoupSearch, soups: Range<u64>) -> Result<PartialCensus> {
        let resources = search.resources();
        let mut counted = PartialCensus::of(0..0);
        let mut uncounted = vec![soups];
        while !resources.is_interrupted()
            && let Some(soups) = uncounted.pop()
        {
            let (own, mut awaited) = self.share_out(search, &soups);
            counted = counted.joined(search.run_partly(own)?);
            loop {
                if let Some((rank, answer)) = self.followers.poll() {
                    match awaited.remove(&rank) {
                        Some(_) => counted = counted.joined(answer.content(rank)?),
                        None => _ = self.late.remove(&rank),
                    }
                }
                for rank in self.followers.silent(resources) {
                    if let Some(stretch) = awaited.remove(&rank) {
                        uncounted.push(stretch);
                        self.late.insert(rank);
                    }
                }
                if awaited.is_empty() {
                    break;
                }
            }
        }
        Ok(uncounted.into_iter().map(PartialCensus::of).fold(counted, PartialCensus::joined))
    }

    /// Sends a stretch to each rank that can take one. Returns the first rank's own, and the others' by their ranks.
    fn share_out(&mut self, search: &SoupSearch, soups: &Range<u64>) -> (Range<u64>, BTreeMap<usize, Range<u64>>) {
        let ready = &(&self.followers.ranks() - &self.late) - &self.followers.silent(search.resources());
        let count = 1 + ready.len() as u64;
        let stretch = |number| Shard { number, count }.slice(soups);
        let stretches: BTreeMap<_, _> = ready.into_iter().zip((2..).map(stretch)).collect();
        // Catagolue's soups have no seed, and every rank has their text already.
        let seed = search.soup(0).seed().is_some().then(|| search.seed());
        for (&rank, soups) in &stretches {
            self.followers.send(rank, &RankTask::Census { seed, soups: soups.clone() });
        }
        (stretch(1), stretches)
    }
}
