//! The patterns of a start, each with the options that follow it.

use clap::error::ErrorKind;
use clap::{ArgAction, ArgGroup, ArgMatches, Args, Command, FromArgMatches};
use life::{Bounds, Count, Flip, Part, Paste, Point, ReadAs, ReadOptions, Rotation, RunBuilder};

use super::{Apply, values};

/// The options as they are declared. What each belongs to follows from its place among the arguments.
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

    /// Advance this pattern alone by N generations
    #[arg(long, value_name = "N")]
    phase: Vec<Count>,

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

#[derive(Debug)]
pub(crate) struct PartArgs {
    parts: Vec<Part>,
    pub reads_stdin: bool,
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
        // The struct's own comment must not replace the command's.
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
        let Each { read_as, resize, threshold, dither, invert, crop, phase, flip, rotate, at, paste } = each;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let reads_stdin = first.iter().chain(&named).any(|name| name == "-");
        let names_folder = first.iter().chain(&named).any(|name| std::path::Path::new(name).is_dir());
        let names = places("first")
            .zip(&first)
            .chain(places("named").zip(&named))
            .map(|(place, name)| (place, Part::named(name)));
        let mut starts: Vec<_> = names.chain(places("text").zip(text.iter().map(Part::text))).collect();
        starts.sort_by_key(|(place, _)| *place);
        if let Some((stray, _)) = first.zip(places("first").next()).filter(|(_, place)| *place != starts[0].0) {
            return Err(conflict(format!(
                "unexpected argument {stray:?}; give another pattern as -p {stray}, and an output after -o"
            )));
        }
        let owners: Vec<_> = starts.iter().map(|(place, _)| *place).collect();
        let mut parts = Vec::new();
        for (number, (_, part)) in starts.into_iter().enumerate() {
            let own = Own { matches, owners: &owners, number };
            let (threshold, dither, paste) =
                (own.one("threshold", &threshold)?, own.one("dither", &dither)?, own.one("paste", &paste)?);
            if threshold.and(dither.map(|_| 0.0)).is_some() {
                return Err(conflict(
                    "--threshold and --dither are two ways to do one thing; give a pattern one of them".into(),
                ));
            }
            if paste.is_some() && number == 0 {
                return Err(conflict("--paste joins a pattern to those before it, so put it after a later -p".into()));
            }
            let reading = ReadOptions::default()
                .apply(own.one("read_as", &read_as)?, ReadOptions::with_format)
                .apply(own.one("resize", &resize)?, ReadOptions::with_width)
                .apply(threshold, ReadOptions::with_threshold)
                .apply(dither, |reading, _| reading.with_dither());
            parts.push(
                part.read_options(reading)
                    .apply(own.one("invert", &invert)?, |part, _| part.invert())
                    .apply(own.one("crop", &crop)?, Part::crop)
                    .apply(own.one("phase", &phase)?, Part::phase)
                    .apply(own.all("flip", &flip), Part::flip)
                    .apply(own.one("rotate", &rotate)?, Part::rotate)
                    .apply(own.one("at", &at)?, Part::at)
                    .apply(paste, Part::paste),
            );
        }
        Ok(Self { parts, reads_stdin, names_folder })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

/// Picks out the values that belong to one pattern.
struct Own<'a> {
    matches: &'a ArgMatches,
    /// Where each pattern stands among the arguments.
    owners: &'a [usize],
    number: usize,
}

impl Own<'_> {
    fn all<T: Clone>(&self, id: &str, values: &[T]) -> Vec<T> {
        let is_own =
            |place: usize| self.owners.partition_point(|owner| *owner < place).saturating_sub(1) == self.number;
        let placed = self.matches.indices_of(id).into_iter().flatten().zip(values);
        placed.filter(|(place, _)| is_own(*place)).map(|(_, value)| value.clone()).collect()
    }

    fn one<T: Clone>(&self, id: &str, values: &[T]) -> Result<Option<T>, clap::Error> {
        match &self.all(id, values)[..] {
            [_, _, ..] => Err(conflict(format!(
                "--{} is given twice for one pattern; put each after its own -p",
                id.replace('_', "-")
            ))),
            own => Ok(own.first().cloned()),
        }
    }
}

fn conflict(message: String) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message)
}
