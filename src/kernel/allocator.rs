//! Settings of the system's allocator.

/// Makes the allocator give freed memory back at once, if the [process's budget](crate::Budget::process)
/// is tight. It bears on the whole process, so it is for a program to call, before it starts threads.
///
/// glibc otherwise keeps what each thread has freed, and takes 64 MiB of address space for each.
///
/// ```
/// life::Budget::process().set_limit(200 << 20);
/// life::fit_allocator_to_budget();
/// ```
pub fn fit_allocator_to_budget() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        /// Above this, keeping freed memory is worth its speed.
        const TIGHT_BUDGET: u64 = 1 << 30;
        let is_tight = crate::base::Budget::process().limit() < TIGHT_BUDGET;
        let settings = [
            (is_tight, libc::M_MMAP_THRESHOLD, 256 << 10),
            (crate::base::machine::address_space().is_some(), libc::M_ARENA_MAX, 1),
        ];
        for (_, setting, value) in settings.into_iter().filter(|(is_wanted, ..)| *is_wanted) {
            // SAFETY: mallopt takes only numbers, and ignores those that it does not accept.
            unsafe { libc::mallopt(setting, value) };
        }
    }
}
