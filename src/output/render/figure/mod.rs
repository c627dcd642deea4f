//! Figures: pictures with an exact size, a caption, a plot, a sheet of frames, shaped cells or a camera that zooms.
//! Plain pictures never come this way.
//!
//! ```text
//! FigureSurvey --> FigureSizes --> Composer --> Figure --+--> a canvas whose tiles are pixels, for most formats
//!                                                        +--> shapes and text, for SVG
//! ```
//!
//! The `survey` learns what a figure must know of all frames, such as its longest caption. From that, `sizes` finds how
//! large each part is. The `composer` then lays each frame out as a [`Figure`], which is only data: `parts` has its
//! types and draws them in pixels. A format sees the finished figure and nothing of the run that it came from.
//!
//! `label` fills in a caption's fields, `shape` knows where hexagons and triangles lie in the plane, and
//! `lattice_viewport` chooses the part of that plane to show.

mod composer;
mod label;
mod lattice_viewport;
mod parts;
mod shape;
mod sizes;
mod survey;

pub(in crate::output) use composer::Composer;
pub(in crate::output) use label::Label;
pub(in crate::output) use parts::{Area, Curve, Figure, LINE_DOTS, Lettering, Tiling};
pub use shape::CellShape;
pub(in crate::output) use sizes::FigureSizes;
pub(in crate::output) use survey::FigureSurvey;
