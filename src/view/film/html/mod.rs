//! One self-contained page that plays the run.
//!
//! Each frame is a line of the page: generation, population, columns, the glide in x and y, and the
//! tiles as spans. `player.js` reads them.

use std::fmt::Write as _;
use std::io::Write;

use super::encoder::{Encoder, Frame, Look};
use super::markup::escape;
use crate::error::Result;
use crate::output_file::OutputFile;
use crate::view::destination::Destination;
use crate::view::picture::Span;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("player.css");
const SCRIPT: &str = include_str!("player.js");

/// The frames go here in the page.
const FRAMES: &str = "{{frames}}";

/// A number is written five bits at a time, lowest first; a digit from the second half has more to follow.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

pub(in crate::view) struct Html(OutputFile);

impl Encoder for Html {
    type Packet = Vec<u8>;

    const NAME: &'static str = "a page's canvas";
    const LONGEST_SIDE: u64 = 16_384;
    const COUNTS_CELLS: bool = true;

    fn working_bytes(tiles: f64, _: f64) -> f64 {
        2.0 * tiles
    }

    fn open(destination: &Destination, look: &Look) -> Result<Self> {
        let mut file = destination.open(0)?;
        file.write_all(filled(halves().0, look).as_bytes())?;
        Ok(Self(file))
    }

    fn encode(look: &Look, frame: &Frame) -> Result<Vec<u8>> {
        let (left, top) = frame.canvas.glide.unwrap_or_default();
        let mut line =
            format!("{} {} {} {left} {top} ", frame.generation, frame.population, frame.canvas.columns).into_bytes();
        // A span differs in colour from the one before, so with two colours only its length is left to say.
        let colors = look.palette.colors.len() as u64;
        let mut before = u64::from(frame.canvas.tiles[0] == 0);
        line.push(DIGITS[before as usize]);
        Span::each_in(&frame.canvas.tiles, |Span { color, length }| {
            let step = (u64::from(color) + colors - before - 1) % colors;
            let mut number = u64::from(length - 1) * (colors - 1) + step;
            while number >= 32 {
                line.push(DIGITS[32 + number as usize % 32]);
                number /= 32;
            }
            line.push(DIGITS[number as usize]);
            before = color.into();
        });
        line.push(b'\n');
        Ok(line)
    }

    fn append(&mut self, line: Vec<u8>) -> Result<()> {
        Ok(self.0.write_all(&line)?)
    }

    fn close(mut self, look: &Look, _: u64) -> Result<()> {
        self.0.write_all(filled(halves().1, look).as_bytes())?;
        self.0.commit()
    }
}

/// The page before and after the frames.
fn halves() -> (&'static str, &'static str) {
    PAGE.split_once(FRAMES).unwrap_or((PAGE, ""))
}

/// Replaces each `{{name}}` in one pass, so that braces in a pattern's own text are left alone.
fn filled(template: &str, look: &Look) -> String {
    let mut pieces = template.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.filter_map(|piece| piece.split_once("}}")).fold(start, |page, (name, rest)| page + &field(name, look) + rest)
}

fn field(name: &str, look: &Look) -> String {
    let notes = &look.scene.notes;
    match name {
        "title" => escape(look.title()),
        "recipe" => escape(&look.recipe()),
        "notes" => escape(&notes.author.iter().chain(&notes.comments).cloned().collect::<Vec<_>>().join("\n")),
        "width" => look.layout.width().to_string(),
        "height" => look.layout.height().to_string(),
        "tile" => look.layout.tile.to_string(),
        "grid" => look.layout.grid.to_string(),
        "colors" => look.palette.colors.len().to_string(),
        "delay" => (look.delay.as_secs_f64() * 1000.0).to_string(),
        "style" => variables(look) + STYLE,
        "script" => SCRIPT.to_owned(),
        _ => unreachable!("the page has no field {name}"),
    }
}

/// Every colour as a CSS variable, under a name that says what it is for where there is one.
fn variables(look: &Look) -> String {
    let (colors, alive) = (&look.palette.colors, look.palette.alive);
    let (scheme, text) = if colors[0].luma() < 0.5 { ("dark", "#ececec") } else { ("light", "#1c1c1c") };
    let mut css = format!(":root {{\n  color-scheme: {scheme};\n  --text: {text};\n");
    _ = writeln!(
        css,
        "  --dead: {};\n  --alive: {alive};\n  --grid: {};",
        colors[0],
        colors[usize::from(look.palette.line)]
    );
    for (index, color) in colors.iter().enumerate() {
        _ = match index {
            0 => writeln!(css, "  --color-0: var(--dead);"),
            _ if *color == alive => writeln!(css, "  --color-{index}: var(--alive);"),
            _ => writeln!(css, "  --color-{index}: {color};"),
        };
    }
    css + "}\n"
}
