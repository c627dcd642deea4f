//! SVG. A plain picture has a tile as its unit of length, and a figure a pixel.

mod figure;
mod squares;

use std::io::Write;

use self::figure::write_figure;
use self::squares::{write_cells, write_grid};
use super::encoder::{Encoder, Frame, RenderSettings};
use super::markup::escape;
use crate::base::Result;
use crate::output::sink::DynSink;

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
        let (layout, canvas, mut svg) = (&settings.layout, &*frame.canvas, Vec::new());
        let (left, top) = canvas.offset.unwrap_or_default();
        let [left, top] = [left, top].map(|pixels| pixels as f64 / layout.tile as f64);
        let (width, height, columns, rows) = (layout.width(), layout.height(), layout.columns, layout.rows);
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
        let palette = &settings.palette;
        if !palette.is_transparent {
            let (spare, background) =
                (usize::from(canvas.offset.is_some()), frame.figure.as_ref().map_or(0, |figure| figure.background));
            let (columns, rows, background) = (columns + spare, rows + spare, palette.colors[usize::from(background)]);
            writeln!(svg, r#"<rect width="{columns}" height="{rows}" fill="{background}"/>"#)?;
        }
        match &frame.figure {
            Some(figure) => write_figure(&mut svg, palette, figure)?,
            None => write_cells(&mut svg, palette, canvas)?,
        }
        if layout.grid {
            // The lines are moved to lie on the same pixels as in the other formats.
            let pixel = 1.0 / layout.tile as f64;
            write_grid(&mut svg, palette, canvas, pixel, -pixel / 2.0)?;
        }
        writeln!(svg, "</svg>")?;
        Ok(svg)
    }

    fn append(&mut self, file: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(&file)?)
    }
}
