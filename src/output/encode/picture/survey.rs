//! The first stage of a picture: learning from the frames where the camera must point and how large the picture is.

use super::format::PictureFormat;
use super::size::PictureSize;
use crate::base::geometry::Bounds;
use crate::base::{Count, Reservation, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{FigureSurvey, Label, Layout, Medium, Subject};
use crate::output::render::{COMFORTABLE_SIZE, Camera, CameraFit, Scale, Viewport};
use crate::output::writer::WriterSetup;
use crate::pattern::Pattern;
use crate::simulation::{End, Snapshot};

/// What is known of a picture before any of its frames has been seen.
pub(super) struct PictureSetup {
    pub format: PictureFormat,
    /// The runs, with their options as the format has adapted them.
    pub subjects: Vec<Subject>,
    /// The caption, if the format writes it itself. Otherwise it is part of the figure.
    pub label: Option<Label>,
    pub threads: usize,
    /// This field and the next are as in [`WriterSetup`].
    pub frames: u64,
    pub is_still: bool,
}

impl PictureSetup {
    fn new(format: PictureFormat, setup: WriterSetup<'_>) -> Result<Self> {
        let WriterSetup { scene, resources, frames, is_still, .. } = setup;
        let figure = &setup.options.figure;
        // A format that writes the label has room for only one, and a page knows no births or deaths to put in it.
        let can_write = |template: &String| format.knows_changes || !Label::needs_changes(template);
        let own_label =
            figure.label.as_ref().filter(|label| format.writes_label && !figure.is_gallery && can_write(label));
        let label = own_label.map(|template| Label::new(template, scene)).transpose()?;
        let mut subjects = setup.subjects.to_vec();
        for Subject { options, .. } in &mut subjects {
            *options = (format.adapt)(options.clone())?;
            options.transparency_of_format = format.transparency;
            options.figure.sheet.take_if(|_| !is_still);
            options.figure.label.take_if(|_| label.is_some());
            options.figure.has_plot &= !format.writes_label || figure.is_gallery;
        }
        Ok(Self { format, subjects, label, threads: resources.threads(), frames, is_still })
    }

    /// The options, which are the same for all runs but for the camera and the label.
    pub fn options(&self) -> &OutputOptions {
        &self.subjects[0].options
    }

    /// How many frames the encoder is given. A sheet is one.
    pub fn frames_encoded(&self) -> u64 {
        if self.is_still { 1 } else { self.frames }
    }

    /// Whether every frame can be seen in the picture, as in an animation, on a sheet or in a diagram.
    fn shows_every_frame(&self) -> bool {
        let figure = &self.options().figure;
        !self.is_still || figure.sheet.is_some() || figure.is_diagram
    }

    /// What finds the window for one run. `room` is the size of a picture in the format, if none is given.
    fn camera_fit(&self, Subject { scene, options, end, .. }: &Subject, room: Option<(u64, u64)>) -> CameraFit {
        let fit = CameraFit::new(scene, end, options);
        if options.figure.is_diagram {
            return fit.for_diagram(self.frames);
        }
        // At a given scale, leaving the spaceships out would make the cells no larger.
        let Some(room) = room.filter(|_| !options.is_camera_chosen && options.scale.is_none()) else { return fit };
        let (width, height) = options.figure.size.map_or(room, |(width, height)| (width.into(), height.into()));
        let panels_across = (self.subjects.len() as f64).sqrt();
        fit.sparing_the_core((width as f64 / panels_across, height as f64 / panels_across))
    }
}

/// Takes the frames of the preview, and ends with a [`PicturePlan`].
pub(super) struct Survey {
    setup: PictureSetup,
    /// One for each run.
    fits: Vec<CameraFit>,
    /// `None` for a plain picture.
    figure: Option<FigureSurvey>,
    /// Whether the picture is a loop whose first frame takes its colours from the last ones, as it does with a trail.
    needs_loop_ends: bool,
    loop_ends: Vec<Vec<Pattern>>,
    frames_seen: u64,
    memory: Reservation,
}

/// All that the drawing of a picture is made from.
pub(super) struct PicturePlan {
    pub setup: PictureSetup,
    /// One for each run.
    pub viewports: Vec<Viewport>,
    pub size: PictureSize,
    /// `None` for a plain picture.
    pub figure: Option<(FigureSurvey, Layout)>,
    /// For each run, the last frames of its loop, if the colours of its first frame depend on them.
    pub loop_ends: Vec<Vec<Pattern>>,
    /// The memory that drawing and encoding will take.
    pub memory: Reservation,
}

impl Survey {
    /// Refuses options that the format cannot follow, and a picture that is too large whatever its frames hold.
    pub fn new(format: PictureFormat, writer: WriterSetup<'_>) -> Result<Self> {
        let setup = PictureSetup::new(format, writer)?;
        let options = setup.options();
        let PictureSetup { frames, is_still, .. } = setup;
        let mut figure = None;
        if options.is_figure() || format.is_vector {
            let medium = Medium { frames, is_still, is_vector: format.is_vector, has_own_fonts: format.has_own_fonts };
            figure = Some(FigureSurvey::new(&setup.subjects, medium, writer.resources)?);
        }
        let room = format.is_scaled.then(|| (format.room)().unwrap_or(COMFORTABLE_SIZE));
        let is_loop = matches!(writer.end, End::Loop { .. });
        let mut survey = Self {
            fits: setup.subjects.iter().map(|subject| setup.camera_fit(subject, room)).collect(),
            figure,
            needs_loop_ends: is_loop && options.coloring.frames_remembered() > 0 && setup.shows_every_frame(),
            loop_ends: vec![Vec::new(); setup.subjects.len()],
            frames_seen: 0,
            memory: writer.resources.budget().reservation(),
            setup,
        };
        let layout = survey.reserve_least()?;
        // Until the run is planned, the core is still to be found.
        let is_settled = |subject: &Subject| subject.options.camera != Camera::Core;
        if !survey.has_open_views() && survey.setup.subjects.iter().all(is_settled) {
            layout.iter().try_for_each(|layout| layout.check_notes(&survey.setup.options().figure))?;
        }
        Ok(survey)
    }

    /// Whether it depends on the frames which cells are shown.
    fn has_open_views(&self) -> bool {
        self.fits.iter().any(CameraFit::needs_frames) || self.figure.as_ref().is_some_and(FigureSurvey::has_open_views)
    }

    /// Whether the survey is worth a second run. It is not for a single frame, which [`Survey::finish`] is given
    /// anyway.
    pub fn wants_preview(&self) -> bool {
        let needs_frames = self.has_open_views() || self.figure.as_ref().is_some_and(FigureSurvey::needs_numbers);
        needs_frames && self.setup.frames > 1 || self.needs_loop_ends
    }

    /// Takes the next frame of the preview.
    pub fn add(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.frames_seen += 1;
        let options = self.setup.options();
        let has_scale = options.scale.is_some();
        let colors_last_frame = self.frames_seen + options.coloring.frames_remembered() >= self.setup.frames;
        if self.needs_loop_ends && colors_last_frame {
            for (loop_end, frame) in self.loop_ends.iter_mut().zip(frame.and_others()) {
                loop_end.push(frame.copy()?);
            }
        }
        // A still with a plot is given every frame, but only the last and those that colour it must be in sight.
        self.look_at(
            frame,
            self.setup.shows_every_frame() || colors_last_frame,
            self.frames_seen == self.setup.frames,
        )?;
        // At a given scale the picture grows with the pattern, so a check now and then refuses a hopeless run early.
        // Without one, the cells shrink to fit.
        if has_scale && self.frames_seen.is_power_of_two() {
            self.reserve_least()?;
        }
        Ok(())
    }

    fn look_at(&mut self, frame: &Snapshot<'_>, is_in_sight: bool, is_last: bool) -> Result<()> {
        for (run, (fit, frame)) in self.fits.iter_mut().zip(frame.and_others()).enumerate() {
            if is_in_sight {
                fit.add(frame, is_last);
            }
            let Some(figure) = &mut self.figure else { continue };
            figure.add(run, frame, is_in_sight)?;
            if fit.has_turned() {
                figure.keep_to_window(run);
            }
        }
        Ok(())
    }

    /// Ends the survey. If there was no preview, the `first` frame that is shown stands in for it.
    pub fn finish(mut self, first: &Snapshot<'_>) -> Result<PicturePlan> {
        if self.frames_seen == 0 {
            self.look_at(first, true, true)?;
        }
        let viewports = Vec::from_iter(self.fits.iter_mut().map(CameraFit::viewport));
        let windows = Vec::from_iter(viewports.iter().map(|viewport| viewport.window().clone()));
        let (size, layout) = self.reserve(&windows, self.setup.frames_encoded())?;
        layout.iter().try_for_each(|layout| layout.check_notes(&self.setup.options().figure))?;
        let Self { setup, figure, loop_ends, memory, .. } = self;
        Ok(PicturePlan { setup, viewports, size, figure: figure.zip(layout), loop_ends, memory })
    }

    /// Reserves the memory for the smallest picture that the run can still give, or refuses it as too large.
    fn reserve_least(&mut self) -> Result<Option<Layout>> {
        let windows = Vec::from_iter(self.fits.iter().map(CameraFit::least_window));
        self.reserve(&windows, 1).map(|(_, layout)| layout)
    }

    /// Finds the size of a picture of these windows, checks it, and reserves the memory for encoding this many frames.
    fn reserve(&mut self, windows: &[Bounds], frames: u64) -> Result<(PictureSize, Option<Layout>)> {
        let Self { setup, memory, .. } = self;
        let format = &setup.format;
        let options = setup.options();
        let Some(figure) = &mut self.figure else {
            let cells = (windows[0].width(), windows[0].height());
            return Ok((PictureSize::new(format, options, setup.threads, cells, frames, 0.0, memory)?, None));
        };
        let reaches = Vec::from_iter(self.fits.iter().map(CameraFit::reach));
        let layout = Layout::new(options, figure, windows, &reaches)?;
        let (mut painting, items) = layout.drawing_bytes(windows.len());
        if options.figure.is_diagram {
            painting += windows.iter().map(|window| window.width().to_f64() * window.height().to_f64()).sum::<f64>();
        }
        // To the encoder, a figure is a picture whose tiles are single pixels.
        let [width, height] = [layout.whole.width, layout.whole.height].map(|pixels| Count::from(pixels as u64));
        let options = options.clone().with_scale(Scale::pixels_per_cell(1));
        let size = PictureSize::new(format, &options, setup.threads, (&width, &height), frames, items, memory)?;
        memory.resize(memory.bytes() + painting + if format.is_vector { 0.0 } else { items })?;
        Ok((size, Some(layout)))
    }
}
