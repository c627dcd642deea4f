//! Hints to the processor's caches.

/// Starts fetching a value that will be read at once.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    fetch::<3, T>(value);
}

/// Starts fetching a value as far as the second-level cache, to leave the first to the work in hand.
#[inline(always)]
pub(crate) fn prefetch_for_later<T>(value: &T) {
    fetch::<2, T>(value);
}

#[inline(always)]
fn fetch<const URGENCY: i32, T>(value: &T) {
    // SAFETY: a prefetch is only a hint, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<URGENCY>(std::ptr::from_ref(value).cast());
    }
    let _ = value;
}
