//! Ash: still lifes, oscillators and spaceships that never meet again.
//!
//! The `prover` cuts a generation into `component`s, each of which is an orbit at a place. Every component has a
//! `track`, a rectangle that glides along with it, and some arithmetic on two tracks says whether they ever collide.
//! Where the pieces of a component lie far apart, `gather` finds which belong together. `core` asks for less than a proof: where a pattern is, apart from the spaceships that leave it.

pub(super) mod component;
pub(super) mod core;
pub(super) mod gather;
pub(super) mod prover;
pub(super) mod track;
