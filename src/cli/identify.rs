//! `life identify`: what each pattern is.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::anyhow;
use clap::Args;
use serde_json::Value;

use super::columns::write_columns;
use super::context::{Context, say};
use super::groups::RuleArgs;
use crate::analysis::{Identity, Kind, identify};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::output_file::OutputFile;
use crate::setup::BoardOptions;
use crate::simulation::Simulation;

const EXAMPLES: &str = "\
Prints a table on a terminal, and otherwise one JSON object a line.

Examples:
  life identify pulsar
  life identify glider gosper-glider-gun r-pentomino xp2_7e
  life identify collection/*.rle -o collection.jsonl
  life run -p acorn --gens 5206 | life identify";

/// Say what each pattern is: its kind, period, speed and apgcode, or how it ends
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct IdentifyArgs {
    /// Files, - for stdin, built-in names or apgcodes [default: stdin]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// A pattern, as `life run` takes it; repeatable
    #[arg(short, long, value_name = "X")]
    pattern: Vec<String>,

    /// Generations to look ahead before a pattern is called unknown
    #[arg(short, long, value_name = "N", default_value = "1e5")]
    gens: Count,

    /// Write JSON lines to this file, or with - to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    rule: RuleArgs,
}

impl IdentifyArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let mut names: Vec<&str> = self.pattern.iter().chain(&self.patterns).map(String::as_str).collect();
        if names.is_empty() {
            if io::stdin().is_terminal() {
                return Err(Error::usage("name a pattern, or pipe one in; try `life identify glider`").into());
            }
            names.push("-");
        }
        let path = self.output.as_ref().filter(|path| path.as_os_str() != "-");
        let mut output = path.map_or_else(|| Ok(OutputFile::stdout()), OutputFile::create)?;
        let mut table = (self.output.is_none() && io::stdout().is_terminal()).then(|| vec![HEADINGS.map(String::from)]);
        let mut failures = 0;
        for name in &names {
            let outcome = self.identify(name, context);
            if context.was_interrupted() {
                break;
            }
            if let Err(error) = &outcome {
                say(format_args!("error: {error}"));
                failures += 1;
            }
            match &mut table {
                Some(table) => table.push(row(name, outcome.as_ref().ok())),
                None => writeln!(output, "{}", json_line(name, &outcome)).and_then(|()| output.flush())?,
            }
        }
        if let Some(table) = table {
            write_columns(&mut output, &table, &NUMERIC)?;
        }
        output.commit()?;
        if failures > 0 { Err(anyhow!("{failures} of {} could not be identified", names.len())) } else { Ok(()) }
    }

    fn identify(&self, name: &str, context: &Context) -> Result<Identity> {
        let source = context.load(name)?;
        let choice = self.rule.choose(Some(&source))?;
        let board = BoardOptions::default().resolve(&choice, true)?;
        let pattern = source.pattern.placed_on(&board)?;
        let progress = context.progress(&self.gens, "generations searched");
        Simulation::from_shared(Arc::new(board), choice.rule, pattern)
            .and_then(|simulation| identify(&progress.follow(context.equip(simulation)), &self.gens))
            .map_err(|error| error.in_file(if name == "-" { "stdin" } else { name }))
    }
}

/// Counts are written as they are, since a JSON number may have any size but a [`Value`] may not.
fn json_line(name: &str, outcome: &Result<Identity>) -> String {
    let text = |text: Option<&str>| Value::from(text).to_string();
    let count = |count: Option<&Count>| count.map_or_else(|| text(None), Count::to_string);
    let mut fields = vec![("pattern", text(Some(name)))];
    match outcome {
        Err(error) => fields.push(("error", text(Some(&error.to_string())))),
        Ok(found) => {
            fields.push(("kind", text(Some(&found.kind().to_string()))));
            if found.lifespan().is_some() {
                fields.extend([
                    ("lifespan", count(found.lifespan())),
                    ("final_population", count(found.final_population())),
                ]);
            }
            if found.period().is_some() {
                fields.push(("period", count(found.period())));
            }
            if let Some(step) = found.displacement() {
                fields.extend([
                    ("displacement", format!("[{}, {}]", step.x, step.y)),
                    ("speed", text(found.speed().as_deref())),
                ]);
            }
            if matches!(found.kind(), Kind::StillLife | Kind::Oscillator | Kind::Spaceship) {
                fields.extend([
                    ("apgcode", text(found.apgcode())),
                    ("name", text(found.name())),
                    ("min_population", count(found.min_population())),
                    ("max_population", count(found.max_population())),
                    ("heat", Value::from(found.heat().map(|heat| (heat * 100.0).round() / 100.0)).to_string()),
                ]);
            }
        }
    }
    let fields: Vec<_> = fields.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect();
    format!("{{{}}}", fields.join(", "))
}

const HEADINGS: [&str; 9] = ["pattern", "kind", "period", "speed", "lifespan", "cells", "heat", "name", "apgcode"];
const NUMERIC: [usize; 4] = [2, 4, 5, 6];

fn row(name: &str, found: Option<&Identity>) -> [String; 9] {
    let mut row: [String; 9] = Default::default();
    let Some(found) = found else {
        (row[0], row[1]) = (name.to_owned(), "error".to_owned());
        return row;
    };
    let cells = match found.min_population().zip(found.max_population()) {
        Some((fewest, most)) if fewest != most => Some(format!("{fewest}-{most}")),
        _ => found.min_population().or(found.final_population()).map(Count::to_string),
    };
    [
        Some(name.to_owned()),
        Some(found.kind().to_string()),
        found.period().map(Count::to_string),
        found.speed(),
        found.lifespan().map(Count::to_string),
        cells,
        found.heat().map(|heat| format!("{heat:.1}")),
        found.name().map(str::to_owned),
        found.apgcode().map(str::to_owned),
    ]
    .map(Option::unwrap_or_default)
}
