//! Advancing boards that lie in a caller's arrays.
//!
//! `stepper` shares the boards among threads. Each thread has a `store`, which it fills with the next few boards,
//! advances and reads back. `lanes` is the store for small boards, which holds many at once. Cells go in and out a few
//! rows at a time, so that the arrays are passed over only once.

mod lanes;
mod stepper;
mod store;
#[cfg(test)]
mod tests;

pub use stepper::ArrayStepper;
