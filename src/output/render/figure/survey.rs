//! What a figure must learn from all frames before the first is drawn.

use super::label::{Label, Numbers, printable};
use super::shape::CellShape;
use super::shot::{Glide, Growth};
use super::trim::Plot;
use crate::base::{Cause, Error, Notice, Resources, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Camera;
use crate::output::render::text::Typesetter;
use crate::rule::Lattice;
use crate::simulation::{End, Scene, Schedule, Snapshot};

/// One of the runs that a picture shows. Only a gallery has several.
#[derive(Clone)]
pub(in crate::output) struct Subject {
    pub scene: Scene,
    /// The picture's options, with the run's own camera and label.
    pub options: OutputOptions,
    pub end: End,
    pub schedule: Schedule,
    /// The caption, if the options have no label.
    pub title: Option<String>,
}

/// What a figure must know of the file that it goes into.
#[derive(Clone, Copy)]
pub(in crate::output) struct Medium {
    /// The frames that the figure is given, and whether all but the last only go into a sheet, a diagram or a plot.
    pub frames: u64,
    pub is_still: bool,
    pub is_vector: bool,
    /// Whether a viewer draws the text, and so may have a font for a character that this machine lacks.
    pub has_own_fonts: bool,
}

/// Takes the frames of the preview for a figure's plots, captions and cameras.
pub(in crate::output) struct FigureSurvey {
    pub(super) runs: Vec<RunSurvey>,
    pub(super) typesetter: Typesetter,
    pub(super) medium: Medium,
}

pub(super) struct RunSurvey {
    pub plot: Option<Plot>,
    /// One of these chooses the cells, if no one rectangle of them would do.
    pub growth: Option<Growth>,
    pub glide: Option<Glide>,
    pub label: Option<Label>,
    /// The greatest numbers that a caption shows, which make the longest caption.
    greatest: Numbers,
}

impl FigureSurvey {
    /// Refuses options that do not go together, and text that cannot be drawn.
    pub fn new(subjects: &[Subject], medium: Medium, resources: &Resources) -> Result<Self> {
        let options = &subjects[0].options;
        if options.camera.zooms() && options.scale.is_some() {
            return Err(Error::usage("a camera that zooms sets the scale itself; give the picture a size instead"));
        }
        let runs = subjects.iter().map(|subject| RunSurvey::new(subject, medium.frames, resources));
        let typesetter = Typesetter::new(options.figure.font.as_ref());
        let mut survey = Self { runs: runs.collect::<Result<_>>()?, typesetter, medium };
        if !medium.has_own_fonts {
            survey.check_characters(subjects, resources)?;
        }
        Ok(survey)
    }

    /// A character that the user has typed must have a glyph. One in a pattern's name only gets a warning, since a name
    /// is seldom the user's own.
    fn check_characters(&mut self, subjects: &[Subject], resources: &Resources) -> Result<()> {
        let lack = |character: char| format!("no font has {character:?} (U+{:04X})", u32::from(character));
        let notes = subjects[0].options.figure.notes.iter().map(|note| &note.text);
        let mut typed = subjects.iter().flat_map(|subject| &subject.options.figure.label).chain(notes);
        if let Some(character) = typed.find_map(|text| self.typesetter.missing(&printable(text))) {
            return Err(Error::input(lack(character)).because(Cause::NoGlyph));
        }
        let mut captions = self.runs.iter().filter_map(RunSurvey::longest_caption);
        if let Some(character) = captions.find_map(|text| self.typesetter.missing(&text)) {
            let warning = Notice::warning(format_args!("{}, so the caption shows \u{fffd} for it", lack(character)));
            resources.notify_once(warning.because(Cause::NoGlyph));
        }
        Ok(())
    }

    /// Whether a camera depends on the frames.
    pub fn has_open_views(&self) -> bool {
        self.runs.iter().any(|run| run.growth.is_some() || run.glide.as_ref().is_some_and(Glide::needs_frames))
    }

    /// Whether a plot or the size of a caption depends on the frames.
    pub fn needs_numbers(&self) -> bool {
        self.runs.iter().any(RunSurvey::needs_numbers)
    }

    /// Takes a run's next frame. If it `is_in_sight`, its cells and its caption must fit. Otherwise it only counts in the
    /// plot.
    pub fn add(&mut self, run: usize, frame: &Snapshot<'_>, is_in_sight: bool) -> Result<()> {
        let run = &mut self.runs[run];
        if run.needs_numbers() {
            let numbers = Numbers::of(frame);
            run.plot.iter_mut().for_each(|plot| plot.add(&numbers));
            if is_in_sight {
                run.greatest = numbers.max(run.greatest.clone());
            }
        }
        run.growth.iter_mut().try_for_each(|growth| growth.add(frame, is_in_sight))?;
        run.glide.iter_mut().try_for_each(|glide| glide.add(frame))
    }

    /// Gives up fitting hexagons to all that a run's frames touch, since its camera has turned to the core.
    pub fn keep_to_window(&mut self, run: usize) {
        self.runs[run].growth = None;
    }
}

impl RunSurvey {
    fn new(
        Subject { scene, options, schedule, title, .. }: &Subject,
        frames: u64,
        resources: &Resources,
    ) -> Result<Self> {
        let figure = &options.figure;
        let titled = title.as_ref().map(|title| Label::titled(title, figure.sheet.is_some()));
        let label = figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?.or(titled);
        check_lattice(figure.shape, scene)?;
        let is_slanted =
            figure.shape == CellShape::Hex && options.camera == Camera::Fit && scene.universe.board.is_unbounded();
        let glide = match &options.camera {
            Camera::Path(path) => Some(Glide::new(path, schedule, figure.shape, options.margin)?),
            _ => None,
        };
        Ok(Self {
            plot: figure.has_plot.then(|| Plot::new(frames, options.counts_changes)),
            growth: (options.camera == Camera::Zoom || is_slanted).then(|| Growth::new(options, resources.budget())),
            glide,
            label,
            greatest: Numbers::default(),
        })
    }

    fn needs_numbers(&self) -> bool {
        self.plot.is_some() || self.label.as_ref().is_some_and(Label::changes)
    }

    pub fn longest_caption(&self) -> Option<String> {
        Some(self.label.as_ref()?.text(&self.greatest))
    }
}

/// Refuses hexagons or triangles for a rule whose cells lie on another lattice.
fn check_lattice(shape: CellShape, scene: &Scene) -> Result<()> {
    let (lattice, name) = match shape {
        CellShape::Hex => (Lattice::Hexagonal, "hexagonal"),
        CellShape::Triangle => (Lattice::Triangular, "triangular"),
        CellShape::Square | CellShape::Circle => return Ok(()),
    };
    let rule = &scene.universe.rule;
    if rule.lattice() != lattice {
        return Err(Error::usage(format!("{name} cells need a {name} rule, and {} is none", rule.name())));
    }
    Ok(())
}
