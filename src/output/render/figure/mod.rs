//! Finished figures: an exact size, captions, a plot, sheets, the shapes of cells, and a camera that zooms.
//!
//! A [`Composer`] lays the frames out as a [`Figure`]. SVG writes that as shapes and text. For the other formats
//! it is drawn on a canvas whose tiles are pixels, which they take as any other. Plain pictures never come this way.

mod composer;
mod label;
mod lattice;
mod lattice_camera;
mod lettering;
mod options;
mod panel;
mod plot;
mod preview;
mod sizes;
mod surface;
mod tiling;

pub(in crate::output) use composer::Composer;
pub(in crate::output) use label::Label;
pub(in crate::output) use lettering::{LINE_DOTS, Lettering};
pub use options::CellShape;
pub(in crate::output) use options::FigureOptions;
pub(in crate::output) use panel::Figure;
pub(in crate::output) use plot::Curve;
pub(in crate::output) use preview::Preview;
pub(in crate::output) use sizes::Sizes;
pub(in crate::output) use surface::Area;
pub(in crate::output) use tiling::Tiling;
