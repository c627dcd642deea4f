//! The built-in views: pictures, animations, tables and pattern files.
//!
//! `request` opens the outputs that a run is asked for. Each [`Output`] looks its [`Format`] up in the table of
//! `format`, which says what the format holds and which `options` it uses, and starts its `writer`. The writers are in
//! `encode`, and those of pictures get their pixels from `render`. Every byte goes to a `sink`.
//!
//! ```text
//! Snapshot --> Output --> FormatWriter (encode) --> Sink --> file, stdout or any writer
//!                              |
//!                       camera, palette and canvas (render)
//! ```
//!
//! `table` writes results that are not frames, such as those of a sweep. It shares the sink, and the spelling of CSV
//! and JSON in `rows`, with the outputs. `fingerprint` spells the options for the journals and checkpoints that must
//! recognise them, and `report` says what an output has written.

mod encode;
mod fingerprint;
mod format;
mod options;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod output;
mod render;
mod report;
mod request;
pub(crate) mod rows;
mod sink;
mod table;
mod writer;

pub use encode::Screen;
pub(crate) use encode::cells::write_pattern;
pub(crate) use fingerprint::describe_pictures;
pub use format::Format;
pub use options::OutputOptions;
pub use output::Output;
pub(crate) use output::{OutputKind, Panel};
pub(crate) use render::core_samples;
pub use render::figure::{CellShape, Note};
pub use render::text::Font;
pub use render::{Camera, CameraPath, Color, Coloring, Keyframe, Scale, Theme};
pub(crate) use request::OutputRequest;
pub use rows::TableFormat;
pub use table::{Table, TableOutput};
