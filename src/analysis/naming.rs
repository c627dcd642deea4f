//! Naming objects after the patterns in a user's folders.
//!
//! An object takes the name of the first file with its apgcode. A name that the file states comes before the object's
//! common one, so that a user's names do not change when the library of built-in patterns grows. The name of the file
//! itself comes last, since it may be anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::identify::identify_unmarked;
use super::identity::Identity;
use super::objects::apgcode::period_in;
use super::objects::catalog::ObjectCount;
use crate::base::{Count, Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::format::input::folders::{patterns_in, stem};
use crate::pattern::library::plain_name;
use crate::pattern::names::common_name;
use crate::pattern::{Configuration, Pattern};
use crate::rule::{Rule, Rules};
use crate::simulation::Simulation;

/// Files of more bytes than this are passed over, so that a folder of large constructions costs little.
const LARGEST_FILE: u64 = 64 << 10;
/// So are patterns of more cells than this.
const MAX_CELLS: u64 = 40 * 40;

/// The folders of a user's own patterns, after which objects are named.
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

    /// As [`identify`](crate::identify), with names from the folders for the pattern and for the objects that it
    /// leaves.
    pub fn identify(&self, simulation: &Simulation, limit: &Count) -> Result<Identity> {
        let simulation = simulation.unmarked()?;
        let mut identity = identify_unmarked(&simulation, limit)?;
        let objects = identity.objects.iter().flatten().map(ObjectCount::apgcode);
        let names = self.names_for(identity.apgcode().into_iter().chain(objects), &simulation.job().rule)?;
        if let Some(name) = identity.apgcode().and_then(|code| names.get(code)) {
            identity.own_name = Some(name.clone());
        }
        for object in identity.objects.iter_mut().flatten() {
            object.own_name = names.get(object.apgcode()).cloned();
        }
        Ok(identity)
    }

    /// The names that the folders have for these apgcodes, unless they are the common ones. The rule is the one in which the
    /// codes were found, and so has no markings. Files that cannot be read are passed over.
    pub(super) fn names_for<'a>(
        &self,
        codes: impl Iterator<Item = &'a str>,
        rule: &Arc<dyn Rule>,
    ) -> Result<BTreeMap<String, String>> {
        let mut unnamed: BTreeSet<_> = codes.filter(|_| !self.folders.is_empty()).collect();
        let periods: BTreeSet<_> = unnamed.iter().filter_map(|code| period_in(code)).collect();
        let mut names = BTreeMap::new();
        if periods.is_empty() {
            return Ok(names);
        }
        for folder in &self.folders {
            for file in patterns_in(folder)? {
                if file.metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_FILE)
                    && let Ok(pattern) = Pattern::read(&file)
                    && let Some(code) = self.apgcode_of(&pattern, &periods, rule)
                    && unnamed.remove(code.as_str())
                {
                    let name = match (pattern.name(), common_name(&code)) {
                        (Some(own), Some(common)) if plain_name(own) == plain_name(common) => continue,
                        (Some(own), _) => own.to_owned(),
                        (None, Some(_)) => continue,
                        (None, None) => stem(&file),
                    };
                    names.insert(code, name);
                }
            }
        }
        Ok(names)
    }

    /// The apgcode of a pattern, if it is of this rule and may have one of the periods.
    fn apgcode_of(&self, pattern: &Pattern, periods: &BTreeSet<u64>, rule: &Arc<dyn Rule>) -> Option<String> {
        if pattern.population() > MAX_CELLS.into() {
            return None;
        }
        if let Some(own) = pattern.own_rule(&self.rules).ok()? {
            pattern.check_same_rule(&*own, &**rule).ok()?;
        }
        let start = Configuration::new(Topology::unbounded(), rule.clone(), pattern.clone()).ok()?;
        let start = Simulation::of(&start, EngineKind::Auto, &self.resources).ok()?;
        if !keeps_population(&start, periods).ok()? {
            return None;
        }
        let longest = *periods.last()?;
        identify_unmarked(&start, &longest.into()).ok()?.apgcode().map(str::to_owned)
    }
}

/// Whether a pattern has its present population after one of the periods. This rules most files out at little cost.
fn keeps_population(start: &Simulation, periods: &BTreeSet<u64>) -> Result<bool> {
    let population = start.snapshot().population();
    let mut later = start.fork()?;
    let mut time = 0;
    for &period in periods {
        later.advance(period - time)?;
        time = period;
        if later.snapshot().population() == population {
            return Ok(true);
        }
    }
    Ok(false)
}
