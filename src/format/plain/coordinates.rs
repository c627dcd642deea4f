//! A live cell's x and y on each line, as students, spreadsheets and XLife write them.

use super::table::{Delimiter, TextTable};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::{Fit, Line, Lines};
use crate::format::common::metadata::Metadata;
use crate::format::common::number;
use crate::format::common::unordered::UnorderedRuns;
use crate::pattern::store::{Body, CellRun};

pub(in crate::format) fn fit(lines: Lines<'_>) -> Fit {
    match TextTable::find(lines) {
        Ok(Some(table)) if has_pairs(&table) => {
            let columns = Columns::of(&table);
            if table.rows().all(|row| columns.point(&table, row).is_ok()) { Fit::Whole } else { Fit::Damaged }
        }
        _ => Fit::No,
    }
}

/// Whether the first row has just an x and a y.
pub(in crate::format) fn has_pairs(table: &TextTable<'_>) -> bool {
    let is_pair = |row| table.fields(row).count() == Columns::of(table).count;
    table.delimiter != Delimiter::None && table.rows().next().is_some_and(is_pair)
}

/// Whether more than the number of columns says that these are coordinates.
pub(in crate::format) fn is_announced(table: &TextTable<'_>) -> bool {
    let is_xlife = table.titles.iter().any(|title| ["#R", "#A"].contains(&title.text));
    has_pairs(table)
        && (is_xlife
            || Columns::named(table).is_some()
            || table.rows().next().is_some_and(|row| row.text.starts_with('(')))
}

pub(in crate::format) fn read(lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    // Each of these would move the cells after it, or add others.
    let moves = |line: &Line<'_>| {
        line.text.starts_with("#I ")
            || line.text.starts_with("#P")
            || line.text.strip_prefix("#R").is_some_and(number::is_pair)
    };
    if let Some(line) = lines.clone().find(moves) {
        return Err(Error::input(format!("XLife's {} is not supported in a list of coordinates", excerpt(line.text)))
            .at_line(line.number));
    }
    let mut table = TextTable::find(lines)?.ok_or_else(|| Error::input("there are no rows of x and y"))?;
    let (columns, mut runs) = (Columns::of(&table), UnorderedRuns::new());
    table.rows().try_for_each(|row| runs.push(CellRun::cell(columns.point(&table, row)?, 1)))?;
    if Columns::named(&table).is_some() {
        table.titles.pop();
    }
    for title in table.titles.iter().filter(|title| !["#R", "#A"].contains(&title.text)) {
        match title.text.strip_prefix("#R ").or(title.text.strip_prefix("#r ")).or(title.text.strip_prefix("#U ")) {
            Some(rule) => metadata.set_rule(rule, title.number)?,
            None => metadata.pass_over(*title, "a title"),
        }
    }
    runs.finish().map(Body::Runs)
}

/// Where x and y are among the fields.
struct Columns {
    count: usize,
    x: usize,
    y: usize,
}

impl Columns {
    fn of(table: &TextTable<'_>) -> Self {
        Self::named(table).unwrap_or(Self { count: 2, x: 0, y: 1 })
    }

    /// From a header such as `x,y` or `row,col`, perhaps after an index without a name.
    fn named(table: &TextTable<'_>) -> Option<Self> {
        let names: Vec<_> = table.fields(*table.titles.last()?).take(4).map(str::to_lowercase).collect();
        let place = |known: &[&str]| names.iter().position(|name| known.contains(&name.as_str()));
        let columns = Self { count: names.len(), x: place(&["x", "col", "column"])?, y: place(&["y", "row"])? };
        (names.len() == 2 || names.len() == 3 && names[0].is_empty()).then_some(columns)
    }

    fn point(&self, table: &TextTable<'_>, row: Line<'_>) -> Result<Point> {
        let whole = |at| table.fields(row).nth(at).map(|field| field.strip_suffix(".0").unwrap_or(field));
        match (whole(self.x), whole(self.y), table.fields(row).count() == self.count) {
            (Some(x), Some(y), true) => number::coordinate(x).and_then(|x| Ok(Point::new(x, number::coordinate(y)?))),
            _ => Err(number::not_a_pair(row.text)),
        }
        .map_err(|error| error.at_line(row.number))
    }
}
