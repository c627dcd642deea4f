//! The ways to advance cells. All give the same result.

mod reference;

use std::sync::Arc;

use crate::board::Board;
use crate::count::Count;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::pattern::Pattern;
use crate::pattern::cells::Cells;
use crate::rule::Rule;

/// Which engine runs a simulation. The result never depends on the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Chooses by the job and by how the run is going.
    #[default]
    Auto,
    /// Computes every cell of a finite board in every generation.
    Dense,
    /// Computes only the tiles in which something changes.
    Sparse,
    /// Remembers what each square becomes, and so leaps ahead in regular patterns.
    HashLife,
    /// Asks the rule about one cell at a time. Slow, and plainly right.
    Reference,
}

/// What an engine is asked to run, and with what means.
#[derive(Clone)]
pub(crate) struct Job {
    pub board: Arc<dyn Board>,
    pub rule: Arc<dyn Rule>,
    pub threads: usize,
    pub memory: u64,
    pub interrupt: Interrupt,
}

/// Holds the cells of one generation, and replaces them with a later one's.
pub(crate) trait Engine: Send {
    /// Advances by at most `limit` generations and returns how many it took. It returns every so
    /// often, so that the caller can report progress or stop, and may then have taken none.
    fn advance(&mut self, limit: &Count) -> Result<Count>;

    fn cells(&self) -> &dyn Cells;

    /// The engine and kernel at work, for people to read.
    fn describe(&self) -> String;
}

/// Starts an engine on a pattern that lies on the job's board.
pub(crate) fn start(_kind: EngineKind, job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
    Ok(Box::new(reference::Reference::new(job, pattern)?))
}
