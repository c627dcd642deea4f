//! From cells to pixels: the camera, palette and rasteriser that every picture format shares.

mod camera;
mod color;
mod theme;

pub use color::Color;
pub(crate) use theme::THEMES;
pub use theme::Theme;
