//! Advancing boards that lie in a caller's arrays.
//!
//! The boards are shared among threads. Each thread has a [`BoardStore`], which it fills with the next few boards,
//! advances and reads back. Cells go in and out a few rows at a time, so that the arrays are passed over once.

mod lanes;
mod single;
mod stepper;
mod store;
#[cfg(test)]
mod tests;

pub use stepper::ArrayStepper;
