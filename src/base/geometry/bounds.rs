//! Places and rectangles of any size.

use std::fmt::{self, Display};
use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::rect::{MAX_SIDE, Point, Rect};
use crate::base::count::serialize_digits;
use crate::base::{Count, Error, Result};

/// An exact x or y of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinate(pub(crate) BigInt);

impl Coordinate {
    /// The coordinate, if it fits 64 bits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }
}

impl From<i64> for Coordinate {
    fn from(coordinate: i64) -> Self {
        Self(coordinate.into())
    }
}

impl From<BigInt> for Coordinate {
    fn from(coordinate: BigInt) -> Self {
        Self(coordinate)
    }
}

impl From<Coordinate> for BigInt {
    fn from(coordinate: Coordinate) -> Self {
        coordinate.0
    }
}

/// Reads any spelling of a [`Count`], with or without a minus sign.
impl FromStr for Coordinate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
        Ok(Self(BigInt::from(digits.parse::<Count>()?.0) * sign))
    }
}

impl Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A coordinate is serialized as a number with all its digits, as a [`Count`] is.
impl Serialize for Coordinate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(small) => serializer.serialize_i64(small),
            None => serialize_digits(self, serializer),
        }
    }
}

/// A place anywhere in unbounded space.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub x: BigInt,
    pub y: BigInt,
}

impl Position {
    pub fn plus(&self, offset: Point) -> Self {
        Self { x: &self.x + offset.x, y: &self.y + offset.y }
    }

    /// 2^`exponent` cells further right and down.
    pub fn forward_by(&self, exponent: u32) -> Self {
        let distance = BigInt::from(1) << exponent;
        Self { x: &self.x + &distance, y: &self.y + distance }
    }

    /// 2^`exponent` cells further left and up.
    pub fn back_by(&self, exponent: u32) -> Self {
        let distance = BigInt::from(1) << exponent;
        Self { x: &self.x - &distance, y: &self.y - distance }
    }

    /// The nearest position above and to the left whose coordinates are even.
    pub fn even(&self) -> Self {
        Self { x: &self.x >> 1 << 1, y: &self.y >> 1 << 1 }
    }

    /// The offset from `origin` to here, unless it is too long for 64-bit arithmetic.
    pub fn offset_from(&self, origin: &Self) -> Option<Point> {
        let near = |distance: BigInt| distance.to_i64().filter(|d| (-2 * MAX_SIDE..=2 * MAX_SIDE).contains(d));
        Some(Point::new(near(&self.x - &origin.x)?, near(&self.y - &origin.y)?))
    }
}

impl std::ops::Add for &Position {
    type Output = Position;

    fn add(self, other: Self) -> Position {
        Position { x: &self.x + &other.x, y: &self.y + &other.y }
    }
}

impl std::ops::Sub for &Position {
    type Output = Position;

    fn sub(self, other: Self) -> Position {
        Position { x: &self.x - &other.x, y: &self.y - &other.y }
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        Self { x: point.x.into(), y: point.y.into() }
    }
}

/// A rectangle of any size, anywhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub(crate) corner: Position,
    pub(crate) width: Count,
    pub(crate) height: Count,
}

impl Bounds {
    /// The rectangle whose top left cell is (`x`, `y`).
    pub fn new(
        x: impl Into<Coordinate>,
        y: impl Into<Coordinate>,
        width: impl Into<Count>,
        height: impl Into<Count>,
    ) -> Self {
        Self { corner: Position { x: x.into().0, y: y.into().0 }, width: width.into(), height: height.into() }
    }

    /// The leftmost column.
    pub fn x(&self) -> Coordinate {
        Coordinate(self.corner.x.clone())
    }

    /// The top row.
    pub fn y(&self) -> Coordinate {
        Coordinate(self.corner.y.clone())
    }

    /// The number of columns.
    pub fn width(&self) -> &Count {
        &self.width
    }

    /// The number of rows.
    pub fn height(&self) -> &Count {
        &self.height
    }

    /// From `corner` up to, but without, `end`.
    pub(crate) fn between(corner: Position, end: &Position) -> Self {
        let length = |from: &BigInt, to: &BigInt| Count((to - from).to_biguint().unwrap_or_default());
        Self { width: length(&corner.x, &end.x), height: length(&corner.y, &end.y), corner }
    }

    /// The position just beyond the bottom right cell.
    pub(crate) fn end(&self) -> Position {
        Position {
            x: &self.corner.x + BigInt::from(self.width.0.clone()),
            y: &self.corner.y + BigInt::from(self.height.0.clone()),
        }
    }

    /// With this many more cells on every side.
    pub fn grown(&self, margin: u32) -> Self {
        let margin = Point::new(margin.into(), margin.into());
        Self::between(self.corner.plus(Point::default() - margin), &self.end().plus(margin))
    }

    /// The smallest rectangle around both.
    pub fn union(&self, other: &Self) -> Self {
        let left = (&self.corner.x).min(&other.corner.x).clone();
        let top = (&self.corner.y).min(&other.corner.y).clone();
        let own_end = self.end();
        let other_end = other.end();
        let end = Position { x: own_end.x.max(other_end.x), y: own_end.y.max(other_end.y) };
        Self::between(Position { x: left, y: top }, &end)
    }

    /// Whether the two share a cell.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let both = self.union(other);
        both.width < &self.width + &other.width && both.height < &self.height + &other.height
    }

    /// The same rectangle, unless a side is longer than [`MAX_SIDE`].
    pub(crate) fn to_window(&self) -> Option<Window> {
        let side = |count: &Count| count.0.to_i64().filter(|side| *side <= MAX_SIDE);
        Some(Window { corner: self.corner.clone(), width: side(&self.width)?, height: side(&self.height)? })
    }
}

/// An object with `x`, `y`, `width` and `height`.
impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Bounds", 4)?;
        fields.serialize_field("x", &self.x())?;
        fields.serialize_field("y", &self.y())?;
        fields.serialize_field("width", &self.width)?;
        fields.serialize_field("height", &self.height)?;
        fields.end()
    }
}

/// A rectangle anywhere, small enough to measure its cells from its corner in 64 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Window {
    pub corner: Position,
    pub width: i64,
    pub height: i64,
}

impl Window {
    /// Where `rect` lies, given that it is measured from `origin`.
    pub fn at(origin: &Position, rect: Rect) -> Self {
        Self { corner: origin.plus(rect.corner()), width: rect.width(), height: rect.height() }
    }

    /// The same rectangle, measured from its own corner.
    pub fn rect(&self) -> Rect {
        Rect::new(Point::default(), self.width, self.height)
    }

    /// Cuts the window into bands of this many whole rows, from the top down.
    pub fn bands(&self, rows: i64) -> impl Iterator<Item = Self> {
        let band = move |top| Rect::new(Point::new(0, top), self.width, rows.min(self.height - top));
        (0..self.height).step_by(rows as usize).map(move |top| Self::at(&self.corner, band(top)))
    }

    /// This window measured from `origin`, unless it lies too far from there to show anything.
    pub fn seen_from(&self, origin: &Position) -> Option<Rect> {
        Some(Rect::new(self.corner.offset_from(origin)?, self.width, self.height))
    }
}

impl From<Rect> for Window {
    fn from(rect: Rect) -> Self {
        Self::at(&Position::default(), rect)
    }
}

impl From<Window> for Bounds {
    fn from(window: Window) -> Self {
        Self { corner: window.corner, width: (window.width as u64).into(), height: (window.height as u64).into() }
    }
}
