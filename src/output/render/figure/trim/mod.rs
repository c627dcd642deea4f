//! What lies around a panel's cells.
//!
//! The `style` has the sizes of text and lines. `axes` number the columns and rows, `callouts` draw the notes, and `plot`
//! draws the population. Axes of both kinds get their round numbers from `ticks`.

mod axes;
mod callouts;
mod plot;
mod style;
mod ticks;

pub(super) use axes::Axes;
pub(super) use callouts::Callouts;
pub(super) use plot::{Chart, Plot};
pub(super) use style::{Pens, Style};
