//! Stands in for the pattern writers.

use std::io::Write;

use crate::count::Count;
use crate::error::{Error, Result};
use crate::pattern::Notes;
use crate::pattern::cells::Cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PatternFormat {
    Rle,
    Cells,
    Lif,
    Mc,
}

pub(crate) struct Document<'a> {
    pub cells: &'a dyn Cells,
    pub generation: &'a Count,
    pub rule: &'a str,
    pub states: usize,
    pub notes: &'a Notes,
}

impl PatternFormat {
    pub fn check(self, _states: usize) -> Result<()> {
        Ok(())
    }
    pub fn write(self, _document: &Document<'_>, _out: &mut dyn Write) -> Result<()> {
        Err(Error::usage("pattern files cannot be written yet"))
    }
}
