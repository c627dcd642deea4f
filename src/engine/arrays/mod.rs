//! Advancing boards that lie in a caller's arrays.
//!
//! `stepper` is what the caller sees. It hands the arrays to a `pass`, which sorts the boards by their `rules`, cuts
//! them into `spans` and shares those among threads. Each thread has a `store`, which it fills with the next few boards,
//! advances, and reads back at each of the `stops`. `lanes` is the store for small boards, which holds some at once,
//! and `slices` holds hundreds.
//! Cells go in and out a few rows at a time, so that the arrays are passed over only once, and `cells` converts them from
//! and to the caller's type.

mod cells;
mod lanes;
mod pass;
mod rules;
mod slices;
mod spans;
mod stepper;
mod stops;
mod store;
#[cfg(test)]
mod tests;

pub use cells::ArrayCell;
pub use stepper::ArrayStepper;
