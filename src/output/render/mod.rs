//! From cells to pixels: the camera, palette and rasteriser that every picture format shares.
//!
//! A [`CameraFit`] of the frames places a [`Viewport`]. A [`Painter`] turns what the camera sees into a
//! [`Canvas`] of tiles, each a cell or a shaded square of cells, that index a [`Palette`]. A
//! [`Layout`] spreads the tiles over pixels.

mod camera;
mod camera_fit;
mod canvas;
mod color;
mod coloring;
pub(crate) mod figure;
mod framing;
mod layout;
mod painter;
mod palette;
mod sampler;
mod sampling;
mod scale;
mod theme;
mod velocity;

pub(super) use camera::{Viewport, widened};
pub(super) use camera_fit::CameraFit;
pub(super) use canvas::{Canvas, Span};
pub use color::Color;
pub use coloring::Coloring;
pub use framing::Camera;
pub(super) use layout::Layout;
pub(super) use painter::Painter;
pub(super) use palette::Palette;
pub(super) use sampler::Sampler;
pub use scale::Scale;
pub use theme::Theme;
