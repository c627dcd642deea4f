//! Rows of any two marks, such as `.` and `#`, and the diagrams of the Life Lexicon.

use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Cause, Error, Result};
use crate::format::common::lines::{Fit, Line, Lines, is_prose};
use crate::format::common::marks::{Marks, is_usually_alive, is_usually_dead};
use crate::format::common::metadata::Metadata;
use crate::format::plaintext::uneven_indent;
use crate::pattern::store::{Body, CellRun, RunList};

pub(in crate::format) fn fit(lines: Lines<'_>) -> Fit {
    let drawn = || lines.clone().non_empty().filter(|line| is_drawn(line.text));
    // A lone `#` among comments is one of them.
    let is_comments = drawn().all(|line| line.text.starts_with('#') && !line.text.contains(is_usually_dead))
        && lines.clone().any(|line| line.text.starts_with('#') && !is_drawn(line.text));
    if is_comments || !drawn().any(|line| line.text.contains(is_usually_alive)) {
        return Fit::No;
    }
    let has_dead = drawn().any(|line| !line.text.chars().all(is_usually_alive));
    match Diagram::find(lines.clone(), None) {
        Ok(_) => Fit::Whole,
        Err(_) if has_dead || lines.clone().all(|line| is_drawn(line.text)) => Fit::Damaged,
        Err(_) => Fit::No,
    }
}

/// Whether the lines are a grid of these marks. They may have been given only for an output.
pub(in crate::format) fn has_marks(lines: Lines<'_>, marks: Marks) -> bool {
    let is_foreign = |line: Line<'_>| is_drawn(line.text) && !is_row(line.text, marks);
    lines.clone().any(|line| line.text.contains(marks.alive) && is_row(line.text, marks))
        && !lines.clone().any(is_foreign)
        && Diagram::find(lines, Some(marks)).is_ok()
}

pub(in crate::format) fn read(lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    let grid = Diagram::find(lines.clone(), metadata.options.marks.filter(|marks| has_marks(lines.clone(), *marks)))?;
    let (mut runs, mut width, mut has_gap) = (RunList::new(&Budget::process()), 0, false);
    for line in lines {
        let is_inside = (grid.first..=grid.last).contains(&line.number);
        if is_inside && is_row(line.text, grid.marks) {
            let start = grid.margin.map_or(0, |margin| line.indent.len().saturating_sub(margin) as i64);
            for (cell, x) in grid.cells(line.text).zip(start..) {
                width = width.max(x + 1);
                if cell == grid.marks.alive {
                    runs.push(CellRun::cell(Point::new(x, (line.number - grid.first) as i64), 1))?;
                }
            }
            if line.text.is_empty() && grid.margin.is_none() && !std::mem::replace(&mut has_gap, true) {
                metadata.warn(line.number, "this empty line is taken for a row of dead cells");
            }
        } else if !line.text.is_empty() {
            if !grid.is_entry {
                metadata.pass_over(line, "a comment");
            } else if !is_row(line.text, grid.marks) {
                metadata.add_note(line.text);
            } else if !std::mem::replace(&mut has_gap, true) {
                metadata.warn(line.number, "another diagram begins here; only the first is read");
            }
        }
    }
    metadata.set_board(width, (grid.last + 1 - grid.first) as i64);
    Ok(Body::Runs(runs))
}

struct Diagram {
    marks: Marks,
    /// The lines of the first and the last row.
    first: usize,
    last: usize,
    /// Whether spaces separate the cells.
    is_spaced: bool,
    /// If spaces are the dead cells, how much of each line comes before them.
    margin: Option<usize>,
    /// Whether this is an entry of the Life Lexicon, in which all but the first diagram is prose.
    is_entry: bool,
}

impl Diagram {
    fn find(lines: Lines<'_>, marks: Option<Marks>) -> Result<Self> {
        let marks = marks.map_or_else(|| find_marks(lines.clone()), Ok)?;
        let is_entry = lines.clone().non_empty().next().is_some_and(|line| line.text.starts_with(':'));
        let from_first = lines.clone().non_empty().skip_while(|line| !is_row(line.text, marks));
        let diagram = from_first.take_while(|line| !is_entry || is_row(line.text, marks));
        let rows = diagram.filter(|line| is_row(line.text, marks));
        let (Some(first), Some(last)) = (rows.clone().next(), rows.clone().last()) else {
            return Err(Error::input("the grid has no rows"));
        };
        let is_spaced = marks.dead != ' ' && rows.clone().any(|row| row.text.contains(' '));
        let quoted = rows.clone().map(|row| row.indent).filter(|indent| indent.contains(['\t', '>']));
        let margin = (marks.dead == ' ').then(|| quoted.map(str::len).min().unwrap_or(0));
        let diagram = Self { marks, first: first.number, last: last.number, is_spaced, margin, is_entry };

        if let Some(line) = lines.non_empty().find(|line| !is_row(line.text, marks) && !diagram.is_remark(*line, first))
        {
            let Marks { dead, alive } = marks;
            let message =
                format!("found {} in a grid of {dead:?} and {alive:?}; mend or remove it", excerpt(line.text));
            return Err(Error::input(message).at_line(line.number));
        }
        diagram.check_spacing(rows, first).map(|()| diagram)
    }

    /// Whether a line that is no row can be passed over. Otherwise it may be a row with a typing mistake.
    fn is_remark(&self, line: Line<'_>, first_row: Line<'_>) -> bool {
        let (Line { number, text, .. }, marks) = (line, [self.marks.dead, self.marks.alive]);
        if (self.first..self.last).contains(&number) {
            return false;
        }
        let is_like_a_row = text.contains(marks) && !text.contains(' ') && text.len() == first_row.text.len();
        let is_comment = text.starts_with(['!', '#']) && !is_drawn(text) && !is_like_a_row;
        let is_beside_rows = number + 1 == self.first || number == self.last + 1;
        let is_mistyped = is_beside_rows && is_like_a_row && self.marks.dead != ' ' && text.matches(marks).count() > 1;
        is_comment || !is_mistyped && (self.is_entry || has_words(text))
    }

    /// Refuses spaces that leave in doubt which column a cell is in.
    fn check_spacing<'a>(&self, mut rows: impl Iterator<Item = Line<'a>> + Clone, first: Line<'_>) -> Result<()> {
        let has_unspaced_cells = |row: &Line<'_>| row.text.split(' ').any(|cell| cell.chars().count() > 1);
        if let Some(row) = rows.clone().find(|row| self.is_spaced && has_unspaced_cells(row)) {
            let message = "spaces lie between some cells of this grid and not others; remove them";
            return Err(Error::input(message).at_line(row.number));
        }
        let width = self.cells(first.text).count();
        let is_ragged = rows.clone().any(|row| self.cells(row.text).count() != width);
        let is_uneven = |row: &Line<'_>| match self.margin {
            Some(_) => row.indent.matches('\t').ne(first.indent.matches('\t')),
            None => is_ragged && row.indent != first.indent,
        };
        rows.find(is_uneven).map_or(Ok(()), |row| Err(uneven_indent().at_line(row.number)))
    }

    fn cells<'a>(&'a self, row: &'a str) -> impl Iterator<Item = char> + 'a {
        row.chars()
            .filter(|cell| *cell != ' ' || !self.is_spaced)
            .flat_map(|cell| std::iter::repeat_n(cell, if cell == '…' { 3 } else { 1 }))
    }
}

/// Whether a line is prose, and not a row with a note after it.
fn has_words(text: &str) -> bool {
    let words = text.split(' ').filter(|word| word.chars().filter(|letter| letter.is_alphabetic()).count() > 2);
    let begins_with_row = text.split(' ').next().is_some_and(|word| word.len() > 1 && is_drawn(word));
    !begins_with_row && (is_prose(text) || words.count() > 1)
}

/// Whether a line has nothing but spaces and the usual marks.
fn is_drawn(text: &str) -> bool {
    text.chars().all(|mark| mark == ' ' || is_usually_alive(mark) || is_usually_dead(mark))
}

fn is_row(text: &str, Marks { dead, alive }: Marks) -> bool {
    text.chars().all(|mark| mark == dead || mark == alive || mark == ' ' || mark == '…' && dead == '.')
}

fn find_marks(lines: Lines<'_>) -> Result<Marks> {
    let rows = lines.non_empty().filter(|line| is_drawn(line.text));
    // Beside other live marks, a `#` alone is an empty comment.
    let has_others = rows.clone().any(|row| row.text.contains(|mark| mark != '#' && is_usually_alive(mark)));
    let live_rows = rows.clone().filter(|row| row.text.contains(is_usually_alive) && !(has_others && row.text == "#"));
    let mut found = live_rows
        .clone()
        .flat_map(|row| row.text.chars().filter(|mark| is_usually_alive(*mark)).map(move |mark| (mark, row.number)));
    let (alive, line) = found.next().ok_or_else(|| Error::input("the grid has no live cell"))?;
    if let Some((other, line)) = found.find(|(mark, _)| *mark != alive) {
        let message = format!("both {alive:?} and {other:?} could mark a live cell");
        return Err(Error::input(message).because(Cause::AmbiguousMarks).at_line(line));
    }
    let dead = live_rows.chain(rows).flat_map(|row| row.text.chars()).find(|mark| is_usually_dead(*mark));
    let dead = dead.map_or(' ', |dead| if dead == '…' { '.' } else { dead });
    if alive == '0' && dead != '.' {
        return Err(Error::input("'0' could mark a dead or a live cell").because(Cause::AmbiguousMarks).at_line(line));
    }
    Ok(Marks { dead, alive })
}
