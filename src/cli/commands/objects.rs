//! `life objects`: what is there, and where.

use std::io;

use clap::Args;
use life::front_end::Apply;
use life::{Count, Object, RunBuilder, StopCondition};

use crate::args::groups::{BoardArgs, ReadArgs, RuleArgs, SoupArgs, TableArgs};
use crate::args::parts::PartArgs;
use crate::context::Context;
use crate::terminal::tables::Column::{Number, Text};
use crate::terminal::tables::{Column, write_table};

const EXAMPLES: &str = "\
Prints a table on a terminal, and otherwise CSV. Every live cell is in exactly one row.

Examples:
  life objects acorn --until stable
  life objects gosper-glider-gun --gens 300
  life objects --width 200 --topology torus --seed 1 --until stable -o ash.csv";

/// List the objects of a pattern, each where it lies
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The start")]
pub(crate) struct ObjectsArgs {
    #[command(flatten, next_display_order = 1)]
    reading: ReadArgs,

    #[command(flatten)]
    soup: SoupArgs,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    board: BoardArgs,

    /// Generations to advance first, or the limit of a search [default: 0, or 1e5 for a search]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, help_heading = "The run")]
    gens: Option<Count>,

    /// List the first generation from which the pattern only repeats
    #[arg(long, value_name = "END", value_parser = ["stable"], help_heading = "The run")]
    until: Option<String>,

    #[command(flatten)]
    table: TableArgs,

    #[command(flatten)]
    parts: PartArgs,
}

impl ObjectsArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let output = self.table.open()?;
        let run = self.parts.add_to(context.builder()).read_options(self.reading.to_options());
        let run = self.board.add_to(run);
        let run = self.soup.add_to(self.rule.add_to(run));
        let run = run.apply(&self.gens, RunBuilder::generations);
        let run = run.apply(&self.until, |run, _| run.until(StopCondition::Stable));
        context.explain_wait(self.parts.reads_stdin);
        let run = run.read_patterns()?;
        run.check_table(&output)?;

        // A listing that is cut short is of no use, so a signal is left to end the command at once.
        let objects = run.objects()?;
        context.bar.clear();
        if self.table.is_for_reader() {
            return Ok(print_objects(&objects)?);
        }
        let mut table = output.create(Object::COLUMNS)?;
        objects.iter().try_for_each(|object| table.push(object))?;
        Ok(table.finish()?)
    }
}

fn print_objects(objects: &[Object]) -> io::Result<()> {
    const COLUMNS: [Column; 9] = [
        Number("x"),
        Number("y"),
        Text("size"),
        Number("cells"),
        Text("kind"),
        Number("period"),
        Text("moves"),
        Text("name"),
        Text("apgcode"),
    ];
    let lines = objects.iter().map(|object| {
        let bounds = object.bounds();
        let displacement = object.displacement().filter(|moved| (moved.x, moved.y) != (0, 0));
        [
            bounds.x().to_string(),
            bounds.y().to_string(),
            format!("{}x{}", bounds.width(), bounds.height()),
            object.population().to_string(),
            object.kind().to_string(),
            object.period().map(|period| period.to_string()).unwrap_or_default(),
            displacement.map(|moved| format!("{},{}", moved.x, moved.y)).unwrap_or_default(),
            object.name().unwrap_or_default().to_owned(),
            object.apgcode().unwrap_or_default().to_owned(),
        ]
    });
    write_table(&mut io::stdout().lock(), COLUMNS, lines)
}
