//! Naming objects after the patterns in a user's folders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::builder::RunBuilder;
use crate::analysis::identify;
use crate::board::Topology;
use crate::engine::Job;
use crate::error::Result;
use crate::format::folders::{patterns_in, stem};
use crate::pattern::Pattern;
use crate::pattern::names::common_name;
use crate::rule::Rule;
use crate::simulation::Simulation;

/// Larger files are passed over, so that a folder of large constructions costs little.
const LARGEST_FILE: u64 = 64 << 10;
const MAX_CELLS: u64 = 40 * 40;

impl RunBuilder {
    /// The names that the folders have for those apgcodes that have no common one. Files that cannot be
    /// read are passed over.
    pub(crate) fn names_in_folders<'a>(
        &self,
        codes: impl Iterator<Item = &'a str>,
        rule: &Arc<dyn Rule>,
    ) -> Result<BTreeMap<String, String>> {
        let mut unnamed: BTreeSet<_> = codes.filter(|code| common_name(code).is_none()).collect();
        let (periods, mut names) =
            (unnamed.iter().filter_map(|code| period_in(code)).collect::<BTreeSet<_>>(), BTreeMap::new());
        for folder in self.reading.folders.iter().filter(|_| !periods.is_empty()) {
            for file in patterns_in(folder)? {
                if file.metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_FILE)
                    && let Ok(pattern) = Pattern::read(&file)
                    && let Some(code) = self.apgcode_within(&pattern, &periods, rule)
                    && unnamed.remove(code.as_str())
                {
                    names.insert(code, pattern.name().map_or_else(|| stem(&file), str::to_owned));
                }
            }
        }
        Ok(names)
    }

    /// The apgcode of a pattern of this rule that may have one of the periods.
    fn apgcode_within(&self, pattern: &Pattern, periods: &BTreeSet<u64>, rule: &Arc<dyn Rule>) -> Option<String> {
        let has_rule = || self.finder.choose(None, Some(pattern)).is_ok_and(|own| own.rule.name() == rule.name());
        let population = pattern.population();
        if population > MAX_CELLS.into() || (pattern.rule().is_some() && !has_rule()) {
            return None;
        }
        let job = Job::new(Arc::new(Topology::unbounded()), rule.clone()).ok()?;
        let job = Job { threads: 1, interrupt: self.interrupt.clone(), ..job };
        let start = Simulation::for_job(job, pattern.clone()).ok()?;
        let (mut later, mut time) = (start.fork(), 0);
        periods.iter().find(|&&period| {
            later.advance(period - std::mem::replace(&mut time, period)).is_ok()
                && later.snapshot().population() == population
        })?;
        identify(&start, &(*periods.last()?).into()).ok()?.apgcode().map(str::to_owned)
    }
}

fn period_in(apgcode: &str) -> Option<u64> {
    match apgcode.split_once('_')?.0.split_at_checked(2)? {
        ("xs", _) => Some(1),
        ("xp" | "xq", period) => period.parse().ok(),
        _ => None,
    }
}
