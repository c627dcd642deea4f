//! All that a [`RunBuilder`] can make from its options. Each job resolves the start once, and hands it to the
//! layers below.

use std::path::PathBuf;
use std::sync::Arc;

use super::builder::{Request, RunBuilder};
use super::execute::Run;
use super::frames::Frames;
use super::goal::StopCondition;
use super::part::Part;
use super::part_search::PartSearch;
use super::resolve::{AskedRule, StartOptions, rule_inputs};
use crate::analysis::{Census, Identity, Object, SoupSearch, check_has_objects, objects_named_after, rewind, settle};
use crate::base::files::{Destination, InputFile, JobFiles};
use crate::base::{Cause, Count, Error, Notice, Result};
use crate::engine::{ArrayStepper, Job};
use crate::format::check_stdin_once;
use crate::kernel::RuleKey;
use crate::output::TableOutput;
use crate::pattern::Configuration;
use crate::rule::Rule;
use crate::simulation::Simulation;

/// More sample seeds than this for each object would fill the memory, and no table.
const MAX_SAMPLES: usize = 10_000;

/// Runs, identities and censuses.
impl RunBuilder {
    /// The start, with its rule and its board.
    ///
    /// # Errors
    ///
    /// If the pattern or the rule cannot be found or read, the settings contradict each other, the start does not suit
    /// the board or the rule, or it does not fit the memory budget.
    pub fn configuration(&self) -> Result<Configuration> {
        self.resolve()?.with_soup_drawn(self.0.resources.budget())
    }

    /// The simulation at the start, apart from any schedule and outputs.
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::configuration`].
    pub fn simulation(&self) -> Result<Simulation> {
        self.simulate(&self.resolve()?)
    }

    /// Checks all that can be known before the run. No file is written yet.
    ///
    /// # Errors
    ///
    /// If an output could not be written, or is also an input or another output; if the engine cannot run the job; or
    /// as [`RunBuilder::simulation`]. The only pattern of a start may be replaced by a file in its own format.
    pub fn build(&self) -> Result<Run> {
        self.build_on(|start| self.simulate(start))
    }

    /// As [`RunBuilder::build`], on the simulation that `simulate` makes of the cells to start from.
    pub(crate) fn build_on(&self, simulate: impl FnOnce(&Configuration) -> Result<Simulation>) -> Result<Run> {
        let Request { start, goal, outputs, checkpoints, engine, .. } = &self.0;
        let resolve = |earlier_seed: Option<u64>, checkpoint_files: &[PathBuf]| {
            let is_drawn = start.uses_seed() && start.soup.seed.is_none();
            let start = match earlier_seed.filter(|_| is_drawn) {
                Some(seed) => self.clone().seed(seed).resolve()?,
                None => self.resolve()?,
            };
            self.check_files(&start, checkpoint_files).map(|()| start)
        };
        Run::with_checkpoints(goal.resolve()?, outputs.clone(), *checkpoints, *engine, resolve, simulate)
    }

    /// The frames from the first to the last of the generations. The outputs and the stop condition play no part.
    ///
    /// # Errors
    ///
    /// If the engine cannot run the job, or as [`RunBuilder::configuration`].
    pub fn frames(&self) -> Result<Frames> {
        let schedule = self.0.goal.resolve()?.schedule;
        let start = self.resolve()?;
        let simulation = self.simulate(&start)?;
        Frames::new(start, simulation, schedule)
    }

    /// Says what the start is, as [`identify`](crate::identify) does.
    ///
    /// ```
    /// assert_eq!(life::Run::builder().pattern_named("lwss").identify()?.speed().as_deref(), Some("c/2 orthogonal"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`identify`](crate::identify).
    pub fn identify(&self) -> Result<Identity> {
        let simulation = self.simulate(&self.resolve()?)?;
        self.0.start.own_patterns(&self.0.resources).identify(&simulation, &self.0.goal.search_limit())
    }

    /// Counts what the start leaves on its board, as [`Census::of`] does.
    ///
    /// ```
    /// let census = life::Run::builder().pattern_named("r-pentomino").census()?;
    /// assert_eq!(census.rows()[0].name(), Some("block"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`Census::of`].
    pub fn census(&self) -> Result<Census> {
        let (census, rule) = self.count(&self.0.start)?;
        census.named_after(&self.0.start.own_patterns(&self.0.resources), &rule)
    }

    /// Counts together what each part leaves as a start of its own. A folder, or a file of several, stands for each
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
        let mut whole = Census::default();
        let mut rules: Vec<Arc<dyn Rule>> = Vec::new();
        for start in self.0.start.each_part()?.take_while(|_| !self.0.resources.is_interrupted()) {
            match self.count(&start) {
                Ok((census, rule)) => {
                    whole.merge(&census);
                    // Two files may name different rules alike, so only the same answers make two rules one.
                    let key = RuleKey::of(&*rule);
                    if !rules.iter().any(|known| Arc::ptr_eq(known, &rule) || RuleKey::of(&**known) == key) {
                        rules.push(rule);
                    }
                }
                Err(error) => failed(start.parts[0].locate_error(error)),
            }
        }
        let own_patterns = self.0.start.own_patterns(&self.0.resources);
        rules.iter().try_fold(whole, |census, rule| census.named_after(&own_patterns, rule))
    }

    /// The series of random starts that follows from the seed or the hashsoup, by default in unbounded space.
    ///
    /// ```
    /// let search = life::Run::builder().seed(1).rule("HighLife").soup_search()?;
    /// assert_eq!(search.run(0..10)?.starts(), 10);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such rule, or the random starts do not fit the board.
    pub fn soup_search(&self) -> Result<SoupSearch> {
        let Request { start, goal, samples, resources, .. } = &self.0;
        let universe = start.for_census().open(resources)?.universe;
        if *samples > MAX_SAMPLES {
            return Err(Error::limit(format!("a census keeps at most {MAX_SAMPLES} samples of each object")));
        }
        let model = start.soup.resolve(&*universe.board, resources)?;
        let search = match &start.soup.hashsoup {
            Some(text) if text.contains(char::is_whitespace) => {
                let message = "the hashsoup of a census can have no spaces, since those separate its seeds";
                return Err(Error::usage(message));
            }
            Some(text) => SoupSearch::hashed(universe.rule, text, start.soup.symmetry.unwrap_or_default()),
            None => SoupSearch::new(universe.rule, model),
        };
        Ok(search
            .with_limit(goal.search_limit())
            .with_board(universe.board)
            .with_samples(*samples)
            .with_own_patterns(start.own_patterns(resources))
            .with_resources(resources.clone()))
    }

    /// The rule that was set, or else Life, found as it would be for a random start.
    ///
    /// # Errors
    ///
    /// If there is no such rule, or its file cannot be read.
    pub fn resolved_rule(&self) -> Result<Arc<dyn Rule>> {
        self.0.start.choose_rule(None)
    }

    /// What steps arrays of this board under this rule and these chances. The start, the schedule and the engine play
    /// no part.
    ///
    /// # Errors
    ///
    /// If the rule cannot be found, the settings contradict each other, or the board is not finite.
    pub fn array_stepper(&self) -> Result<ArrayStepper> {
        let without_cells = StartOptions { parts: Vec::new(), is_framed: false, ..self.0.start.clone() };
        ArrayStepper::new(Job::new(&without_cells.open(&self.0.resources)?.universe, &self.0.resources)?)
    }

    fn resolve(&self) -> Result<Configuration> {
        match &self.0.resolved {
            Some(start) => Ok(start.clone()),
            None => self.0.start.resolve(&self.0.resources),
        }
    }

    fn simulate(&self, start: &Configuration) -> Result<Simulation> {
        Simulation::of(start, self.0.engine, &self.0.resources)
    }

    /// The census of one start, before its objects are named, and the rule that they are of.
    fn count(&self, start: &StartOptions) -> Result<(Census, Arc<dyn Rule>)> {
        let start = start.for_census().resolve(&self.0.resources)?;
        Census::and_rule_of(&self.simulate(&start)?, &self.0.goal.search_limit())
    }
}

/// The objects of the start: where they lie, where a part does, and what came before.
impl RunBuilder {
    /// The [`objects`](crate::objects) at the start, or after the generations if any are set. With
    /// [`StopCondition::Stable`] they are those of the first settled generation, or with a warning those at the limit.
    ///
    /// ```
    /// let ash = life::Run::builder().pattern_named("r-pentomino").until(life::StopCondition::Stable).objects()?;
    /// assert_eq!(ash.iter().filter(|object| object.name() == Some("glider")).count(), 6);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`objects`](crate::objects).
    pub fn objects(&self) -> Result<Vec<Object>> {
        let request = &self.0;
        let mut simulation = self.simulation()?;
        check_has_objects(&simulation)?;
        let generations = match request.goal.stop {
            StopCondition::Stable => self.lifespan(&simulation)?.unwrap_or_else(|| {
                request.resources.notify(Notice::warning(self.not_settled()).because(Cause::NotSettled));
                request.goal.search_limit()
            }),
            _ => request.goal.generations.clone().unwrap_or_default(),
        };
        self.advance_whole(&mut simulation, &generations)?;
        objects_named_after(&simulation, &request.start.own_patterns(&request.resources))
    }

    /// The first generation from which the start only repeats. The generations are the limit of the search.
    ///
    /// ```
    /// assert_eq!(*life::Run::builder().pattern_named("r-pentomino").settled()?.pattern().generation(), 1103);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is not seen to settle, or as [`RunBuilder::simulation`] and [`settle`](crate::settle).
    pub fn settled(&self) -> Result<Configuration> {
        let (start, mut simulation) = self.started()?;
        let lifespan = self.lifespan(&simulation)?;
        let lifespan = lifespan.ok_or_else(|| Error::limit(self.not_settled()).because(Cause::NotSettled))?;
        self.advance_whole(&mut simulation, &lifespan)?;
        Ok(start.with_cells(simulation.snapshot().copy()?))
    }

    /// The start some generations earlier, where it then lay, as [`Part::phase_back`] finds it. Its generation stops at 0.
    ///
    /// ```
    /// let glider = life::Run::builder().pattern_named("glider");
    /// assert_eq!(glider.earlier(8)?.pattern().bounds(), Some(life::Bounds::new(-2, -2, 3, 3)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the start is not made of objects that repeat, if those would have met, or as [`RunBuilder::simulation`].
    pub fn earlier(&self, generations: impl Into<Count>) -> Result<Configuration> {
        let (start, simulation) = self.started()?;
        Ok(start.with_cells(rewind(&simulation, &generations.into())?))
    }

    /// Reads the start as the whole of a search for `part`, and `other` if that is to replace it. Both are read under the
    /// rule of the whole. Nothing is searched yet.
    ///
    /// ```
    /// use life::{Part, Run};
    ///
    /// let search = Run::builder().pattern_named("honey-farm").search_for(Part::named("beehive"), None)?;
    /// assert_eq!(search.find(true)?.for_each(|_| Ok(()))?, 2);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::configuration`], for any of the patterns.
    pub fn search_for(&self, part: Part, other: Option<Part>) -> Result<PartSearch> {
        let request = &self.0;
        let whole = self.configuration()?;
        let mut inputs = whole.inputs().to_vec();
        let mut read = |part: Part| {
            let options = StartOptions {
                parts: vec![part],
                reading: request.start.reading.clone(),
                rule: Some(AskedRule::Own(whole.resolved_rule().clone())),
                rules: request.start.rules.clone(),
                ..StartOptions::default()
            };
            let pattern = options.joined_parts(&request.resources, &mut inputs)?;
            Ok::<_, Error>(pattern.expect("a start with a part is not random"))
        };
        let part = read(part)?;
        let other = other.map(read).transpose()?;
        Ok(PartSearch { resources: request.resources.clone(), whole, part, other, inputs })
    }

    fn started(&self) -> Result<(Configuration, Simulation)> {
        let start = self.configuration()?;
        let simulation = self.simulate(&start)?;
        Ok((start, simulation))
    }

    /// The generations until a simulation has settled, if it does within the limit.
    fn lifespan(&self, simulation: &Simulation) -> Result<Option<Count>> {
        let settled = settle(simulation, &self.0.goal.search_limit())?;
        if simulation.is_interrupted() {
            return Err(Error::interrupted());
        }
        Ok(settled.map(|settled| settled.generations().clone()))
    }

    fn not_settled(&self) -> String {
        format!("the pattern was not seen to settle within {} generations", self.0.goal.search_limit())
    }

    /// Advances by all of these generations, or fails.
    fn advance_whole(&self, simulation: &mut Simulation, generations: &Count) -> Result<()> {
        simulation.measure_progress(generations, "generations");
        simulation.advance(generations)?;
        if simulation.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

/// The checks that no output is one of the files that the options name.
impl RunBuilder {
    /// Refuses the outputs of a run from `start` if two are one file, or one is a file that the start was read from.
    /// `others` are any further files that the run writes.
    fn check_files(&self, start: &Configuration, others: &[PathBuf]) -> Result<()> {
        let request = &self.0;
        let frames = request.goal.resolve()?.schedule.frames().at_most(u64::MAX);
        let others = others.iter().map(|path| Destination::single(Some(path)));
        let outputs = request.outputs.destinations(frames)?.into_iter().chain(others);
        JobFiles::reading(start.inputs().iter().cloned().chain(request.outputs.inputs())).writing(outputs).map(drop)
    }

    /// Refuses a table that would be written over one of the patterns, those in a folder included, or over a file of
    /// their rules. It is for a program that writes [identities](RunBuilder::identify) or a
    /// [census](RunBuilder::census) to that table. A run, a sweep and a census of soups check their own outputs.
    ///
    /// ```
    /// use life::{Cause, Run, TableOutput};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("board.csv");
    /// std::fs::write(&path, "0,1,0\n0,0,1\n1,1,1\n")?;
    /// let run = Run::builder().pattern_named(path.display().to_string());
    /// let refusal = run.check_table(&TableOutput::new(&path, None)?).unwrap_err();
    /// assert_eq!(refusal.cause(), Some(&Cause::OutputIsInput));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the table is an input, or a folder cannot be read or holds no patterns.
    pub fn check_table(&self, table: &TableOutput) -> Result<()> {
        // Only a pattern's content tells its rule, and reading it is in vain if the table can destroy nothing.
        if !table.meets_content() {
            return Ok(());
        }
        let start = &self.0.start;
        let mut inputs = rule_inputs(&start.choose_rule(None));
        for part in &start.parts {
            for part in if part.is_stream() { vec![part.clone()] } else { part.expanded()? } {
                match part.name() {
                    // A stream can be read only once, which is left to the work itself.
                    Some("-") => inputs.push(InputFile::stdin()),
                    Some(name) if part.is_stream() => inputs.push(InputFile::file(name)),
                    _ => match part.read(&start.reading) {
                        Ok(pattern) => {
                            inputs.extend(rule_inputs(&start.choose_rule(Some(&pattern))));
                            inputs.extend(pattern.source.input);
                        }
                        Err(error) => inputs.extend(InputFile::behind(&error)),
                    },
                }
            }
        }
        JobFiles::reading(inputs).writing([table.destination()]).map(drop)
    }

    /// The parts, each of which is to be a start of its own, and whose results go to `table`. A part that names a folder,
    /// or a file with several RLE patterns, gives a part for each pattern. Standard input is read.
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::check_table`]. A pattern that cannot be read gives its error only when it is used.
    pub fn separate_parts(&self, table: &TableOutput) -> Result<Vec<Part>> {
        let start = &self.0.start;
        check_stdin_once(start.parts.iter().filter_map(Part::name))?;
        // A stream is checked before it is read, since what is read from it may not tell where it came from.
        self.clone().parts(start.parts.iter().filter(|part| part.is_stream()).cloned().collect()).check_table(table)?;
        let parts: Vec<_> = start.parts.iter().map(Part::expanded).collect::<Result<_>>()?;
        let mut parts: Vec<_> = parts.into_iter().flatten().collect();
        // The check must read the patterns to learn their rules, so they are kept for the work.
        if table.meets_content() {
            for part in parts.iter_mut().filter(|part| !part.is_stream()) {
                if let Ok(loaded) = part.loaded(&start.reading) {
                    *part = loaded;
                }
            }
        }
        self.clone().parts(parts.clone()).check_table(table)?;
        Ok(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Point;
    use crate::pattern::{Paste, Pattern};

    #[test]
    fn a_configuration_is_taken_as_it_is_until_the_start_is_changed() {
        let unnamed_rule =
            Run::builder().pattern(Pattern::from_cells([(Point::new(0, 0), 1)])).configuration().unwrap();
        let run = Run::builder().rule("Seeds").width(9).start(&unnamed_rule);
        let same = run.configuration().unwrap();
        assert_eq!(same.rule(), "B3/S23");
        // Its rule is still only a default, so it can join a pattern of any other.
        let high_life = Run::builder().pattern_named("glider").rule("HighLife").configuration().unwrap();
        assert!(high_life.pasted(&same, Paste::Or).is_ok());
        assert_eq!(run.rule("HighLife").width(8).configuration().unwrap().rule(), "B36/S23:P8,8");
    }
}
