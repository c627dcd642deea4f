//! The patterns of a start, each with the options that follow it.
//!
//! In `-p glider --flip x -p block --at 9,0`, the glider is flipped and the block is moved. clap collects all the
//! values of an option in one list, but it also tells where each stood, and from that this module finds each value's
//! pattern.

use std::fmt::Display;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use life::front_end::Apply;
use life::{Bounds, Count, Flip, Part, Paste, Point, ReadAs, ReadOptions, Rotation, RunBuilder};

use super::values;

/// The options as clap parses them, before their values are dealt out to the patterns.
#[derive(Args)]
#[command(group = ArgGroup::new("pattern").multiple(true))]
struct Declared {
    /// The same as with -p
    #[arg(value_name = "PATTERN", group = "pattern", help_heading = "The start", display_order = 0)]
    first: Option<String>,

    /// A file, - for stdin, a name from `life list patterns`, an apgcode, or RLE; repeatable [default: a random start]
    #[arg(short = 'p', long = "pattern", value_name = "X", group = "pattern")]
    #[arg(help_heading = "The start", display_order = 0)]
    named: Vec<String>,

    /// A pattern of these words; repeatable
    #[arg(long, value_name = "WORDS", group = "pattern")]
    #[arg(help_heading = "The start", display_order = 0, allow_hyphen_values = true)]
    text: Vec<String>,

    #[command(flatten)]
    each: Each,
}

#[derive(Args)]
#[command(next_help_heading = "For the -p or --text before them, acting in this order")]
#[group(requires = "pattern")]
struct Each {
    /// What rows of numbers are
    #[arg(long, value_name = "F", value_parser = values::keyword::<ReadAs>())]
    read_as: Vec<ReadAs>,

    /// Scale a picture to this many cells across
    #[arg(long, value_name = "W", value_parser = values::picture_width)]
    resize: Vec<u32>,

    /// A picture's pixels live where their grey, from 0 to 1, is below this
    #[arg(long, value_name = "T", value_parser = values::grey)]
    threshold: Vec<f64>,

    /// Turn a picture's greys into densities of cells
    #[arg(long, action = ArgAction::Append, num_args = 0, default_missing_value = "true")]
    dither: Vec<bool>,

    /// Swap dead and live within the pattern's frame
    #[arg(long, action = ArgAction::Append, num_args = 0, default_missing_value = "true")]
    invert: Vec<bool>,

    /// Keep only the cells in this window
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::window, allow_hyphen_values = true)]
    crop: Vec<Bounds>,

    /// Advance this pattern alone by N generations, or with -N run its objects backwards
    #[arg(long, value_name = "N", value_parser = Phase::parse, allow_hyphen_values = true)]
    phase: Vec<Phase>,

    /// x swaps left and right, and y top and bottom
    #[arg(long, value_name = "AXIS", value_parser = values::keyword::<Flip>(), ignore_case = true)]
    flip: Vec<Flip>,

    /// Turn it clockwise
    #[arg(long, value_name = "DEGREES", value_parser = values::keyword::<Rotation>())]
    rotate: Vec<Rotation>,

    /// Where the top left of its live cells goes
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true)]
    at: Vec<Point>,

    /// How it joins the patterns before it [default: or]
    #[arg(long, value_name = "MODE", value_parser = values::keyword::<Paste>(), ignore_case = true)]
    paste: Vec<Paste>,
}

/// Generations forwards or backwards.
#[derive(Clone)]
enum Phase {
    Later(Count),
    Earlier(Count),
}

impl Phase {
    fn parse(text: &str) -> life::Result<Self> {
        text.strip_prefix('-').map_or_else(|| text.parse().map(Self::Later), |back| back.parse().map(Self::Earlier))
    }

    fn add_to(part: Part, phase: Self) -> Part {
        match phase {
            Self::Later(generations) => part.phase(generations),
            Self::Earlier(generations) => part.phase_back(generations),
        }
    }
}

/// The patterns in their order, each with its own options.
#[derive(Debug)]
pub(crate) struct PartArgs {
    parts: Vec<Part>,
    pub reads_stdin: bool,
    /// Whether any of the patterns is a folder.
    pub names_folder: bool,
}

impl PartArgs {
    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        run.apply(self.parts.clone(), RunBuilder::part)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }
}

impl Args for PartArgs {
    fn augment_args(command: Command) -> Command {
        // clap would make the doc comment of `Declared` the description of the command, so that is put back.
        let about = command.get_about().cloned();
        Declared::augment_args(command).about(about.unwrap_or_default()).long_about(None)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PartArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Declared { first, named, text, each } = Declared::from_arg_matches(matches)?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let mut starts = Vec::new();
        starts.extend(places("first").zip(first.iter().map(Part::named)));
        starts.extend(places("named").zip(named.iter().map(Part::named)));
        starts.extend(places("text").zip(text.iter().map(Part::text)));
        starts.sort_by_key(|(place, _)| *place);
        let (pattern_places, parts): (Vec<_>, Vec<_>) = starts.into_iter().unzip();

        // Only the first pattern may go without -p. A later bare word is more likely an output that lacks its -o.
        if let Some(stray) = &first
            && matches.index_of("first") != pattern_places.first().copied()
        {
            let advice = format!("give another pattern as -p {stray}, and an output after -o");
            return Err(conflict(format!("unexpected argument {stray:?}; {advice}")));
        }

        let with_own_options =
            |(number, part)| each.add_to(part, &OwnValues { matches, pattern_places: &pattern_places, number });
        let names = || first.iter().chain(&named);
        Ok(Self {
            parts: parts.into_iter().enumerate().map(with_own_options).collect::<Result<_, _>>()?,
            reads_stdin: names().any(|name| name == "-"),
            names_folder: names().any(|name| Path::new(name).is_dir()),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl Each {
    /// The part with those of the options that are its own.
    fn add_to(&self, part: Part, own: &OwnValues<'_>) -> Result<Part, clap::Error> {
        let threshold = own.one("threshold", &self.threshold)?;
        let dither = own.one("dither", &self.dither)?;
        let paste = own.one("paste", &self.paste)?;
        if threshold.is_some() && dither.is_some() {
            return Err(conflict("--threshold and --dither are two ways to do one thing; give a pattern one of them"));
        }
        if paste.is_some() && own.number == 0 {
            return Err(conflict("--paste joins a pattern to those before it, so put it after a later -p"));
        }
        let reading = ReadOptions::default()
            .apply(own.one("read_as", &self.read_as)?, ReadOptions::with_format)
            .apply(own.one("resize", &self.resize)?, ReadOptions::with_width)
            .apply(threshold, ReadOptions::with_threshold)
            .apply(dither, |reading, _| reading.with_dither());
        Ok(part
            .read_options(reading)
            .apply(own.one("invert", &self.invert)?, |part, _| part.invert())
            .apply(own.one("crop", &self.crop)?, Part::crop)
            .apply(own.one("phase", &self.phase)?, Phase::add_to)
            .apply(own.all("flip", &self.flip), Part::flip)
            .apply(own.one("rotate", &self.rotate)?, Part::rotate)
            .apply(own.one("at", &self.at)?, Part::at)
            .apply(paste, Part::paste))
    }
}

/// Picks out the values that belong to one pattern: those between it and the next. The first pattern also has any that
/// stand before it.
struct OwnValues<'a> {
    matches: &'a ArgMatches,
    /// Where each pattern stands among the arguments.
    pattern_places: &'a [usize],
    /// Which of the patterns this is, from 0.
    number: usize,
}

impl OwnValues<'_> {
    /// This pattern's share of the `values` of the option `id`.
    fn all<T: Clone>(&self, id: &str, values: &[T]) -> Vec<T> {
        let owner = |place: usize| self.pattern_places.partition_point(|pattern| *pattern < place).saturating_sub(1);
        let placed = self.matches.indices_of(id).into_iter().flatten().zip(values);
        placed.filter(|(place, _)| owner(*place) == self.number).map(|(_, value)| value.clone()).collect()
    }

    /// As [`OwnValues::all`], for an option that a pattern may have only once.
    fn one<T: Clone>(&self, id: &str, values: &[T]) -> Result<Option<T>, clap::Error> {
        let mut own = self.all(id, values);
        if own.len() > 1 {
            let option = id.replace('_', "-");
            return Err(conflict(format!("--{option} is given twice for one pattern; put each after its own -p")));
        }
        Ok(own.pop())
    }
}

fn conflict(message: impl Display) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}
