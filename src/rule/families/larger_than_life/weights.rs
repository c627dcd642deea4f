//! The neighbourhoods of Larger than Life rules: what follows the `N`.

use crate::base::geometry::{Point, Rect};
use crate::base::{Error, Result};
use crate::rule::Lattice;

/// The cells that count, in reading order, and how much.
pub(super) struct Weights {
    pub offsets: Vec<Point>,
    pub weights: Vec<i32>,
    pub center: Center,
    /// One for each state, if they are given.
    pub state_weights: Option<Vec<i32>>,
    pub lattice: Lattice,
}

/// The weight of the cell itself.
pub(super) enum Center {
    /// The rule gives this weight, and `M1` does not change it.
    Fixed(i32),
    /// `M1` adds one to this weight.
    PlusMiddle(i32),
}

/// Golly's limits. A triangular neighbourhood is twice as wide as its range, and Gaussian totals grow with its
/// fourth power.
const MAX_RANGES: [(&str, i64); 2] = [("L", 250), ("G", 50)];

/// Whether the cell at (x, y) belongs to a neighbourhood of range r.
type Outline = fn(i64, i64, i64) -> bool;

const OUTLINES: [(&str, Outline); 14] = [
    ("M", |_, _, _| true),
    ("N", |x, y, r| x.abs() + y.abs() <= r),
    ("C", |x, y, r| x * x + y * y <= r * r + r),
    ("2", |x, y, r| x * x + y * y <= r * r),
    ("B", |x, y, _| (x + y) % 2 != 0),
    ("D", |x, y, _| (x + y) % 2 == 0),
    ("+", |x, y, _| x == 0 || y == 0),
    ("X", |x, y, _| x.abs() == y.abs()),
    ("*", |x, y, _| x == 0 || y == 0 || x.abs() == y.abs()),
    ("#", |x, y, _| x.abs() == 1 || y.abs() == 1),
    ("H", |x, y, r| (x - y).abs() <= r),
    ("A", |x, y, _| x == 0 || y == 0 || x == y),
    ("3", |x, y, _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0)),
    ("L", |x, y, r| y.abs() <= r && x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y }),
];

/// Reads a neighbourhood written in capitals.
pub(super) fn parse(text: &str, range: i64, states: usize) -> Result<Weights> {
    if let Some((_, most)) = MAX_RANGES.into_iter().find(|&(name, most)| name == text && range > most) {
        return Err(Error::input(format!("with N{text} the range R must be from 1 to {most}, not {range}")));
    }
    let lattice = match text {
        _ if text.ends_with('L') => Lattice::Triangular,
        _ if text.ends_with('H') || ["A", "3"].contains(&text) => Lattice::Hexagonal,
        _ => Lattice::Square,
    };
    let square = Rect::new(Point::default(), 1, 1).grown(if text == "L" { 2 * range } else { range });
    let cells = (square.width() * square.height()) as usize;
    let outlined = |outline: Outline| square.points().map(|at| outline(at.x, at.y, range).into()).collect();
    let falling = |distance: i64| (range + 1 - distance.abs()) as i32;
    let mut state_weights = None;
    let mut weights: Vec<i32> = if let Some((_, outline)) = OUTLINES.iter().find(|(name, _)| *name == text) {
        outlined(*outline)
    } else if text == "G" {
        square.points().map(|at| falling(at.x) * falling(at.y)).collect()
    } else if let Some(digits) = text.strip_prefix('@') {
        chosen(&hex_digits(without_lattice(digits))?, cells)?
    } else if let Some(digits) = text.strip_prefix('W').map(without_lattice) {
        let (of_places, of_states) = digits.split_once(',').map_or((digits, None), |(a, b)| (a, Some(b)));
        state_weights = of_states.map(|digits| weighted_states(digits, states)).transpose()?;
        weighted(&hex_digits(of_places)?, cells)?
    } else {
        let letters = OUTLINES.map(|(name, _)| name).join(" ");
        return Err(Error::input(format!("N must be followed by one of {letters} G, or by @ or W with hex digits")));
    };
    let center = match std::mem::take(&mut weights[cells / 2]) {
        weight if text.starts_with('W') => Center::Fixed(weight),
        weight if text == "G" => Center::PlusMiddle(weight),
        _ => Center::PlusMiddle(0),
    };
    let (offsets, weights) = square.points().zip(weights).filter(|(_, weight)| *weight != 0).unzip();
    Ok(Weights { offsets, weights, center, state_weights, lattice })
}

fn without_lattice(digits: &str) -> &str {
    digits.strip_suffix(['H', 'L']).unwrap_or(digits)
}

fn hex_digits(text: &str) -> Result<Vec<i32>> {
    let value = |c: char| c.to_digit(16).ok_or_else(|| Error::input(format!("{c:?} is not a hex digit")));
    text.chars().map(|c| Ok(value(c)? as i32)).collect()
}

fn weighted_states(digits: &str, states: usize) -> Result<Vec<i32>> {
    match hex_digits(digits)? {
        weights if weights.len() == states => Ok(weights),
        weights => {
            let found = weights.len();
            Err(Error::input(format!("it has {states} states, so it takes {states} weights for them, not {found}")))
        }
    }
}

/// The weights of `N@`, which are 0 or 1. Its digits have a bit for each cell of the square except the centre.
fn chosen(digits: &[i32], cells: usize) -> Result<Vec<i32>> {
    let wanted = cells / 4;
    let found = digits.len();
    if found != wanted {
        return Err(Error::input(format!("at this range N@ takes {wanted} hex digits, not {found}")));
    }
    let mut weights: Vec<i32> = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
    weights.insert(cells / 2, 0);
    Ok(weights)
}

/// The weights of `NW`. It has one or two digits for each cell of the square, and their top bit is the sign.
fn weighted(digits: &[i32], cells: usize) -> Result<Vec<i32>> {
    let signed = |value: i32, sign: i32| if value & sign == 0 { value } else { sign - value };
    match digits.len() {
        found if found == cells => Ok(digits.iter().map(|&digit| signed(digit, 0x8)).collect()),
        found if found == 2 * cells => Ok(digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 0x80)).collect()),
        found => Err(Error::input(format!("at this range NW takes {cells} or {} hex digits, not {found}", 2 * cells))),
    }
}
