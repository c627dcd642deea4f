//! From a run's frames to canvases, and on to an encoder.

use std::sync::Arc;
use std::time::Duration;

use super::encoder::{Encoder, Frame, RenderSettings};
use super::frame_writer::FrameWriter;
use super::size::PictureSize;
use crate::base::{Count, Reservation, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{Composer, Label, Preview, Sizes};
use crate::output::render::{Camera, CameraFit, Canvas, Painter, Palette, Scale};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::pattern::Pattern;
use crate::simulation::{End, Snapshot};

/// A writer of the format `E`.
pub(in crate::output) fn start<E: Encoder>(setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
    let WriterSetup { scene, resources, end, frames, is_still, .. } = setup;
    let mut options = E::adapt(setup.options.clone())?;
    options.figure.sheet.take_if(|_| !is_still);
    let mut label = None;
    if E::WRITES_LABEL {
        label = setup.options.figure.label.as_ref().map(|template| Label::new(template, scene)).transpose()?;
        (options.figure.label, options.figure.has_plot) = (None, false);
    }
    let is_figure = options.figure.needs_composer() || options.camera == Camera::Zoom;
    let figure =
        is_figure.then(|| Preview::new(&options, scene, resources.budget(), frames, E::IS_VECTOR)).transpose()?;
    let (fit, memory) = (CameraFit::new(scene, end, &options), resources.budget().reservation());
    let shows_all = !is_still || options.figure.sheet.is_some();
    let needs_earlier_periods = matches!(end, End::Loop { .. }) && options.coloring.memory() > 0 && shows_all;
    let mut animation = Animation::<E> {
        options,
        end: end.clone(),
        threads: resources.threads(),
        frames,
        is_still,
        fit,
        previewed: 0,
        figure,
        label,
        loop_end: needs_earlier_periods.then(Vec::new),
        drawing: None,
        memory,
    };
    animation.reserve_least()?;
    Ok(Box::new(animation))
}

struct Animation<E: Encoder> {
    options: OutputOptions,
    threads: usize,
    /// These three are as in [`WriterSetup`].
    end: End,
    frames: u64,
    is_still: bool,
    fit: CameraFit,
    previewed: u64,
    /// Until the drawing starts, if it is a figure.
    figure: Option<Preview>,
    /// If the format writes it.
    label: Option<Label>,
    /// The last frames of a loop, if the colouring of its first frame depends on them.
    loop_end: Option<Vec<Pattern>>,
    /// Starts with the first frame, when the size is known.
    drawing: Option<Drawing<E>>,
    memory: Reservation,
}

struct Drawing<E: Encoder> {
    renderer: Renderer,
    writer: FrameWriter<E>,
    /// The frames shown so far.
    shown: u64,
    /// The canvas of the frame last written.
    previous: Option<Arc<Canvas>>,
    /// The latest frame, while it may be the last: a still has only that one, and an animation may hold it.
    held: Option<Frame>,
}

enum Renderer {
    Cells(Box<Painter>),
    Figure(Box<Composer>),
}

impl<E: Encoder> Drawing<E> {
    /// A figure gets its pixels only here, since a still writes one frame of many.
    fn write(&mut self, mut frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        if let (Renderer::Figure(composer), Some(figure)) = (&self.renderer, frame.figure.take_if(|_| !E::IS_VECTOR)) {
            frame.canvas = figure.draw(&composer.palette).into();
        }
        frame.previous = self.previous.replace(frame.canvas.clone());
        self.writer.add(frame, sink)
    }
}

impl<E: Encoder> Animation<E> {
    /// Reserves the memory for the smallest picture that the run can still give, or refuses it as too large.
    fn reserve_least(&mut self) -> Result<()> {
        let window = self.fit.least_window();
        self.plan((window.width(), window.height()), 1).map(drop)
    }

    /// Checks the size of this many frames of a window, and reserves their memory.
    fn plan(&mut self, window: (&Count, &Count), frames: u64) -> Result<(PictureSize, Option<Sizes>)> {
        let Some(preview) = &self.figure else {
            return Ok((PictureSize::new::<E>(&self.options, self.threads, window, frames, &mut self.memory)?, None));
        };
        let sizes = Sizes::new(&self.options, preview, window, self.frames, self.is_still)?;
        let [width, height] = [sizes.whole.0, sizes.whole.1].map(|pixels| Count::from(pixels as u64));
        let of_pixels = self.options.clone().with_scale(Scale::pixels_per_cell(1));
        let size = PictureSize::new::<E>(&of_pixels, self.threads, (&width, &height), frames, &mut self.memory)?;
        self.memory.resize(self.memory.bytes() + sizes.drawing_bytes(self.options.figure.shape, E::IS_VECTOR))?;
        Ok((size, Some(sizes)))
    }

    fn start_drawing(&mut self, first: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<Drawing<E>> {
        if self.previewed == 0 && self.fit.needs_frames() {
            self.fit.add(first);
        }
        if let Some(figure) = self.figure.as_mut().filter(|_| self.previewed == 0) {
            figure.add(first, true)?;
        }
        let (camera, frames) = (self.fit.camera(), if self.is_still { 1 } else { self.frames });
        let (size, sizes) = self.plan(camera.size(), frames)?;
        let (options, span) = (&self.options, size.scale.span.clone());
        let (mut renderer, palette) = match sizes.zip(self.figure.take()) {
            Some((sizes, preview)) => {
                let composer = Composer::new(options, first.scene, sizes, camera, preview);
                let palette = composer.palette.clone();
                (Renderer::Figure(composer.into()), palette)
            }
            None => {
                let palette =
                    Palette::new(&*first.scene.universe.rule, options, size.scale.is_zoomed_out(), size.layout.grid);
                (Renderer::Cells(Painter::new(camera, &size.layout, span.clone(), &palette).into()), palette)
            }
        };
        let settings = RenderSettings {
            layout: size.layout.clone(),
            palette,
            span,
            is_figure: matches!(renderer, Renderer::Figure(_)),
            label: self.label.take(),
            delay: options.delay,
            hold: options.figure.hold,
            scene: first.scene.clone(),
            frames,
            threads: self.threads,
            is_loop: matches!(self.end, End::Loop { .. }),
        };
        self.paint_earlier_periods(&mut renderer, first);
        Ok(Drawing {
            renderer,
            writer: FrameWriter::open(settings, &size, sink)?,
            shown: 0,
            previous: None,
            held: None,
        })
    }

    /// Gives the first frame of a loop the colours that it has in every later period.
    fn paint_earlier_periods(&mut self, renderer: &mut Renderer, first: &Snapshot<'_>) {
        let (Some(end), End::Loop { displacement, .. }) = (self.loop_end.take(), &self.end) else { return };
        // One frame more than the colouring remembers, because the very first has no past.
        for _ in 0..(self.options.coloring.memory() + 1).div_ceil(end.len().max(1) as u64) {
            for pattern in &end {
                let frame = Snapshot { generation: pattern.generation(), cells: pattern, changes: None, ..*first };
                match renderer {
                    Renderer::Cells(painter) => drop(painter.paint(&frame)),
                    Renderer::Figure(composer) => drop(composer.paint(&frame)),
                }
            }
            match renderer {
                Renderer::Cells(painter) => painter.sampler.rewind(*displacement),
                Renderer::Figure(composer) => composer.painter.sampler.rewind(*displacement),
            }
        }
    }
}

impl<E: Encoder> FormatWriter for Animation<E> {
    fn wants_preview(&self) -> bool {
        (self.fit.needs_frames() || self.figure.as_ref().is_some_and(Preview::needs_frames)) && self.frames > 1
            || self.loop_end.is_some()
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.previewed += 1;
        let colors_last = self.previewed + self.options.coloring.memory() >= self.frames;
        if let Some(end) = self.loop_end.as_mut().filter(|_| colors_last) {
            end.push(frame.copy()?);
        }
        // A still with a plot is shown every frame, but fitted to those that colour the last.
        let is_shown = !self.is_still || self.options.figure.sheet.is_some() || colors_last;
        self.figure.iter_mut().try_for_each(|figure| figure.add(frame, is_shown))?;
        if is_shown {
            self.fit.add(frame);
        }
        // Without a scale, the picture shrinks to fit as the window grows.
        if self.previewed.is_power_of_two() && self.options.scale.is_some() { self.reserve_least() } else { Ok(()) }
    }

    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let drawing = match self.drawing.take() {
            Some(drawing) => drawing,
            None => self.start_drawing(frame, sink)?,
        };
        let drawing = self.drawing.insert(drawing);
        if let Some(earlier) = drawing.held.take().filter(|_| !self.is_still) {
            drawing.write(earlier, sink)?;
        }
        let (canvas, figure) = match &mut drawing.renderer {
            Renderer::Cells(painter) => (painter.paint(frame), None),
            Renderer::Figure(composer) => (Arc::default(), Some(composer.compose(frame))),
        };
        let [first_hold, last_hold] = self.options.figure.hold;
        let frame = Frame {
            number: drawing.shown,
            canvas,
            previous: None,
            generation: frame.generation.clone(),
            population: if E::COUNTS_CELLS { frame.population() } else { Count::ZERO },
            hold: if drawing.shown == 0 { first_hold } else { Duration::ZERO },
            figure,
        };
        drawing.shown += 1;
        if self.is_still || !last_hold.is_zero() {
            drawing.held = Some(frame);
            return Ok(());
        }
        drawing.write(frame, sink)
    }

    fn finish(&mut self, sink: &mut DynSink<'_>) -> Result<()> {
        let Some(mut drawing) = self.drawing.take() else { return Ok(()) };
        if let Some(frame) = drawing.held.take() {
            drawing.write(Frame { hold: frame.hold.saturating_add(self.options.figure.hold[1]), ..frame }, sink)?;
        }
        drawing.writer.close(sink)
    }
}
