//! What the command and the Python package share in passing their options on. Another front end may use it too.

/// The longest side of a board.
pub const MAX_SIDE: u64 = super::geometry::MAX_SIDE as u64;
/// The most threads. It is far above any machine's cores, and below what would exhaust its process table.
pub const MAX_THREADS: usize = 4096;
/// The most cells across a picture that is read, and the most frames across a sheet.
pub const MAX_CELLS_ACROSS: u32 = 1 << 28;
/// The longest time for which a frame is shown, in milliseconds. The shortest is 1.
pub const LONGEST_DELAY_MS: u64 = 600_000;
/// The longest time for which the first or the last frame is held, in milliseconds.
pub const LONGEST_HOLD_MS: u64 = 60_000;

/// Passes the options that were given on to a builder, without breaking its chain of calls.
pub trait Apply: Sized {
    /// Calls `set` with each value: none or one of an `Option`, or all of a repeated option.
    fn apply<T>(self, values: impl IntoIterator<Item = T>, set: impl FnMut(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl<B> Apply for B {}
