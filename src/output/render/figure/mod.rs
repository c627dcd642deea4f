//! Figures: pictures that are more than square cells from edge to edge. They have an exact size, text, a plot, axes,
//! several panels, shaped cells or a camera that zooms, or they are written as vectors. Plain pictures never come this
//! way.
//!
//! ```text
//! FigureSurvey --> Layout --> Composer --> Figure --+--> pixels: a canvas, for most formats
//!                                                   +--> vectors: shapes and text, for SVG and PDF
//! ```
//!
//! The `survey` learns what a figure must know of all frames, such as its longest caption. From that, the `layout` finds
//! how large each part is, and the `arrangement` where each panel lies. For each frame, the `composer` then puts a `shot`
//! of each run's cells and the `trim` around it into a list of `items`. A format sees that list and nothing of the runs
//! that it came from.
//!
//! `label` fills in a caption's fields, `note` is what a user says about some cells, and `shape` knows where hexagons
//! and triangles lie in the plane.

mod arrangement;
mod composer;
mod items;
mod label;
mod layout;
mod note;
mod pixels;
mod shape;
mod shot;
mod survey;
mod trim;
mod vectors;

pub(in crate::output) use composer::Composer;
pub(in crate::output) use items::{Area, Figure, Text};
pub(in crate::output) use label::{Label, Numbers};
pub(in crate::output) use layout::Layout;
pub use note::Note;
pub(in crate::output) use pixels::PixelBackEnd;
pub use shape::CellShape;
pub(in crate::output) use survey::{FigureSurvey, Medium, Subject};
pub(in crate::output) use vectors::{PathStyle, VectorBackEnd, trace};
