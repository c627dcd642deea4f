//! `life diff`: where patterns differ from the first.

use std::io::{self, Write};

use clap::Args;
use life::{Comparison, Difference, Pattern};

use crate::args::groups::ReadAllArgs;
use crate::context::Context;
use crate::terminal::messages::{Status, report};

const EXAMPLES: &str = "\
Two matrices, grids, pictures or finite boards are compared frame on frame, from the top left, and differ \
if their sizes do. Others are compared by position.

Exit status: 0 the same cells, 1 different ones, 2 an error.

Examples:
  life diff expected.csv answer.csv
  life diff expected.csv answers/*.csv
  life run glider --gens 8 | life diff glider - --anywhere";

/// The exit statuses, which are those of diff(1).
const SAME: u8 = 0;
const DIFFERENT: u8 = 1;
const FAILED: u8 = 2;

/// The most cells that are printed.
const MAX_LISTED: usize = 20;

/// Compare patterns with the first, cell by cell
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct DiffArgs {
    /// A file, - for stdin, a name, an apgcode, or RLE
    #[arg(value_name = "A")]
    first: String,

    /// The patterns to compare with it
    #[arg(value_name = "B", required = true)]
    others: Vec<String>,

    /// Compare the shapes, wherever they lie
    #[arg(long)]
    anywhere: bool,

    #[command(flatten)]
    reading: ReadAllArgs,
}

impl DiffArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        match self.compare_all(context).unwrap_or_else(|error| failure(&error)) {
            SAME => Ok(()),
            status => Err(Status(status).into()),
        }
    }

    /// Compares each pattern with the first, and returns the worst status. One that cannot be read fails alone.
    fn compare_all(&self, context: &Context) -> anyhow::Result<u8> {
        life::check_stdin_once(self.others.iter().chain([&self.first]).map(String::as_str))?;
        let first = self.open(&self.first, context)?;
        let statuses = self.others.iter().map(|name| self.compare(&first, name, context));
        Ok(statuses.map(|status| status.unwrap_or_else(|error| failure(&error))).max().unwrap_or(SAME))
    }

    fn open(&self, name: &str, context: &Context) -> life::Result<Pattern> {
        let pattern = context.open(name, &self.reading.to_options())?;
        pattern.warnings().iter().for_each(|warning| context.tell(warning));
        Ok(pattern)
    }

    /// Prints how the pattern of this name differs from the first, and returns the status for it.
    fn compare(&self, first: &Pattern, name: &str, context: &Context) -> anyhow::Result<u8> {
        let second = self.open(name, context)?;
        let comparison =
            if self.anywhere { Comparison::anywhere(first, &second) } else { Comparison::new(first, &second) }?;
        let count = comparison.count();
        let mut lines = vec![if count == 1 { "1 cell differs".to_owned() } else { format!("{count} cells differ") }];
        if let Some(rectangles) = comparison.rectangles() {
            let [first, second] = rectangles.each_ref().map(|area| format!("{}x{}", area.width(), area.height()));
            if first != second {
                lines.push(format!("the frames differ: {first} -> {second}"));
            }
        }
        for Difference { x, y, states: [first, second], .. } in comparison.first(MAX_LISTED)? {
            lines.push(format!("{x},{y}: {first} -> {second}"));
        }
        if count > (MAX_LISTED as u64).into() {
            lines.push("...".to_owned());
        }

        // As in grep, each line says which pattern it is about if there are several.
        let label =
            if self.others.len() > 1 { format!("{}: ", name.replace(char::is_control, "?")) } else { String::new() };
        let text: String = lines.iter().flat_map(|line| [&label, line, "\n"]).collect();
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            // A closed pipe is no failure: the status is the answer, even if nobody reads the list.
            _ => Ok(if comparison.is_same() { SAME } else { DIFFERENT }),
        }
    }
}

fn failure(error: &anyhow::Error) -> u8 {
    report(error);
    FAILED
}
