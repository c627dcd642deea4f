//! The second stage of a picture: painting the frames as the plan says, and passing them to the encoder.

use std::sync::Arc;
use std::time::Duration;

use super::encoder::{Frame, Records, RenderSettings};
use super::format::PictureFormat;
use super::pipeline::FrameWriter;
use super::record::record;
use super::size::PictureSize;
use super::survey::{PicturePlan, PictureSetup};
use crate::base::geometry::Position;
use crate::base::{Count, Reservation, Result};
use crate::output::options::Hold;
use crate::output::render::figure::{Composer, FigureSurvey, Layout, PixelBackEnd, Subject};
use crate::output::render::{Canvas, Painter, Palette, Viewport};
use crate::output::sink::DynSink;
use crate::pattern::Pattern;
use crate::simulation::{End, Snapshot};

/// A picture file that is being written.
pub(super) struct Drawing {
    format: PictureFormat,
    renderer: Renderer,
    writer: FrameWriter,
    is_still: bool,
    hold: Hold,
    frames_shown: u64,
    /// The canvas of the frame last written, against which a format finds what has changed.
    previous: Option<Arc<Canvas>>,
    /// The latest frame, if it is kept back until it is known whether it is the last. A still writes only the last
    /// frame, and an animation may show it for longer. Counting frames would not tell, since a run can be cut short.
    waiting: Option<Frame>,
    _memory: Reservation,
}

impl Drawing {
    /// Starts the file. The `first` frame supplies the rule, the board and the notes; it must still be added.
    pub fn open(plan: PicturePlan, first: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<Self> {
        let PicturePlan { setup, viewports, size, figure, loop_ends, memory } = plan;
        let (mut renderer, palette) = Renderer::new(&setup, viewports, &size, figure);
        for (run, ((subject, loop_end), first)) in
            setup.subjects.iter().zip(loop_ends).zip(first.and_others()).enumerate()
        {
            renderer.paint_earlier_periods(run, subject, &loop_end, first);
        }
        let options = setup.options();
        let settings = RenderSettings {
            raster: size.raster.clone(),
            palette,
            span: size.scale.span.clone(),
            is_figure: matches!(renderer, Renderer::Figure(..)),
            label: setup.label.clone(),
            delay: options.delay,
            hold: options.hold,
            scene: first.scene.clone(),
            frames: setup.frames_encoded(),
            is_loop: matches!(setup.subjects[0].end, End::Loop { .. }),
            threads: setup.threads,
        };
        Ok(Self {
            format: setup.format,
            renderer,
            writer: FrameWriter::open(setup.format, settings, &size, sink)?,
            is_still: setup.is_still,
            hold: options.hold,
            frames_shown: 0,
            previous: None,
            waiting: None,
            _memory: memory,
        })
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (usize, usize) {
        let raster = &self.writer.settings().raster;
        (raster.width(), raster.height())
    }

    /// Paints the next frame.
    pub fn add(&mut self, snapshot: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        // The frame that was waiting has turned out not to be the last.
        if let Some(earlier) = self.waiting.take()
            && !self.is_still
        {
            self.write(earlier, sink)?;
        }
        let (canvas, corner) = match &mut self.renderer {
            Renderer::Plain(painter) => (painter.paint(snapshot), painter.sampler.corner().clone()),
            Renderer::Figure(composer, _) => {
                composer.add(snapshot);
                (Arc::default(), Position::default())
            }
        };
        let has_record = match self.format.records {
            Records::None => false,
            Records::FirstFrame => self.frames_shown == 0,
            Records::EachFrame => true,
        };
        let frame = Frame {
            record: has_record.then(|| record(self.writer.settings(), snapshot, &canvas, &corner)),
            number: self.frames_shown,
            canvas,
            previous: None,
            generation: snapshot.generation.clone(),
            population: if self.format.counts_cells { population_of_all(snapshot) } else { Count::ZERO },
            hold: if self.frames_shown == 0 { self.hold.first } else { Duration::ZERO },
            changes: snapshot.changes.cloned(),
            figure: None,
        };
        self.frames_shown += 1;
        if self.is_still || !self.hold.last.is_zero() {
            self.waiting = Some(frame);
            return Ok(());
        }
        self.write(frame, sink)
    }

    /// Writes the last frame, if it is still waiting, and ends the file.
    pub fn close(mut self, sink: &mut DynSink<'_>) -> Result<()> {
        if let Some(last) = self.waiting.take() {
            self.write(Frame { hold: last.hold.saturating_add(self.hold.last), ..last }, sink)?;
        }
        self.writer.close(sink)
    }

    /// Passes the latest frame to the encoder. A figure is put together only here, since a still writes one frame of many.
    fn write(&mut self, mut frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        match &mut self.renderer {
            Renderer::Figure(composer, _) if self.format.is_vector => frame.figure = Some(Arc::new(composer.figure())),
            Renderer::Figure(composer, pixels) => {
                frame.canvas = Arc::new(pixels.draw(&composer.figure(), composer.palette()))
            }
            Renderer::Plain(_) => {}
        }
        frame.previous = self.previous.replace(frame.canvas.clone());
        self.writer.add(frame, sink)
    }
}

/// The live cells of all the runs in a picture.
fn population_of_all(frame: &Snapshot<'_>) -> Count {
    frame.and_others().fold(Count::ZERO, |all, frame| &all + &frame.population())
}

/// What turns snapshots into frames.
enum Renderer {
    Plain(Box<Painter>),
    Figure(Box<Composer>, PixelBackEnd),
}

impl Renderer {
    /// The renderer of a picture, and its colours. If the format can be read back, each state of a plain picture gets its own.
    fn new(
        setup: &PictureSetup,
        mut viewports: Vec<Viewport>,
        size: &PictureSize,
        figure: Option<(FigureSurvey, Layout)>,
    ) -> (Self, Palette) {
        if let Some((survey, layout)) = figure {
            let composer = Composer::new(&setup.subjects, viewports, layout, survey);
            let palette = composer.palette().clone();
            return (
                Self::Figure(
                    Box::new(composer),
                    PixelBackEnd::new(size.raster.width(), size.raster.height(), !setup.format.reads_tiles),
                ),
                palette,
            );
        }
        let rule = &*setup.subjects[0].scene.universe.rule;
        let mut palette = Palette::new(rule, setup.options(), size.scale.is_zoomed_out(), size.raster.grid);
        if setup.format.records != Records::None {
            palette = palette.with_distinct_states(rule.states());
        }
        let painter = Painter::new(viewports.swap_remove(0), &size.raster, size.scale.span.clone(), &palette);
        (Self::Plain(Box::new(painter)), palette)
    }

    /// Gives the first frame of a run's loop the colours that it has in every later period, by painting the end of the
    /// loop before it and throwing the result away. A short loop is painted several times over, until the colouring has
    /// as many frames as it remembers.
    fn paint_earlier_periods(&mut self, run: usize, subject: &Subject, loop_end: &[Pattern], first: &Snapshot<'_>) {
        let (End::Loop { displacement, .. }, 1..) = (&subject.end, loop_end.len()) else { return };
        // It takes one frame more than the colouring remembers, because the very first has no past.
        let periods = (subject.options.coloring.frames_remembered() + 1).div_ceil(loop_end.len() as u64);
        for _ in 0..periods {
            for pattern in loop_end {
                let frame = Snapshot { generation: pattern.generation(), cells: pattern, changes: None, ..*first };
                match self {
                    Self::Plain(painter) => drop(painter.paint(&frame)),
                    Self::Figure(composer, _) => composer.remember(run, &frame),
                }
            }
            match self {
                Self::Plain(painter) => painter.sampler.rewind(*displacement),
                Self::Figure(composer, _) => composer.rewind(run, *displacement),
            }
        }
    }
}
