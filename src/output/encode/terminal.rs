//! A picture made of characters, which fits the terminal's window.
//!
//! A character shows two pixels as half blocks, or eight as Braille dots. Half blocks look better and keep every
//! colour, so Braille is used only where it lets each cell have a dot of its own and half blocks would not.
//!
//! A board of 100x100 has 25 lines of dots, a few more than the usual window. Zooming out would leave only a blur of it,
//! so a picture that is just a little too tall is *squeezed*: here and there, two rows of cells share a row of dots.

use std::{env, io};

use num_integer::Integer;

use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::{Count, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{Label, Numbers};
use crate::output::render::{Canvas, Color, Palette, Raster, Scale};
use crate::output::sink::DynSink;
use crate::simulation::Scene;

/// The lines left free for the command, the seed, the caption and the next prompt.
const SPARE_LINES: u64 = 4;

/// A squeezed picture leaves only the lines for its caption and the prompt. At most one row in so many is shared.
const LEAST_SPARE_LINES: u64 = 2;
const ROWS_FOR_EACH_SHARED: u64 = 4;

/// The columns and lines that are assumed if standard output is not a terminal.
const USUAL_WINDOW: (u64, u64) = (80, 24);

pub(in crate::output) struct Terminal;

/// The pixels that one character shows.
#[derive(Clone, Copy)]
enum Glyphs {
    /// One by two, each in its own colour.
    HalfBlocks,
    /// Two by four, in one colour.
    Braille,
}

impl Glyphs {
    /// The pixels across and down in one character.
    fn size(self) -> (usize, usize) {
        match self {
            Self::HalfBlocks => (1, 2),
            Self::Braille => (2, 4),
        }
    }

    /// The pixels across and down that fit the window.
    fn room(self) -> (u64, u64) {
        self.room_leaving(SPARE_LINES)
    }

    fn room_leaving(self, spare_lines: u64) -> (u64, u64) {
        let size = terminal_size::terminal_size_of(io::stdout());
        let (columns, lines) = size.map_or(USUAL_WINDOW, |(width, height)| (u64::from(width.0), u64::from(height.0)));
        let (across, down) = self.size();
        (columns * across as u64, lines.saturating_sub(spare_lines).max(1) * down as u64)
    }

    fn fit(self, width: &Count, height: &Count) -> bool {
        let (across, down) = self.room();
        *width <= across.into() && *height <= down.into()
    }

    /// The character at `x` in a line's rows of pixels, with the colours of its foreground and background.
    fn at(self, rows: &[Vec<u8>], x: usize, has_color: bool) -> (char, u8, u8) {
        /// The column and row of the dot that each bit of a Braille character stands for.
        const DOTS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let pixel = |(right, down): (usize, usize)| *rows.get(down).and_then(|row| row.get(x + right)).unwrap_or(&0);
        match (self, pixel((0, 0)), pixel((0, 1))) {
            (Self::HalfBlocks, 0, 0) => (' ', 0, 0),
            (Self::HalfBlocks, 0, lower) => ('▄', lower, 0),
            (Self::HalfBlocks, upper, lower) if lower == 0 || has_color && lower != upper => ('▀', upper, lower),
            (Self::HalfBlocks, upper, _) => ('█', upper, upper),
            (Self::Braille, ..) => {
                let dots = DOTS.map(pixel);
                let bits = dots.iter().rev().fold(0, |bits, dot| bits << 1 | u32::from(*dot != 0));
                let color = dots.into_iter().filter(|dot| *dot != 0).min().unwrap_or(0);
                (char::from_u32(u32::from('⠀') + bits).unwrap_or(' '), color, 0)
            }
        }
    }
}

impl Encoder for Terminal {
    type Packet = Vec<u8>;

    const NAME: &'static str = "a terminal";
    const COUNTS_CELLS: bool = true;
    const WRITES_LABEL: bool = true;
    const KNOWS_CHANGES: bool = true;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(options.for_bare_cells().with_grid(false))
    }

    fn scale(_: Option<&Scale>, width: &Count, height: &Count) -> Scale {
        fitting_scale(width, height).0
    }

    fn room() -> Option<(u64, u64)> {
        Some(Glyphs::Braille.room())
    }

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        let RenderSettings { raster, palette, scene, span, label, .. } = settings;
        let Frame { generation, population, changes, .. } = frame.clone();
        let caption = caption(label.as_ref(), scene, raster, span, &Numbers { generation, population, changes });
        Ok((picture(raster, palette, &frame.canvas) + &caption).into())
    }

    fn append(&mut self, text: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(&text)?)
    }
}

/// The scale at which this many cells fit the window, and the pixels across and down that the window then has. It is
/// the largest scale that shows every cell. If none does, the picture is zoomed out, and drawn in shaded half blocks.
pub(super) fn fitting_scale(width: &Count, height: &Count) -> (Scale, (u64, u64)) {
    let room = Glyphs::HalfBlocks.room();
    if Glyphs::HalfBlocks.fit(&(width + width), &(height + height)) {
        (Scale::pixels_per_cell(2), room)
    } else if Glyphs::HalfBlocks.fit(width, height) {
        (Scale::pixels_per_cell(1), room)
    } else if Glyphs::Braille.fit(width, height) {
        (Scale::pixels_per_cell(1), Glyphs::Braille.room())
    } else if let (across, down) = Glyphs::Braille.room_leaving(LEAST_SPARE_LINES)
        && *width <= across.into()
        && *height <= (down + down / ROWS_FOR_EACH_SHARED).into()
    {
        (Scale::pixels_per_cell(1), (across, height.at_most(u64::MAX)))
    } else {
        let (across, down) = room;
        let span = width.0.div_ceil(&across.into()).max(height.0.div_ceil(&down.into()));
        (Scale::cells_per_pixel(Count(span)), room)
    }
}

/// The rows of dots for a picture that has too many rows of pixels.
fn squeezed_rows(raster: &Raster) -> Option<usize> {
    let (_, down) = Glyphs::Braille.room_leaving(LEAST_SPARE_LINES);
    Some(down as usize).filter(|rows| *rows < raster.height())
}

/// Joins rows at even distances until this many are left. A dot shows if it does in either row.
fn squeeze(pixels: Vec<Vec<u8>>, rows: usize) -> Vec<Vec<u8>> {
    let mut squeezed = vec![vec![0; pixels[0].len()]; rows];
    for (y, row) in pixels.iter().enumerate() {
        let dots = squeezed[y * rows / pixels.len()].iter_mut().zip(row);
        dots.filter(|(dot, _)| **dot == 0).for_each(|(dot, pixel)| *dot = *pixel);
    }
    squeezed
}

/// The lines that show a canvas.
pub(super) fn picture(raster: &Raster, palette: &Palette, canvas: &Canvas) -> String {
    let mut pixels = Vec::new();
    raster.pixel_rows(canvas, 0, |color| color, |row, times| pixels.extend(vec![row.to_vec(); times]));
    if let Some(rows) = squeezed_rows(raster) {
        pixels = squeeze(pixels, rows);
    }
    let [width, height] = [raster.width(), raster.height()].map(|side| Count::from(side as u64));
    let glyphs = if Glyphs::HalfBlocks.fit(&width, &height) { Glyphs::HalfBlocks } else { Glyphs::Braille };
    let (across, down) = glyphs.size();
    let support = ColorSupport::of_terminal();
    let mut text = String::new();
    for rows in pixels.chunks(down) {
        // Colours are set only where they differ from those of the character before.
        let mut in_use = None;
        for x in (0..raster.width()).step_by(across) {
            let (glyph, front, back) = glyphs.at(rows, x, support.is_some());
            if let Some(support) = support
                && in_use != Some((front, back))
            {
                in_use = Some((front, back));
                let [front, back] = [front, back].map(|index| support.name(palette.colors[usize::from(index)]));
                text += &format!("\x1b[38;{front};48;{back}m");
            }
            text.push(glyph);
        }
        text += if support.is_some() { "\x1b[0m\n" } else { "\n" };
    }
    text
}

/// The line below a picture: the label if there is one, or else the rule and the frame's numbers. `span` is the number
/// of cells along a pixel's side.
pub(super) fn caption(
    label: Option<&Label>,
    scene: &Scene,
    raster: &Raster,
    span: &Count,
    numbers: &Numbers,
) -> String {
    if let Some(label) = label {
        return label.text(numbers) + "\n";
    }
    let rule = scene.universe.name().replace(char::is_control, "");
    let zoom = match squeezed_rows(raster) {
        Some(rows) => format!(", {} rows in {rows}", raster.height()),
        None if *span != 1 => format!(", scale 1/{span}"),
        None => String::new(),
    };
    format!("{rule}, generation {}, population {}{zoom}\n", numbers.generation, numbers.population)
}

/// The colours that a terminal can show.
#[derive(Clone, Copy)]
enum ColorSupport {
    Exact,
    /// The 256 of xterm.
    Indexed,
}

impl ColorSupport {
    /// `None` if the terminal has no colours, or the user wants none.
    fn of_terminal() -> Option<Self> {
        let variable = |name: &str| env::var(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty() || variable("TERM") == "dumb" {
            return None;
        }
        let is_exact = matches!(&*variable("COLORTERM"), "truecolor" | "24bit");
        Some(if is_exact { Self::Exact } else { Self::Indexed })
    }

    /// What follows 38 or 48 in the escape sequence for a colour.
    fn name(self, color: Color) -> String {
        let [red, green, blue] = color.0;
        match self {
            Self::Exact => format!("2;{red};{green};{blue}"),
            Self::Indexed => format!("5;{}", anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue)).index()),
        }
    }
}
