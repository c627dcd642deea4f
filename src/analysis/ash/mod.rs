//! Ash: still lifes, oscillators and spaceships that never meet again.
//!
//! The `prover` cuts a generation into `component`s, each an orbit at a place, and shows that no two of them collide.
//! `core` asks for less: where a pattern is, apart from the spaceships that leave it.

pub(super) mod component;
pub(super) mod core;
pub(super) mod prover;
