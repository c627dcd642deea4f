//! What the first rank asks of the others, and how they answer.

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{cast_slice, pod_read_unaligned};
use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Serialize};

use super::band::{Band, Division, read_rows};
use crate::base::Count;
use crate::base::geometry::{Position, Rect};
use crate::batch::sweep::SweepRow;
use crate::pattern::store::Zoom;
use crate::run::Settings;

/// The work that the first rank gives the others. Every rank has the same options, so a task holds only what cannot be
/// worked out from those, such as a seed that the first rank drew.
#[derive(Serialize, Deserialize)]
pub(super) enum RankTask {
    Sweep {
        seed: Option<u64>,
        settings: Settings,
    },
    /// Answered with the counts of these soups.
    Census {
        seed: Option<u64>,
        soups: Range<u64>,
    },
    Run(RunStart),
    Leave,
}

/// What another rank tells the first during a sweep.
#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Finished(Vec<SweepRow>),
    /// The next piece of a run's file, whose bytes are attached. Each rank numbers its own files.
    File {
        number: u64,
        path: PathBuf,
        step: FileStep,
    },
    /// Answered with up to this many runs, or with `None` when there will be no more.
    Wants(usize),
    Leaves {
        interrupted: bool,
    },
}

/// What is to become of a file after a piece of it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum FileStep {
    Append,
    Commit,
    Discard,
}

/// How a run starts. Only the first rank reads the pattern.
#[derive(Serialize, Deserialize)]
pub(super) struct RunStart {
    pub division: Division,
    /// The rule's name, from which each rank makes it again.
    pub rule: String,
    /// The names of the rule's files. The bytes of each follow in a message of their own.
    pub rule_files: Vec<String>,
    /// The seed of a random start. Any other start is sent as rows.
    pub seed: Option<u64>,
    /// The seed of the run's chances, if it has any.
    pub chance_seed: Option<u64>,
    /// The number that the first generation has among the random numbers.
    pub generation: u64,
}

/// What the first rank wants of a band during a run.
#[derive(Serialize, Deserialize)]
pub(super) enum Query {
    /// Replace the rows in this area. Their bytes follow in a message of their own.
    Load(RectMessage),
    Advance(u64),
    Read(Question),
    End,
}

/// What a view wants to know of a band's cells. Places are those on the whole board, in questions and in answers.
#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    /// Answered with a `u64`.
    Population,
    /// Answered with a [`RectMessage`], or with no bytes if the band is empty.
    Bounds,
    /// Answered with the bytes of a raster.
    Rows(RectMessage),
    /// A [`Zoom`], with its large numbers as bytes. Answered with the `u64` index of the first pixel
    /// that is lit, and the `f32` shares from there to the last.
    Shade { x: Vec<u8>, y: Vec<u8>, span: Vec<u8>, width: usize, height: usize },
}

/// Left, top, right and bottom.
pub(super) type RectMessage = [i64; 4];

pub(super) fn to_message(rect: Rect) -> RectMessage {
    [rect.left, rect.top, rect.right, rect.bottom]
}

pub(super) fn to_rect([left, top, right, bottom]: RectMessage) -> Rect {
    Rect { left, top, right, bottom }
}

impl Question {
    pub fn shade(zoom: &Zoom) -> Self {
        Self::Shade {
            x: zoom.corner.x.to_signed_bytes_le(),
            y: zoom.corner.y.to_signed_bytes_le(),
            span: zoom.span.0.to_bytes_le(),
            width: zoom.width,
            height: zoom.height,
        }
    }

    pub fn answer(&self, band: &Band) -> Vec<u8> {
        let cells = band.cells();
        let offset = band.offset();
        match self {
            Self::Population => cells.population().at_most(u64::MAX).to_ne_bytes().into(),
            Self::Bounds => {
                let live = cells.bounds().and_then(|bounds| bounds.to_window()?.seen_from(&offset.into()));
                live.map(|live| cast_slice(&to_message(live)).to_vec()).unwrap_or_default()
            }
            Self::Rows(area) => {
                let area = to_rect(*area);
                let in_band = Rect::new(area.corner() + offset, area.width(), area.height());
                read_rows(cells, in_band, band.states).bytes().into()
            }
            Self::Shade { x, y, span, width, height } => {
                let corner = Position { x: BigInt::from_signed_bytes_le(x), y: BigInt::from_signed_bytes_le(y) };
                let span = Count(BigUint::from_bytes_le(span));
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
