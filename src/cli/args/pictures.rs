//! The options that say how pictures look.

use std::io::{self, IsTerminal};
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};
use life::front_end::{Apply, LONGEST_DELAY_MS, LONGEST_HOLD_MS};
use life::{Camera, CellShape, Color, Coloring, Font, Note, OutputOptions, Scale, Theme};

use super::values;

/// The settings that `--play` uses, by the library's names. It would otherwise warn of those that no file uses.
pub(crate) const USED_BY_PLAYER: &[&str] =
    &["delay", "every", "from", "theme", "alive", "dead", "coloring", "view", "margin", "label"];

const DEFAULT_DELAY: Duration = Duration::from_millis(100);

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Pictures")]
pub(crate) struct PictureArgs {
    /// Pixels per cell, such as 4 or 1.5, or 1/N to zoom out [default: to suit the size]
    #[arg(long, value_name = "N")]
    scale: Option<Scale>,

    /// Time per frame, in milliseconds [default: 100]
    #[arg(long, value_name = "MS", value_parser = delay, conflicts_with = "fps")]
    delay: Option<Duration>,

    /// Frames per second, instead of --delay
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    fps: Option<Duration>,

    /// The colours; `life list themes` describes them
    #[arg(long, value_name = "T", default_value = "coral", ignore_case = true, value_parser = theme())]
    theme: Theme,

    /// The colour of live cells, such as '#ff756b' or navy
    #[arg(long, value_name = "COLOR")]
    alive: Option<Color>,

    /// The colour of dead cells, or transparent
    #[arg(long, value_name = "COLOR", value_parser = dead_color)]
    dead: Option<DeadColor>,

    /// What a cell's colour tells
    #[arg(long, value_name = "C", default_value = "state")]
    #[arg(value_parser = values::keyword::<Coloring>())]
    color_by: Coloring,

    /// Draw lines between cells, at a scale of 2 or more
    #[arg(long)]
    grid: bool,

    /// The colour of those lines [default: to suit the theme]
    #[arg(long, value_name = "COLOR")]
    grid_color: Option<Color>,

    #[command(flatten)]
    view: ViewArg,

    /// Empty cells around a pattern that is fitted or followed
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = values::margin)]
    margin: u32,

    /// Make an html page run without end in the browser, where the reader can draw
    #[arg(long)]
    live: bool,

    /// The picture's exact size in pixels, which the cells fill
    #[arg(long, value_name = "WxH", value_parser = pixels, help_heading = "Figures")]
    size: Option<(u32, u32)>,

    /// A caption below the cells, with any of {generation}, {population}, {births}, {deaths}, {name}, {rule},
    /// {topology}, {seed} and {density}
    // It is a list because a gallery lets it be repeated.
    #[arg(long, value_name = "TEXT", action = ArgAction::Set, allow_hyphen_values = true, help_heading = "Figures")]
    pub label: Vec<String>,

    /// Outline those cells, and point to them from the text; repeatable
    #[arg(long, value_name = "X,Y,W,H[,TEXT]", allow_hyphen_values = true, help_heading = "Figures")]
    note: Vec<Note>,

    /// Number the columns and rows
    #[arg(long, help_heading = "Figures")]
    axes: bool,

    /// A TrueType or OpenType font for all text [default: the built-in DejaVu Sans]
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Font::open), help_heading = "Figures")]
    font: Option<Font>,

    /// The size of all text, in pixels [default: to suit the picture]
    #[arg(long, value_name = "PX", value_parser = font_size, help_heading = "Figures")]
    font_size: Option<f64>,

    /// Plot the population below the cells; with --changes, births and deaths too
    #[arg(long, help_heading = "Figures")]
    plot: bool,

    /// Put every frame in one png, svg or pdf, N to a row
    #[arg(long, value_name = "N", value_parser = values::picture_width, help_heading = "Figures")]
    sheet: Option<u32>,

    /// Pixels between the panels of a sheet or a gallery [default: 8, or more between a gallery's captions]
    #[arg(long, value_name = "PX", value_parser = values::margin, help_heading = "Figures")]
    gap: Option<u32>,

    /// Show the first frame A ms longer, and the last B ms longer
    #[arg(long, value_name = "A,B", value_parser = hold, help_heading = "Figures")]
    hold: Option<(Duration, Duration)>,

    /// How cells are drawn; hex and triangle need such a rule
    #[arg(long, value_name = "S", default_value = "square", help_heading = "Figures")]
    #[arg(value_parser = values::keyword::<CellShape>())]
    cell_shape: CellShape,
}

/// Every `--view`, joined into one camera as soon as they are parsed, so that views which do not go together are refused
/// as any other bad value is.
#[derive(Clone, Debug)]
struct ViewArg(Option<Camera>);

#[derive(Args)]
struct Views {
    /// What the picture shows: fit, follow, core (all but spaceships), zoom, or the window X,Y,W,H. Repeat it as V@N, with
    /// a window or fit, for a camera that glides to each by generation N [default: fit, or core if spaceships would shrink
    /// the rest to dust]
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    view: Vec<Camera>,
}

impl Args for ViewArg {
    fn augment_args(command: Command) -> Command {
        Views::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Views::augment_args_for_update(command)
    }
}

impl FromArgMatches for ViewArg {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let views = Views::from_arg_matches(matches)?.view;
        let camera = (!views.is_empty()).then(|| Camera::joining(views)).transpose();
        camera
            .map(Self)
            .map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, format!("invalid --view: {error}")))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|views| *self = views)
    }
}

#[derive(Clone, Copy, Debug)]
enum DeadColor {
    Opaque(Color),
    Transparent,
}

impl PictureArgs {
    pub fn delay(&self) -> Duration {
        self.delay.or(self.fps).unwrap_or(DEFAULT_DELAY)
    }

    pub fn shows_core(&self) -> bool {
        self.view.0 == Some(Camera::Core)
    }

    pub fn to_options(&self) -> OutputOptions {
        OutputOptions::default()
            .apply(self.scale.clone(), OutputOptions::with_scale)
            .with_delay(self.delay())
            .with_theme(self.theme)
            .apply(self.alive, OutputOptions::with_alive)
            .apply(self.dead, |options, dead| match dead {
                DeadColor::Opaque(color) => options.with_dead(color),
                DeadColor::Transparent => options.with_transparency(true),
            })
            .apply(self.size, |options, (width, height)| options.with_size(width, height))
            .apply(&self.label, OutputOptions::with_label)
            .apply(self.note.clone(), OutputOptions::with_note)
            .with_axes(self.axes)
            .apply(self.font.clone(), OutputOptions::with_font)
            .apply(self.font_size, OutputOptions::with_font_size)
            .with_plot(self.plot)
            .apply(self.sheet, OutputOptions::with_sheet)
            .apply(self.gap, OutputOptions::with_gap)
            .apply(self.hold, |options, (first, last)| options.with_hold(first, last))
            .with_cell_shape(self.cell_shape)
            .with_coloring(self.color_by)
            .with_grid(self.grid)
            .with_live(self.live)
            .apply(self.grid_color, OutputOptions::with_grid_color)
            .apply(self.view.0.clone(), OutputOptions::with_camera)
            .with_margin(self.margin)
            .with_reports(io::stderr().is_terminal())
    }
}

fn theme() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(Theme::all().map(|theme| theme.name())).try_map(|name| name.parse::<Theme>())
}

fn dead_color(text: &str) -> life::Result<DeadColor> {
    if text.eq_ignore_ascii_case("transparent") {
        Ok(DeadColor::Transparent)
    } else {
        text.parse().map(DeadColor::Opaque)
    }
}

fn pixels(text: &str) -> Result<(u32, u32), &'static str> {
    let size = values::size(text).ok().and_then(|(width, height)| width.try_into().ok().zip(height.try_into().ok()));
    size.ok_or("give pixels, such as 1920x1080")
}

fn font_size(text: &str) -> Result<f64, String> {
    let size = text.parse().ok().filter(|size| (1.0..=OutputOptions::MAX_FONT_SIZE).contains(size));
    size.ok_or_else(|| format!("give pixels, from 1 to {}", OutputOptions::MAX_FONT_SIZE))
}

fn hold(text: &str) -> Result<(Duration, Duration), String> {
    let time =
        |text: &str| text.trim().parse().ok().filter(|count| *count <= LONGEST_HOLD_MS).map(Duration::from_millis);
    let both = text.split_once(',').and_then(|(first, last)| time(first).zip(time(last)));
    both.ok_or_else(|| format!("give two times from 0 to {LONGEST_HOLD_MS} ms, such as 1000,2500"))
}

/// This many milliseconds, if a frame can be shown for so long.
fn frame_time(milliseconds: f64) -> Option<Duration> {
    (1.0..=LONGEST_DELAY_MS as f64).contains(&milliseconds).then(|| Duration::from_secs_f64(milliseconds / 1000.0))
}

fn delay(text: &str) -> Result<Duration, String> {
    text.parse().ok().and_then(frame_time).ok_or_else(|| format!("give milliseconds, from 1 to {LONGEST_DELAY_MS}"))
}

/// The time for each frame, at so many frames per second.
fn frame_rate(text: &str) -> Result<Duration, &'static str> {
    let delay = text.parse().ok().and_then(|rate: f64| frame_time(1000.0 / rate));
    delay.ok_or("give frames per second, from 0.002 to 1000")
}
