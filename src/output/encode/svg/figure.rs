//! A figure as shapes and text.

use std::io::{self, Write};

use super::squares::{SHAPES_PER_PATH, write_cells, write_grid};
use crate::output::encode::markup::escape;
use crate::output::render::figure::{Area, CellShape, Curve, Figure, LINE_DOTS, Lettering, Tiling};
use crate::output::render::{Color, Palette};

/// Curves and slanting edges are smoothed, unlike the rest.
const SMOOTH: &str = r#"shape-rendering="geometricPrecision""#;

pub(super) fn write_figure(svg: &mut Vec<u8>, palette: &Palette, figure: &Figure) -> io::Result<()> {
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
    let (Tiling { tiles, shape, origin: (x, y), side, .. }, Area { left, top, width, height }) = (tiling, area);
    let line = palette.colors[usize::from(palette.line)];
    // An inner picture hides what lies beyond it.
    writeln!(svg, r#"<svg x="{left}" y="{top}" width="{width}" height="{height}">"#)?;
    if shape.has_square_lattice() || tiling.is_zoomed_out {
        let (across, (slant, down), corner) =
            (shape.middle(*side, 0.0).0, shape.middle(0.0, *side), shape.middle(side / 2.0, side / 2.0));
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

/// Many polygons share a path, since separate ones would show seams.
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

/// Each line takes the middle of the room that its drawn letters would.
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

/// Goes right along the tops of the columns, and back along their bottoms.
fn write_curve(svg: &mut Vec<u8>, curve: &Curve, strip: Area, color: Color) -> io::Result<()> {
    let (pen, columns) = (curve.pen, curve.columns.iter().enumerate());
    let (left, top) = ((strip.left + curve.room.left) as f64 + pen as f64 / 2.0, strip.top as f64 + pen as f64 / 2.0);
    write!(svg, r#"<polygon fill="{color}" stroke="{color}" stroke-width="{pen}" stroke-linejoin="round" {SMOOTH} "#)?;
    write!(svg, r#"transform="translate({left} {top})" points=""#)?;
    let tops = columns.clone().map(|(x, levels)| (x, levels.0));
    tops.chain(columns.rev().map(|(x, levels)| (x, levels.1))).try_for_each(|(x, y)| write!(svg, "{x},{y:.1} "))?;
    writeln!(svg, r#""/>"#)
}

fn rounded(length: f64) -> f64 {
    (length * 1e4).round() / 1e4
}
