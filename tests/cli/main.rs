//! The command line as a user meets it.

#[path = "../common/mod.rs"]
mod common;
mod help;
#[cfg(unix)]
mod process;
mod run;
