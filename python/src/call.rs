//! Calling the library without the GIL, and so that Ctrl-C is heard.
//!
//! Python handles signals only on its main thread, and only when asked to. So the work goes to a [`Pool`], and the
//! caller asks while it waits.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{io, process};

use life::{Interrupt, Notice, ReadOptions, Run, RunBuilder};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::exceptions::{exception, warn};

/// The time between two checks for signals.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How long cancelled work may take to remove its unfinished files, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(400);
/// The stack of each working thread, which is as large as that of the command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// A builder that finds rules and patterns where the command does.
pub fn builder() -> RunBuilder {
    Run::builder().rule_folders_from_environment().read_options(ReadOptions::default().with_folders_from_environment())
}

/// What a piece of work shares with its caller.
#[derive(Default)]
pub struct Call {
    interrupt: Interrupt,
    notices: Arc<Mutex<Vec<Notice>>>,
}

/// Does some work with a builder, which a signal stops and whose warnings reach Python.
pub fn call_with<T: Send + 'static>(
    py: Python<'_>,
    builder: RunBuilder,
    work: impl FnOnce(RunBuilder) -> life::Result<T> + Send + 'static,
) -> PyResult<T> {
    let call = Call::default();
    let builder = call.watch(builder);
    call.run(py, || work(builder))
}

impl Call {
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// Makes a builder's work stop at a signal, and its warnings reach Python.
    pub fn watch(&self, builder: RunBuilder) -> RunBuilder {
        let notices = self.notices.clone();
        let keep = move |notice: &Notice| notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice.clone());
        builder.interrupt(self.interrupt()).on_notice(keep)
    }

    /// Does work that owns its data. A signal ends the wait even if the work cannot stop, as when it reads a pipe.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> life::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let pool = Pool::take()?;
        let (sender, receiver) = mpsc::sync_channel(1);
        pool.threads().spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
        // After a signal the work may still be running, so its pool is dropped and not used again.
        let outcome = py.detach(|| self.wait(receiver))?;
        pool.put_back();
        let notices = std::mem::take(&mut *self.notices.lock().unwrap_or_else(PoisonError::into_inner));
        notices.iter().try_for_each(|notice| warn(py, notice))?;
        outcome.map_err(exception)
    }

    /// Does work that borrows its data, and so is always waited for. It must stop soon after an interrupt.
    pub fn run_borrowing<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let pool = Pool::take()?;
        let (sender, receiver) = mpsc::sync_channel(1);
        let outcome = py.detach(|| {
            pool.threads().in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(work))));
                self.wait(receiver)
            })
        });
        pool.put_back();
        outcome
    }

    /// Waits for the result, or cancels the work when a signal's handler raises an exception.
    fn wait<T>(&self, receiver: Receiver<std::thread::Result<T>>) -> PyResult<T> {
        loop {
            if let Ok(outcome) = receiver.recv_timeout(CHECK_INTERVAL) {
                return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            // An interpreter that is shutting down cannot be asked.
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                self.interrupt.cancel();
                _ = receiver.recv_timeout(GRACE);
                return Err(raised);
            }
        }
    }
}

thread_local! {
    /// The pool that this Python thread used last.
    static IDLE: Cell<Option<Pool>> = const { Cell::new(None) };
}

/// The threads that work while Python waits: one for each core. They serve one call at a time.
///
/// Rayon's global pool would not do. A forked process, such as a data loader's, would wait for ever for threads that it
/// does not have, and one Python thread's long call would hold up another's short one.
struct Pool {
    threads: Option<ThreadPool>,
    /// The process that started the threads. A fork has the pool, but not its threads.
    process: u32,
}

impl Pool {
    /// The pool that this thread used last, or a new one.
    fn take() -> PyResult<Self> {
        if let Some(pool) = IDLE.take().filter(Self::is_of_this_process) {
            return Ok(pool);
        }
        let threads = ThreadPoolBuilder::new().stack_size(STACK_BYTES).thread_name(|n| format!("life-{n}")).build();
        let threads = threads.map_err(|error| io::Error::other(format!("cannot start threads: {error}")))?;
        Ok(Self { threads: Some(threads), process: process::id() })
    }

    fn threads(&self) -> &ThreadPool {
        self.threads.as_ref().expect("only dropping takes the threads")
    }

    /// Keeps an idle pool for this thread's next call.
    fn put_back(self) {
        IDLE.set(Some(self));
    }

    fn is_of_this_process(&self) -> bool {
        self.process == process::id()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A fork must not end the threads. That would take their locks, which they may have held when it was made.
        if !self.is_of_this_process() {
            std::mem::forget(self.threads.take());
        }
    }
}
