//! Files that appear whole or not at all.

mod draft;
mod named;
mod output_file;

pub use draft::abandon_outputs;
pub(crate) use draft::{Draft, spawn_writer};
pub(crate) use named::{Named, cannot_write};
pub(crate) use output_file::{OutputFile, folder_of, is_same_file, is_written_in_place};
