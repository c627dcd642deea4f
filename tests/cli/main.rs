//! The command line as a user meets it.

mod checkpoints;
#[path = "../common/mod.rs"]
mod common;
mod help;
#[cfg(target_os = "linux")]
mod inputs;
#[cfg(target_os = "linux")]
mod losses;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
#[cfg(unix)]
mod process;
mod records;
mod run;
mod starts;
#[cfg(target_os = "linux")]
mod stops;
#[cfg(windows)]
mod windows;
