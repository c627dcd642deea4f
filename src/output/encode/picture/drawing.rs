//! The second stage of a picture: painting the frames as the plan says, and passing them to the encoder.

use std::sync::Arc;
use std::time::Duration;

use super::encoder::{Encoder, Frame, Records, RenderSettings};
use super::pipeline::FrameWriter;
use super::record::record;
use super::survey::{PicturePlan, PictureSetup};
use crate::base::geometry::{Point, Position};
use crate::base::{Count, Reservation, Result};
use crate::output::options::Hold;
use crate::output::render::figure::Composer;
use crate::output::render::{Canvas, Painter, Palette};
use crate::output::sink::DynSink;
use crate::pattern::Pattern;
use crate::simulation::{End, Snapshot};

/// A picture file that is being written in the format `E`.
pub(super) struct Drawing<E: Encoder> {
    renderer: Renderer,
    writer: FrameWriter<E>,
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

impl<E: Encoder> Drawing<E> {
    /// Starts the file. The `first` frame supplies the rule, the board and the notes; it must still be added.
    pub fn open(plan: PicturePlan, first: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<Self> {
        let PicturePlan { setup, viewport, size, figure, loop_end, memory } = plan;
        let frames = setup.frames_encoded();
        let PictureSetup { options, label, threads, end, is_still, .. } = setup;
        let (mut renderer, palette) = match figure {
            Some((survey, sizes)) => {
                let composer = Composer::new(&options, first.scene, sizes, viewport, survey);
                let palette = composer.palette().clone();
                (Renderer::Figure(Box::new(composer)), palette)
            }
            None => {
                let rule = &*first.scene.universe.rule;
                let mut palette = Palette::new(rule, &options, size.scale.is_zoomed_out(), size.raster.grid);
                if E::RECORDS != Records::None {
                    palette = palette.with_distinct_states(rule.states());
                }
                let painter = Painter::new(viewport, &size.raster, size.scale.span.clone(), &palette);
                (Renderer::Plain(Box::new(painter)), palette)
            }
        };
        if let End::Loop { displacement, .. } = end {
            renderer.paint_earlier_periods(&loop_end, displacement, options.coloring.frames_remembered(), first);
        }
        drop(loop_end);

        let settings = RenderSettings {
            raster: size.raster.clone(),
            palette,
            span: size.scale.span.clone(),
            is_figure: matches!(renderer, Renderer::Figure(_)),
            label,
            delay: options.delay,
            hold: options.hold,
            scene: first.scene.clone(),
            frames,
            is_loop: matches!(end, End::Loop { .. }),
            threads,
        };
        Ok(Self {
            renderer,
            writer: FrameWriter::open(settings, &size, sink)?,
            is_still,
            hold: options.hold,
            frames_shown: 0,
            previous: None,
            waiting: None,
            _memory: memory,
        })
    }

    /// Paints the next frame.
    pub fn add(&mut self, snapshot: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        // The frame that was waiting has turned out not to be the last.
        if let Some(earlier) = self.waiting.take()
            && !self.is_still
        {
            self.write(earlier, sink)?;
        }
        let (canvas, corner, figure) = match &mut self.renderer {
            Renderer::Plain(painter) => (painter.paint(snapshot), painter.sampler.corner().clone(), None),
            Renderer::Figure(composer) => (Arc::default(), Position::default(), Some(composer.compose(snapshot))),
        };
        let has_record =
            E::RECORDS == Records::EachFrame || E::RECORDS == Records::FirstFrame && self.frames_shown == 0;
        let frame = Frame {
            record: has_record.then(|| record(self.writer.settings(), snapshot, &canvas, &corner)),
            number: self.frames_shown,
            canvas,
            previous: None,
            generation: snapshot.generation.clone(),
            population: if E::COUNTS_CELLS { snapshot.population() } else { Count::ZERO },
            hold: if self.frames_shown == 0 { self.hold.first } else { Duration::ZERO },
            figure,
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

    /// Passes a frame to the encoder. A figure gets its pixels only here, since a still writes one frame of many.
    fn write(&mut self, mut frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        if !E::IS_VECTOR
            && let Renderer::Figure(composer) = &self.renderer
            && let Some(figure) = frame.figure.take()
        {
            frame.canvas = Arc::new(figure.draw(composer.palette()));
        }
        frame.previous = self.previous.replace(frame.canvas.clone());
        self.writer.add(frame, sink)
    }
}

/// What turns snapshots into frames.
enum Renderer {
    Plain(Box<Painter>),
    Figure(Box<Composer>),
}

impl Renderer {
    /// Gives the first frame of a loop the colours that it has in every later period, by painting the end of the loop
    /// before it and throwing the result away. A short loop is painted several times over, until the colouring has as
    /// many frames as it remembers.
    fn paint_earlier_periods(
        &mut self,
        loop_end: &[Pattern],
        displacement: Point,
        frames_remembered: u64,
        first: &Snapshot<'_>,
    ) {
        if loop_end.is_empty() {
            return;
        }
        // It takes one frame more than the colouring remembers, because the very first has no past.
        let periods = (frames_remembered + 1).div_ceil(loop_end.len() as u64);
        for _ in 0..periods {
            for pattern in loop_end {
                let frame = Snapshot { generation: pattern.generation(), cells: pattern, changes: None, ..*first };
                match self {
                    Self::Plain(painter) => drop(painter.paint(&frame)),
                    Self::Figure(composer) => drop(composer.paint(&frame)),
                }
            }
            match self {
                Self::Plain(painter) => painter.sampler.rewind(displacement),
                Self::Figure(composer) => composer.rewind(displacement),
            }
        }
    }
}
