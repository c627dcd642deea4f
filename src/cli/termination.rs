//! SIGTERM and SIGHUP, which end the program as usual but leave no unfinished file.

use std::{fs, thread};

use signal_hook::consts::{SIGHUP, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::output_file;

/// Where this cannot be arranged, the signals simply keep ending the program.
pub(super) fn tidy_up_first() {
    _ = thread::Builder::new().spawn(|| {
        // A signal that is ignored, as under nohup, must stay so.
        let Some(ignored) = ignored_signals() else { return };
        let fatal = [SIGHUP, SIGTERM].into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
        if let Some(signal) = Signals::new(fatal).ok().and_then(|mut signals| signals.forever().next()) {
            output_file::abandon_all();
            _ = emulate_default_handler(signal);
        }
    });
}

/// A bit for each signal, from 1.
fn ignored_signals() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
}
