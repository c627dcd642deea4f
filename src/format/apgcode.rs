//! Catagolue's codes for objects, such as `xq4_153`, and the extended Wechsler format in them.
//!
//! A shape is cut into strips five cells high. Each column of a strip is a digit in base 32, with
//! its top cell lowest; `w`, `x` and `y` with a digit stand for empty columns; `z` ends a strip.
//! Under a Generations rule there are several such layers, with underscores between them.

use hashbrown::HashMap;

use super::common::lines::Located;
use super::common::metadata::Metadata;
use super::common::number::is_digits;
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

const STRIP: i64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const LONGEST_CODE: usize = 1 << 20;

/// Whether a word is meant as an apgcode, even one that names no cells.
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
    let mut metadata = Metadata { frame: Some((0, 0)), ..Metadata::default() };
    let runs = cells(code, &mut metadata)?;
    Ok(metadata.finish(Body::Runs(runs)))
}

pub(super) fn read(Located { preamble, lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    let mut runs = None;
    for line in preamble.non_empty() {
        metadata.add_note(line.text);
    }
    for line in lines.non_empty() {
        if runs.is_none() {
            runs = Some(cells(line.text, metadata).map_err(|error| error.at_line(line.number))?);
        } else if line.text.starts_with(['#', '!']) {
            metadata.add_note(line.text);
        } else {
            let message = format!("found {} after an apgcode; a file holds one pattern", excerpt(line.text));
            return Err(Error::input(message).at_line(line.number));
        }
    }
    metadata.frame = Some((0, 0));
    Ok(Body::Runs(runs.unwrap_or_else(|| RunList::new(&Budget::process()))))
}

/// Which state a cell in further layers has depends on the rule, so it is left as [`state_in_layers`] takes it.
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
        layer_cells(text, code)?.into_iter().for_each(|cell| *layers.entry(cell).or_default() |= bit);
    }
    let run = |(cell, layers): (Point, Layers)| match layers {
        1 => Ok(CellRun::cell(cell, 1)),
        ..=1014 if layers % 4 == 2 => Ok(CellRun::cell(cell, (2 + layers / 4) as State)),
        _ => Err(refusal(code, "its layers are not those of a Generations rule")),
    };
    let mut cells = layers.into_iter().map(run).collect::<Result<Vec<_>>>()?;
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
    let (mut cells, mut next) = (Vec::new(), Point::default());
    while let Some(digit) = digits.next() {
        match digit.ok_or_else(|| refusal(code, "only digits and small letters can follow the underscore"))? {
            32 => next.x += 2,
            33 => next.x += 3,
            34 => next.x += 4 + digits.next().flatten().ok_or_else(|| refusal(code, "a y lacks its digit"))?,
            35 => next = Point::new(0, next.y + STRIP),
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

/// As in lifelib, the first layer has the live cells and the second the dying ones. The others have the binary digits
/// of how many dying states a cell has still to go through.
pub(crate) fn layers_of(state: State, states: usize) -> Layers {
    if state == 1 { 1 } else { 2 + 4 * (states - 1 - usize::from(state)) as Layers }
}

/// A dying cell's state under a rule. The reader knows no rule, so it gives 2 for a cell in the last dying state,
/// 3 for one in the state before, and so on.
pub(crate) fn state_in_layers(read: State, states: usize) -> State {
    if read < 2 { read } else { (states + 1 - usize::from(read)) as State }
}

/// The cells as they lie, in any order and anywhere, in extended Wechsler format.
pub(crate) fn wechsler(cells: &[(Point, Layers)]) -> String {
    let corner = cells.iter().map(|(cell, _)| *cell).reduce(|a, b| Point::new(a.x.min(b.x), a.y.min(b.y)));
    let highest = cells.iter().fold(1, |all, (_, layers)| all | layers).ilog2();
    let layer = |number| {
        let own = cells.iter().filter(|(_, layers)| layers >> number & 1 == 1);
        layer_code(own.map(|(cell, _)| *cell - corner.unwrap_or_default()))
    };
    (0..=highest).map(layer).collect::<Vec<_>>().join("_")
}

fn layer_code(cells: impl Iterator<Item = Point>) -> String {
    let mut bits: Vec<_> = cells.map(|cell| (cell.y / STRIP, cell.x, cell.y % STRIP)).collect();
    if bits.is_empty() {
        return "0".into();
    }
    bits.sort_unstable();
    let (mut code, mut next_strip, mut next_x) = (String::new(), 0, 0);
    for column in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        if strip > next_strip {
            code.extend((next_strip..strip).map(|_| 'z'));
            (next_strip, next_x) = (strip, 0);
        }
        let mut gap = x - next_x;
        while gap >= 4 {
            let more = (gap - 4).min(35);
            code.extend(['y', DIGITS[more as usize].into()]);
            gap -= 4 + more;
        }
        code.push_str(["", "0", "w", "x"][gap as usize]);
        code.push(DIGITS[column.iter().fold(0, |digit, (_, _, row)| digit | 1 << row)].into());
        next_x = x + 1;
    }
    code
}
