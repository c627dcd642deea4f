//! The ways in which cells are kept, and the one trait through which they are read.
//!
//! Every store, and every engine too, implements [`Cells`]. Writers and pictures are written against that trait once,
//! and each store answers in the way that is cheap for it. The common currency is the [`CellRun`]: cells of one state
//! side by side in a row.
//!
//! | store | suits | costs |
//! | --- | --- | --- |
//! | [`RunList`] | sparse cells, and most files | a byte or a few for each run |
//! | [`Raster`] | crowded rectangles | a bit or a byte for each cell, dead or alive |
//! | [`tree::Quadtree`] | vast patterns that repeat themselves | a node for each distinct square |
//! | [`Soup`](crate::Soup) | random starts | nothing, since the cells are drawn when they are asked for |
//!
//! A pattern holds one of the four as its [`Body`].

mod body;
mod cells;
mod raster;
mod run;
mod run_list;
pub(crate) mod tree;

pub(crate) use body::{Body, MAX_LISTED};
pub(crate) use cells::{
    BITS_AS_BYTES, Cells, Visit, Zoom, choose_center, choose_origin, for_each_run, or_bits, paint_bits_by_runs,
    runs_from, set_bits, visible_share,
};
pub(crate) use raster::Raster;
pub(crate) use run::{CellRun, bit_extent, bit_runs, set_bit_indices, state_extent, state_runs};
pub(crate) use run_list::RunList;
