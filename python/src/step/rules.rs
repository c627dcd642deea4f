//! The argument `rule`, which is one rule for all boards or a list with a rule for each.

use std::collections::HashMap;
use std::sync::Arc;

use life::{ArrayStepper, Resources, Rule, Rules};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::call::{Call, builder};
use crate::convert::Argument;
use crate::rule::GivenRule;

/// A rule for each board.
pub struct RuleList {
    /// Each rule once, with its first place in the list.
    distinct: Vec<(usize, GivenRule)>,
    /// For each board, its rule's index in `distinct`.
    indexes: Vec<usize>,
}

impl RuleList {
    /// The rules for this many boards, or `None` if the argument is no list but a single rule.
    pub fn new(argument: Argument<'_, '_>, boards: usize) -> PyResult<Option<Self>> {
        let Argument { name, value } = argument;
        if argument.is_text() || value.is_instance_of::<PyBytes>() {
            return Ok(None);
        }
        let Ok(items) = value.try_iter() else { return Ok(None) };
        let mut known = HashMap::new();
        let mut list = Self { distinct: Vec::new(), indexes: Vec::new() };
        for (place, item) in items.take(boards.saturating_add(1)).enumerate() {
            value.py().check_signals()?;
            let rule = GivenRule::new(Argument::new(&format!("{name}[{place}]"), &item?))?;
            let index = *known.entry(rule.clone()).or_insert(list.distinct.len());
            if index == list.distinct.len() {
                list.distinct.push((place, rule));
            }
            list.indexes.push(index);
        }
        if list.indexes.len() != boards {
            // An iterator has no length, and may never end.
            let counted = if list.indexes.len() < boards { list.indexes.len().to_string() } else { "more".to_owned() };
            let given = value.len().map_or(counted, |length| length.to_string());
            return Err(PyValueError::new_err(format!(
                "{name} must have {boards} items, one for each board, not {given}"
            )));
        }
        list.check_one_topology(name).map(|()| Some(list))
    }

    /// The first board's rule. If it names a board, that holds for all.
    pub fn first(&self) -> Option<GivenRule> {
        self.distinct.first().map(|(_, rule)| rule.clone())
    }

    /// Refuses rules that end in different boards, as `B3/S23:T8,8` and `B3/S23:P8,8` do.
    fn check_one_topology(&self, name: &str) -> PyResult<()> {
        let mut boards = self.distinct.iter().map(|(place, rule)| (place, rule.text().and_then(Rules::board_in)));
        let first = boards.next().and_then(|(_, board)| board);
        match boards.find(|(_, board)| *board != first) {
            Some((place, _)) => Err(PyValueError::new_err(format!(
                "{name}[0] and {name}[{place}] do not end in the same board; leave the boards out, and give topology"
            ))),
            None => Ok(()),
        }
    }

    /// Finds the rules, on all cores, and gives them to a stepper.
    pub fn give_to(self, py: Python<'_>, stepper: ArrayStepper) -> PyResult<ArrayStepper> {
        let call = Call::default();
        let interrupt = call.interrupt();
        let builder = builder();
        call.run(py, move || {
            let find = |(place, rule): &(usize, GivenRule)| {
                let found = GivenRule::set(builder.clone(), rule.clone()).resolved_rule();
                found.map_err(|error| error.in_file(format_args!("rule[{place}]")))
            };
            // After Ctrl-C the caller has left, and nobody reads the outcome.
            let found = self.distinct.par_iter().map(|rule| (!interrupt.is_raised()).then(|| find(rule)));
            let Some(found) = found.collect::<Option<Vec<_>>>() else { return Ok(stepper) };
            let found: Vec<Arc<dyn Rule>> = found.into_iter().collect::<life::Result<_>>()?;
            let rules: Vec<_> = self.indexes.iter().map(|&index| found[index].clone()).collect();
            stepper.with_resources(Resources::default().with_interrupt(interrupt)).with_rules(&rules)
        })
    }
}
