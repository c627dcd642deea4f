//! What is done with the generations of a run.
//!
//! A [`View`] is shown [`Snapshot`]s. The built-in view is [`Output`]: it looks its [`Format`] up in
//! one table, which gives a `FormatWriter` from `data` or `encode`, and that writes to a `Destination`.

mod data;
mod destination;
mod encode;
mod figure;
mod format;
mod options;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod output;
mod picture;
pub(crate) mod rows;
mod scene;
mod snapshot;
mod table;
mod target;
mod unused;
mod view;
mod writer;

pub use encode::Screen;
pub use figure::CellShape;
pub use format::Format;
pub use options::OutputOptions;
pub use output::Output;
pub use picture::{Color, Coloring, Framing, Scale, Theme};
pub use rows::TableFormat;
pub use scene::End;
pub(crate) use scene::Scene;
pub use snapshot::{Changes, Snapshot};
pub use table::{Table, TableOutput};
pub use view::View;
