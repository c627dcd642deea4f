//! The options that say how pictures look.

use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use life::{Camera, Color, Coloring, OutputOptions, Scale, Theme};

use super::{Apply, values};

/// No format shows a frame for less than a millisecond, or for more than this many.
const LONGEST_DELAY_MS: f64 = 600_000.0;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Pictures")]
pub(crate) struct PictureArgs {
    /// Pixels per cell, or 1/N to zoom out [default: to suit the size]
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
    #[arg(long, value_name = "COLOR", value_parser = background)]
    dead: Option<DeadColor>,

    /// What a cell's colour tells
    #[arg(long, value_name = "C", default_value = "state")]
    #[arg(value_parser = values::keyword::<Coloring>())]
    color_by: Coloring,

    /// Draw lines between cells, at a scale of 2 or more
    #[arg(long)]
    grid: bool,

    /// What the picture shows: fit, follow, core (all but spaceships), zoom, or the window X,Y,W,H
    #[arg(long, value_name = "V", default_value = "fit", allow_hyphen_values = true)]
    view: Camera,

    /// Empty cells around a pattern that is fitted or followed
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = values::margin)]
    margin: u32,

    /// The picture's exact size in pixels, with the cells centred
    #[arg(long, value_name = "WxH", value_parser = pixels, help_heading = "Figures")]
    size: Option<(u32, u32)>,

    /// A caption below the cells, with any of {generation}, {population}, {rule} and {name}
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Figures")]
    label: Option<String>,

    /// Plot the population below the cells
    #[arg(long, help_heading = "Figures")]
    plot: bool,

    /// Put every frame in one png or svg, N to a row
    #[arg(long, value_name = "N", value_parser = values::picture_width, help_heading = "Figures")]
    sheet: Option<u32>,

    /// Pixels between the frames of a sheet [default: 8]
    #[arg(long, value_name = "PX", value_parser = values::margin, help_heading = "Figures")]
    gap: Option<u32>,

    /// Show the first frame A ms longer, and the last B ms longer
    #[arg(long, value_name = "A,B", value_parser = hold, help_heading = "Figures")]
    hold: Option<(Duration, Duration)>,

    /// How cells are drawn; hex and triangle need such a rule
    #[arg(long, value_name = "S", default_value = "square", help_heading = "Figures")]
    #[arg(value_parser = values::keyword::<life::CellShape>())]
    cell_shape: life::CellShape,
}

/// A colour, or `None` for transparent.
#[derive(Clone, Copy, Debug)]
struct DeadColor(Option<Color>);

impl PictureArgs {
    pub fn delay(&self) -> Duration {
        self.delay.or(self.fps).unwrap_or(Duration::from_millis(100))
    }

    pub fn shows_core(&self) -> bool {
        self.view == Camera::Core
    }

    pub fn to_options(&self) -> OutputOptions {
        OutputOptions::default()
            .apply(self.scale.clone(), OutputOptions::with_scale)
            .with_delay(self.delay())
            .with_theme(self.theme)
            .apply(self.alive, OutputOptions::with_alive)
            .apply(self.dead.and_then(|background| background.0), OutputOptions::with_dead)
            .with_transparency(self.dead.is_some_and(|background| background.0.is_none()))
            .apply(self.size, |options, (width, height)| options.with_size(width, height))
            .apply(&self.label, OutputOptions::with_label)
            .with_plot(self.plot)
            .apply(self.sheet, OutputOptions::with_sheet)
            .apply(self.gap, OutputOptions::with_gap)
            .apply(self.hold, |options, (first, last)| options.with_hold(first, last))
            .with_cell_shape(self.cell_shape)
            .with_coloring(self.color_by)
            .with_grid(self.grid)
            .with_camera(self.view.clone())
            .with_margin(self.margin)
    }
}

fn theme() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(Theme::all().map(|theme| theme.name())).try_map(|name| name.parse::<Theme>())
}

fn background(text: &str) -> life::Result<DeadColor> {
    (!text.eq_ignore_ascii_case("transparent")).then(|| text.parse()).transpose().map(DeadColor)
}

fn pixels(text: &str) -> Result<(u32, u32), &'static str> {
    let size = values::size(text).ok().and_then(|(width, height)| width.try_into().ok().zip(height.try_into().ok()));
    size.ok_or("give pixels, such as 1920x1080")
}

fn hold(text: &str) -> Result<(Duration, Duration), &'static str> {
    let time = |text: &str| text.trim().parse().ok().filter(|count| *count <= 60_000).map(Duration::from_millis);
    let both = text.split_once(',').and_then(|(first, last)| time(first).zip(time(last)));
    both.ok_or("give two times from 0 to 60000 ms, such as 1000,2500")
}

fn milliseconds(count: f64) -> Option<Duration> {
    (1.0..=LONGEST_DELAY_MS).contains(&count).then(|| Duration::from_secs_f64(count / 1000.0))
}

fn delay(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(milliseconds).ok_or("give milliseconds, from 1 to 600000")
}

fn frame_rate(text: &str) -> Result<Duration, &'static str> {
    let delay = text.parse().ok().and_then(|rate: f64| milliseconds(1000.0 / rate));
    delay.ok_or("give frames per second, from 0.002 to 1000")
}
