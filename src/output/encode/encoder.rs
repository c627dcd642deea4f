//! What a picture format has to provide, and what it is given.

use std::sync::Arc;
use std::time::Duration;

use num_integer::Integer;

use crate::base::{Count, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{Figure, Label};
use crate::output::render::{Canvas, Layout, Palette, Scale};
use crate::output::sink::DynSink;
use crate::simulation::Scene;

/// A picture format. Frames are encoded on any thread, and then appended in order.
pub(in crate::output) trait Encoder: Sized + Send + 'static {
    /// An encoded frame.
    type Packet: Send;

    /// The format's name in messages.
    const NAME: &'static str;
    /// The most pixels that a side may have.
    const LONGEST_SIDE: u64 = i32::MAX as u64;
    /// Whether the scale is the user's to choose.
    const IS_SCALED: bool = true;
    /// Whether [`Frame::population`] is wanted.
    const COUNTS_CELLS: bool = false;

    /// Whether a figure comes as [`Frame::figure`], and not as pixels.
    const IS_VECTOR: bool = false;
    /// Whether it lays out [`RenderSettings::label`] itself, and so takes no strips.
    const WRITES_LABEL: bool = false;
    /// Whether all frames last as long, so that one is held by repeating it.
    const REPEATS_FRAMES: bool = false;

    /// The options as the format uses them, unless it must refuse some.
    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(options)
    }

    /// The scale for a window of this many cells.
    fn scale(asked: Option<&Scale>, width: &Count, height: &Count) -> Scale {
        asked.cloned().unwrap_or_else(|| Scale::suiting(width, height))
    }

    /// About the most memory that encoding one frame takes.
    fn working_bytes(tiles: f64, pixels: f64) -> f64 {
        2.0 * tiles + pixels / 8.0
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self>;

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Self::Packet>;

    fn append(&mut self, packet: Self::Packet, sink: &mut DynSink<'_>) -> Result<()>;

    /// Ends the file after this many frames, which may be fewer than were planned.
    fn close(self, _settings: &RenderSettings, _frames: u64, _sink: &mut DynSink<'_>) -> Result<()> {
        Ok(())
    }
}

/// What all frames of a picture share.
pub(in crate::output) struct RenderSettings {
    pub layout: Layout,
    pub palette: Palette,
    /// Cells along a tile's side.
    pub span: Count,
    /// Whether the tiles are the pixels of a figure, and not cells.
    pub is_figure: bool,
    pub label: Option<Label>,
    pub delay: Duration,
    /// How much longer the first and the last frame last.
    pub hold: [Duration; 2],
    pub scene: Scene,
    /// The number of frames planned.
    pub frames: u64,
    /// Whether those frames are one period, so that the first can follow the last.
    pub is_loop: bool,
    /// For a format whose encoder has threads of its own.
    pub threads: usize,
}

#[derive(Clone)]
pub(in crate::output) struct Frame {
    /// Counted from 0.
    pub number: u64,
    pub canvas: Arc<Canvas>,
    pub previous: Option<Arc<Canvas>>,
    pub generation: Count,
    pub population: Count,
    /// How much longer it lasts than the others.
    pub hold: Duration,
    /// In place of the canvas.
    pub figure: Option<Arc<Figure>>,
}

impl RenderSettings {
    /// What it takes to make the run again: `B3/S23:T30,20, seed 7`.
    pub fn description(&self) -> String {
        let seed = self.scene.notes.seed.map(|seed| format!(", seed {seed}"));
        format!("{}{}", self.scene.universe.name(), seed.unwrap_or_default())
    }

    /// The pattern's name, or failing that the rule's.
    pub fn title(&self) -> String {
        self.scene.notes.name.clone().unwrap_or_else(|| self.scene.universe.rule.name())
    }

    /// The seconds of a frame as a fraction of two 16-bit numbers. It is exact for whole
    /// milliseconds up to a minute, and for whole frames a second.
    pub fn delay_fraction(&self, hold: Duration) -> (u16, u16) {
        let seconds = (self.delay + hold).as_secs_f64();
        let error = |parts: &f64| ((seconds * parts).round() / parts - seconds).abs();
        let candidates = [1.0, 100.0, 1000.0, (1.0 / seconds).round(), 30_000.0];
        let fits = |parts: &f64| (1.0..=65_535.0).contains(parts) && seconds * parts <= 65_535.0;
        let parts = candidates.into_iter().filter(fits).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(1.0);
        let (numerator, denominator) = (((seconds * parts).round() as u16).max(1), parts as u16);
        let common = numerator.gcd(&denominator);
        (numerator / common, denominator / common)
    }
}
