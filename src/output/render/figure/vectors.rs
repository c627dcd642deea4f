//! A figure as the few shapes that every vector format has.

use super::items::{Area, Item, Stroke, Text, Tiling};
use super::shape::CellShape;
use crate::output::render::palette::Ink;
use crate::output::render::{Canvas, ColorRun, Palette};

/// What SVG and PDF can draw. Colours are palette indices.
pub(in crate::output) trait VectorBackEnd {
    /// Until [`leave`](VectorBackEnd::leave), draws only within an area, and measures from its corner through a matrix
    /// that is written as in SVG and PDF.
    fn enter(&mut self, area: Area, matrix: [f64; 6]);

    fn leave(&mut self);

    /// Fills rectangles as one shape, so that no seam shows between them.
    fn rectangles(&mut self, color: u8, rectangles: &[Area]);

    /// Fills a disc in the middle of each of these unit squares.
    fn discs(&mut self, color: u8, radius: f64, squares: &[(usize, usize)]);

    /// Draws paths of straight lines, as one shape.
    fn paths(&mut self, color: u8, style: PathStyle, paths: &mut dyn Iterator<Item = Vec<(f64, f64)>>);

    fn text(&mut self, color: u8, text: &Text);
}

#[derive(Clone, Copy)]
pub(in crate::output) enum PathStyle {
    Filled,
    /// A smooth line of this width, with round joins and ends.
    Stroked(f64),
    /// A level or upright line of this width, which should be kept sharp.
    Ruled(f64),
}

/// Draws the items of a figure.
pub(in crate::output) fn trace(items: &[Item], palette: &Palette, out: &mut dyn VectorBackEnd) {
    for item in items {
        match item {
            Item::Rectangle(area, color) => out.rectangles(*color, &[*area]),
            Item::Cells(tiling) if tiling.shape.has_square_lattice() || tiling.is_zoomed_out => {
                trace_squares(tiling, out)
            }
            Item::Cells(tiling) => trace_polygons(tiling, out),
            Item::Stroke(Stroke { points, width, ink }) => {
                out.paths(palette.solid(*ink), PathStyle::Stroked(*width), &mut [points.clone()].into_iter());
            }
            Item::Text(text) => out.text(palette.solid(Ink::Text), text),
            Item::Inset(area, items) => {
                out.enter(*area, [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
                trace(items, palette, out);
                out.leave();
            }
        }
    }
}

/// The unit of length is a tile here, which keeps the numbers short.
fn trace_squares(tiling: &Tiling, out: &mut dyn VectorBackEnd) {
    let Tiling { tiles, shape, origin: (x, y), side, .. } = tiling;
    let (across, _) = shape.middle(*side, 0.0);
    let (slant, down) = shape.middle(0.0, *side);
    let (half_across, half_down) = shape.middle(side / 2.0, side / 2.0);
    out.enter(tiling.area, [across, 0.0, slant, down, x - half_across, y - half_down]);
    if *shape == CellShape::Circle && !tiling.is_zoomed_out {
        by_color(live_tiles(tiles)).for_each(|(color, squares)| out.discs(color, tiling.radius(), &squares));
    } else {
        by_color(rectangles(tiles)).for_each(|(color, rectangles)| out.rectangles(color, &rectangles));
    }
    if let Some(line) = tiling.grid {
        let (columns, rows) = (tiles.columns as f64, tiles.rows().len() as f64);
        // Each line reaches past the tiles, to fill the corners. The area cuts it off.
        let upright = (0..=tiles.columns).map(|x| vec![(x as f64, -1.0), (x as f64, rows + 1.0)]);
        let level = (0..=tiles.rows().len()).map(|y| vec![(-1.0, y as f64), (columns + 1.0, y as f64)]);
        out.paths(line, PathStyle::Ruled(1.0 / side), &mut upright.chain(level));
    }
    out.leave();
}

fn trace_polygons(tiling: &Tiling, out: &mut dyn VectorBackEnd) {
    let Tiling { tiles, shape, origin: (x, y), side, .. } = tiling;
    let polygon = |(column, row): (usize, usize)| {
        let (x, y) = shape.middle(column as f64, row as f64);
        let sign = if tiling.is_flipped(column, row) { -1.0 } else { 1.0 };
        let corners = shape.corners().iter().chain(&shape.corners()[..1]);
        Vec::from_iter(corners.map(|(right, down)| (x + right, y + sign * down)))
    };
    out.enter(tiling.area, [*side, 0.0, 0.0, *side, *x, *y]);
    for (color, cells) in by_color(live_tiles(tiles)) {
        out.paths(color, PathStyle::Filled, &mut cells.into_iter().map(polygon));
    }
    if let Some(line) = tiling.grid {
        let all = (0..tiles.tiles.len()).map(|index| (index % tiles.columns, index / tiles.columns));
        out.paths(line, PathStyle::Stroked(1.0 / side), &mut all.map(polygon));
    }
    out.leave();
}

/// Shapes that are sorted by their palette index.
type ByColor<T> = Vec<Vec<T>>;

/// Each colour that has any shapes, with those.
fn by_color<T>(shapes: ByColor<T>) -> impl Iterator<Item = (u8, Vec<T>)> {
    (0..=u8::MAX).zip(shapes).filter(|(_, shapes)| !shapes.is_empty())
}

/// The column and row of each live tile.
fn live_tiles(tiles: &Canvas) -> ByColor<(usize, usize)> {
    let mut places = vec![Vec::new(); 256];
    for (index, &tile) in tiles.tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
        places[usize::from(tile)].push((index % tiles.columns, index / tiles.columns));
    }
    places
}

/// Live tiles of one colour that lie side by side become one rectangle, which reaches down over any rows that are
/// exactly alike.
fn rectangles(tiles: &Canvas) -> ByColor<Area> {
    let mut rectangles = vec![Vec::new(); 256];
    let rows = Vec::from_iter(tiles.rows());
    let mut top = 0;
    for equal in rows.chunk_by(|above, below| above == below) {
        let mut left = 0;
        ColorRun::each_in(equal[0], |ColorRun { color, length }| {
            if color != 0 {
                rectangles[usize::from(color)].push(Area { left, top, width: length as usize, height: equal.len() });
            }
            left += length as usize;
        });
        top += equal.len();
    }
    rectangles
}
