//! The built-in views: pictures, animations, tables and pattern files.
//!
//! An [`Output`] looks its [`Format`] up in one table. That gives a `FormatWriter` from `data` or `encode`, which writes
//! to the output's `Sink`. The picture formats get their pixels from `render`.

mod data;
mod encode;
mod format;
mod options;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod output;
mod render;
mod request;
pub(crate) mod rows;
mod sink;
mod table;
mod writer;

pub use encode::Screen;
pub use format::Format;
pub use options::OutputOptions;
pub use output::Output;
pub(crate) use output::OutputKind;
pub use render::figure::CellShape;
pub use render::{Camera, Color, Coloring, Scale, Theme};
pub(crate) use request::OutputRequest;
pub use rows::TableFormat;
pub use table::{Table, TableOutput};
