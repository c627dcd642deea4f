//! A census from a [`RunBuilder`]'s settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::counts::Census;
use super::search::SoupSearch;
use crate::analysis::objects::needs_unbounded_board;
use crate::board::Topology;
use crate::error::{Error, Result};
use crate::notice::Notice;
use crate::rule::Rule;
use crate::run::{RuleChoice, RunBuilder, SEARCHED, Setup};

/// More sample seeds than this for each object would fill the memory, and no table.
const MAX_SAMPLES: usize = 10_000;

impl RunBuilder {
    /// Counts what the start leaves in unbounded space, as [`Census::of`] does.
    ///
    /// ```
    /// let census = life::Run::builder().pattern_named("r-pentomino").census()?;
    /// assert_eq!(census.rows()[0].name(), Some("block"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a board was asked for, as [`RunBuilder::simulation`], or as [`Census::of`].
    pub fn census(&self) -> Result<Census> {
        let (census, rule) = self.unnamed_census()?;
        self.name_objects(census, &rule)
    }

    /// Counts together what each part leaves as a start of its own. A part that names a folder stands for each
    /// pattern in it. `failed` is given the error of a start that cannot be counted, and the others go on.
    ///
    /// ```
    /// use life::{Part, Run};
    ///
    /// let both = Run::builder().part(Part::named("r-pentomino")).part(Part::named("acorn"));
    /// assert_eq!(both.census_of_each(|error| panic!("{error}"))?.starts(), 2);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a folder cannot be read or holds no patterns.
    pub fn census_of_each(&self, mut failed: impl FnMut(Error)) -> Result<Census> {
        let (mut census, mut rules) = (Census::default(), BTreeMap::new());
        for start in self.each_part()?.take_while(|_| !self.interrupt.is_raised()) {
            match start.unnamed_census() {
                Ok((own, rule)) => {
                    census.merge(&own);
                    rules.insert(rule.name(), rule);
                }
                Err(error) => failed(start.parts[0].locate_error(error)),
            }
        }
        rules.values().try_fold(census, |census, rule| self.name_objects(census, rule))
    }

    fn unnamed_census(&self) -> Result<(Census, Arc<dyn Rule>)> {
        let (simulation, limit) = (self.simulation_in(self.unbounded_setup()?)?.unmarked()?, self.search_limit());
        let rule = simulation.job().rule.clone();
        Ok((Census::of(&self.reporting(simulation, &limit, SEARCHED), &limit)?, rule))
    }

    /// Names what has no common name after the patterns in the folders.
    pub(crate) fn name_objects(&self, mut census: Census, rule: &Arc<dyn Rule>) -> Result<Census> {
        let names = self.names_in_folders(census.rows().iter().map(|row| row.apgcode()), rule)?;
        census.names.extend(names);
        Ok(census)
    }

    /// The series of random starts that follows from the seed or the hashsoup, in unbounded space.
    ///
    /// ```
    /// let search = life::Run::builder().seed(1).rule("HighLife").soup_search()?;
    /// assert_eq!(search.run(0..10)?.starts(), 10);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a board was asked for, or there is no such rule.
    pub fn soup_search(&self) -> Result<SoupSearch> {
        let Setup { rule, board, .. } = self.unbounded_setup()?;
        if self.samples > MAX_SAMPLES {
            return Err(Error::limit(format!("a census keeps at most {MAX_SAMPLES} samples of each object")));
        }
        let model = self.random_start(&board)?;
        let search = match &self.hashsoup {
            Some(text) if text.contains(char::is_whitespace) => {
                return Err(Error::usage(
                    "the hashsoup of a census can have no spaces, since those separate its seeds",
                ));
            }
            Some(text) => SoupSearch::hashed(rule, text, self.soup.symmetry.unwrap_or_default()),
            None => SoupSearch::new(rule, model),
        };
        Ok(search
            .with_limit(self.search_limit())
            .with_samples(self.samples)
            .with_threads(self.thread_count())
            .with_budget(self.chosen_budget())
            .with_interrupt(self.interrupt.clone()))
    }

    fn unbounded_setup(&self) -> Result<Setup> {
        let (pattern, board) = (self.open_pattern()?, Topology::unbounded());
        let choice = self.choose_rule(pattern.as_ref())?;
        if self.board.resolve(&RuleChoice { file_board: None, ..choice.clone() }, true)? != board {
            return Err(needs_unbounded_board());
        }
        if choice.file_board.is_some_and(|filed| filed != board) {
            self.listeners.notify(Notice::warning("the pattern has a board, but a census runs it in unbounded space"));
        }
        let pattern = pattern.map(|pattern| self.change_first(pattern, &choice.rule)).transpose()?;
        Ok(Setup { pattern, rule: choice.rule, board })
    }
}
