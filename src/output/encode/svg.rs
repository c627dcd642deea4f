//! SVG, in which cells are shapes and a caption is text.
//!
//! The unit of length is a tile in a plain picture, which keeps its numbers short, and a pixel in a figure.

use std::io::{self, Write};

use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::render::figure::{Area, CellShape, Curve, Figure, LINE_DOTS, Lettering, Tiling};
use crate::output::render::{Canvas, Color, ColorRun, Palette};
use crate::output::sink::DynSink;

/// XML parsers refuse very long attributes, so a colour's shapes are split into paths of this many.
const SHAPES_PER_PATH: usize = 5000;

/// The attribute that smooths curves and slanting edges. Everything else has crisp edges.
const SMOOTH: &str = r#"shape-rendering="geometricPrecision""#;

pub(in crate::output) struct Svg;

impl Encoder for Svg {
    type Packet = Vec<u8>;

    const NAME: &'static str = "SVG";
    const IS_VECTOR: bool = true;

    fn working_bytes(tiles: f64, _: f64) -> f64 {
        16.0 * tiles
    }

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        let RenderSettings { raster, palette, .. } = settings;
        let canvas = &*frame.canvas;
        let mut svg = Vec::new();
        let (left, top) = canvas.offset.unwrap_or_default();
        let [left, top] = [left, top].map(|pixels| pixels as f64 / raster.tile as f64);
        let (width, height) = (raster.width(), raster.height());
        let (columns, rows) = (raster.columns, raster.rows);
        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{left} {top} {columns} {rows}" shape-rendering="crispEdges">"#
        )?;
        let mut description = vec![format!("{}, generation {}", settings.description(), frame.generation)];
        description.extend(settings.scene.notes.author.iter().chain(&settings.scene.notes.comments).cloned());
        writeln!(
            svg,
            "<title>{}</title>\n<desc>{}</desc>",
            escape(&settings.title()),
            escape(&description.join("\n"))
        )?;
        if !palette.is_transparent {
            let spare = usize::from(canvas.offset.is_some());
            let (columns, rows) = (columns + spare, rows + spare);
            let background = frame.figure.as_ref().map_or(0, |figure| figure.background);
            let background = palette.colors[usize::from(background)];
            writeln!(svg, r#"<rect width="{columns}" height="{rows}" fill="{background}"/>"#)?;
        }
        match &frame.figure {
            Some(figure) => write_figure(&mut svg, palette, figure)?,
            None => write_cells(&mut svg, palette, canvas)?,
        }
        if raster.grid {
            // The lines are moved to lie on the same pixels as in the other formats.
            let pixel = 1.0 / raster.tile as f64;
            write_grid(&mut svg, palette, canvas, pixel, -pixel / 2.0)?;
        }
        writeln!(svg, "</svg>")?;
        Ok(svg)
    }

    fn append(&mut self, file: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(&file)?)
    }
}

/// Writes the live tiles as squares, with a tile as the unit of length. Tiles of one colour that lie side by side
/// become one rectangle, which reaches down over any rows that are exactly alike.
fn write_cells(svg: &mut Vec<u8>, palette: &Palette, canvas: &Canvas) -> io::Result<()> {
    let mut by_color = vec![Vec::new(); palette.colors.len()];
    let rows: Vec<_> = canvas.rows().collect();
    let mut y = 0;
    for equal in rows.chunk_by(|above, below| above == below) {
        let height = equal.len() as u32;
        let mut x = 0;
        ColorRun::each_in(equal[0], |ColorRun { color, length }| {
            if color != 0 {
                by_color[usize::from(color)].push((x, y, length, height));
            }
            x += length;
        });
        y += height;
    }
    for (color, shapes) in palette.colors.iter().zip(by_color) {
        for path in shapes.chunks(SHAPES_PER_PATH) {
            write!(svg, r#"<path fill="{color}" d=""#)?;
            path.iter().try_for_each(|(x, y, length, height)| write!(svg, "M{x} {y}h{length}v{height}H{x}z"))?;
            writeln!(svg, r#""/>"#)?;
        }
    }
    Ok(())
}

/// Writes a line that is a `pixel` wide after each column and row, moved right and down by `shift`. Both are in tiles.
fn write_grid(svg: &mut Vec<u8>, palette: &Palette, canvas: &Canvas, pixel: f64, shift: f64) -> io::Result<()> {
    let color = palette.colors[usize::from(palette.line)];
    let (columns, rows) = (canvas.columns, canvas.rows().len());
    write!(
        svg,
        r#"<path stroke="{color}" stroke-width="{pixel}" stroke-linecap="square" transform="translate({shift} {shift})" d=""#
    )?;
    (1..=columns).try_for_each(|x| write!(svg, "M{x} 0V{rows}"))?;
    (1..=rows).try_for_each(|y| write!(svg, "M0 {y}H{columns}"))?;
    writeln!(svg, r#""/>"#)
}

fn write_figure(svg: &mut Vec<u8>, palette: &Palette, figure: &Figure) -> io::Result<()> {
    let color = |index: u8| palette.colors[usize::from(index)];
    for panel in &figure.panels {
        if figure.background != 0 {
            write_rectangle(svg, panel.area, color(0))?;
        }
        write_tiling(svg, palette, &panel.cells, panel.cells.area.within(panel.area))?;
        if let Some((lettering, strip)) = &figure.lettering {
            write_caption(svg, lettering, &panel.caption, strip.within(panel.area), color(palette.ink))?;
        }
        if let Some((curve, strip)) = &figure.plot {
            let strip = strip.within(panel.area);
            write_curve(svg, curve, strip, color(palette.curve))?;
            let mut marks = curve.marks(panel.number).into_iter();
            marks.try_for_each(|mark| write_rectangle(svg, mark.within(strip), color(palette.ink)))?;
        }
    }
    Ok(())
}

fn write_rectangle(svg: &mut Vec<u8>, Area { left, top, width, height }: Area, color: Color) -> io::Result<()> {
    writeln!(svg, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{color}"/>"#)
}

fn write_tiling(svg: &mut Vec<u8>, palette: &Palette, tiling: &Tiling, area: Area) -> io::Result<()> {
    let Tiling { tiles, shape, origin: (x, y), side, .. } = tiling;
    let Area { left, top, width, height } = area;
    let line = palette.colors[usize::from(palette.line)];
    // A nested `svg` element clips the tiles that reach beyond the area.
    writeln!(svg, r#"<svg x="{left}" y="{top}" width="{width}" height="{height}">"#)?;
    if shape.has_square_lattice() || tiling.is_zoomed_out {
        let (across, _) = shape.middle(*side, 0.0);
        let (slant, down) = shape.middle(0.0, *side);
        let corner = shape.middle(side / 2.0, side / 2.0);
        writeln!(svg, r#"<g transform="matrix({across} 0 {slant} {down} {} {})">"#, x - corner.0, y - corner.1)?;
        match shape {
            CellShape::Circle if !tiling.is_zoomed_out => write_discs(svg, palette, tiling)?,
            _ => write_cells(svg, palette, tiles)?,
        }
        if tiling.has_grid {
            write_grid(svg, palette, tiles, 1.0 / side, 0.0)?;
        }
    } else {
        writeln!(svg, r#"<g transform="translate({x} {y}) scale({side})" {SMOOTH}>"#)?;
        for (color, cells) in live_by_color(palette, tiling) {
            write_polygons(svg, tiling, &format!(r#"fill="{color}""#), &cells)?;
        }
        if tiling.has_grid {
            let style = format!(r#"fill="none" stroke="{line}" stroke-width="{}""#, 1.0 / side);
            write_polygons(svg, tiling, &style, &Vec::from_iter(0..tiles.tiles.len()))?;
        }
    }
    writeln!(svg, "</g>")?;
    if tiling.has_border {
        writeln!(svg, r#"<path fill="none" stroke="{line}" d="M.5 .5h{}v{}H.5z"/>"#, width - 1, height - 1)?;
    }
    writeln!(svg, "</svg>")
}

/// The indices of the live tiles, for each colour that has any.
fn live_by_color(palette: &Palette, tiling: &Tiling) -> impl Iterator<Item = (Color, Vec<usize>)> {
    let mut by_color = vec![Vec::new(); palette.colors.len()];
    for (index, &tile) in tiling.tiles.tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
        by_color[usize::from(tile)].push(index);
    }
    palette.colors.iter().copied().zip(by_color).filter(|(_, cells)| !cells.is_empty())
}

fn write_discs(svg: &mut Vec<u8>, palette: &Palette, tiling: &Tiling) -> io::Result<()> {
    let (columns, radius) = (tiling.tiles.columns, rounded(tiling.radius()));
    for (color, cells) in live_by_color(palette, tiling) {
        writeln!(svg, r#"<g fill="{color}" {SMOOTH}>"#)?;
        for index in cells {
            writeln!(svg, r#"<circle cx="{}.5" cy="{}.5" r="{radius}"/>"#, index % columns, index / columns)?;
        }
        writeln!(svg, "</g>")?;
    }
    Ok(())
}

/// Writes hexagons or triangles. Many of them share one path, since separate elements would show seams between them.
fn write_polygons(svg: &mut Vec<u8>, tiling: &Tiling, style: &str, cells: &[usize]) -> io::Result<()> {
    let corners = tiling.shape.corners();
    let [upright, flipped] = [1.0, -1.0].map(|sign| {
        let sides = corners.windows(2).map(|ends| (ends[1].0 - ends[0].0, sign * (ends[1].1 - ends[0].1)));
        (sign, String::from_iter(sides.map(|(x, y)| format!("l{x} {}", rounded(y)))))
    });
    for path in cells.chunks(SHAPES_PER_PATH) {
        write!(svg, r#"<path {style} d=""#)?;
        for (column, row) in path.iter().map(|index| (index % tiling.tiles.columns, index / tiling.tiles.columns)) {
            let (sign, sides) = if tiling.is_flipped(column, row) { &flipped } else { &upright };
            let (x, y) = tiling.shape.middle(column as f64, row as f64);
            write!(svg, "M{} {}{sides}z", x + corners[0].0, rounded(y + sign * corners[0].1))?;
        }
        writeln!(svg, r#""/>"#)?;
    }
    Ok(())
}

/// Writes a caption as text. Each line is centred on the place that it has in the formats with the bitmap font.
fn write_caption(svg: &mut Vec<u8>, lettering: &Lettering, text: &str, strip: Area, ink: Color) -> io::Result<()> {
    let size = LINE_DOTS * lettering.dot;
    write!(svg, r#"<text font-family="monospace" font-size="{size}" text-anchor="middle" fill="{ink}">"#)?;
    for line in lettering.lines(text) {
        let Area { left, top, width, height } = line.area.within(strip);
        let (x, y) = (left + width / 2, top + height - lettering.dot);
        write!(svg, r#"<tspan x="{x}" y="{y}">{}</tspan>"#, escape(line.text))?;
    }
    writeln!(svg, "</text>")
}

/// Writes a plot's curve as a polygon, which goes right along the tops of the columns and back along their bottoms.
fn write_curve(svg: &mut Vec<u8>, curve: &Curve, strip: Area, color: Color) -> io::Result<()> {
    let (pen, columns) = (curve.pen, curve.columns.iter().enumerate());
    let (left, top) = ((strip.left + curve.room.left) as f64 + pen as f64 / 2.0, strip.top as f64 + pen as f64 / 2.0);
    write!(svg, r#"<polygon fill="{color}" stroke="{color}" stroke-width="{pen}" stroke-linejoin="round" {SMOOTH} "#)?;
    write!(svg, r#"transform="translate({left} {top})" points=""#)?;
    let tops = columns.clone().map(|(x, levels)| (x, levels.0));
    tops.chain(columns.rev().map(|(x, levels)| (x, levels.1))).try_for_each(|(x, y)| write!(svg, "{x},{y:.1} "))?;
    writeln!(svg, r#""/>"#)
}

/// Rounds to four decimals, which keeps the file short.
fn rounded(length: f64) -> f64 {
    (length * 1e4).round() / 1e4
}

/// Escapes `text` for XML and HTML, so that it stays text both between tags and in a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    // XML has no way to write these characters, even as escapes.
    let is_forbidden = |character| matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    html_escape::encode_quoted_attribute(&text.replace(is_forbidden, "\u{fffd}")).into_owned()
}
