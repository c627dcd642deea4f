//! Identities and censuses as tables for a person at a terminal.

use std::io::{self, Write};

use life::{Census, Count, Identity, ObjectCount};

use self::Column::{Number, Text};

/// A column with its heading. Text is set to the left, and numbers to the right.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Text(&'static str),
    Number(&'static str),
}

const IDENTITY_COLUMNS: [Column; 10] = [
    Text("pattern"),
    Text("kind"),
    Number("period"),
    Text("speed"),
    Number("lifespan"),
    Number("cells"),
    Number("heat"),
    Text("emits"),
    Text("name"),
    Text("apgcode"),
];

/// Writes all that is known of one pattern, or a table of several. A pattern that failed has no identity.
pub(crate) fn write_identities(output: &mut dyn Write, patterns: &[(&str, Option<Identity>)]) -> io::Result<()> {
    if let [(name, Some(found))] = patterns {
        return write_lined_up(output, &infobox(name, found), [false; 2]);
    }
    write_table(output, IDENTITY_COLUMNS, patterns.iter().map(|(name, found)| row(name, found.as_ref())))
}

/// A label and a value for each fact that is known of a pattern.
fn infobox(name: &str, found: &Identity) -> Vec<[String; 2]> {
    let size = |(width, height): (&Count, &Count)| format!("{width}x{height}");
    let share = |share: f64| format!("{share:.2}");
    let range = |(least, most)| format!("{least} to {most}");
    let facts = [
        ("pattern", Some(name.to_owned())),
        ("name", found.name().map(str::to_owned)),
        ("kind", Some(found.kind().to_string())),
        ("reason", found.reason().map(str::to_owned)),
        ("apgcode", found.apgcode().map(str::to_owned)),
        ("population", Some(found.population().to_string())),
        ("bounding box", Some(size(found.bounding_box()))),
        ("symmetry", found.symmetry().map(|symmetry| symmetry.to_string())),
        ("lifespan", found.lifespan().map(Count::to_string)),
        ("final population", found.final_population().map(Count::to_string)),
        ("period", found.period().map(Count::to_string)),
        ("mod", found.modulus().map(|modulus| modulus.to_string())),
        ("speed", found.speed()),
        ("cells in a phase", cells(found).filter(|_| found.min_population() != found.max_population())),
        ("envelope", found.envelope().map(|(width, height)| size((&width.into(), &height.into())))),
        ("heat", found.heat().map(|heat| format!("{heat:.1}"))),
        ("rotor", found.rotor().map(|cells| cells.to_string())),
        ("stator", found.stator().map(|cells| cells.to_string())),
        ("volatility", found.volatility().map(share)),
        ("strict volatility", found.strict_volatility().map(share)),
        ("rules", found.rule_range().map(range)),
        ("isotropic rules", found.isotropic_rule_range().map(|(least, _)| format!("{least} to"))),
        ("", found.isotropic_rule_range().map(|(_, most)| most.to_owned())),
    ];
    let mut lines: Vec<_> = facts.into_iter().filter_map(|(label, fact)| Some([label.to_owned(), fact?])).collect();
    for (label, objects) in [("emits", found.emits()), ("ash", found.ash())] {
        let objects = objects.unwrap_or_default();
        let digits = objects.first().map_or(0, |commonest| commonest.count().to_string().len());
        for (index, object) in objects.iter().enumerate() {
            let label = if index == 0 { label } else { "" };
            lines.push([label.to_owned(), format!("{:digits$} {}", object.count(), title(object))]);
        }
    }
    lines
}

/// A pattern's line in the table of several.
fn row(name: &str, found: Option<&Identity>) -> [String; IDENTITY_COLUMNS.len()] {
    let Some(found) = found else {
        let mut row: [String; IDENTITY_COLUMNS.len()] = Default::default();
        row[0] = name.to_owned();
        row[1] = "error".to_owned();
        return row;
    };
    let emitted = |objects: &[ObjectCount]| {
        objects.iter().map(|object| format!("{} {}", object.count(), title(object))).collect::<Vec<_>>().join(", ")
    };
    [
        Some(name.to_owned()),
        Some(found.kind().to_string()),
        found.period().map(Count::to_string),
        found.speed(),
        found.lifespan().map(Count::to_string),
        cells(found).or_else(|| Some(found.final_population().unwrap_or(found.population()).to_string())),
        found.heat().map(|heat| format!("{heat:.1}")),
        found.emits().map(emitted),
        found.name().map(str::to_owned),
        found.apgcode().map(str::to_owned),
    ]
    .map(Option::unwrap_or_default)
}

/// The fewest and the most cells in a phase.
fn cells(found: &Identity) -> Option<String> {
    let (fewest, most) = found.min_population().zip(found.max_population())?;
    Some(if fewest == most { most.to_string() } else { format!("{fewest}-{most}") })
}

fn title(object: &ObjectCount) -> &str {
    object.name().unwrap_or(object.apgcode())
}
/// Prints a line for each object of a census.
pub(crate) fn print_census(census: &Census) -> io::Result<()> {
    const COLUMNS: [Column; 5] =
        [Number("count"), Number("share"), Text("name"), Number("sample seed"), Text("apgcode")];
    let rows = census.rows();
    let total: f64 = rows.iter().map(|row| row.count() as f64).sum();
    let lines = rows.iter().map(|row| {
        [
            row.count().to_string(),
            format!("{:.3}%", 100.0 * row.count() as f64 / total),
            row.name().unwrap_or_default().to_owned(),
            row.sample_seeds().join(" "),
            row.apgcode().to_owned(),
        ]
    });
    write_table(&mut io::stdout().lock(), COLUMNS, lines)
}

/// Lines up rows under the headings of their columns.
pub(crate) fn write_table<const N: usize>(
    output: &mut dyn Write,
    columns: [Column; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let headings = columns.map(|(Text(heading) | Number(heading))| heading.to_owned());
    let rows: Vec<_> = std::iter::once(headings).chain(rows).collect();
    write_lined_up(output, &rows, columns.map(|column| matches!(column, Number(_))))
}

/// Pads the cells of rows so that they line up. A column with nothing below its first row is left out. Control
/// characters are replaced, so that text from a file cannot steer the terminal.
fn write_lined_up<const N: usize>(
    output: &mut dyn Write,
    rows: &[[String; N]],
    is_right_aligned: [bool; N],
) -> io::Result<()> {
    let shown: Vec<_> = (0..N).filter(|column| rows.iter().skip(1).any(|row| !row[*column].is_empty())).collect();
    if shown.is_empty() {
        return Ok(());
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in rows {
        let cells = shown.iter().map(|&column| {
            let text = row[column].replace(char::is_control, "?");
            let padding = " ".repeat(widths[column] - text.chars().count());
            if is_right_aligned[column] { padding + &text } else { text + &padding }
        });
        writeln!(output, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_empty_ones_go() {
        let rows = [["block", "", "12"], ["a\x1b[2Jb", "", "3"]];
        let mut text = Vec::new();
        let columns = [Text("name"), Text("speed"), Number("count")];
        write_table(&mut text, columns, rows.into_iter().map(|row| row.map(String::from))).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), "name    count\nblock      12\na?[2Jb      3\n");
    }
}
