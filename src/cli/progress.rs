//! The progress bar.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::simulation::Simulation;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// How far some work has come. Clones share one bar, which goes with the last of them.
///
/// Reporting only stores a number; a thread of its own does the drawing.
#[derive(Clone)]
pub(super) struct Progress(Option<Arc<Bar>>);

struct Bar {
    /// The bits of an `f64`, since generations outgrow 64 bits.
    done: Arc<AtomicU64>,
    /// The drawing ends when the sender is dropped.
    painter: Mutex<Option<(Sender<()>, JoinHandle<()>)>>,
}

impl Progress {
    pub fn new(total: f64, unit: &'static str) -> Self {
        let done = Arc::new(AtomicU64::new(0));
        let (stop, stopped) = mpsc::channel();
        let shared = Arc::clone(&done);
        let painter = thread::Builder::new().spawn(move || draw(&shared, total, unit, &stopped));
        Self(Some(Arc::new(Bar { done, painter: Mutex::new(painter.ok().map(|painter| (stop, painter))) })))
    }

    pub fn hidden() -> Self {
        Self(None)
    }

    /// Says how much is done in all.
    pub fn set(&self, done: f64) {
        if let Some(bar) = &self.0 {
            bar.done.store(done.to_bits(), Ordering::Relaxed);
        }
    }

    /// Has a simulation report the generations that it goes from now on.
    pub fn follow(&self, simulation: Simulation) -> Simulation {
        if self.0.is_none() {
            return simulation;
        }
        let (progress, first) = (self.clone(), simulation.snapshot().generation().clone());
        simulation.with_progress(move |generation| progress.set(generation.saturating_sub(&first).to_f64()))
    }

    /// Takes the bar off the screen for good, so that results can be printed.
    pub fn clear(&self) {
        if let Some(bar) = &self.0 {
            bar.clear();
        }
    }
}

impl Bar {
    fn clear(&self) {
        if let Some((stop, painter)) = self.painter.lock().ok().and_then(|mut painter| painter.take()) {
            drop(stop);
            _ = painter.join();
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}

fn draw(done: &AtomicU64, total: f64, unit: &str, stopped: &Receiver<()>) {
    let goes_on = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    let read = || (Instant::now(), f64::from_bits(done.load(Ordering::Relaxed)));
    if !goes_on(PATIENCE - REDRAW) {
        return;
    }
    // The rate is measured from here, so that work which was only resumed does not count.
    let mut first = read();
    let mut latest = first;
    let style = ProgressStyle::with_template("{wide_bar} {msg:64}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    while goes_on(REDRAW) {
        let now = read();
        if now.1 < latest.1 {
            // A second pass over the same generations has begun.
            first = (latest.0, 0.0);
        }
        latest = now;
        bar.set_message(caption(now.1, total, (now.1 - first.1) / (now.0 - first.0).as_secs_f64(), unit));
        bar.set_position((now.1 / total * STEPS as f64) as u64);
    }
    bar.finish_and_clear();
}

fn caption(done: f64, total: f64, rate: f64, unit: &str) -> String {
    let reached = format!("{} of {} {unit}", amount(done), amount(total));
    if rate > 0.0 { format!("{reached}, {}/s, {} left", amount(rate), time((total - done) / rate)) } else { reached }
}

/// A number in about three digits: `512`, `1.25M`, `3.00e21`.
pub(super) fn amount(number: f64) -> String {
    match [(1e12, 'T'), (1e9, 'G'), (1e6, 'M'), (1e3, 'k')].into_iter().find(|(size, _)| number >= *size) {
        _ if number >= 1e15 => format!("{number:.2e}"),
        Some((size, prefix)) => {
            let decimals = 2 - (number / size).log10() as usize;
            format!("{:.decimals$}{prefix}", number / size)
        }
        None if number < 10.0 && number.fract() > 0.0 => format!("{number:.2}"),
        None => format!("{number:.0}"),
    }
}

fn time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) = UNITS.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", amount((seconds / size).max(0.0).round()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caption_has_the_rate_and_the_time_left() {
        assert_eq!(caption(250e3, 1e6, 2500.0, "soups"), "250k of 1.00M soups, 2.50k/s, 5 min left");
        assert_eq!(caption(3.0, 1e30, 0.5, "runs"), "3 of 1.00e30 runs, 0.50/s, 6.34e22 years left");
        assert_eq!(caption(0.0, 10.0, 0.0, "runs"), "0 of 10 runs");
    }
}
