//! Which board a run is on.

use std::sync::Arc;

use crate::base::geometry::MAX_SIDE;
use crate::base::{Cause, Error, Keyword, Result};
use crate::board::{Board, Topology, TopologyKind};
use crate::pattern::Pattern;

/// The side of a board that nobody gave a size.
const DEFAULT_SIDE: u64 = 100;

/// The board of this kind and size.
fn sized(kind: TopologyKind, width: u64, height: u64) -> Result<Topology> {
    Ok(match kind {
        TopologyKind::Plane => Topology::plane(width, height),
        TopologyKind::Torus => Topology::torus(width, height),
        TopologyKind::Klein => Topology::klein(width, height),
        TopologyKind::Cross => Topology::cross(width, height),
        TopologyKind::Sphere if width == height => Topology::sphere(width),
        TopologyKind::Sphere => {
            return Err(
                Error::usage(format!("a sphere must be square, not {width}x{height}")).because(Cause::SphereNotSquare)
            );
        }
        TopologyKind::Unbounded => Topology::unbounded(),
    })
}

/// What was asked of the board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardOptions {
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub kind: Option<TopologyKind>,
}

impl BoardOptions {
    /// The board that the options ask for, or else the pattern's `own`. Failing both, a pattern runs unbounded, and a
    /// random start on a plane of 100x100.
    pub fn resolve(&self, own: Option<&Arc<dyn Board>>, has_pattern: bool) -> Result<Arc<dyn Board>> {
        [self.width, self.height].into_iter().flatten().try_for_each(Self::check_side)?;
        let size = self.width.or(self.height).zip(self.height.or(self.width));
        let board = match (self.kind, size, own) {
            (Some(TopologyKind::Unbounded), Some(_), _) => {
                return Err(
                    Error::usage("an unbounded board has no width or height").because(Cause::SizedUnboundedBoard)
                );
            }
            (kind, Some((width, height)), _) => sized(kind.unwrap_or(TopologyKind::Plane), width, height)?,
            (kind, None, Some(own)) if kind.is_none() || kind == own.topology().map(|own| own.kind()) => {
                return Ok(own.clone());
            }
            (Some(kind), None, own) => {
                let size = own.and_then(|own| own.width().zip(own.height()));
                let (width, height) = size.unwrap_or((DEFAULT_SIDE, DEFAULT_SIDE));
                sized(kind, width, height)?
            }
            (None, None, _) if has_pattern => Topology::unbounded(),
            (None, None, _) => Topology::plane(DEFAULT_SIDE, DEFAULT_SIDE),
        };
        Ok(Arc::new(board))
    }

    pub fn has_size(&self) -> bool {
        self.width.or(self.height).is_some()
    }

    /// These options with the size of the pattern's frame.
    pub fn framing(self, pattern: Option<&Pattern>) -> Result<Self> {
        if self.has_size() || self.kind == Some(TopologyKind::Unbounded) {
            return Err(Error::usage("a framed board is finite, and has the size of the pattern's frame"));
        }
        let frame = pattern
            .and_then(Pattern::frame)
            .ok_or_else(|| Error::usage("there is no pattern with a frame to make the board"))?;
        Ok(Self { width: Some(frame.width.at_most(u64::MAX)), height: Some(frame.height.at_most(u64::MAX)), ..self })
    }

    pub fn check_side(side: u64) -> Result<()> {
        match (1..=MAX_SIDE as u64).contains(&side) {
            true => Ok(()),
            false => Err(Error::usage(format!("a board's width and height must be from 1 to 2^60, not {side}"))),
        }
    }

    /// Whether a size and a topology say all there is to say about `board`. They cannot give it a
    /// shift, an infinite side or a twist of the other edges.
    pub fn can_describe(board: &Topology) -> bool {
        let rebuilt = || sized(board.kind(), board.width()?, board.height()?).ok();
        *board == Topology::unbounded() || rebuilt() == Some(*board)
    }

    /// Refuses options that contradict the board which was given as the suffix of a rule.
    pub fn check_agrees_with(&self, board: Topology) -> Result<()> {
        let side =
            |asked: Option<u64>, side: Option<u64>| asked.filter(|_| asked != side).map(|asked| asked.to_string());
        let kind = self.kind.filter(|kind| *kind != board.kind()).map(|kind| kind.name().to_owned());
        let clashes = [
            ("width", side(self.width, board.width())),
            ("height", side(self.height, board.height())),
            ("topology", kind),
        ];
        let Some((setting, value)) = clashes.into_iter().find_map(|(setting, value)| Some((setting, value?))) else {
            return Ok(());
        };
        let suffix = board.suffix().unwrap_or_default();
        Err(Error::usage(format!("the {setting} {value} contradicts the rule's board :{suffix}"))
            .because(Cause::BoardConflict { setting }))
    }
}
