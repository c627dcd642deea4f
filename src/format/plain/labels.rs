//! The rows and columns that only name the others: `x,y` above coordinates, or the header and index of pandas and R.

use super::sheet::{Field, Row, Rows};
use crate::base::text::excerpt;
use crate::base::{Error, Result};

/// What a column of a list of cells holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    X,
    Y,
    State,
    /// The generation, which must be the same in every row.
    Generation,
    /// Something that has no bearing on the cells, such as a row's number.
    Other,
}

impl Role {
    /// The role of a column or a key with this name.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace(['_', '-', ' ', '.'], "");
        let name = name.strip_prefix("cell").or(name.strip_prefix("pos")).unwrap_or(&name);
        Some(match name.strip_suffix("coord").or(name.strip_suffix("pos")).unwrap_or(name) {
            "x" | "col" | "column" | "c" | "j" | "columna" | "coluna" | "colonne" | "colonna" | "spalte" => Self::X,
            "y" | "row" | "r" | "i" | "line" | "fila" | "linha" | "ligne" | "riga" | "zeile" => Self::Y,
            "state" | "status" | "value" | "val" | "alive" | "isalive" | "live" | "living" | "s" | "v" => Self::State,
            "generation" | "gen" | "step" | "t" | "time" => Self::Generation,
            "" | "id" | "index" | "n" | "age" | "name" | "color" | "colour" | "neighbors" | "neighbours" => Self::Other,
            "remark" | "remarks" | "comment" | "comments" | "note" | "notes" | "label" => Self::Other,
            _ => return None,
        })
    }
}

/// Which of the columns with these names have no bearing on the cells. None has, unless the names include x and y.
pub(super) fn remark_columns(names: &[String]) -> Vec<bool> {
    let roles: Vec<_> = names.iter().map(|name| Role::named(name)).collect();
    let has_axes = roles.contains(&Some(Role::X)) && roles.contains(&Some(Role::Y));
    roles.iter().map(|role| has_axes && *role == Some(Role::Other)).collect()
}

/// The line of words just above a table's rows, cut into fields as they are.
pub(super) struct Names {
    pub line: usize,
    pub names: Vec<String>,
    /// Whether a delimiter lies between the names. If only spaces do, they may be the words of any title.
    pub is_delimited: bool,
}

impl Names {
    /// The name of each column of `rows`, if there is one for each. R leaves out the name of the index.
    fn of_columns(&self, rows: Rows<'_>) -> Option<Vec<&str>> {
        let mut names: Vec<_> = self.names.iter().map(String::as_str).collect();
        // The fields of remarks have been left empty, so at the end of a row they count as padding.
        let is_remarks = remark_columns(&self.names);
        names.truncate(is_remarks.iter().rposition(|is_remark| !is_remark).map_or(0, |last| last + 1));
        if rows.first_column == 0 && names.len() + 1 == rows.width() {
            names.insert(0, "");
        }
        let names = names.get(rows.first_column..)?;
        (names.len() == rows.width() && names.iter().skip(1).all(|name| !name.is_empty())).then(|| names.to_vec())
    }

    /// The role of each column, if the names include those of x and y.
    pub fn roles(&self, rows: Rows<'_>) -> Option<Result<Vec<Role>>> {
        let is_once = |roles: &[Option<Role>], role| roles.iter().filter(|own| **own == Some(role)).count() == 1;
        let has_axes = |roles: &[Option<Role>]| is_once(roles, Role::X) && is_once(roles, Role::Y);
        if let Some(names) = self.of_columns(rows) {
            let roles: Vec<_> = names.iter().map(|name| Role::named(name)).collect();
            if has_axes(&roles) && !is_sequence(&names) || matches!(names[..], ["x", "y"] | ["X", "Y"]) {
                let unknown = |name: &str| {
                    let message = format!("the column {} may bear on the cells; keep x, y and state", excerpt(name));
                    Error::input(message).at_line(self.line)
                };
                return Some(names.iter().zip(roles).map(|(name, role)| role.ok_or_else(|| unknown(name))).collect());
            }
        }
        // Above two columns, a remark such as `format: row col` gives their order too.
        let words = self.names.iter().flat_map(|name| name.split(|sign: char| !sign.is_alphanumeric()));
        let is_axis = |word: &&str| word.len() > 1 || ["x", "y"].iter().any(|axis| axis.eq_ignore_ascii_case(word));
        let roles: Vec<_> = words.filter(is_axis).filter(|word| *word != "line").map(Role::named).collect();
        let axes = roles.iter().flatten().copied().filter(|role| matches!(role, Role::X | Role::Y));
        (rows.width() == 2 && has_axes(&roles)).then(|| Ok(axes.collect()))
    }

    /// Whether the first column is an index, above which the name is empty or says so.
    pub fn has_index(&self, rows: Rows<'_>) -> bool {
        let Some(names) = self.of_columns(rows) else { return false };
        let is_index = matches!(Role::named(names[0]), Some(Role::Other | Role::Y));
        is_index && is_sequence(&names[1..]) && counts_up(first_column(rows), 1)
    }

    /// Refuses columns whose names show that they hold different things, as `id,delta,cell_0` does.
    pub fn check_alike(&self, rows: Rows<'_>) -> Result<()> {
        let Some(names) = self.of_columns(rows).filter(|names| self.is_delimited && names.len() > 1) else {
            return Ok(());
        };
        if names[0].is_empty() || is_sequence(&names) || names.iter().any(|name| name.contains(' ')) {
            return Ok(());
        }
        let (first, last) = (excerpt(names[0]), excerpt(names[names.len() - 1]));
        let message = format!(
            "the columns {first} to {last} are neither x and y nor those of a board; \
             save one board, with a row of the table for each of its rows"
        );
        Err(Error::input(message).at_line(self.line))
    }
}

/// Whether the names differ only in a number or letters that count, as `V1,V2,V3` and `A,B,C` do.
fn is_sequence(names: &[&str]) -> bool {
    let stem = |name: &str| name.trim_end_matches(|sign: char| sign.is_ascii_digit()).to_owned();
    let is_numbered = names.iter().all(|name| stem(name) == stem(names[0]) && stem(name) != **name);
    let is_lettered = names.iter().zip('a'..='z').all(|(name, letter)| name.to_lowercase() == letter.to_string());
    is_numbered || is_lettered
}

/// The rows without the header and the index, if these are surely there: the corner between them is empty or missing.
pub(super) fn without_sure_labels(rows: Rows<'_>) -> Option<Rows<'_>> {
    let rows = rows.starting_at_first_filled();
    let header = rows.first()?.trimmed();
    let rest = rows.without_first_row();
    let numbers = match header.get(0)? {
        Field::Empty => header.skip(1),
        _ if header.len() + 1 == rest.first()?.trimmed().len() => header,
        _ => return None,
    };
    (counts_up(numbers.fields(), 2) && counts_up(first_column(rest), 2)).then(|| rest.without_first_column())
}

/// The rows of a matrix without a first row, a first column, or both, that count upwards and so may be labels.
pub(super) fn without_possible_labels(rows: Rows<'_>) -> Vec<Rows<'_>> {
    /// Fewer numbers than this count upwards too often by chance.
    const FEWEST: usize = 3;
    let has_header = |rows: Rows<'_>| rows.first().is_some_and(|row| counts_up(row.trimmed().fields(), FEWEST));
    let has_index = |rows: Rows<'_>| rows.width() > FEWEST && counts_up(first_column(rows), FEWEST);
    let (below, beside) = (rows.without_first_row(), rows.without_first_column());
    let candidates = [
        (has_header(rows), below),
        (has_index(rows), beside),
        (has_header(beside) && has_index(below), below.without_first_column()),
    ];
    candidates
        .into_iter()
        .filter(|(is_possible, rest)| *is_possible && rest.first().is_some())
        .map(|(_, rest)| rest)
        .collect()
}

fn first_column(rows: Rows<'_>) -> impl Iterator<Item = Field> {
    rows.iter().map(Row::trimmed).filter_map(|row| row.get(0))
}

/// Whether there are at least so many fields, and they count upwards from 0 or 1.
fn counts_up(mut fields: impl Iterator<Item = Field>, fewest: usize) -> bool {
    let Some(Field::Number(first @ (0 | 1))) = fields.next() else { return false };
    let last = fields.try_fold(first, |last, field| (field == Field::Number(last + 1)).then_some(last + 1));
    last.is_some_and(|last| (last - first + 1) as usize >= fewest)
}
