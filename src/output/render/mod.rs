//! From cells to pixels: what every picture format shares.
//!
//! A picture is a grid of *tiles*. A tile is one cell, or in a picture that is zoomed out a square of cells that is
//! shaded by how many of them live. The [`Scale`] says how many cells and how many pixels lie along a tile's side.
//!
//! ```text
//! Snapshot --> Viewport --------> Painter ---------> Canvas --> Raster --> rows of pixels
//!              which cells        the palette index             how tiles
//!              are in sight       of each tile                  become pixels
//! ```
//!
//! `camera` fits a [`Viewport`] to the frames. The `painter` reads the cells in it through `sampling`, applies the
//! `coloring`, and gives a [`Canvas`] for each frame. Its tiles are indices into the [`Palette`], whose colours come
//! from `color`. Formats work on tiles for as long as they can, since there are far fewer tiles than pixels. A picture
//! with more in it than square cells is laid out by `figure`, which has its `text` set in real fonts.

mod camera;
mod canvas;
mod color;
mod coloring;
pub(crate) mod figure;
mod painter;
mod palette;
mod raster;
mod sampling;
mod scale;
pub(crate) mod text;

pub(crate) use camera::core_samples;
pub use camera::{Camera, CameraPath, Keyframe};
pub(super) use camera::{CameraFit, Viewport, widened};
pub(super) use canvas::{Canvas, ColorRun};
pub use color::{Color, Theme};
pub use coloring::Coloring;
pub(super) use painter::{Painter, Sampler, painting_bytes};
pub(super) use palette::Palette;
pub(super) use raster::Raster;
pub(super) use scale::COMFORTABLE_SIZE;
pub use scale::Scale;
