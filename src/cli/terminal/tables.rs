//! Tables for a terminal.

use std::io::{self, Write};

use life::{Count, Identity, ObjectCount};

/// Lines up rows, of which the first holds the headings. The `numeric` columns are set to the right,
/// and a column with nothing under its heading is left out. Text cannot steer the terminal.
pub(crate) fn write_columns<const N: usize>(
    output: &mut dyn Write,
    rows: &[[String; N]],
    numeric: &[usize],
) -> io::Result<()> {
    let harmless = |text: &String| text.replace(char::is_control, "?");
    let is_filled = |column: &usize| rows.iter().skip(1).any(|row| !row[*column].is_empty());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns: Vec<_> = (0..N).filter(is_filled).map(|column| (column, width(column))).collect();
    for row in rows.iter().filter(|_| !columns.is_empty()) {
        let cells = columns.iter().map(|&(column, width)| {
            let text = harmless(&row[column]);
            let padding = " ".repeat(width - text.chars().count());
            if numeric.contains(&column) { padding + &text } else { text + &padding }
        });
        writeln!(output, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Writes all that is known of one pattern, or a table of several. A pattern that failed has no identity.
pub(crate) fn write_identities(output: &mut dyn Write, patterns: &[(&str, Option<Identity>)]) -> io::Result<()> {
    if let [(name, Some(found))] = patterns {
        return write_columns(output, &infobox(name, found), &[]);
    }
    let mut rows = vec![HEADINGS.map(String::from)];
    rows.extend(patterns.iter().map(|(name, found)| row(name, found.as_ref())));
    write_columns(output, &rows, &NUMERIC)
}

fn infobox(name: &str, found: &Identity) -> Vec<[String; 2]> {
    let size = |(width, height): (&Count, &Count)| format!("{width}x{height}");
    let share = |share: f64| format!("{share:.2}");
    let range = |(least, most)| format!("{least} to {most}");
    let facts = [
        ("pattern", Some(name.to_owned())),
        ("name", found.name().map(str::to_owned)),
        ("kind", Some(found.kind().to_string())),
        ("apgcode", found.apgcode().map(str::to_owned)),
        ("population", Some(found.population().to_string())),
        ("bounding box", Some(size(found.bounding_box()))),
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
    for (mut label, objects) in [("emits", found.emits()), ("ash", found.ash())] {
        let objects = objects.unwrap_or_default();
        let digits = objects.first().map_or(0, |commonest| commonest.count().to_string().len());
        for object in objects {
            lines
                .push([std::mem::take(&mut label).to_owned(), format!("{:digits$} {}", object.count(), title(object))]);
        }
    }
    lines
}

const HEADINGS: [&str; 10] =
    ["pattern", "kind", "period", "speed", "lifespan", "cells", "heat", "emits", "name", "apgcode"];
const NUMERIC: [usize; 4] = [2, 4, 5, 6];

fn row(name: &str, found: Option<&Identity>) -> [String; 10] {
    let Some(found) = found else {
        let mut row: [String; 10] = Default::default();
        (row[0], row[1]) = (name.to_owned(), "error".to_owned());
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
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_empty_ones_go() {
        let rows = [["name", "speed", "count"], ["block", "", "12"], ["a\x1b[2Jb", "", "3"]];
        let mut text = Vec::new();
        write_columns(&mut text, &rows.map(|row| row.map(String::from)), &[2]).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), "name    count\nblock      12\na?[2Jb      3\n");
    }
}
