//! The picture formats, and the view that drives them all.

mod encoder;
mod ffmpeg;
mod files;
mod gif;
mod html;
mod markup;
mod npy;
mod pipeline;
mod plan;
mod png;
mod reel;
mod svg;
mod terminal;
mod y4m;

pub(super) use self::ffmpeg::{Mp4, Video, Webm};
pub(super) use self::gif::Gif;
pub(super) use self::html::Html;
pub(super) use self::npy::Npy;
pub(super) use self::png::{Apng, Png};
pub(super) use self::svg::Svg;
pub(super) use self::terminal::Terminal;
pub(super) use self::y4m::Y4m;

use std::sync::Arc;

use self::encoder::{Encoder, Frame, Look};
use self::plan::Plan;
use self::reel::Reel;
use super::View;
use super::destination::Destination;
use super::options::OutputOptions;
use super::picture::{Canvas, Painter, Palette, Survey};
use crate::count::Count;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::snapshot::{Scene, Snapshot};

/// The frames that a picture is made from.
#[derive(Clone, Copy)]
pub(super) struct Footage {
    /// How many it will be shown.
    pub frames: u64,
    /// Whether all but the last are only there to give it a past.
    pub is_still: bool,
}

/// Paints a run's frames and writes them in the format `E`.
pub(super) struct Film<E: Encoder> {
    destination: Destination,
    options: OutputOptions,
    footage: Footage,
    survey: Survey,
    previewed: u64,
    /// The last frames of a loop, which are the past of its first.
    loop_end: Vec<Pattern>,
    /// Starts with the first frame, when the size is known.
    rolling: Option<Rolling<E>>,
}

struct Rolling<E: Encoder> {
    painter: Painter,
    reel: Reel<E>,
    /// The number and canvas of the frame last added to the reel.
    previous: Option<(u64, Arc<Canvas>)>,
    /// A still's frame, unless another follows.
    held: Option<Frame>,
}

impl<E: Encoder> Film<E> {
    pub fn new(destination: Destination, options: OutputOptions, scene: &Scene, footage: Footage) -> Result<Self> {
        E::check(&options)?;
        let survey = Survey::new(scene, &options);
        let film = Self { destination, options, footage, survey, previewed: 0, loop_end: Vec::new(), rolling: None };
        film.check_size()?;
        Ok(film)
    }

    /// Refuses a picture that is too large already, however the run goes on.
    fn check_size(&self) -> Result<()> {
        let window = self.survey.least_window();
        Plan::new::<E>(&self.options, (window.width(), window.height()), 1).map(drop)
    }

    fn is_loop_with_past(&self) -> bool {
        self.options.cycle.is_some() && self.options.coloring.memory() > 0 && !self.footage.is_still
    }

    fn roll(&mut self, first: &Snapshot<'_>) -> Result<Rolling<E>> {
        if self.previewed == 0 && self.survey.needs_frames() {
            self.survey.add(first);
        }
        let (options, camera) = (&self.options, self.survey.camera());
        let frames = if self.footage.is_still { 1 } else { self.footage.frames };
        let plan = Plan::new::<E>(options, camera.size(), frames)?;
        let look = Look {
            layout: plan.layout.clone(),
            palette: Palette::new(first.scene, options, plan.scale.is_zoomed_out(), plan.layout.grid),
            span: plan.scale.span.clone(),
            delay: options.delay,
            scene: first.scene.clone(),
            frames,
            threads: options.threads,
        };
        let mut painter = Painter::new(camera, &look.layout, look.span.clone(), options.coloring);
        self.rehearse_loop(&mut painter, first.scene);
        Ok(Rolling { painter, reel: Reel::open(&self.destination, look, &plan)?, previous: None, held: None })
    }

    /// Gives the first frame of a loop the past that it has on every later lap.
    fn rehearse_loop(&mut self, painter: &mut Painter, scene: &Scene) {
        let end = std::mem::take(&mut self.loop_end);
        let Some(cycle) = self.options.cycle.as_ref().filter(|_| !end.is_empty()) else { return };
        // One frame more than the colouring remembers, because the very first has no past.
        for _ in 0..(self.options.coloring.memory() + 1).div_ceil(end.len() as u64) {
            for pattern in &end {
                painter.paint(&Snapshot { generation: pattern.generation(), cells: pattern.cells(), scene });
            }
            painter.rewind(cycle.displacement);
        }
    }
}

impl<E: Encoder> View for Film<E> {
    fn wants_preview(&self) -> bool {
        self.survey.needs_frames() && self.footage.frames > 1 || self.is_loop_with_past()
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.previewed += 1;
        if self.is_loop_with_past() && self.previewed + self.options.coloring.memory() >= self.footage.frames {
            self.loop_end.push(frame.to_pattern());
        }
        self.survey.add(frame);
        // Without a scale, the picture shrinks to fit as the window grows.
        if self.previewed.is_power_of_two() && self.options.scale.is_some() { self.check_size() } else { Ok(()) }
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        let rolling = match self.rolling.take() {
            Some(rolling) => rolling,
            None => self.roll(frame)?,
        };
        let Rolling { painter, reel, previous, held } = self.rolling.insert(rolling);
        let (number, before) = previous.take().map_or((0, None), |(number, canvas)| (number + 1, Some(canvas)));
        let frame = Frame {
            number,
            canvas: painter.paint(frame),
            previous: before,
            generation: frame.generation.clone(),
            population: if E::COUNTS_CELLS { frame.population() } else { Count::ZERO },
        };
        if self.footage.is_still {
            *held = Some(frame);
            return Ok(());
        }
        *previous = Some((number, frame.canvas.clone()));
        reel.add(frame)
    }

    fn finish(&mut self) -> Result<()> {
        let Some(Rolling { mut reel, held, .. }) = self.rolling.take() else { return Ok(()) };
        held.map_or(Ok(()), |frame| reel.add(frame))?;
        reel.close()
    }
}
