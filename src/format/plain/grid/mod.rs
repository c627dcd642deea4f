//! Grids: rows with a character for each cell, such as `.` and `#`.
//!
//! `alphabet` says what the characters stand for. This file finds the rows, and then settles how far apart they and
//! their cells are, since people and programs also put empty lines between rows and spaces between cells.

mod alphabet;

use std::iter::repeat_n;

use self::alphabet::Alphabet;
use super::margins::{self, check_comment, could_be_numbers, has_word, is_sure_comment};
use super::matrix::several_boards;
use super::sheet::blocks;
use super::verdict::{Attempts, Reading};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Cause, Error, Result};
use crate::format::common::lines::{Line, Lines, is_comment};
use crate::format::common::marks::{ELLIPSIS, Marks, is_drawn, is_usually_alive};
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::plaintext::uneven_indent;
use crate::pattern::doubt::Doubt;
use crate::pattern::store::{CellRun, RunList};

/// A character of a terminal is twice as high as it is wide, so programs print two of these for a square cell.
const BLOCKS: [char; 3] = ['█', '▓', '■'];
/// With fewer runs of live cells than this, all may lie in even columns by chance.
const FEWEST_TELLING_RUNS: usize = 5;

pub(super) fn try_marks(lines: Lines<'_>, marks: &Marks, blank: &Metadata, attempts: &mut Attempts) {
    let alphabet = Alphabet::given(marks);
    if let Some(grid) = Grid::find(lines, &alphabet) {
        // Rows without any live mark may be those of another grid, such as the dead rows of plaintext.
        let has_life =
            grid.rows().any(|row| row.text.chars().any(|mark| alphabet.state_of(mark).is_some_and(|state| state > 0)));
        if has_life || alphabet.dead != ' ' {
            attempts.add(grid.rows().count(), grid.read(blank.clone()));
        }
    }
}

pub(super) fn try_usual_marks(lines: Lines<'_>, blank: &Metadata, attempts: &mut Attempts) {
    // If the user's marks failed, their error is the better one.
    if let Some(marks) = &blank.options.marks {
        try_marks(lines.clone(), marks, blank, attempts);
    }
    let header = header_end(lines.clone());
    let below_header = lines.clone().skip_while(|line| line.number <= header);
    match Alphabet::guess(below_header.clone()) {
        Some(Ok(alphabet)) => {
            if let Some(grid) = Grid::find(lines, &alphabet) {
                attempts.add(grid.rows().count(), grid.read(blank.clone()));
            }
        }
        Some(Err(error)) => attempts.add(below_header.filter(|line| is_drawn(line.text)).count(), Err(error)),
        None => {}
    }
}

/// The last line of the `#` comments that the text begins with, or 0. Among them, a line of `#` alone is no row.
fn header_end(lines: Lines<'_>) -> usize {
    let hashed = lines.non_empty().take_while(|line| line.text.starts_with('#'));
    let has_words = |line: &Line<'_>| {
        line.text.split([' ', '#']).any(|word| word.len() > 1 && !is_drawn(word) && word.contains(char::is_alphabetic))
            && !is_drawn(line.text)
    };
    let Some(last) = hashed.clone().filter(has_words).last() else { return 0 };
    // A banner or an empty comment that opens the header closes it too.
    let is_repeated = |line: &Line<'_>| {
        hashed.clone().take_while(|above| above.number < last.number).any(|above| above.text == line.text)
    };
    hashed.clone().find(|line| line.number == last.number + 1).filter(is_repeated).unwrap_or(last).number
}

/// The lines of a text that are rows of an alphabet.
struct Grid<'a> {
    lines: Lines<'a>,
    alphabet: &'a Alphabet,
    header_end: usize,
    first: Line<'a>,
    last: Line<'a>,
}

impl<'a> Grid<'a> {
    fn find(lines: Lines<'a>, alphabet: &'a Alphabet) -> Option<Self> {
        let header_end = header_end(lines.clone());
        let mut rows = lines.clone().filter(|line| line.number > header_end && is_row(*line, alphabet));
        let first = rows.next()?;
        Some(Self { last: rows.last().unwrap_or(first), lines, alphabet, header_end, first })
    }

    /// The lines from the first row to the last.
    fn body(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let (first, last) = (self.first.number, self.last.number);
        self.lines.clone().skip_while(move |line| line.number < first).take_while(move |line| line.number <= last)
    }

    fn rows(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let alphabet = self.alphabet;
        self.body().filter(move |line| is_row(*line, alphabet))
    }

    /// The lines above and below the rows that have anything on them.
    fn margins(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let rows = self.first.number..=self.last.number;
        self.lines.clone().non_empty().filter(move |line| !rows.contains(&line.number))
    }

    fn read(&self, mut metadata: Metadata) -> Result<Reading> {
        self.check_body()?;
        let sizes = margins::explain(self.margins(), self.first.number, |line| self.could_be_row(line), &mut metadata)?;
        let is_spaced = self.has_spaces_between_cells()?;
        let lines_per_row = self.lines_per_row(is_spaced)?;
        let (mut runs, mut drawn) = self.cells(is_spaced, lines_per_row, &mut metadata)?;
        if self.is_two_wide(&runs)? {
            let halved = runs.iter().map(|run| CellRun { x: run.x / 2, length: (run.length + 1) / 2, ..run });
            runs = RunList::from_sorted(halved, &Budget::process())?;
            drawn.width = (drawn.width + 1) / 2;
        }
        let population = runs.iter().map(|run| run.length).sum();
        let board = sizes.board(drawn, population, None).or_else(|disagreement| {
            // Spaces at the ends of lines cannot be seen, so there may be more of them than the board has room for.
            let live = runs.rect().filter(|_| self.alphabet.dead == ' ').ok_or(disagreement)?;
            sizes.board(Extent { width: live.right, height: live.bottom }, population, None)
        })?;
        metadata.set_board(board.width, board.height);
        runs.origin = metadata.corner.clone().unwrap_or_default();
        if self.alphabet.is_plaintext() && sizes.is_empty() && !is_spaced {
            metadata.source.format = Some("cells");
        }
        metadata.source.doubt = self.doubt();
        Ok(Reading::new("a grid", self.first.number, runs, metadata))
    }

    /// Refuses any line between the rows that is neither empty nor a comment.
    fn check_body(&self) -> Result<()> {
        let hash_is_alive = self.alphabet.state_of('#').is_some();
        let is_below_comment = self.header_end > 0 && self.first.number == self.header_end + 1;
        if self.first.text == "#" && is_below_comment && !self.alphabet.is_given {
            let message = "this '#' could be an empty comment or a live cell; remove it, or put an empty line above it";
            return Err(Error::input(message).at_line(self.first.number));
        }
        for line in self.body().filter(|line| !line.text.is_empty() && !is_row(*line, self.alphabet)) {
            let is_marked = is_comment(line.text) && !(hash_is_alive && line.text.starts_with('#'));
            if is_marked && !self.could_be_row(line) {
                check_comment(line)?;
                continue;
            }
            if !self.could_be_row(line) && line.text.contains(char::is_alphanumeric) {
                return Err(several_boards(line.number).suffixed(format_args!("found {}", excerpt(line.text))));
            }
            let (dead, alive) = (self.alphabet.dead, self.alphabet.live[0].0);
            let message =
                format!("found {} in a grid of {dead:?} and {alive:?}; mend or remove it", excerpt(line.text));
            return Err(Error::input(message).at_line(line.number));
        }
        Ok(())
    }

    /// Whether a line that is no row may be a mistyped one, or one with a note beside it.
    fn could_be_row(&self, line: Line<'_>) -> bool {
        let text = line.text;
        let is_comment =
            is_sure_comment(text) && self.alphabet.state_of('#').is_none() || text.starts_with("! ") || text == "!";
        if is_comment || line.number <= self.header_end && is_drawn(text) {
            return false;
        }
        let visible = || text.chars().filter(|sign| *sign != ' ');
        let marks = visible().filter(|sign| self.alphabet.allows(*sign)).count();
        let strays = visible().count() - marks;
        let is_numbers = text.contains([',', ';', '\t', ' ']) && !has_word(text) && could_be_numbers(line, 0, 2);
        if strays <= 1 || is_numbers && !is_drawn(text) {
            return true;
        }
        if line.number <= self.header_end {
            return false;
        }
        let first_word = text.split(' ').next().unwrap_or(text);
        let begins_with_row =
            first_word.chars().count() > 1 && first_word.chars().all(|sign| self.alphabet.allows(sign));

        // A row with counts has no words, and one in the marks of further states is as long as the row beside it.
        let neighbor = if line.number < self.first.number { self.first } else { self.last };
        let has_no_words =
            !text.contains(|sign: char| sign.is_alphabetic() && !is_usually_alive(sign)) && !text.ends_with('.');
        let is_as_long =
            text.chars().count() == neighbor.text.chars().count() && text.contains(' ') == neighbor.text.contains(' ');
        let is_one_letter = visible().all(|sign| text.starts_with(sign)) && text.starts_with(char::is_alphanumeric);
        let is_like_neighbor = marks > 0 && (has_no_words || is_as_long) || is_as_long && is_one_letter;
        marks > strays || begins_with_row || line.number.abs_diff(neighbor.number) == 1 && is_like_neighbor
    }

    /// Whether a space lies between each cell and the next. Any other use of spaces leaves a cell's column in doubt.
    fn has_spaces_between_cells(&self) -> Result<bool> {
        let mut rows = self.rows();
        if self.alphabet.dead == ' ' {
            let tabs = |row: &Line<'_>| row.indent.matches('\t').count();
            return rows
                .find(|row| tabs(row) != tabs(&self.first))
                .map_or(Ok(false), |row| Err(uneven_indent().at_line(row.number)));
        }
        let is_spaced = rows.clone().any(|row| row.text.contains(' '));
        let has_unspaced_cells = |row: &Line<'_>| row.text.split(' ').any(|cell| cell.chars().count() > 1);
        if let Some(row) = rows.clone().find(|row| is_spaced && has_unspaced_cells(row)) {
            let message = "spaces lie between some cells of this grid and not others; remove them";
            return Err(Error::input(message).because(Cause::AmbiguousMarks).at_line(row.number));
        }
        let is_ragged = !self.is_rectangle(is_spaced);
        let is_uneven = |row: &Line<'_>| row.indent != self.first.indent || row.text.contains("  ");
        rows.find(|row| is_ragged && is_uneven(row))
            .map_or(Ok(is_spaced), |row| Err(uneven_indent().at_line(row.number)))
    }

    fn is_rectangle(&self, is_spaced: bool) -> bool {
        let width = marks_in(self.first.text, is_spaced).count();
        self.rows().all(|row| marks_in(row.text, is_spaced).count() == width)
    }

    /// 2 if the text is double-spaced, and 1 if an empty line is a row of dead cells.
    fn lines_per_row(&self, is_spaced: bool) -> Result<usize> {
        let numbers = || self.rows().map(|row| row.number);
        let mut blocks = blocks(numbers());
        let (Some(first), Some(second)) = (blocks.next(), blocks.next()) else { return Ok(1) };
        let distances = |numbers: &mut dyn Iterator<Item = usize>| {
            let numbers: Vec<_> = numbers.take(1000).collect();
            numbers.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()
        };
        let is_alternating = numbers().zip(numbers().skip(1)).all(|(above, below)| below - above == 2);
        let is_even = numbers().all(|number| (number - self.first.number).is_multiple_of(2));
        let is_empty_between = self.body().all(|line| line.text.is_empty() || is_row(line, self.alphabet));
        let above: Vec<_> = self.margins().take_while(|line| line.number < self.first.number).take(1000).collect();
        let gaps_above = distances(&mut above.iter().map(|line| line.number));
        let is_double_above = !gaps_above.is_empty() && gaps_above.iter().all(|gap| gap.is_multiple_of(2));

        // Whoever writes the dead cells at the end of a row would write out a dead row too.
        let ends_dead = |row: Line<'_>| row.text.ends_with([self.alphabet.dead, ELLIPSIS]);
        let is_written_out = self.is_rectangle(is_spaced) && self.rows().any(ends_dead);
        if is_empty_between && (is_alternating && is_written_out || is_even && is_double_above) {
            return Ok(2);
        }
        if is_written_out && first.height == second.height {
            return Err(several_boards(second.line));
        }
        // In plaintext, which its comments announce, an empty line is a dead row by definition.
        let is_plaintext = above.iter().any(|line| line.text.starts_with('!'));
        let may_be_double = is_alternating
            && numbers().nth(2).is_some()
            && !gaps_above.contains(&1)
            && above.last().is_none_or(|last| last.number + 1 < self.first.number);
        if is_written_out && !is_plaintext || may_be_double && is_empty_between {
            let message = "this line could be a row of dead cells or only a gap; write the row out, or remove the line";
            return Err(Error::input(message).at_line(first.line + first.height));
        }
        Ok(1)
    }

    fn cells(&self, is_spaced: bool, lines_per_row: usize, metadata: &mut Metadata) -> Result<(RunList, Extent)> {
        // If spaces are the dead cells, those before a row are cells too, apart from what quotes or indents every row.
        let quoted = self.rows().map(|row| row.indent).filter(|indent| indent.contains(['\t', '>']));
        let margin = (self.alphabet.dead == ' ').then(|| quoted.map(str::len).min().unwrap_or(0));
        let mut runs = RunList::new(&Budget::process());
        let mut drawn = Extent { width: 0, height: 0 };
        let rows_and_gaps = self.body().filter(|line| line.text.is_empty() || is_row(*line, self.alphabet));
        for (line, y) in rows_and_gaps.step_by(lines_per_row).zip(0..) {
            let text =
                margin.map_or(line.text, |margin| line.whole.get(margin..).unwrap_or_default().trim_end_matches('\t'));
            for (mark, x) in marks_in(text, is_spaced).zip(0..) {
                let state = self.alphabet.state_of(mark).unwrap_or(0);
                if state != 0 {
                    metadata.source.note_state(state, line.number);
                    runs.push(CellRun::cell(Point::new(x, y), state))?;
                }
                drawn.width = drawn.width.max(x + 1);
            }
            drawn.height = y + 1;
        }
        Ok((runs, drawn))
    }

    /// Whether each cell takes two characters: two blocks, or a block and a space. Other marks that seem to are refused.
    fn is_two_wide(&self, runs: &RunList) -> Result<bool> {
        let Some(first) = runs.iter().next().filter(|_| !self.alphabet.is_given && !self.alphabet.is_plaintext())
        else {
            return Ok(false);
        };
        if runs.iter().any(|run| (run.x - first.x) % 2 != 0) {
            return Ok(false);
        }
        let is_telling = runs.iter().nth(FEWEST_TELLING_RUNS - 1).is_some();
        let is_doubled = runs.iter().all(|run| run.length % 2 == 0);
        let is_spread = self.alphabet.dead == ' '
            && runs.iter().all(|run| run.length == 1)
            && runs.iter().any(|run| run.x != first.x);
        // Still lifes of four cells each look the same as cells that are two characters wide and come in pairs.
        let is_squares = runs.iter().all(|run| run.length == 2) && {
            let in_rows =
                |parity| runs.iter().filter(|run| (run.y - first.y) % 2 == parity).map(|run| run.x).collect::<Vec<_>>();
            in_rows(0) == in_rows(1)
        };
        let is_block = BLOCKS.contains(&self.alphabet.live[0].0);
        if is_doubled && is_block && !is_squares {
            return Ok(true);
        }
        if is_doubled && (is_block || is_telling && !is_squares) || is_spread && is_telling {
            let message = "each cell of this grid could be one character wide or two";
            return Err(Error::input(message).because(Cause::AmbiguousMarks).at_line(self.first.number));
        }
        Ok(false)
    }

    /// A grid of guessed marks says only which cells are not dead, which is too little for some rules.
    fn doubt(&self) -> Option<Doubt> {
        let Alphabet { live, is_given, .. } = self.alphabet;
        let error = |message: String| Error::input(message).because(Cause::AmbiguousMarks).at_line(self.first.number);
        match live[..] {
            _ if *is_given => None,
            [(first, _), (second, _), ..] => {
                Some(Doubt::under(3..=256, error(format!("{first:?} and {second:?} could be two states of this rule"))))
            }
            [(only, _)] if !self.alphabet.is_plaintext() => {
                Some(Doubt::without_live_state(error(format!("{only:?} could be any state of this rule"))))
            }
            _ => None,
        }
    }
}

fn is_row(line: Line<'_>, alphabet: &Alphabet) -> bool {
    if line.text.is_empty() {
        return alphabet.dead == ' ' && !line.whole.is_empty() && line.whole.bytes().all(|byte| byte == b' ');
    }
    line.text.chars().all(|sign| alphabet.allows(sign))
}

fn marks_in(row: &str, is_spaced: bool) -> impl Iterator<Item = char> + '_ {
    let cells = row.chars().filter(move |mark| *mark != ' ' || !is_spaced);
    cells.flat_map(|mark| if mark == ELLIPSIS { repeat_n('.', 3) } else { repeat_n(mark, 1) })
}
