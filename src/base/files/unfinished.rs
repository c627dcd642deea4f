//! What a process that aborts must not leave behind.

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{fs, io};

use shared_child::SharedChild;

pub(super) struct Unfinished {
    pub drafts: Vec<PathBuf>,
    children: Vec<Weak<SharedChild>>,
}

pub(super) fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { drafts: Vec::new(), children: Vec::new() });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a program that writes a draft.
pub(crate) fn spawn_writer(command: &mut Command) -> io::Result<Arc<SharedChild>> {
    let children = &mut unfinished().children;
    let child = Arc::new(SharedChild::spawn(command)?);
    children.retain(|child| child.strong_count() > 0);
    children.push(Arc::downgrade(&child));
    Ok(child)
}

/// Removes every unfinished file of this process and stops any ffmpeg, for a program that is about to
/// exit without unwinding.
///
/// The process must exit next: a thread that starts or ends another file will wait for ever.
///
/// ```no_run
/// life::abandon_outputs();
/// std::process::exit(130);
/// ```
pub fn abandon_outputs() {
    let unfinished = unfinished();
    for child in unfinished.children.iter().filter_map(Weak::upgrade) {
        _ = child.kill().and_then(|()| child.wait());
    }
    for path in &unfinished.drafts {
        _ = fs::remove_file(path);
    }
    std::mem::forget(unfinished);
}
