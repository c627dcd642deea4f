//! Which board a run is on.

use super::RuleChoice;
use crate::board::{Board, Topology};
use crate::error::{Error, Result};

/// The side of a board that nobody gave a size.
const USUAL_SIDE: u64 = 100;

/// A board without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Plane,
    Torus,
    Klein,
    Cross,
    Sphere,
    Unbounded,
}

impl Shape {
    pub const NAMES: [(&str, Self); 6] = [
        ("plane", Self::Plane),
        ("torus", Self::Torus),
        ("klein", Self::Klein),
        ("cross", Self::Cross),
        ("sphere", Self::Sphere),
        ("unbounded", Self::Unbounded),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    fn of(board: &Topology) -> Option<Self> {
        Self::NAMES.into_iter().find(|(name, _)| *name == board.kind_name()).map(|(_, shape)| shape)
    }

    fn sized(self, width: u64, height: u64) -> Result<Topology> {
        Ok(match self {
            Self::Plane => Topology::plane(width, height),
            Self::Torus => Topology::torus(width, height),
            Self::Klein => Topology::klein(width, height),
            Self::Cross => Topology::cross(width, height),
            Self::Sphere if width == height => Topology::sphere(width),
            Self::Sphere => {
                return Err(Error::usage(format!("a sphere must be square, not {width}x{height}; give --width alone")));
            }
            Self::Unbounded => Topology::unbounded(),
        })
    }
}

/// `--width`, `--height` and `--topology`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardOptions {
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub shape: Option<Shape>,
}

impl BoardOptions {
    /// The board of `--rule`, with which the options must agree; else that of the options; else that
    /// of the pattern's file. Failing those a pattern runs unbounded, and a random start on 100x100.
    pub fn resolve(&self, rule: &RuleChoice, has_pattern: bool) -> Result<Topology> {
        if let Some(board) = rule.asked_board {
            return self.agree_with(board);
        }
        let size = self.width.or(self.height).zip(self.height.or(self.width));
        match (self.shape, size, rule.file_board) {
            (Some(Shape::Unbounded), Some(_), _) => Err(Error::usage(
                "an unbounded board has no --width or --height; --soup sets the size of a random start",
            )),
            (shape, Some((width, height)), _) => shape.unwrap_or(Shape::Plane).sized(width, height),
            (shape, None, Some(board)) if shape.is_none() || shape == Shape::of(&board) => Ok(board),
            (Some(shape), None, board) => {
                let size = board.and_then(|board| board.width().zip(board.height()));
                let (width, height) = size.unwrap_or((USUAL_SIDE, USUAL_SIDE));
                shape.sized(width, height)
            }
            (None, None, _) if has_pattern => Ok(Topology::unbounded()),
            (None, None, _) => Ok(Topology::plane(USUAL_SIDE, USUAL_SIDE)),
        }
    }

    /// Whether a size and a topology say all there is to say about `board`. They cannot give it a
    /// shift, an endless side or a twist of the other edges.
    pub fn can_describe(board: &Topology) -> bool {
        let rebuilt = || Shape::of(board)?.sized(board.width()?, board.height()?).ok();
        *board == Topology::unbounded() || rebuilt() == Some(*board)
    }

    fn agree_with(&self, board: Topology) -> Result<Topology> {
        let side = |option: &str, asked: Option<u64>, side: Option<u64>| {
            asked.filter(|_| asked != side).map(|asked| format!("--{option} {asked}"))
        };
        let shape = self.shape.filter(|_| self.shape != Shape::of(&board));
        let clash = side("width", self.width, board.width())
            .or(side("height", self.height, board.height()))
            .or(shape.map(|shape| format!("--topology {}", shape.name())));
        let Some(option) = clash else { return Ok(board) };
        let suffix = board.suffix().unwrap_or_default();
        Err(Error::usage(format!("{option} contradicts the board :{suffix} in --rule; leave one of them out")))
    }
}
