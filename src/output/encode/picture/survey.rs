//! The first stage of a picture: learning from the frames where the camera must point and how large the picture is.

use super::encoder::Encoder;
use super::size::{FormatLimits, PictureSize};
use crate::base::{Count, Reservation, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{FigureSizes, FigureSurvey, Label};
use crate::output::render::{CameraFit, Scale, Viewport};
use crate::output::writer::WriterSetup;
use crate::pattern::Pattern;
use crate::simulation::{End, Snapshot};

/// What is known of a picture before any of its frames has been seen.
pub(super) struct PictureSetup {
    /// The options as the format has adapted them.
    pub options: OutputOptions,
    /// The caption, if the format writes it itself. Otherwise it is part of the figure.
    pub label: Option<Label>,
    pub threads: usize,
    /// This field and the next two are as in [`WriterSetup`].
    pub end: End,
    pub frames: u64,
    pub is_still: bool,
}

impl PictureSetup {
    fn new<E: Encoder>(setup: WriterSetup<'_>) -> Result<Self> {
        let WriterSetup { scene, resources, end, frames, is_still, .. } = setup;
        let mut options = E::adapt(setup.options.clone())?;
        if !is_still {
            options.figure.sheet = None;
        }
        let mut label = None;
        if E::WRITES_LABEL {
            label = setup.options.figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?;
            options.figure.label = None;
            options.figure.has_plot = false;
        }
        Ok(Self { options, label, threads: resources.threads(), end: end.clone(), frames, is_still })
    }

    /// How many frames the encoder is given. A sheet is one.
    pub fn frames_encoded(&self) -> u64 {
        if self.is_still { 1 } else { self.frames }
    }

    /// Whether every frame can be seen in the picture, as in an animation or on a sheet.
    fn shows_every_frame(&self) -> bool {
        !self.is_still || self.options.figure.sheet.is_some()
    }
}

/// Takes the frames of the preview, and ends with a [`PicturePlan`].
pub(super) struct Survey {
    setup: PictureSetup,
    limits: FormatLimits,
    fit: CameraFit,
    /// `None` for a plain picture.
    figure: Option<FigureSurvey>,
    /// Whether the picture is a loop whose first frame takes its colours from the last ones, as it does with a trail.
    needs_loop_end: bool,
    loop_end: Vec<Pattern>,
    frames_seen: u64,
    memory: Reservation,
}

/// All that the drawing of a picture is made from.
pub(super) struct PicturePlan {
    pub setup: PictureSetup,
    pub viewport: Viewport,
    pub size: PictureSize,
    /// `None` for a plain picture.
    pub figure: Option<(FigureSurvey, FigureSizes)>,
    /// The last frames of a loop, if the colours of its first frame depend on them.
    pub loop_end: Vec<Pattern>,
    /// The memory that drawing and encoding will take.
    pub memory: Reservation,
}

impl Survey {
    /// Refuses options that the format `E` cannot follow, and a picture that is too large whatever its frames hold.
    pub fn new<E: Encoder>(writer: WriterSetup<'_>) -> Result<Self> {
        let setup = PictureSetup::new::<E>(writer)?;
        let options = &setup.options;
        let budget = writer.resources.budget();
        let mut figure = None;
        if options.is_figure() {
            figure = Some(FigureSurvey::new(options, writer.scene, budget, setup.frames, E::IS_VECTOR)?);
        }
        let is_loop = matches!(setup.end, End::Loop { .. });
        let mut survey = Self {
            limits: FormatLimits::of::<E>(),
            fit: CameraFit::new(writer.scene, &setup.end, options),
            figure,
            needs_loop_end: is_loop && options.coloring.frames_remembered() > 0 && setup.shows_every_frame(),
            loop_end: Vec::new(),
            frames_seen: 0,
            memory: budget.reservation(),
            setup,
        };
        survey.reserve_least()?;
        Ok(survey)
    }

    /// Whether the survey is worth a second run. It is not for a single frame, which [`Survey::finish`] is given
    /// anyway.
    pub fn wants_preview(&self) -> bool {
        let needs_frames = self.fit.needs_frames() || self.figure.as_ref().is_some_and(FigureSurvey::needs_frames);
        needs_frames && self.setup.frames > 1 || self.needs_loop_end
    }

    /// Takes the next frame of the preview.
    pub fn add(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.frames_seen += 1;
        let options = &self.setup.options;
        let colors_last_frame = self.frames_seen + options.coloring.frames_remembered() >= self.setup.frames;
        if self.needs_loop_end && colors_last_frame {
            self.loop_end.push(frame.copy()?);
        }
        // A still with a plot is given every frame, but only the last and those that colour it must be in sight.
        let is_in_sight = self.setup.shows_every_frame() || colors_last_frame;
        if let Some(figure) = &mut self.figure {
            figure.add(frame, is_in_sight)?;
        }
        if is_in_sight {
            self.fit.add(frame);
        }
        // At a given scale the picture grows with the pattern, so a check now and then refuses a hopeless run early.
        // Without one, the cells shrink to fit.
        if options.scale.is_some() && self.frames_seen.is_power_of_two() {
            self.reserve_least()?;
        }
        Ok(())
    }

    /// Ends the survey. If there was no preview, the `first` frame that is shown stands in for it.
    pub fn finish(mut self, first: &Snapshot<'_>) -> Result<PicturePlan> {
        if self.frames_seen == 0 {
            if self.fit.needs_frames() {
                self.fit.add(first);
            }
            if let Some(figure) = &mut self.figure {
                figure.add(first, true)?;
            }
        }
        let viewport = self.fit.viewport();
        let (size, figure_sizes) = self.reserve(viewport.size(), self.setup.frames_encoded())?;
        let Self { setup, figure, loop_end, memory, .. } = self;
        Ok(PicturePlan { setup, viewport, size, figure: figure.zip(figure_sizes), loop_end, memory })
    }

    /// Reserves the memory for the smallest picture that the run can still give, or refuses it as too large.
    fn reserve_least(&mut self) -> Result<()> {
        let window = self.fit.least_window();
        self.reserve((window.width(), window.height()), 1).map(drop)
    }

    /// Finds the size of a picture of a window that is so many `cells` wide and high, checks it, and reserves the
    /// memory for encoding this many frames of it.
    fn reserve(&mut self, cells: (&Count, &Count), frames: u64) -> Result<(PictureSize, Option<FigureSizes>)> {
        let Self { setup, limits, memory, .. } = self;
        let Some(figure) = &self.figure else {
            return Ok((PictureSize::new(limits, &setup.options, setup.threads, cells, frames, memory)?, None));
        };
        let sizes = FigureSizes::new(&setup.options, figure, cells, setup.frames, setup.is_still)?;
        // To the encoder, a figure is a picture whose tiles are single pixels.
        let [width, height] = [sizes.whole.width, sizes.whole.height].map(|pixels| Count::from(pixels as u64));
        let options = setup.options.clone().with_scale(Scale::pixels_per_cell(1));
        let size = PictureSize::new(limits, &options, setup.threads, (&width, &height), frames, memory)?;
        memory.resize(memory.bytes() + sizes.drawing_bytes(options.figure.shape, limits.is_vector))?;
        Ok((size, Some(sizes)))
    }
}
