//! The memory that work may use.
//!
//! Whatever grows with the job holds a [`Reservation`] from a [`Budget`], so that a job that is too large ends with an
//! error and is not killed by the system. Most code holds one through a collection from `buffer`.

mod buffer;
mod byte_buffer;

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

pub(crate) use buffer::{Buffer, HashBuffer, Memo};
pub use byte_buffer::ByteBuffer;

use super::{Cause, Error, Result, machine};

/// An amount of memory that readers, engines, searches and outputs draw on together. Clones share it.
///
/// Everything draws on [`Budget::process`] unless it is given another.
///
/// ```
/// use life::{Budget, Cause, Run};
///
/// let refusal = Run::builder().seed(1).size(100_000, 100_000).budget(Budget::new(100 << 20)).build().unwrap_err();
/// assert!(matches!(refusal.cause(), Some(Cause::Memory { needed, .. }) if *needed > 1 << 30));
/// ```
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    limit: AtomicU64,
    used: AtomicU64,
    /// What a share uses counts against the budget that it is a share of, too.
    parent: Option<Budget>,
}

impl Budget {
    /// The budget of the whole process. It starts as half of what the machine allows.
    pub fn process() -> Self {
        static PROCESS: LazyLock<Budget> = LazyLock::new(|| Budget::new(machine::allowed_memory() / 2));
        PROCESS.clone()
    }

    /// A budget of this many bytes, apart from all others.
    pub fn new(bytes: u64) -> Self {
        Self(Arc::new(Account { limit: bytes.into(), used: 0.into(), parent: None }))
    }

    /// The bytes that may be in use at once.
    pub fn limit(&self) -> u64 {
        self.0.limit.load(Ordering::Relaxed)
    }

    /// Changes the limit. What is in use already stays so.
    ///
    /// Under `ulimit -v` or `-d` it is at most half of that, since stacks and untouched pages count there too.
    pub fn set_limit(&self, bytes: u64) {
        self.0.limit.store(machine::address_space().map_or(bytes, |most| bytes.min(most / 2)), Ordering::Relaxed);
    }

    /// A budget that refuses nothing, for public methods that have no way to return an error.
    pub(crate) fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// A budget that may take at most this fraction of this one.
    pub(crate) fn share(&self, fraction: f64) -> Self {
        let limit = (self.limit() as f64 * fraction) as u64;
        Self(Arc::new(Account { limit: limit.into(), used: 0.into(), parent: Some(self.clone()) }))
    }

    /// The bytes that could be reserved now.
    pub(crate) fn available(&self) -> u64 {
        self.accounts().map(|budget| budget.limit().saturating_sub(budget.used())).min().unwrap_or(0)
    }

    /// Refuses `what` if it would need more than is available, and reserves nothing.
    pub(crate) fn check(&self, bytes: f64, what: impl Display) -> Result<()> {
        if bytes <= self.available() as f64 { Ok(()) } else { Err(self.refusal(bytes as u64, what)) }
    }

    /// Takes memory from the budget until the reservation is dropped.
    pub(crate) fn reserve(&self, bytes: f64) -> Result<Reservation> {
        let mut reservation = self.reservation();
        reservation.resize(bytes).map(|()| reservation)
    }

    /// A reservation that is empty so far.
    pub(crate) fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    /// The error for `what`, which wanted this many more bytes.
    pub(crate) fn refusal(&self, more: u64, what: impl Display) -> Error {
        let whole = self.accounts().last().unwrap_or(self);
        let allowed = whole.limit();
        let needed = whole.used().saturating_add(more).max(allowed);
        let [least, limit] = [needed, allowed].map(|bytes| describe_bytes(bytes as f64));
        let message = match least == limit {
            true => format!("{what} needs more than the {limit} of memory that is allowed"),
            false => format!("{what} needs more than {least} of memory, but {limit} is allowed"),
        };
        Error::limit(message).because(Cause::Memory { needed, allowed })
    }

    fn used(&self) -> u64 {
        self.0.used.load(Ordering::Relaxed)
    }

    /// This budget, the one that it is a share of, and so on up to the whole.
    fn accounts(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |budget| budget.0.parent.as_ref())
    }

    /// Takes the bytes from all the accounts or from none, and says which.
    fn take(&self, bytes: u64) -> bool {
        let add = |used: u64| used.checked_add(bytes).filter(|used| *used <= self.limit());
        if self.0.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_err() {
            return false;
        }
        let is_granted = self.0.parent.as_ref().is_none_or(|parent| parent.take(bytes));
        if !is_granted {
            self.0.used.fetch_sub(bytes, Ordering::Relaxed);
        }
        is_granted
    }

    fn give_back(&self, bytes: u64) {
        for budget in self.accounts() {
            budget.0.used.fetch_sub(bytes, Ordering::Relaxed);
        }
    }
}

/// Memory that is taken from a budget, and goes back when this is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    budget: Budget,
    bytes: u64,
}

impl Reservation {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn bytes(&self) -> f64 {
        self.bytes as f64
    }

    /// Sets the amount. Sizes are floats, because a job that must be refused may ask for more than any integer holds.
    pub fn resize(&mut self, bytes: f64) -> Result<()> {
        let bytes = bytes as u64;
        if bytes < self.bytes {
            self.budget.give_back(self.bytes - bytes);
        } else if bytes > self.bytes && !self.budget.take(bytes - self.bytes) {
            return Err(self.budget.refusal(bytes - self.bytes, "the job"));
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Raises the amount, and never lowers it.
    pub fn grow_to(&mut self, bytes: f64) -> Result<()> {
        if bytes > self.bytes() { self.resize(bytes) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        _ = self.resize(0.0);
    }
}

/// The error for memory that a budget allows and the system does not give.
pub(crate) fn refused_by_system(bytes: f64) -> Error {
    let message = format!("the job needs more than the system gives: {} was refused", describe_bytes(bytes));
    Error::limit(message).because(Cause::MemoryRefused)
}

/// An amount of memory as people say it, rounded down: `1.5 GiB`.
pub(crate) fn describe_bytes(bytes: f64) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = ((bytes.max(1024.0).log2() / 10.0) as usize).min(UNITS.len());
    let amount = (bytes / 1024_f64.powi(unit as i32) * 10.0).floor() / 10.0;
    format!("{amount} {}", UNITS[unit - 1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Buffer;

    #[test]
    fn shares_draw_on_the_whole() {
        let whole = Budget::new(1000);
        let (first, second) = (whole.share(0.75), whole.share(0.75));
        assert!(first.reserve(751.0).is_err());
        let held = first.reserve(700.0).unwrap();
        assert_eq!(second.reserve(301.0).unwrap_err().cause(), Some(&Cause::Memory { needed: 1001, allowed: 1000 }));
        assert_eq!((first.available(), second.available()), (50, 300));
        drop(held);
        assert_eq!((whole.available(), second.available()), (1000, 750));
    }

    #[test]
    fn a_buffer_stops_at_the_limit_and_keeps_its_items() {
        let budget = Budget::new(10_000);
        let mut buffer = Buffer::new(&budget);
        let pushed = (0_u64..).take_while(|&item| buffer.push(item).is_ok()).count();
        assert!((900..=1250).contains(&pushed) && buffer.iter().copied().eq(0..pushed as u64));
        drop(buffer);
        assert_eq!(budget.available(), 10_000);
    }

    #[test]
    fn describes_memory() {
        assert_eq!(describe_bytes(200.0), "0.1 KiB");
        assert_eq!(describe_bytes(1.5 * 1024.0 * 1024.0 * 1024.0), "1.5 GiB");
    }
}
