//! Turning, cutting and joining patterns. All of it works on trees too large to list.

use super::Pattern;
use super::body::Body;
use super::cells::Cells;
use super::source::Placement;
use super::symmetry::{FLIP_X, FLIP_Y, HALF, QUARTER, SAME, THREE_QUARTERS, Transform};
use super::tree::combine::{Operand, combine};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Position};
use crate::rule::State;

/// A reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flip {
    /// Swaps left and right.
    X,
    /// Swaps top and bottom.
    Y,
}

/// A clockwise rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rotation {
    /// By 90 degrees.
    Quarter,
    /// By 180 degrees.
    Half,
    /// By 270 degrees.
    ThreeQuarters,
}

/// How a later pattern joins an earlier one. Any state but 0 counts as set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paste {
    /// The cells of either, in the later one's state where both are set.
    #[default]
    Or,
    /// The cells of just one.
    Xor,
    /// The earlier one's cells where the later is set.
    And,
    /// The earlier one's cells where the later is not set.
    Subtract,
}

impl Flip {
    /// Both.
    pub const ALL: &[Self] = &[Self::X, Self::Y];

    /// `x` or `y`.
    pub fn name(self) -> &'static str {
        ["x", "y"][self as usize]
    }

    pub(crate) fn transform(self) -> Transform {
        [FLIP_X, FLIP_Y][self as usize]
    }
}

impl Rotation {
    /// All three.
    pub const ALL: &[Self] = &[Self::Quarter, Self::Half, Self::ThreeQuarters];

    /// The degrees.
    pub fn name(self) -> &'static str {
        ["90", "180", "270"][self as usize]
    }

    pub(crate) fn transform(self) -> Transform {
        [QUARTER, HALF, THREE_QUARTERS][self as usize]
    }
}

impl Paste {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Or, Self::Xor, Self::And, Self::Subtract];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["or", "xor", "and", "subtract"][self as usize]
    }

    fn state(self, earlier: State, later: State) -> State {
        match (self, earlier, later) {
            (Self::Or | Self::Xor | Self::Subtract, _, 0) | (Self::And, _, 1..) => earlier,
            (Self::Or, ..) | (Self::Xor, 0, _) => later,
            _ => 0,
        }
    }
}

impl Pattern {
    /// The mirror image. The top left corner of the [bounds](Self::bounds) stays where it is.
    ///
    /// ```
    /// use life::{Flip, Paste, Pattern};
    ///
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// let pair = glider.pasted(&glider.flipped(Flip::X)?.at(20, 0), Paste::Or)?;
    /// assert_eq!(pair.population(), 10);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the result does not fit the memory budget.
    pub fn flipped(&self, flip: Flip) -> Result<Self> {
        self.transformed(flip.transform())
    }

    /// Turned clockwise. The top left corner of the [bounds](Self::bounds) stays where it is.
    ///
    /// # Errors
    ///
    /// As [`Pattern::flipped`].
    pub fn rotated(&self, rotation: Rotation) -> Result<Self> {
        self.transformed(rotation.transform())
    }

    /// With dead and live changed over within the [frame](Self::frame). Every live state becomes 0, and 0 becomes 1.
    ///
    /// # Errors
    ///
    /// As [`Pattern::flipped`].
    pub fn inverted(&self) -> Result<Self> {
        let Some(frame) = self.frame() else { return Ok(self.clone()) };
        self.combined(Operand::Rectangle(&frame), &|state, inside| inside & State::from(state == 0), SAME)
    }

    /// Only the cells in `window`, where they are.
    ///
    /// # Errors
    ///
    /// As [`Pattern::flipped`].
    pub fn cropped(&self, window: &Bounds) -> Result<Self> {
        self.combined(Operand::Rectangle(window), &|state, inside| state * inside, SAME)
    }

    /// Joined with a later pattern, each where it lies. The rule and the generation are this one's.
    ///
    /// # Errors
    ///
    /// As [`Pattern::flipped`].
    pub fn pasted(&self, later: &Self, mode: Paste) -> Result<Self> {
        let mut joined = self.combined(Operand::Cells(later), &|earlier, later| mode.state(earlier, later), SAME)?;
        // What described the first pattern is not true of both. Only its rule's table is still needed.
        let notes = std::sync::Arc::make_mut(&mut joined.notes);
        let table = notes.comments.iter().rposition(|comment| comment.starts_with("@RULE "));
        notes.comments.drain(..table.unwrap_or(notes.comments.len()));
        (notes.name, notes.author, notes.seed) = (None, None, None);
        Ok(Self { placement: Placement::Stated, ..joined })
    }

    /// With each live state replaced.
    pub(crate) fn with_states(&self, state: impl Fn(State) -> State) -> Result<Self> {
        self.combined(Operand::Nothing, &|own, _| if own == 0 { 0 } else { state(own) }, SAME)
    }

    pub(crate) fn transformed(&self, turn: Transform) -> Result<Self> {
        let (Some(before), Some(frame)) = (self.bounds().filter(|_| turn != SAME), self.frame()) else {
            return Ok(self.clone());
        };
        let mut turned = self.with_cells_of(&self.combined(Operand::Nothing, &|state, _| state, turn)?);
        // Cells that no longer fit their frame take it along.
        if let Some(after) = turned.bounds().filter(|after| turn.transposes() && frame.union(after) != frame) {
            let (near, far) = (&before.corner - &frame.corner, &frame.end() - &before.end());
            let image = |step: crate::Point| turn.apply(step);
            let x = if image(crate::Point::new(0, 1)).x > 0 { near.y } else { far.y };
            let y = if image(crate::Point::new(1, 0)).y > 0 { near.x } else { far.x };
            turned.frame =
                Some(Bounds { corner: &after.corner - &Position { x, y }, width: frame.height, height: frame.width });
        }
        Ok(turned)
    }

    /// This pattern with the cells of `other` in place of its own, from the same top left corner.
    pub(crate) fn with_cells_of(&self, other: &Self) -> Self {
        let corner = |pattern: &Self| pattern.bounds().map(|bounds| bounds.corner).unwrap_or_default();
        let shift = &(&other.shift + &corner(self)) - &corner(other);
        Self { body: other.body.clone(), shift, frame: self.frame(), ..self.clone() }
    }

    pub(super) fn combined(
        &self,
        other: Operand<'_>,
        state: &dyn Fn(State, State) -> State,
        turn: Transform,
    ) -> Result<Self> {
        let budget = Budget::process();
        let tree = combine(self, other, state, turn, &budget)?;
        // Few cells go back to a list, with which the engines start best.
        let is_listed = tree.population() <= super::body::MAX_LISTED.into();
        let body = if is_listed {
            Body::copy(&tree, usize::from(tree.highest_state().max(1)) + 1, &budget)?
        } else {
            Body::Tree(tree)
        };
        let mut result = Self { body: body.into(), shift: Position::default(), frame: self.frame(), ..self.clone() };
        result.source.states.clear();
        Ok(result)
    }
}
