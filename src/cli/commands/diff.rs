//! `life diff`: where two patterns differ.

use std::io::{self, Write};

use clap::Args;
use life::{Comparison, Difference};

use crate::args::groups::ReadAllArgs;
use crate::context::Context;
use crate::terminal::messages::{Status, report};

const EXAMPLES: &str = "\
Two matrices, grids, pictures or finite boards are compared frame on frame, from the top left. Others are \
compared by position.

Exit status: 0 the same cells, 1 different ones, 2 an error.

Examples:
  life diff expected.csv answer.csv
  life run glider --gens 8 | life diff glider - --anywhere";

/// The exit statuses, which are those of diff(1).
const DIFFERENT: u8 = 1;
const FAILED: u8 = 2;

/// The most cells that are printed.
const MAX_LISTED: usize = 20;

/// Compare two patterns cell by cell
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct DiffArgs {
    /// A file, - for stdin, a name, an apgcode, or RLE
    #[arg(value_name = "A")]
    first: String,

    /// The pattern to compare it with
    #[arg(value_name = "B")]
    second: String,

    /// Compare the shapes, wherever they lie
    #[arg(long)]
    anywhere: bool,

    #[command(flatten)]
    reading: ReadAllArgs,
}

impl DiffArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        match self.compare(context) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Status(DIFFERENT).into()),
            Err(error) => {
                report(&error);
                Err(Status(FAILED).into())
            }
        }
    }

    /// Prints the differences, and says whether there are none.
    fn compare(&self, context: &Context) -> anyhow::Result<bool> {
        life::check_stdin_once([self.first.as_str(), self.second.as_str()])?;
        let options = self.reading.to_options();
        let first = context.open(&self.first, &options)?;
        let second = context.open(&self.second, &options)?;
        first.warnings().iter().chain(second.warnings()).for_each(|warning| context.tell(warning));
        let comparison =
            if self.anywhere { Comparison::anywhere(&first, &second) } else { Comparison::new(&first, &second) }?;
        if let Some(rectangles) = comparison.rectangles() {
            let [first, second] = rectangles.each_ref().map(|area| format!("{}x{}", area.width(), area.height()));
            if first != second {
                context.warn(format_args!(
                    "the frames are {first} and {second}, and are laid with their top left corners together"
                ));
            }
        }

        let count = comparison.count();
        let mut text = if count == 1 { "1 cell differs\n".to_owned() } else { format!("{count} cells differ\n") };
        for Difference { x, y, states: [first, second], .. } in comparison.first(MAX_LISTED)? {
            text += &format!("{x},{y}: {first} -> {second}\n");
        }
        if count > (MAX_LISTED as u64).into() {
            text += "...\n";
        }
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            // A closed pipe is no failure: the status is the answer, even if nobody reads the list.
            _ => Ok(count.is_zero()),
        }
    }
}
