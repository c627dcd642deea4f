//! What a builder can say about the objects of its start: where they lie, where a part does, and what came before.

use std::path::Path;

use super::builder::RunBuilder;
use super::goal::StopCondition;
use super::part::Part;
use super::resolve::{AskedRule, StartOptions};
use crate::analysis::{Finds, Object, check_has_objects, objects_named_after, rewind, settle};
use crate::base::files::{Destination, InputFile, JobFiles};
use crate::base::{Cause, Count, Error, Notice, Result};
use crate::format::check_stdin_once;
use crate::output::TableOutput;
use crate::pattern::{Configuration, Pattern};
use crate::simulation::Simulation;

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
        let request = self.request();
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
        let request = self.request();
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
        Ok(PartSearch { run: self.clone(), whole, part, other, inputs })
    }

    /// The parts, each of which is to be a start of its own, and whose results go to `table`. A part that names a folder,
    /// or a file with several RLE patterns, gives a part for each pattern. Standard input is read.
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::check_table`]. A pattern that cannot be read gives its error only when it is used.
    pub fn separate_parts(&self, table: &TableOutput) -> Result<Vec<Part>> {
        let start = &self.request().start;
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

    fn started(&self) -> Result<(Configuration, Simulation)> {
        let request = self.request();
        let start = self.configuration()?;
        let simulation = Simulation::of(&start, request.engine, &request.resources)?;
        Ok((start, simulation))
    }

    /// The generations until a simulation has settled, if it does within the limit.
    fn lifespan(&self, simulation: &Simulation) -> Result<Option<Count>> {
        let settled = settle(simulation, &self.request().goal.search_limit())?;
        if simulation.is_interrupted() {
            return Err(Error::interrupted());
        }
        Ok(settled.map(|settled| settled.generations().clone()))
    }

    fn not_settled(&self) -> String {
        format!("the pattern was not seen to settle within {} generations", self.request().goal.search_limit())
    }

    /// Advances by all of these generations, or fails.
    fn advance_whole(&self, simulation: &mut Simulation, generations: &Count) -> Result<()> {
        simulation.measure_progress(generations, "generations");
        simulation.advance(generations)?;
        if simulation.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

/// A whole, a part to find in it, and perhaps another pattern to replace that with; see [`RunBuilder::search_for`].
#[derive(Clone, Debug)]
pub struct PartSearch {
    run: RunBuilder,
    whole: Configuration,
    part: Pattern,
    other: Option<Pattern>,
    /// The files of all three, and of the rule.
    inputs: Vec<InputFile>,
}

impl PartSearch {
    /// Refuses an output that is one of the files that were read. `-` is standard output.
    ///
    /// # Errors
    ///
    /// If it is.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<()> {
        let destination = Destination::single(Some(path.as_ref()).filter(|path| path.as_os_str() != "-"));
        JobFiles::reading(self.inputs.iter().cloned().map(InputFile::kept)).writing([destination]).map(drop)
    }

    /// Makes the search.
    ///
    /// # Errors
    ///
    /// As [`Finds::new`].
    pub fn find(&self, is_exact: bool) -> Result<Finds> {
        Finds::new(&self.whole, &self.part, is_exact, &self.run.request().resources)
    }

    /// The whole.
    pub fn whole(&self) -> &Configuration {
        &self.whole
    }

    /// The pattern to put in place of each find, for [`Finds::replaced`].
    pub fn other(&self) -> Option<&Pattern> {
        self.other.as_ref()
    }
}
