//! `life find`: where a part lies in a whole, and replacing it there.

use std::path::{Path, PathBuf};

use clap::Args;
use life::front_end::Apply;
use life::{Find, Format, Keyword, Part, PartSearch, RunBuilder, TableFormat, TableOutput};

use crate::args::groups::{ReadAllArgs, RuleArgs};
use crate::context::Context;
use crate::terminal::messages::{Status, misuse, report};

const EXAMPLES: &str = "\
Each row is a place where PART lies with no other live cell touching it. `life run -p PART` with the row's --phase, \
--flip, --rotate and --at X,Y gives those cells.

Exit status: 0 found, 1 not found, 2 an error.

Examples:
  life find eater-1 turing-machine.rle
  life run acorn --until stable | life find glider -
  life find eater-1 machine.rle --replace eater-2.rle -o new.rle";

/// The exit statuses, which are those of grep(1).
const NOT_FOUND: u8 = 1;
const FAILED: u8 = 2;

/// Find a part in a pattern, in any phase and orientation, or replace it
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct FindArgs {
    /// A file, - for stdin, a name, an apgcode, or RLE
    #[arg(value_name = "PART")]
    part: String,

    /// The pattern to search, on its own board and under its own rule
    #[arg(value_name = "WHOLE")]
    whole: String,

    /// Find PART only in the phase and orientation in which it is given
    #[arg(long)]
    exact: bool,

    /// Write WHOLE with OTHER in place of each find: in the same phase, turned and moved in the same way
    #[arg(long, value_name = "OTHER")]
    replace: Option<String>,

    /// A .csv or .jsonl file, with --replace a pattern file, or - for stdout [default: stdout]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// The format of stdout, and of a name that does not tell one [default: csv, or rle with --replace]
    #[arg(long, value_name = "F")]
    format: Option<String>,

    #[command(flatten)]
    reading: ReadAllArgs,

    #[command(flatten)]
    rule: RuleArgs,
}

impl FindArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let outcome = if self.replace.is_some() { self.replace(context) } else { self.list(context) };
        match outcome {
            Ok(0) => Err(Status(NOT_FOUND).into()),
            Ok(_) => Ok(()),
            // A reader that has closed its pipe has had a row, so that is no failure.
            Err(error) => match report(&error.into()) {
                0 => Ok(()),
                _ => Err(Status(FAILED).into()),
            },
        }
    }

    /// Writes a row for each find, and returns how many there are.
    fn list(&self, context: &Context) -> life::Result<u64> {
        let unknown = |name| misuse(format_args!("finds are listed as csv or jsonl, not as {name:?}"));
        let format = self.format.as_ref().map(|name| TableFormat::named(name).ok_or_else(|| unknown(name)));
        let output = TableOutput::new(self.path(), format.transpose()?)?;
        let finds = self.search(context)?.find(self.exact)?;
        let mut table = output.create(Find::COLUMNS)?;
        let count = finds.for_each(|find| table.push(&find))?;
        table.finish().map(|()| count)
    }

    /// Writes the whole with its finds replaced, and returns how many there were.
    fn replace(&self, context: &Context) -> life::Result<u64> {
        let format = self.format.as_deref().or((self.path() == Path::new("-")).then_some("rle"));
        let format = format.map(str::parse::<Format>).transpose()?;
        let writer = context.builder().output(self.path()).apply(format, RunBuilder::format).generations(0_u64);
        let search = self.search(context)?;
        // A run that is built and dropped checks its output, and writes nothing.
        writer.clone().start(search.whole()).build()?;
        let finds = search.find(self.exact)?;
        let replaced = search.other().map_or_else(|| Ok(search.whole().clone()), |other| finds.replaced(other))?;
        writer.start(&replaced).build()?.execute()?;
        finds.for_each(|_| Ok(()))
    }

    fn search(&self, context: &Context) -> life::Result<PartSearch> {
        let names = || [&self.part, &self.whole].into_iter().chain(&self.replace).map(String::as_str);
        life::check_stdin_once(names())?;
        context.explain_wait(names().any(|name| name == "-"));
        let run = self.rule.add_to(context.builder()).read_options(self.reading.to_options());
        let other = self.replace.as_ref().map(Part::named);
        let search = run.pattern_named(&self.whole).search_for(Part::named(&self.part), other)?;
        search.check_output(self.path()).map(|()| search)
    }

    fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }
}
