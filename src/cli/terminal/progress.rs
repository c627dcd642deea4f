//! The progress bar.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use life::Progress;

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
/// The time between two drawings of the bar.
const REDRAW: Duration = Duration::from_millis(100);
/// The bar counts in these parts of the whole, since the work itself may have more than 2^64 steps.
const STEPS: u64 = 1000;

/// Shows how far some work has come. Clones share one bar.
#[derive(Clone)]
pub(crate) struct Bar {
    is_shown: Arc<AtomicBool>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    work: Option<Pass>,
    /// A file may be written in the middle of the work. It takes the bar over only if it takes a while itself.
    writing: Option<Pass>,
    hides_writing: bool,
    drawn: Option<ProgressBar>,
}

/// One stretch of work from its first report on, such as a search or the run that follows it.
struct Pass {
    began: Instant,
    /// What was done at the first report. It does not count for the rate, since it may be work that was only resumed.
    done_before: f64,
    done: f64,
    next_drawing: Instant,
    was_drawn: bool,
}

impl Bar {
    pub fn new(is_shown: bool) -> Self {
        Self { is_shown: Arc::new(is_shown.into()), state: Arc::default() }
    }

    pub fn is_shown(&self) -> bool {
        self.is_shown.load(Ordering::Relaxed)
    }

    /// Keeps the bar off the screen for good.
    pub fn hide(&self) {
        self.is_shown.store(false, Ordering::Relaxed);
    }

    /// Keeps the bar off the screen while cells are written.
    pub fn hide_writing(&self) {
        self.state().hides_writing = true;
    }

    /// Shows some progress. The bar goes when that is complete, since results may be printed next.
    pub fn set(&self, &Progress { done, total, unit, .. }: &Progress) {
        let now = Instant::now();
        let state = &mut *self.state();
        let is_writing = unit == Progress::CELLS_WRITTEN;
        let slot = if is_writing { &mut state.writing } else { &mut state.work };
        if done >= total || (is_writing && state.hides_writing) {
            if slot.take().is_some_and(|pass| pass.was_drawn) {
                state.erase();
            }
            return;
        }
        let pass = slot.get_or_insert(Pass {
            began: now,
            done_before: done,
            done,
            next_drawing: now + DELAY,
            was_drawn: false,
        });
        // Work that goes back has started anew, and so does its rate.
        if done < pass.done {
            pass.began = now;
            pass.done_before = done;
        }
        pass.done = done;
        if now < pass.next_drawing || !self.is_shown() {
            return;
        }

        pass.next_drawing = now + REDRAW;
        pass.was_drawn = true;
        let bar = state.drawn.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{wide_bar} {msg:64}").unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(STEPS).with_style(style)
        });
        let rate = (done - pass.done_before) / (now - pass.began).as_secs_f64();
        bar.set_message(caption(done, total, rate, unit));
        bar.set_position((done / total * STEPS as f64) as u64);
    }

    /// Takes the bar off the screen until more work has taken a while.
    pub fn clear(&self) {
        let mut state = self.state();
        state.work = None;
        state.writing = None;
        state.erase();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn erase(&mut self) {
        if let Some(bar) = self.drawn.take() {
            bar.finish_and_clear();
        }
    }
}

fn caption(done: f64, total: f64, rate: f64, unit: &str) -> String {
    let reached = format!("{} of {} {unit}", amount(done), amount(total));
    if rate > 0.0 { format!("{reached}, {}/s, {} left", amount(rate), time((total - done) / rate)) } else { reached }
}

/// A number in about three digits: `512`, `1.25M`, `3.00e21`.
pub(crate) fn amount(number: f64) -> String {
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

/// A time in the largest unit of which it has at least two.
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
