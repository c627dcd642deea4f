//! Ctrl-C, SIGTERM and SIGHUP. The first ends the work with the results so far, and a second aborts the program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::{Duration, Instant};

use life::Interrupt;

use super::player::restore_terminal;

/// `timeout` and a closing terminal send their signal twice, which must not count as a second one.
const SAME_SIGNAL: Duration = Duration::from_millis(100);

/// What the command has heard of signals, and what it does at the next one. Clones share their state.
#[derive(Clone, Default)]
pub(crate) struct Signals {
    pub interrupt: Interrupt,
    is_deferred: Arc<AtomicBool>,
    /// 128 plus the first signal's number, or 0.
    status: Arc<AtomicU8>,
}

impl Signals {
    /// Starts to listen, and calls `on_interrupt` when a signal has raised the interrupt. If listening fails, a signal
    /// just ends the program, as it would by default.
    pub fn catch(&self, on_interrupt: impl Fn() + Send + 'static) {
        let shared = self.clone();
        let mut first: Option<Instant> = None;
        _ = listen(move |number| {
            let status = 128 + number;
            let is_second = first.is_some_and(|first| first.elapsed() > SAME_SIGNAL);
            if is_second || !shared.is_deferred.load(Ordering::Relaxed) {
                restore_terminal();
                life::abandon_outputs();
                std::process::exit(status.into());
            }
            if first.is_none() {
                first = Some(Instant::now());
                shared.status.store(status, Ordering::SeqCst);
                shared.interrupt.raise();
                on_interrupt();
            }
        });
    }

    /// From now on a signal raises the interrupt. Until then it aborts, as it should while input is being read.
    pub fn defer(&self) {
        self.is_deferred.store(true, Ordering::Relaxed);
    }

    /// The exit status of work that did not fail: 0, or what a shell gives a program that the first signal has ended.
    pub fn status(&self) -> u8 {
        self.status.load(Ordering::SeqCst)
    }
}

/// Calls `handle` with the number of each signal, on a thread of its own.
#[cfg(unix)]
fn listen(mut handle: impl FnMut(u8) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A signal that is ignored, as SIGHUP is under nohup, must stay so.
    let ignored = ignored_signals();
    let is_caught = |signal: &i32| !ignored.contains(signal);
    // SIGXFSZ would kill the program at a write past `ulimit -f`. It is caught and dropped, so that the write just
    // fails.
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(is_caught))?;
    let listen = move || signals.forever().filter(|signal| *signal != SIGXFSZ).for_each(|signal| handle(signal as u8));
    std::thread::Builder::new().spawn(listen).map(drop)
}

/// The signals that this process was started with ignored.
#[cfg(unix)]
fn ignored_signals() -> Vec<i32> {
    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok()) {
        // The mask has a bit for each signal, from signal 1 up.
        Some(mask) => (1..=64).filter(|signal| mask >> (signal - 1) & 1 == 1).collect(),
        // Only Linux lists them. Elsewhere a child shows it: it inherits what is ignored, and so survives that signal.
        None => {
            let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status();
            Vec::from_iter(child.is_ok_and(|status| status.success()).then_some(SIGHUP))
        }
    }
}

#[cfg(windows)]
fn listen(mut handle: impl FnMut(u8) + Send + 'static) -> Result<(), ctrlc::Error> {
    const SIGINT: u8 = 2;
    ctrlc::set_handler(move || handle(SIGINT))
}
