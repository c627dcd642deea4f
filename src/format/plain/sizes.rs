//! The numbers above the cells, such as `3 4` or `12x12`, and whether the cells agree with them.
//!
//! Programs begin a file with the board's sides, in either order, or with a count of rows or of cells. Once the cells
//! agree with these exactly, no row can be missing, and any further numbers are settings such as a number of
//! generations. Sides that are merely large enough are explained only if they stand alone.

use crate::base::geometry::{Point, Rect};
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::Line;
use crate::format::common::metadata::Extent;
use crate::format::common::number::coordinate;

/// No program puts more numbers than this above its cells.
const MOST_NUMBERS: usize = 6;

/// The numbers of a line that has nothing else. A long line gives only enough of them to be refused.
pub(super) fn numbers_in(text: &str) -> Option<Vec<i64>> {
    let is_separator = |sign: char| " \t,;\"xX×".contains(sign);
    if !text
        .trim_start_matches([',', ';', '"', ' ', '\t'])
        .starts_with(|first: char| first.is_ascii_digit() || first == '-')
    {
        return None;
    }
    let mut numbers = Vec::new();
    for word in text.split(is_separator).filter(|word| !word.is_empty() && *word != "by") {
        let number = coordinate(word.strip_suffix(".0").unwrap_or(word)).ok()?;
        if numbers.len() <= MOST_NUMBERS {
            numbers.push(number);
        }
    }
    (!text.ends_with(['x', 'X'])).then_some(numbers)
}

/// What a text says about the size of its board.
#[derive(Clone, Default)]
pub(super) struct Sizes {
    lines: Vec<SizeLine>,
    below: Option<NumberBelow>,
    /// The width and the height, if keys of JSON name them, and the line of the first.
    pub named: Option<(Extent, usize)>,
}

/// The first line below the cells that has a number alone.
#[derive(Clone)]
struct NumberBelow {
    /// The error if nothing explains it.
    error: Error,
    is_end_marker: bool,
}

#[derive(Clone)]
struct SizeLine {
    number: usize,
    excerpt: String,
    numbers: Vec<i64>,
    /// Whether its only digits are 0 and 1, so that it could be a row that has lost or gained a character.
    is_binary: bool,
}

impl Sizes {
    pub fn add(&mut self, line: Line<'_>, numbers: Vec<i64>) -> Result<()> {
        let is_binary = !line.text.contains(|sign| ('2'..='9').contains(&sign));
        self.lines.push(SizeLine { number: line.number, excerpt: excerpt(line.text), numbers, is_binary });
        if self.numbers().len() > MOST_NUMBERS { Err(self.disagreement("the cells below it")) } else { Ok(()) }
    }

    /// Takes a line of numbers below the cells. Only a single number can be a setting, or the end of a list.
    pub fn add_below(&mut self, line: Line<'_>, numbers: &[i64]) -> Result<()> {
        let message =
            format!("found {} below the cells, where nothing explains it; mend or remove it", excerpt(line.text));
        let error = Error::input(message).at_line(line.number);
        let &[number] = numbers else { return Err(error) };
        let is_only = self.below.is_none();
        self.below.get_or_insert(NumberBelow { error, is_end_marker: true }).is_end_marker = is_only && number == -1;
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn numbers(&self) -> Vec<i64> {
        self.lines.iter().flat_map(|line| line.numbers.iter().copied()).collect()
    }

    /// The width at which a single row of this many cells is a whole board, if the sizes leave no doubt of it.
    pub fn width_of_flattened(&self, cells: i64) -> Option<i64> {
        let (width, height) = match (self.named, &self.numbers()[..]) {
            (Some((named, _)), _) => (named.width, named.height),
            (None, &[side]) => (side, side),
            (None, &[width, height, ..]) if width == height => (width, height),
            _ => return None,
        };
        (height > 1 && width.checked_mul(height) == Some(cells)).then_some(width)
    }

    /// The board of rows that cover `drawn` and have so many live cells.
    ///
    /// `digits_per_row` is the length of a row if rows are numbers too. A line that could then be a damaged row is
    /// explained only by exact agreement.
    pub fn board(&self, drawn: Extent, population: i64, digits_per_row: Option<usize>) -> Result<Extent> {
        let Extent { width, height } = drawn;
        let cells = format!("the {width}x{height} cells");
        if let Some((named, line)) = self.named {
            let Extent { width: named_width, height: named_height } = named;
            if named_width < width || named_height < height {
                let message = format!("the width and height, {named_width}x{named_height}, do not agree with {cells}");
                return Err(Error::input(message).at_line(line));
            }
            return Ok(named);
        }
        let numbers = self.numbers();
        let is_like_row = |line: &SizeLine, length: usize| {
            line.numbers.len() == length
                || line.is_binary && line.numbers.len().abs_diff(length) == 1 && line.numbers.contains(&0)
        };
        let has_row_among_settings =
            digits_per_row.is_some_and(|length| self.lines.iter().any(|line| is_like_row(line, length)));
        let has_side_of_square = width == height && width > 1 && numbers.len() == 2 && numbers.contains(&width);
        let has_both_sides = numbers.windows(2).any(|pair| pair == [width, height] || pair == [height, width]);
        if let Some(below) = self.below.as_ref().filter(|_| !has_both_sides) {
            return Err(below.error.clone());
        }
        let is_exact = match numbers[..] {
            [] => true,
            [only] => only == width || only == height || only == population && digits_per_row.is_none(),
            [_, _] if has_both_sides => true,
            _ => !has_row_among_settings && (has_both_sides || has_side_of_square),
        };
        if is_exact {
            return Ok(drawn);
        }
        let could_be_row = digits_per_row.is_some() && self.lines.iter().any(|line| line.is_binary);
        let boards = match numbers[..] {
            _ if could_be_row => None,
            [side] if digits_per_row.is_none() => Some([(side, side); 2]),
            [one, other] => Some([(one, other), (other, one)]),
            _ => None,
        };
        // If the board holds the cells both ways round, a side that agrees exactly shows which way is meant.
        let holding = boards.into_iter().flatten().filter(|board| board.0 >= width && board.1 >= height);
        let board = holding.min_by_key(|board| board.0 != width && board.1 != height);
        board.map(|(width, height)| Extent { width, height }).ok_or_else(|| self.disagreement(&cells))
    }

    /// The board of a list of so many cells, which lie within `area`, if the sizes give one.
    pub fn board_of_list(&self, area: Rect, count: i64) -> Result<Option<Rect>> {
        if let Some(below) = self.below.as_ref().filter(|below| !below.is_end_marker) {
            return Err(below.error.clone());
        }
        // Coordinates count from 0 or from 1.
        let holding = |width: i64, height: i64| {
            let boards = [0, 1].map(|first| Rect::new(Point::new(first, first), width.max(0), height.max(0)));
            boards.into_iter().find(|board| board.encloses(&area))
        };
        let either_way = |one: i64, other: i64| holding(one, other).or_else(|| holding(other, one));
        if let Some((named, _)) = self.named {
            return Ok(holding(named.width, named.height));
        }
        let numbers = self.numbers();
        let mut pairs = self.lines.iter().filter(|line| line.numbers.len() == 2).map(|line| &line.numbers);
        let board = match (pairs.next(), pairs.next(), &numbers[..]) {
            (_, _, []) => Some(None),
            (_, _, &[only]) if only == count => Some(None),
            // Any two large numbers would hold a single cell.
            _ if count == 1 => None,
            (_, _, &[side]) => holding(side, side).map(Some),
            // A long line among others may be two cells that have run together.
            _ if self.lines.len() > 1 && self.lines.iter().any(|line| line.numbers.len() > 2) => None,
            // Two pairs would explain away the first cells of too many lists.
            (_, Some(_), _) => None,
            (Some(pair), None, all) => {
                let is_counted = all.len() == 2 || self.lines.iter().any(|line| line.numbers == [count]);
                // In `20 5`, the side of a square stands beside the count.
                let side = pair.contains(&count).then(|| pair[0] + pair[1] - count).filter(|side| *side > area.right);
                let square = side.and_then(|side| holding(side, side));
                either_way(pair[0], pair[1]).filter(|_| is_counted).or(square).map(Some)
            }
            (None, None, &[one, other]) if one != count && other != count => either_way(one, other).map(Some),
            (None, None, all) => {
                let sides: Vec<_> = all.iter().copied().filter(|number| *number != count).collect();
                let board = if let [one, other, ..] = sides[..] { either_way(one, other) } else { None };
                (all.contains(&count) && (board.is_some() || self.lines.len() > 1)).then_some(board)
            }
        };
        board.ok_or_else(|| self.disagreement(&format!("the {count} cells that are listed")))
    }

    fn disagreement(&self, cells: &str) -> Error {
        let Some(first) = self.lines.first() else { return Error::input(format!("no size agrees with {cells}")) };
        let message = format!("{} is neither a row nor a size or count that agrees with {cells}", first.excerpt);
        Error::input(message).at_line(first.number)
    }
}
