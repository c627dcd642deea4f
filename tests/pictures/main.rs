//! Every output, read back by software that did not write it.

mod cameras;
mod colors;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod defaults;
mod figures;
mod formats;
mod gallery;
mod limits;
mod reading;
mod terminal;
mod text;
mod vectors;
