//! What passes between the command and the user's terminal while a command works.
//!
//! `messages` writes errors and notes to stderr, each with the `advice` for its cause. `progress` draws the bar there,
//! and `tables` lines results up on stdout. `player` takes over the whole screen for `--play`, and `signals` hears
//! Ctrl-C.

pub(crate) mod advice;
pub(crate) mod messages;
pub(crate) mod player;
pub(crate) mod progress;
pub(crate) mod signals;
pub(crate) mod tables;
