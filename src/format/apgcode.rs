//! Catagolue's codes for objects, such as `xq4_153`, and the extended Wechsler format in them.
//!
//! A shape is cut into strips five cells high. Each column of a strip is a digit in base 32, whose lowest bit is the top
//! cell. So `33` is the block. `w` stands for two empty columns, `x` for three, and `y` with a digit for four more than
//! that digit. `z` ends a strip. Under a Generations rule there are several such layers, with underscores between them.

use hashbrown::HashMap;

use super::common::lines::is_comment;
use super::common::metadata::{Extent, Metadata};
use super::common::number::is_digits;
use super::common::reader::{InputFormat, Located, Recognition};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

pub(super) const FORMAT: InputFormat =
    InputFormat { name: "apgcodes", extensions: &[], doubtful_extensions: &[], recognition: Recognition::Content };

/// The height of a strip.
const STRIP: i64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const LONGEST_CODE: usize = 1 << 20;

// The values of `w`, `x`, `y` and `z` as digits.
const TWO_EMPTY: i64 = 32;
const THREE_EMPTY: i64 = 33;
const MANY_EMPTY: i64 = 34;
const END_OF_STRIP: i64 = 35;

/// Whether a word is meant as an apgcode. That includes codes such as `ov_s45`, which give no cells and are refused.
pub(super) fn is_apgcode(word: &str) -> bool {
    let Some((prefix, rest)) = word.split_once('_') else { return false };
    let is_numbered = prefix
        .split_at_checked(2)
        .is_some_and(|(kind, number)| ["xs", "xp", "xq", "yl"].contains(&kind) && is_digits(number));
    (is_numbered || prefix == "ov" || prefix == "zz")
        && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The object that a code names, with its top left corner at (0, 0).
pub(crate) fn decode(code: &str) -> Result<Pattern> {
    let mut metadata = Metadata::default();
    let runs = cells(code, &mut metadata)?;
    Ok(metadata.finish(Body::Runs(runs)))
}

pub(super) fn read(Located { preamble, lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    let mut runs = None;
    metadata.add_notes(preamble);
    for line in lines.non_empty() {
        if runs.is_none() {
            runs = Some(cells(line.text, metadata).map_err(|error| error.at_line(line.number))?);
        } else if is_comment(line.text) {
            metadata.add_note(line.text);
        } else {
            let message = format!("found {} after an apgcode; a file holds one pattern", excerpt(line.text));
            return Err(Error::input(message).at_line(line.number));
        }
    }
    Ok(Body::Runs(runs.unwrap_or_else(|| RunList::new(&Budget::process()))))
}

/// The cells of a code. A dying cell's true state depends on the rule, so [`state_in_layers`] gives it later.
fn cells(code: &str, metadata: &mut Metadata) -> Result<RunList> {
    let (prefix, shape) = code.split_once('_').unwrap_or_default();
    if !is_apgcode(code) || !prefix.starts_with('x') {
        return Err(refusal(code, "only codes that begin with xs, xp or xq describe cells"));
    }
    if shape.is_empty() || shape.len() > LONGEST_CODE {
        return Err(refusal(code, &format!("from 1 to {LONGEST_CODE} characters must follow the underscore")));
    }
    let mut layers: HashMap<Point, Layers> = HashMap::new();
    for (layer, text) in shape.split('_').enumerate() {
        let bit = 1_u16.checked_shl(layer as u32).ok_or_else(|| refusal(code, "it has too many layers"))?;
        for cell in layer_cells(text, code)? {
            *layers.entry(cell).or_default() |= bit;
        }
    }
    let run = |(cell, layers): (Point, Layers)| match provisional_state(layers) {
        Some(state) => Ok(CellRun::cell(cell, state)),
        None => Err(refusal(code, "its layers are not those of a Generations rule")),
    };
    let mut cells = layers.into_iter().map(run).collect::<Result<Vec<_>>>()?;
    metadata.extent = Some(Extent::UNKNOWN);
    metadata.source.has_layers = cells.iter().any(|cell| cell.state > 1);
    // The number of a still life is its population, which shows up a typing mistake.
    match prefix.strip_prefix("xs") {
        Some(promised) if promised.parse() != Ok(cells.len()) => {
            Err(refusal(code, &format!("it draws {} cells, which is not the number after xs", cells.len())))
        }
        _ => RunList::from_unsorted(&mut cells, &Budget::process()),
    }
}

fn layer_cells(layer: &str, code: &str) -> Result<Vec<Point>> {
    let mut digits = layer.bytes().map(|byte| DIGITS.iter().position(|digit| *digit == byte).map(|digit| digit as i64));
    let mut cells = Vec::new();
    let mut next = Point::default();
    while let Some(digit) = digits.next() {
        match digit.ok_or_else(|| refusal(code, "only digits and small letters can follow the underscore"))? {
            TWO_EMPTY => next.x += 2,
            THREE_EMPTY => next.x += 3,
            MANY_EMPTY => next.x += 4 + digits.next().flatten().ok_or_else(|| refusal(code, "a y lacks its digit"))?,
            END_OF_STRIP => next = Point::new(0, next.y + STRIP),
            column => {
                let live = (0..STRIP).filter(|row| column >> row & 1 == 1);
                cells.extend(live.map(|row| next + Point::new(0, row)));
                next.x += 1;
            }
        }
    }
    Ok(cells)
}

fn refusal(code: &str, why: &str) -> Error {
    Error::input(format!("{} cannot be read as an apgcode: {why}", excerpt(code)))
}

/// The layers that a cell is in, a bit for each.
type Layers = u16;

/// As in lifelib, the first layer has the live cells and the second the dying ones. The further layers are the binary
/// digits of how many more dying states a cell has still to go through.
const ALIVE: Layers = 0b01;
const DYING: Layers = 0b10;
const FIRST_DIGIT: Layers = 0b100;

/// The layers of a cell that is not dead, under a rule with this many states.
pub(crate) fn layers_of(state: State, states: usize) -> Layers {
    if state == 1 { ALIVE } else { DYING + FIRST_DIGIT * (states - 1 - usize::from(state)) as Layers }
}

/// The reader knows no rule, so it counts the dying states from the end: 2 is the last, 3 the one before, and so on.
fn provisional_state(layers: Layers) -> Option<State> {
    if layers == ALIVE {
        Some(1)
    } else if layers % FIRST_DIGIT == DYING {
        State::try_from(2 + layers / FIRST_DIGIT).ok()
    } else {
        None
    }
}

/// The true state, under a rule with this many states, of a cell that was read from an apgcode.
pub(crate) fn state_in_layers(provisional: State, states: usize) -> State {
    if provisional < 2 { provisional } else { (states + 1 - usize::from(provisional)) as State }
}

/// Spells the cells in extended Wechsler format, without turning them. Their order and their place do not matter.
pub(crate) fn wechsler(cells: &[(Point, Layers)]) -> String {
    let corner = cells.iter().map(|(cell, _)| *cell).reduce(|a, b| Point::new(a.x.min(b.x), a.y.min(b.y)));
    let highest = cells.iter().fold(1, |all, (_, layers)| all | layers).ilog2();
    let layer = |number| {
        let own = cells.iter().filter(|(_, layers)| layers >> number & 1 == 1);
        layer_code(own.map(|(cell, _)| *cell - corner.unwrap_or_default()))
    };
    (0..=highest).map(layer).collect::<Vec<_>>().join("_")
}

/// A live cell's place. The fields are in the order in which a code spells the cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Bit {
    strip: i64,
    x: i64,
    row: i64,
}

fn layer_code(cells: impl Iterator<Item = Point>) -> String {
    let mut bits: Vec<_> = cells.map(|cell| Bit { strip: cell.y / STRIP, x: cell.x, row: cell.y % STRIP }).collect();
    if bits.is_empty() {
        return "0".into();
    }
    bits.sort_unstable();
    let mut code = String::new();
    let (mut next_strip, mut next_x) = (0, 0);
    for column in bits.chunk_by(|a, b| (a.strip, a.x) == (b.strip, b.x)) {
        let Bit { strip, x, .. } = column[0];
        if strip > next_strip {
            code.extend((next_strip..strip).map(|_| 'z'));
            (next_strip, next_x) = (strip, 0);
        }
        let mut gap = x - next_x;
        while gap >= 4 {
            let more = (gap - 4).min(DIGITS.len() as i64 - 1);
            code.extend(['y', DIGITS[more as usize].into()]);
            gap -= 4 + more;
        }
        code.push_str(["", "0", "w", "x"][gap as usize]);
        code.push(DIGITS[column.iter().fold(0, |digit, bit| digit | 1 << bit.row)].into());
        next_x = x + 1;
    }
    code
}
