//! A fixed share of a job.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::{Cause, Error, Result};

/// One share of a job. As text, `2/8` is the second of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// Counted from 1.
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of `total` items are this shard's.
    pub(crate) fn size(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The index in the whole sweep of this shard's run at `position`. Runs go to the shards in turn, so that no shard
    /// gets all the large boards: shard 2/8 has the runs 1, 9, 17 and so on.
    pub(crate) fn index(self, position: u64) -> u64 {
        position * self.count + (self.number - 1)
    }

    /// The opposite of [`Shard::index`], or `None` for another shard's run.
    pub(crate) fn position(self, index: u64) -> Option<u64> {
        (index % self.count == self.number - 1).then_some(index / self.count)
    }

    /// This shard's part of `items` in one piece, which suits items that all cost about the same.
    pub(crate) fn slice(self, items: &Range<u64>) -> Range<u64> {
        let total = items.end - items.start;
        let earlier_shards = self.number - 1;
        // The items that are left over go to the first shards, one to each.
        let start = items.start + total / self.count * earlier_shards + earlier_shards.min(total % self.count);
        start..start + self.size(total)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err(Error::usage("a shard is I/N with I from 1 to N, such as 2/8")),
        }
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// The error for a shard of random starts that were given no seed.
pub(crate) fn shard_needs_seed() -> Error {
    Error::usage("a shard needs a seed, or else every shard would draw one of its own").because(Cause::NeedsSeed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_in_exactly_one_shard() {
        for (total, count) in [(0, 2), (2, 5), (10, 3), (12, 4), (7, 1)] {
            let shards = || (1..=count).map(|number| Shard { number, count });
            let mut shared: Vec<_> =
                shards().flat_map(|shard| (0..shard.size(total)).map(move |position| shard.index(position))).collect();
            shared.sort_unstable();
            assert!(shared.into_iter().eq(0..total));
            assert!(shards().flat_map(|shard| shard.slice(&(5..5 + total))).eq(5..5 + total));
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("3/3".parse::<Shard>().unwrap().position(5), Some(1));
        assert!(["0/3", "4/3", "1/0", "1", "1/2/3", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
