//! A gallery: a sweep whose runs share a picture.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::builder::SweepBuilder;
use super::row::SweepRow;
use crate::base::files::{InputFile, JobFiles};
use crate::base::{Cause, Error, Result};
use crate::output::{Format, Output, OutputKind, OutputRequest, Panel};
use crate::pattern::Configuration;
use crate::run::{Goal, StopCondition, plan_together, play_together};
use crate::simulation::{End, Plan, Simulation, Snapshot, View, with_all};

/// More panels than this would each be a speck in the largest picture that is of any use.
const MAX_PANELS: u64 = 10_000;

/// Draws the runs of a sweep as the panels of one picture or animation, in the sweep's order, at one scale and on one clock.
///
/// The frames, the options and the outputs are those of the run that the sweep starts from. If that sets no generations
/// and all its outputs are stills, the panels show their starts. In a [loop](StopCondition::Loop), spaceships are followed,
/// and the animation lasts the common period of all panels.
///
/// ```
/// use life::{Gallery, Run, Sweep};
///
/// let sweep = Sweep::builder(Run::builder()).pattern("block").pattern("beehive");
/// let mut svg = Vec::new();
/// Gallery::new(sweep).columns(1).write_to("svg".parse()?, &mut svg)?;
/// assert!(String::from_utf8_lossy(&svg).contains(">Beehive<"));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Gallery {
    sweeps: Vec<SweepBuilder>,
    labels: Vec<String>,
    columns: Option<u32>,
}

impl Gallery {
    /// A gallery with a panel for each run of a sweep.
    pub fn new(sweep: SweepBuilder) -> Self {
        Self { sweeps: vec![sweep], labels: Vec::new(), columns: None }
    }

    /// Adds the runs of another sweep. Only their starts count, since all else is as in the first.
    pub fn and(mut self, sweep: SweepBuilder) -> Self {
        self.sweeps.push(sweep);
        self
    }

    /// Adds a [caption](crate::OutputOptions::with_label): either one for all panels, or one for each in turn. The default
    /// names what differs between the panels.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.labels.push(label.into());
        self
    }

    /// Sets the panels in a row. The default suits a screen, or the picture's size if that is given.
    pub fn columns(self, columns: u32) -> Self {
        Self { columns: Some(columns.max(1)), ..self }
    }

    /// Makes the runs and writes the outputs, and says what the last frame of the first panel was meant to be.
    ///
    /// # Errors
    ///
    /// If there is no output, or one is no picture; if the labels or the size do not suit the number of panels; or if any
    /// run fails as [`Run::execute`](crate::Run::execute) can.
    pub fn execute(&self) -> Result<End> {
        let request = self.outputs();
        let mut outputs = request.open()?;
        if outputs.is_empty() {
            return Err(Error::usage("a gallery needs an output").because(Cause::NeedsOutputFile));
        }
        self.draw(&request, &mut Vec::from_iter(outputs.iter_mut().map(|output| output as &mut dyn Wall)))
    }

    /// As [`Gallery::execute`], but to `writer` in this format, in place of the outputs.
    ///
    /// # Errors
    ///
    /// As [`Gallery::execute`] and [`Output::to_writer`].
    pub fn write_to(&self, format: Format, mut writer: impl Write) -> Result<End> {
        let request = OutputRequest { paths: Vec::new(), ..self.outputs() };
        self.draw(&request, &mut [&mut Output::to_writer(&mut writer as &mut dyn Write, format, &request.options)?])
    }

    fn outputs(&self) -> OutputRequest {
        let mut request = self.sweeps[0].run().request().outputs.clone();
        request.options.figure.is_gallery = true;
        request.options.figure.columns = self.columns;
        request
    }

    fn draw(&self, request: &OutputRequest, walls: &mut [&mut dyn Wall]) -> Result<End> {
        let run = self.sweeps[0].run().request();
        // This refuses an output that is no picture, which should not wait for the patterns to be read.
        walls.iter_mut().try_for_each(|wall| wall.set_panels(Arc::new([])))?;
        let mut goal = run.goal.clone();
        if goal.stop == StopCondition::Generation && walls.iter().all(|wall| wall.kind().is_still) {
            goal.generations.get_or_insert_with(|| goal.from.clone());
        }
        let goal = goal.resolve()?;

        let (rows, starts) = self.starts()?;
        let labels = self.labels_of(starts.len(), request)?;
        let titles = titles(&rows, &starts);
        let inputs =
            starts.iter().flat_map(Configuration::inputs).cloned().map(InputFile::kept).chain(request.inputs());
        JobFiles::reading(inputs).writing(request.destinations(goal.schedule.frames().at_most(u64::MAX))?)?;
        let simulations = starts.into_iter().map(|start| Simulation::of(&start, run.engine, &run.resources));
        let mut simulations = simulations.collect::<Result<Vec<_>>>()?;
        simulations.iter_mut().try_for_each(Simulation::choose_engine)?;

        let panels = |plans: Vec<Plan>| -> Arc<[Panel]> {
            let captions = titles.iter().cloned().zip(labels.iter().cloned());
            plans.into_iter().zip(captions).map(|(plan, (title, label))| Panel { plan, title, label }).collect()
        };
        let unplanned = panels(simulations.iter().map(|simulation| plain_plan(&goal, simulation)).collect());
        // The panels are diagrams only if every board is one row high.
        let boards = simulations.iter().map(|simulation| &*simulation.universe().board);
        let board = boards.max_by_key(|board| board.height() != Some(1)).expect("a sweep has at least one run");
        for wall in walls.iter_mut() {
            wall.meet(board);
            wall.set_panels(unplanned.clone())?;
            if goal.stop != StopCondition::Generation {
                with_all(&simulations, |start| wall.check(start))?;
            }
        }
        let kinds = Vec::from_iter(walls.iter().map(|wall| wall.kind()));
        request.warnings(&kinds, &goal.frame_settings()).into_iter().for_each(|warning| run.resources.notify(warning));

        let shows_every_frame = walls.iter().any(|wall| wall.wants_every_frame());
        let panels = panels(plan_together(&mut simulations, &titles, &goal, &request.options, shows_every_frame)?);
        walls.iter_mut().try_for_each(|wall| wall.set_panels(panels.clone()))?;
        let mut views = Vec::from_iter(walls.iter_mut().map(|wall| &mut **wall as &mut dyn View));
        play_together(&mut simulations, &panels[0].plan, &mut views)?;
        Ok(panels[0].plan.end.clone())
    }

    /// The settings and the start of each panel.
    fn starts(&self) -> Result<(Vec<SweepRow>, Vec<Configuration>)> {
        let mut panels = (Vec::new(), Vec::new());
        // A seed that has to be drawn is drawn once, so that the panels can be compared.
        let spare_seed = self.sweeps[0].spare_seed(None)?;
        for sweep in &self.sweeps {
            let seed = if spare_seed.is_some() && sweep.needs_seed() { spare_seed } else { sweep.spare_seed(None)? };
            let combinations = sweep.combinations(seed)?;
            let total = combinations.total().saturating_add(panels.0.len() as u64);
            if total > MAX_PANELS {
                return Err(Error::limit(format!("{total} panels are over a gallery's limit of {MAX_PANELS}")));
            }
            let resources = combinations.resources();
            for index in 0..combinations.total() {
                if resources.is_interrupted() {
                    return Err(Error::interrupted());
                }
                let mut row = SweepRow::new(index);
                let start = combinations.describe(&mut row, resources.budget(), |start| start.into_configuration())?;
                panels.extend([(row, start)]);
            }
        }
        Ok(panels)
    }

    /// The label of each of so many panels.
    fn labels_of(&self, panels: usize, request: &OutputRequest) -> Result<Vec<Option<String>>> {
        match &self.labels[..] {
            [] => Ok(vec![request.options.figure.label.clone(); panels]),
            [label] => Ok(vec![Some(label.clone()); panels]),
            labels if labels.len() == panels => Ok(labels.iter().cloned().map(Some).collect()),
            labels => Err(Error::usage(format!(
                "there are {} labels for {panels} panels; give one for all, or one for each",
                labels.len()
            ))),
        }
    }
}

/// The plan of a run that has not looked ahead.
fn plain_plan(goal: &Goal, simulation: &Simulation) -> Plan {
    Plan { schedule: goal.starting_at(simulation.generation()).schedule, end: End::Generation, core: None }
}

/// An output to any kind of writer, so that one gallery can have both files and a caller's own.
trait Wall: View {
    fn kind(&self) -> OutputKind;
    fn set_panels(&mut self, panels: Arc<[Panel]>) -> Result<()>;
    fn check(&self, start: &Snapshot<'_>) -> Result<()>;
}

impl<W: Write> Wall for Output<W> {
    fn kind(&self) -> OutputKind {
        self.kind()
    }

    fn set_panels(&mut self, panels: Arc<[Panel]>) -> Result<()> {
        self.set_panels(panels)
    }

    fn check(&self, start: &Snapshot<'_>) -> Result<()> {
        self.check(start)
    }
}

/// A caption for each panel that names what sets it apart. If nothing does, that is its pattern, or else its rule.
fn titles(rows: &[SweepRow], starts: &[Configuration]) -> Vec<String> {
    let settings = Vec::from_iter(rows.iter().zip(starts).map(|(row, start)| settings_of(row, start)));
    let differs = |setting: &usize| settings.iter().any(|own| own[*setting] != settings[0][*setting]);
    let mut named = Vec::from_iter((0..settings[0].len()).filter(differs));
    if named.is_empty() {
        named.extend(settings[0].iter().position(Option::is_some));
    }
    let title =
        |own: &Vec<Option<String>>| Vec::from_iter(named.iter().filter_map(|setting| own[*setting].clone())).join(", ");
    settings.iter().map(title).collect()
}

/// The words for each of a run's settings, in the order of the sweep's axes.
fn settings_of(row: &SweepRow, start: &Configuration) -> Vec<Option<String>> {
    // Only a file has a stem worth the name. Any other text is the pattern itself.
    let stem = |name: &String| match Path::new(name).file_name().filter(|_| Path::new(name).is_file()) {
        Some(file) => file.to_string_lossy().split('.').find(|part| !part.is_empty()).unwrap_or(name).to_owned(),
        None => name.clone(),
    };
    vec![
        start.pattern().name().map(str::to_owned).or(row.pattern.as_ref().map(stem)),
        Some(start.universe().rule.title()),
        row.width.zip(row.height).map(|(width, height)| format!("{width}×{height}")),
        row.topology.clone(),
        row.density.map(|density| format!("density {density}")),
        row.synchrony.map(|synchrony| format!("synchrony {synchrony}")),
        row.noise.map(|noise| format!("noise {noise}")),
        row.seed.map(|seed| format!("seed {seed}")),
    ]
}
