//! Square tiles and the lines between them, with a tile as the unit of length.

use std::io::{self, Write};

use crate::output::render::{Canvas, Palette, Span};

/// XML parsers refuse very long attributes, so a colour's shapes are split into paths of this many.
pub(super) const SHAPES_PER_PATH: usize = 5000;

pub(super) fn write_cells(svg: &mut Vec<u8>, palette: &Palette, canvas: &Canvas) -> io::Result<()> {
    let mut by_color = vec![Vec::new(); palette.colors.len()];
    let (rows, mut y) = (canvas.rows().collect::<Vec<_>>(), 0);
    for equal in rows.chunk_by(|above, below| above == below) {
        let (tiles, height, mut x) = (equal[0], equal.len() as u32, 0);
        Span::each_in(tiles, |Span { color, length }| {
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

/// A line a `pixel` wide after each column and row, moved right and down by `shift`.
pub(super) fn write_grid(
    svg: &mut Vec<u8>,
    palette: &Palette,
    canvas: &Canvas,
    pixel: f64,
    shift: f64,
) -> io::Result<()> {
    let (color, columns, rows) = (palette.colors[usize::from(palette.line)], canvas.columns, canvas.rows().len());
    write!(
        svg,
        r#"<path stroke="{color}" stroke-width="{pixel}" stroke-linecap="square" transform="translate({shift} {shift})" d=""#
    )?;
    (1..=columns).try_for_each(|x| write!(svg, "M{x} 0V{rows}"))?;
    (1..=rows).try_for_each(|y| write!(svg, "M0 {y}H{columns}"))?;
    writeln!(svg, r#""/>"#)
}
