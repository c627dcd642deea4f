//! How many threads a job uses when nobody has said.

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread;

/// Those of the thread pool that the caller is in, or else the cores available.
///
/// Asking rayon about its global pool would start that, which takes longer than many a run.
pub(crate) fn default_count() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    match rayon::current_thread_index() {
        Some(_) => rayon::current_num_threads(),
        None => *CORES.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get)),
    }
}
