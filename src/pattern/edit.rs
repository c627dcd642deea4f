//! Turning, cutting and joining patterns. All of it works on trees too large to list.

use std::sync::Arc;

use super::Pattern;
use super::source::{Notes, Placement};
use super::store::tree::{Operand, combine};
use super::store::{Body, Cells, MAX_LISTED};
use crate::base::geometry::transform::{FLIP_X, FLIP_Y, HALF, QUARTER, SAME, THREE_QUARTERS};
use crate::base::geometry::{Bounds, Point, Position, Transform};
use crate::base::{Budget, Error, Result};
use crate::rule::{Lattice, Rules, State};

/// A reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Flip {
    /// Swaps left and right.
    X,
    /// Swaps top and bottom.
    Y,
}

/// A clockwise rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Rotation {
    /// By 90 degrees.
    #[strum(serialize = "90")]
    Quarter,
    /// By 180 degrees.
    #[strum(serialize = "180")]
    Half,
    /// By 270 degrees.
    #[strum(serialize = "270")]
    ThreeQuarters,
}

/// How a later pattern joins an earlier one. Any state but 0 counts as set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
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
    pub(crate) fn transform(self) -> Transform {
        match self {
            Self::X => FLIP_X,
            Self::Y => FLIP_Y,
        }
    }
}

impl Rotation {
    pub(crate) fn transform(self) -> Transform {
        match self {
            Self::Quarter => QUARTER,
            Self::Half => HALF,
            Self::ThreeQuarters => THREE_QUARTERS,
        }
    }
}

impl Paste {
    fn state(self, earlier: State, later: State) -> State {
        match self {
            Self::Or | Self::Xor | Self::Subtract if later == 0 => earlier,
            Self::And if later != 0 => earlier,
            Self::Or => later,
            Self::Xor if earlier == 0 => later,
            Self::Xor | Self::And | Self::Subtract => 0,
        }
    }
}

/// Turns, cuts and joins a pattern's cells, on the lattice of its rule.
///
/// This is the one type that edits cells. [`Pattern::edit`] and
/// [`Configuration::changed`](crate::Configuration::changed) give one, and a [`Part`](crate::Part) lists edits for one.
/// An edit that fails is reported by [`Editor::finish`].
///
/// ```
/// use life::{Bounds, Pattern, Rotation};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let tail = glider.edit().crop(&Bounds::new(0, 2, 3, 1)).rotate(Rotation::Quarter).finish()?;
/// assert_eq!(tail.bounds(), Some(Bounds::new(0, 2, 1, 3)));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Editor {
    pattern: Result<Pattern>,
    /// The flips and rotations since the last other edit. They are made together, because a hexagonal lattice has
    /// neither a flip nor a quarter turn, but does have the two combined.
    turn: Transform,
    lattice: Lattice,
    budget: Budget,
}

impl Editor {
    pub(crate) fn new(pattern: Pattern, lattice: Lattice, budget: Budget) -> Self {
        Self { pattern: Ok(pattern), turn: SAME, lattice, budget }
    }

    /// Takes the mirror image. The top left corner of the [bounds](Pattern::bounds) stays where it is.
    pub fn flip(self, flip: Flip) -> Self {
        Self { turn: self.turn.then(flip.transform()), ..self }
    }

    /// Turns the cells clockwise. The top left corner of the [bounds](Pattern::bounds) stays where it is.
    pub fn rotate(self, rotation: Rotation) -> Self {
        Self { turn: self.turn.then(rotation.transform()), ..self }
    }

    /// Swaps dead and live within the [frame](Pattern::frame). Every live state becomes 0, and 0 becomes 1.
    pub fn invert(self) -> Self {
        self.then(|pattern, budget| {
            let Some(rectangle) = pattern.frame() else { return Ok(pattern) };
            let swap = |state, inside| inside & State::from(state == 0);
            combined(&pattern, Operand::Rectangle(&rectangle), &swap, SAME, budget)
        })
    }

    /// Keeps only the cells in `window`, where they are.
    pub fn crop(self, window: &Bounds) -> Self {
        self.combine(Operand::Rectangle(window), &|state, inside| state * inside)
    }

    /// Joins a later pattern to the cells, each where it lies. The rule and the generation stay as they are.
    pub fn paste(self, later: &Pattern, mode: Paste) -> Self {
        self.combine(Operand::Cells(later), &|earlier, later| mode.state(earlier, later)).then(|mut joined, _| {
            // The first pattern's name and comments are not true of both. Only a rule's table among them is still
            // needed.
            joined.notes = Arc::new(Notes { comments: joined.notes.rule_table().to_vec(), ..Notes::default() });
            joined.placement = Placement::Stated;
            Ok(joined)
        })
    }

    /// The edited pattern.
    ///
    /// # Errors
    ///
    /// If the rule's lattice lacks a turn that was asked for, or a result did not fit the memory budget.
    pub fn finish(self) -> Result<Pattern> {
        turned(self.pattern?, self.turn, self.lattice, &self.budget)
    }

    /// Replaces each live state.
    pub(crate) fn map_states(self, state: impl Fn(State) -> State) -> Self {
        self.combine(Operand::Nothing, &|own, _| if own == 0 { 0 } else { state(own) })
    }

    /// Gives each cell the `state` that follows from its own and the other operand's.
    pub(super) fn combine(self, other: Operand<'_>, state: &dyn Fn(State, State) -> State) -> Self {
        self.then(|pattern, budget| combined(&pattern, other, state, SAME, budget))
    }

    /// Replaces the cells with what `evolve` makes of them, such as a later phase, from the same top left corner.
    pub(crate) fn replace(self, evolve: impl FnOnce(&Pattern) -> Result<Pattern>) -> Self {
        let is_triangular = self.lattice == Lattice::Triangular;
        self.then(|pattern, _| {
            let later = evolve(&pattern)?;
            let result = with_cells_of(&pattern, &later);
            // Moving triangles by an odd distance would make them point the other way.
            let starts_odd = |pattern: &Pattern| {
                let corner = pattern.corner();
                (corner.x + corner.y).bit(0)
            };
            let is_misdirected = is_triangular && starts_odd(&result) != starts_odd(&later);
            Ok(if is_misdirected { redirected(&result) } else { result })
        })
    }

    /// Makes the turns so far, and then one more edit.
    fn then(self, edit: impl FnOnce(Pattern, &Budget) -> Result<Pattern>) -> Self {
        let lattice = self.lattice;
        let budget = self.budget.clone();
        Self { pattern: self.finish().and_then(|pattern| edit(pattern, &budget)), turn: SAME, lattice, budget }
    }
}

impl Pattern {
    /// An editor for a copy of the pattern, on the lattice of its own rule. That is the square one if the pattern has
    /// no rule, or the rule's file is missing.
    pub fn edit(&self) -> Editor {
        let rule = self.own_rule(&Rules::default()).ok().flatten();
        Editor::new(self.clone(), rule.map_or(Lattice::Square, |rule| rule.lattice()), Budget::process())
    }

    /// An editor for edits that turn nothing. They do not depend on the lattice, so the rule need not be looked up.
    pub(super) fn edit_without_turns(&self) -> Editor {
        Editor::new(self.clone(), Lattice::Square, Budget::process())
    }

    /// The pattern after [`Editor::flip`].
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
    /// As [`Editor::finish`].
    pub fn flipped(&self, flip: Flip) -> Result<Self> {
        self.edit().flip(flip).finish()
    }

    /// The pattern after [`Editor::rotate`].
    ///
    /// # Errors
    ///
    /// As [`Editor::finish`].
    pub fn rotated(&self, rotation: Rotation) -> Result<Self> {
        self.edit().rotate(rotation).finish()
    }

    /// The pattern after [`Editor::paste`].
    ///
    /// # Errors
    ///
    /// As [`Editor::finish`].
    pub fn pasted(&self, later: &Self, mode: Paste) -> Result<Self> {
        self.edit_without_turns().paste(later, mode).finish()
    }
}

/// Turns a pattern about the top left corner of its cells. A turn that the lattice lacks is refused, since the cells
/// would then evolve differently.
fn turned(pattern: Pattern, turn: Transform, lattice: Lattice, budget: &Budget) -> Result<Pattern> {
    if lattice == Lattice::Hexagonal && !Transform::HEXAGONAL.contains(&turn) {
        return Err(Error::usage(
            "a hexagonal lattice has no such turn; it has half a turn, and a flip together with a quarter turn",
        ));
    }
    if lattice == Lattice::Triangular && turn.transposes() {
        return Err(Error::usage("a triangular lattice has no quarter turn; it has both flips and half a turn"));
    }
    if turn == SAME {
        return Ok(pattern);
    }
    let (Some(before), Some(rectangle)) = (pattern.bounds(), pattern.frame()) else { return Ok(pattern) };
    let mut turned = with_cells_of(&pattern, &combined(&pattern, Operand::Nothing, &|state, _| state, turn, budget)?);

    // After a quarter turn the cells may stick out of their rectangle. It then turns with them, and keeps its margins.
    if let Some(after) = turned.bounds().filter(|after| turn.transposes() && rectangle.union(after) != rectangle) {
        let near_margin = &before.corner - &rectangle.corner;
        let far_margin = &rectangle.end() - &before.end();
        let x = if turn.apply(Point::new(0, 1)).x > 0 { near_margin.y } else { far_margin.y };
        let y = if turn.apply(Point::new(1, 0)).y > 0 { near_margin.x } else { far_margin.x };
        let corner = &after.corner - &Position { x, y };
        turned.rectangle = Some(Bounds { corner, width: rectangle.height, height: rectangle.width });
    }

    // A triangle points up or down as x + y is even or odd. Swapping left and right must keep that parity, and does
    // so if the width is odd. Swapping top and bottom must change it, and does so if the height is even.
    let image = turn.apply(Point::new(1, 1));
    let is_misdirected = (image.x < 0 && !before.width.is_odd()) != (image.y < 0 && before.height.is_odd());
    Ok(if lattice == Lattice::Triangular && is_misdirected { redirected(&turned) } else { turned })
}

/// Moves triangles one cell to the right, where each of them points the other way.
fn redirected(pattern: &Pattern) -> Pattern {
    pattern.moved(&Position::default(), &Point::new(1, 0).into())
}

/// `pattern` with the cells of `other` in place of its own, from the same top left corner.
fn with_cells_of(pattern: &Pattern, other: &Pattern) -> Pattern {
    let shift = &(&other.shift + &pattern.corner()) - &other.corner();
    Pattern { body: other.body.clone(), shift, rectangle: pattern.frame(), ..pattern.clone() }
}

/// `pattern` with the cells that [`combine`] makes of its own and the other operand's.
fn combined(
    pattern: &Pattern,
    other: Operand<'_>,
    state: &dyn Fn(State, State) -> State,
    turn: Transform,
    budget: &Budget,
) -> Result<Pattern> {
    let tree = combine(pattern, other, state, turn, budget)?;
    // A pattern of few cells goes back to being a list, from which the engines start best.
    let body = if tree.population() <= MAX_LISTED.into() {
        Body::copy(&tree, usize::from(tree.highest_state().max(1)) + 1, budget)?
    } else {
        Body::Tree(tree)
    };
    let mut result =
        Pattern { body: body.into(), shift: Position::default(), rectangle: pattern.frame(), ..pattern.clone() };
    // The file's lines no longer say where each state first occurs.
    result.source.states.clear();
    result.source.forget_other_reading();
    Ok(result)
}
