//! The record that lets a picture be read back as a pattern.

use crate::base::geometry::{Bounds, Position, Window};
use crate::format::{PictureRecord, WholePicture};
use crate::output::render::{Canvas, Coloring};
use crate::simulation::Snapshot;

use super::encoder::RenderSettings;

/// The record of a frame whose `canvas` shows the cells from `corner` on.
pub(super) fn record(settings: &RenderSettings, frame: &Snapshot<'_>, canvas: &Canvas, corner: &Position) -> String {
    let RenderSettings { raster, palette, scene, .. } = settings;
    let states = scene.universe.rule.states();
    let crops = || {
        let window = Window { corner: corner.clone(), width: raster.columns as i64, height: raster.rows as i64 };
        let window = Bounds::from(window);
        let holds = |area: Bounds| window.union(&area) == window;
        !scene.universe.bounds().is_some_and(holds) && !frame.bounds().is_none_or(holds)
    };
    let obstacle = match palette.coloring {
        _ if settings.is_figure => Some("text, shapes, panels or a size of its own"),
        _ if settings.span != 1 => Some("several cells to a pixel"),
        _ if canvas.offset.is_some_and(|offset| offset != (0, 0)) || crops() => Some("a view that leaves cells out"),
        Coloring::State => None,
        Coloring::Age if states == 2 => None,
        Coloring::Age | Coloring::Trail | Coloring::Change => Some("colours for trails, ages or changes"),
    };
    if let Some(obstacle) = obstacle {
        return PictureRecord::Has(obstacle.to_owned()).text();
    }
    let of_cells = if palette.line == 0 { &palette.colors[..] } else { &palette.colors[..palette.line.into()] };
    let whole = WholePicture {
        rule: scene.universe.name().to_owned(),
        table: scene.notes.rule_table().to_vec(),
        corner: format!("{},{}", corner.x, corner.y),
        generation: frame.generation.to_string(),
        size: [raster.columns as u32, raster.rows as u32],
        scale: raster.tile as u32,
        grid: raster.grid,
        states: states as u16,
        colors: of_cells
            .iter()
            .map(|color| color.0.iter().fold(0, |rgb, channel| rgb << 8 | u32::from(*channel)))
            .collect(),
    };
    PictureRecord::Whole(whole).text()
}
