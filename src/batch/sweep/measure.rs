//! Taking the measures of a run: those of its start, of its frames, and of its last state.

use super::entropy::{block_entropy, is_filled};
use super::layout::{Layout, Measure};
use super::row::{Frame, SweepRow};
use crate::analysis::{Kind, count_objects, identify};
use crate::base::geometry::Window;
use crate::base::geometry::transform::SAME;
use crate::base::{Budget, Buffer, Cause, Count, Error, Reservation, Result};
use crate::pattern::store::Cells;
use crate::pattern::store::tree::{Operand, combine};
use crate::simulation::{Outline, Simulation, Snapshot, View};

/// The most frames in the series of one run. A run's rows are kept, stored and sent together, so that a run is either
/// finished or not.
const MAX_FRAMES: u64 = 1 << 20;

/// A frame whose counts fit 64 bits takes about this many bytes of memory, and fewer in a journal.
const FRAME_BYTES: f64 = 200.0;

/// The frames of one run take no more bytes than this, so that they fit a line of a journal.
const MAX_SERIES_BYTES: f64 = 240e6;

/// Two generations are compared in bands of about this many cells.
const BAND_CELLS: i64 = 1 << 16;

/// Refuses a series of more frames than a run may have.
pub(super) fn check_series(frames: &Count) -> Result<()> {
    if *frames <= MAX_FRAMES.into() {
        return Ok(());
    }
    let message = format!("a series can have at most {MAX_FRAMES} frames for each run, not {frames}");
    Err(Error::limit(message).because(Cause::TooManyFrames))
}

/// Fills in the measures of the start, looking `limit` generations ahead.
pub(super) fn measure_start(layout: &Layout, start: &Simulation, limit: &Count, row: &mut SweepRow) -> Result<()> {
    if !layout.measures.iter().any(|measure| measure.is_of_start()) {
        return Ok(());
    }
    let identity = if row.is_left_to_chance() { None } else { Some(identify(start, limit)?) };
    let identity = identity.as_ref();
    if layout.has(Measure::Kind) {
        row.kind = Some(identity.map_or(Kind::Unknown, |identity| identity.kind()).to_string());
    }
    if layout.has(Measure::Speed) {
        row.speed = identity.and_then(|identity| identity.speed());
    }
    if layout.has(Measure::Apgcode) {
        row.apgcode = identity.and_then(|identity| identity.apgcode()).map(str::to_owned);
    }
    Ok(())
}

/// The objects of the state at which a run has ended, commonest first. Their periods may be up to `limit`.
pub(super) fn ash(last: &Simulation, limit: &Count) -> Result<String> {
    let counts = count_objects(last, limit)?;
    Ok(Vec::from_iter(counts.iter().map(|object| format!("{}*{}", object.apgcode(), object.count()))).join(" "))
}

/// Measures the last frame of a run, or every frame of a series.
pub(super) struct Recorder<'a> {
    layout: &'a Layout,
    frames: Vec<Frame>,
    memory: Reservation,
}

impl<'a> Recorder<'a> {
    /// `None` unless the layout needs more of a frame than the last one's population.
    pub fn new(layout: &'a Layout, budget: &Budget) -> Option<Self> {
        let is_needed =
            layout.is_series || layout.has_changes || layout.has(Measure::Activity) || layout.has(Measure::Entropy);
        is_needed.then(|| Self { layout, frames: Vec::new(), memory: budget.reservation() })
    }

    pub fn fill(mut self, row: &mut SweepRow) {
        if let Some(last) = self.frames.pop() {
            row.set_frame(last);
        }
        row.earlier_frames = self.frames;
    }

    fn make_room_for(&mut self, frame: &Frame) -> Result<()> {
        let counts = [&frame.generation, &frame.population].into_iter().chain(&frame.births).chain(&frame.deaths);
        let further_digits: u64 = counts.map(|count| count.0.bits().saturating_sub(64) / 3).sum();
        let bytes = self.memory.bytes() + FRAME_BYTES + further_digits as f64;
        if bytes > MAX_SERIES_BYTES {
            let message = format!("the counts are too long for a series of more than {} frames", self.frames.len());
            return Err(Error::limit(message).because(Cause::TooManyFrames));
        }
        self.memory.resize(bytes)
    }
}

impl View for Recorder<'_> {
    fn begin(&mut self, _start: &Snapshot<'_>, outline: &Outline) -> Result<()> {
        check_series(&outline.frames)
    }

    fn show(&mut self, snapshot: &Snapshot<'_>) -> Result<()> {
        let changes = snapshot.changes().filter(|_| self.layout.has_changes);
        let frame = Frame {
            generation: snapshot.generation().clone(),
            population: snapshot.population(),
            births: changes.map(|changes| changes.births.clone()),
            deaths: changes.map(|changes| changes.deaths.clone()),
            activity: if self.layout.has(Measure::Activity) { activity(snapshot)? } else { None },
            entropy: if self.layout.has(Measure::Entropy) { entropy(snapshot)? } else { None },
        };
        self.make_room_for(&frame)?;
        self.frames.push(frame);
        Ok(())
    }

    fn wants_every_frame(&self) -> bool {
        self.layout.is_series
    }

    fn wants_changes(&self) -> bool {
        self.layout.has_changes || self.layout.has(Measure::Activity)
    }
}

/// `None` on an infinite board, and at the start of a run.
fn activity(frame: &Snapshot<'_>) -> Result<Option<f64>> {
    let universe = &frame.scene.universe;
    let (Some(board), Some(changes), Some(previous)) = (universe.board.finite_area(), frame.changes(), frame.previous)
    else {
        return Ok(None);
    };
    // With more than two states, a cell can change without being born or dying.
    let changed = if universe.rule.states() == 2 {
        &changes.births + &changes.deaths
    } else {
        differences(frame.cells, previous, &board.into(), frame.resources.budget())?
    };
    Ok(Some(changed.to_f64() / board.cells()))
}

/// How many cells of a board have another state `now` than `before`.
fn differences(now: &dyn Cells, before: &dyn Cells, board: &Window, budget: &Budget) -> Result<Count> {
    // Trees are slow to build, but their cost does not depend on the size of the board.
    if !is_filled(board, now) {
        return Ok(combine(now, Operand::Cells(before), &|a, b| u8::from(a != b), SAME, budget)?.population());
    }
    let mut count = 0;
    for band in board.bands(BAND_CELLS / board.width + 1) {
        let states_of = |cells: &dyn Cells| {
            let mut states = Buffer::filled(budget, band.rect().cells(), 0)?;
            cells.paint(&band, &mut states);
            Ok::<_, Error>(states)
        };
        count += states_of(now)?.iter().zip(states_of(before)?.iter()).filter(|(a, b)| a != b).count() as u64;
    }
    Ok(count.into())
}

/// `None` on an infinite board, and on one that is too narrow for a block.
fn entropy(frame: &Snapshot<'_>) -> Result<Option<f64>> {
    let universe = &frame.scene.universe;
    let board = universe.board.finite_area().filter(|board| board.width() > 1 && board.height() > 1);
    let bits = board.map(|board| block_entropy(frame.cells, &board.into(), universe.rule.states(), frame.resources));
    Ok(bits.transpose()?.map(|bits| bits / 4.0))
}
