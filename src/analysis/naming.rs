//! Naming objects after the patterns in a user's folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::identify::identify;
use super::identity::Identity;
use super::objects::catalog::ObjectCount;
use crate::base::{Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::format::input::folders::{patterns_in, stem};
use crate::pattern::names::common_name;
use crate::pattern::{Configuration, Pattern};
use crate::rule::{Rule, Rules};
use crate::simulation::Simulation;

/// Larger files are passed over, so that a folder of large constructions costs little.
const LARGEST_FILE: u64 = 64 << 10;
const MAX_CELLS: u64 = 40 * 40;

/// The folders of a user's own patterns, after which objects are named that have no common name.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnPatterns {
    folders: Vec<PathBuf>,
    /// Where the rules of those patterns are found.
    rules: Rules,
    resources: Resources,
}

impl OwnPatterns {
    pub fn new(folders: &[PathBuf], rules: &Rules, resources: &Resources) -> Self {
        let resources = resources.for_worker(resources.budget().clone());
        Self { folders: folders.to_vec(), rules: rules.clone(), resources }
    }

    /// Names a pattern of this rule, and the objects that it leaves.
    pub fn name(&self, mut identity: Identity, rule: &Arc<dyn Rule>) -> Result<Identity> {
        let objects = identity.objects.iter().flatten().map(ObjectCount::apgcode);
        let names = self.names_for(identity.apgcode().into_iter().chain(objects), rule)?;
        identity.own_name = identity.apgcode().and_then(|code| names.get(code).cloned());
        for object in identity.objects.iter_mut().flatten() {
            object.own_name = names.get(object.apgcode()).cloned();
        }
        Ok(identity)
    }

    /// The names that the folders have for those apgcodes that have no common one. Files that cannot be read are passed
    /// over.
    pub fn names_for<'a>(
        &self,
        codes: impl Iterator<Item = &'a str>,
        rule: &Arc<dyn Rule>,
    ) -> Result<BTreeMap<String, String>> {
        // An apgcode describes the live cells alone.
        let rule = rule.unmarked().unwrap_or_else(|| rule.clone());
        let mut unnamed: BTreeSet<_> = codes.filter(|code| common_name(code).is_none()).collect();
        let periods: BTreeSet<_> = unnamed.iter().filter_map(|code| period_in(code)).collect();
        let mut names = BTreeMap::new();
        for folder in self.folders.iter().filter(|_| !periods.is_empty()) {
            for file in patterns_in(folder)? {
                if file.metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_FILE)
                    && let Ok(pattern) = Pattern::read(&file)
                    && let Some(code) = self.apgcode_within(&pattern, &periods, &rule)
                    && unnamed.remove(code.as_str())
                {
                    names.insert(code, pattern.name().map_or_else(|| stem(&file), str::to_owned));
                }
            }
        }
        Ok(names)
    }

    /// The apgcode of a pattern of this rule, if it may have one of the periods.
    fn apgcode_within(&self, pattern: &Pattern, periods: &BTreeSet<u64>, rule: &Arc<dyn Rule>) -> Option<String> {
        let population = pattern.population();
        if population > MAX_CELLS.into() {
            return None;
        }
        if let Some(own) = pattern.own_rule(&self.rules).ok()? {
            pattern.check_same_rule(&*own, &**rule).ok()?;
        }
        let start = Configuration::new(Topology::unbounded(), rule.clone(), pattern.clone()).ok()?;
        let start = Simulation::of(&start, EngineKind::Auto, &self.resources).ok()?;
        // Comparing the population after each period rules most files out at little cost.
        let mut later = start.fork().ok()?;
        let mut time = 0;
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
