//! What the first rank asks of a band during a run, and how a band answers.

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{cast_slice, pod_read_unaligned};
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use super::band::{Band, Division, read_rows, rows_from_bytes};
use super::world::World;
use crate::base::geometry::{Position, Rect};
use crate::base::{Count, Result};
use crate::batch::journal::settings::Settings;
use crate::pattern::store::Zoom;
use crate::simulation::Simulation;

#[derive(Serialize, Deserialize)]
pub(super) enum Query {
    /// The rows themselves follow.
    Load(RectMessage),
    Advance(u64),
    Read(Question),
    End,
}

/// All places are the board's.
#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    /// Answered with a `u64`.
    Population,
    /// Answered with an [`RectMessage`], or with nothing.
    Bounds,
    /// Answered with the bytes of a raster.
    Rows(RectMessage),
    /// A [`Zoom`], with its large numbers as bytes. Answered with the `u64` index of the first pixel
    /// that is lit, and the `f32` shares from there to the last.
    Shade { x: Vec<u8>, y: Vec<u8>, span: Vec<u8>, width: usize, height: usize },
}

/// Left, top, right and bottom.
pub(super) type RectMessage = [i64; 4];

pub(super) fn to_area(rect: Rect) -> RectMessage {
    [rect.left, rect.top, rect.right, rect.bottom]
}

pub(super) fn to_rect([left, top, right, bottom]: RectMessage) -> Rect {
    Rect { left, top, right, bottom }
}

impl Question {
    pub fn shade(zoom: &Zoom) -> Self {
        let (x, y) = (zoom.corner.x.to_signed_bytes_le(), zoom.corner.y.to_signed_bytes_le());
        Self::Shade { x, y, span: zoom.span.0.to_bytes_le(), width: zoom.width, height: zoom.height }
    }

    pub fn answer(&self, band: &Band) -> Vec<u8> {
        let (cells, offset) = (band.cells(), band.offset());
        match self {
            Self::Population => cells.population().at_most(u64::MAX).to_ne_bytes().into(),
            Self::Bounds => {
                let live = cells.bounds().and_then(|bounds| bounds.to_window()?.seen_from(&offset.into()));
                live.map(|live| cast_slice(&to_area(live)).to_vec()).unwrap_or_default()
            }
            Self::Rows(area) => {
                let area = to_rect(*area);
                read_rows(cells, Rect::new(area.corner() + offset, area.width(), area.height()), band.states)
                    .bytes()
                    .into()
            }
            Self::Shade { x, y, span, width, height } => {
                let corner = Position { x: BigInt::from_signed_bytes_le(x), y: BigInt::from_signed_bytes_le(y) };
                let span = Count(num_bigint::BigUint::from_bytes_le(span));
                let mut shares = vec![0.0; width * height];
                cells.shade(&Zoom { corner: corner.plus(offset), span, width: *width, height: *height }, &mut shares);
                let first = shares.iter().position(|share| *share > 0.0).unwrap_or(0);
                let last = shares.iter().rposition(|share| *share > 0.0).map_or(0, |last| last + 1);
                [&(first as u64).to_ne_bytes(), cast_slice(&shares[first..last])].concat()
            }
        }
    }
}

/// The pixels in an answer to [`Question::Shade`], each with its index.
pub(super) fn read_shares(answer: &[u8]) -> impl Iterator<Item = (usize, f32)> {
    let (first, shares) = answer.split_at(size_of::<u64>());
    (pod_read_unaligned::<u64>(first) as usize..).zip(shares.chunks(size_of::<f32>()).map(pod_read_unaligned))
}

/// Holds a band for the first rank until the run ends. `prepared` is a simulation that has not begun,
/// or what went wrong, which the first rank reports once for all.
pub(crate) fn follow_run(world: World, division: &Division, prepared: Result<Simulation>) -> Result<()> {
    let band = prepared.and_then(|whole| Band::new(world, division, whole.job(), whole.snapshot().cells));
    world.send(0, &band.as_ref().err().map(ToString::to_string));
    let Ok(mut band) = band else { return world.receive::<Query>(0).map(drop) };
    loop {
        match world.receive(0)? {
            Query::Load(area) => {
                let area = to_rect(area);
                band.load(&rows_from_bytes(area, band.states, &world.receive_bytes(0)), area);
            }
            Query::Advance(generations) => band.advance(generations),
            Query::Read(question) => world.send_bytes(0, &question.answer(&band)),
            Query::End => return Ok(()),
        }
    }
}

/// The ranks have the same settings, so this holds only what the others cannot work out from those.
#[derive(Serialize, Deserialize)]
pub(super) enum RankTask {
    Sweep { seed: Option<u64>, settings: Settings },
    Census { seed: Option<u64>, soups: Range<u64> },
    Run(RunStart),
    Leave,
}

/// How a run starts. Only the first rank reads the pattern.
#[derive(Serialize, Deserialize)]
pub(super) struct RunStart {
    pub division: Division,
    /// The rule's name and the pattern's folder, in which its file may lie.
    pub rule: (String, Option<PathBuf>),
    /// The seed of a random start. Any other start is sent as rows.
    pub seed: Option<u64>,
}
