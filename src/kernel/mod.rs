//! One step of a block of cells. All vector code, and all `unsafe`, lives here.
//!
//! `compile` turns a rule into a [`Kernel`] of one of two kinds. A kernel of `bits` keeps 64 cells in a word, and
//! computes their next states with logic gates. A kernel of `bytes` keeps a cell in a byte, and can run any rule.
//! `adapters` presents awkward rules in a form that those two can take. `chance` acts on the result of either.
//!
//! A kernel knows nothing of boards. `blocks` applies it to the shapes in which the engines keep their cells: the
//! panels of a dense board, the tiles of sparse space, and the leaves of a HashLife tree.
//!
//! All of this is written once, over the trait in `vector`, and compiled for each instruction set. `memory` has the
//! storage and the cache hints that the engines need `unsafe` for.
#![allow(unsafe_code)]

mod adapters;
mod bits;
mod blocks;
mod bytes;
mod chance;
mod compile;
mod memory;
mod vector;

pub(crate) use adapters::UpsideDown;
pub(crate) use bits::BitKernel;
pub(crate) use bits::extra_planes::PlaneCode;
pub(crate) use bits::planes::Planes;
pub(crate) use blocks::block::step_block;
pub(crate) use blocks::leaves::{LEAF_SIDE, LEAF_WORDS, join_leaves};
pub(crate) use blocks::mixed_panel::{CountingRule, MixedRules};
pub(crate) use blocks::packing::{Encoding, Packing};
pub(crate) use blocks::panel::{
    CellOrder, LONGEST_STRIDE, PanelShape, step_panel, stride_rows, transpose_squares, unstride_rows,
};
pub(crate) use blocks::tiles::{MARGIN, TILE_SIDE, TileBatch, WakeMask};
pub(crate) use blocks::windows::Windows;
pub(crate) use bytes::Scratch;
pub(crate) use bytes::rows::Rows;
pub(crate) use chance::{ActOnBytes, act_on_bits, draw_hits};
pub(crate) use compile::{Kernel, RuleKey, is_seen_to_decay};
pub use memory::fit_allocator_to_budget;
pub(crate) use memory::{Arena, prefetch, prefetch_for_later};
pub(crate) use vector::Isa;
pub(crate) use vector::word::{BitCopy, LANES, Word, get_bit, set_bit};
