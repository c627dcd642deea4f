//! Noise and asynchronous updates: the random numbers, and the runs that use them.

#[path = "../common/mod.rs"]
mod common;
mod numbers;
mod runs;
