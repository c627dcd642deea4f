//! Memory as the engines need it: arrays laid out for the caches, hints to the caches, and the allocator's settings.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::vector::Word;
use crate::base::Result;
use crate::base::budget::refused_by_system;

/// A zeroed array that starts on a cache line and can grow.
///
/// A large one lies in huge pages where the system has them, which spares most page faults and TLB
/// misses. It takes memory only as it is touched, and on Linux it grows without being copied.
pub(crate) struct Arena<T> {
    /// The first item. It is kept beside `storage`, so that indexing need not ask which kind that is.
    start: std::ptr::NonNull<T>,
    length: usize,
    storage: Storage,
    owns: PhantomData<T>,
}

enum Storage {
    Heap(Vec<Word>),
    Pages(MmapMut),
}

const HUGE_PAGE: usize = 2 << 20;
/// Huge pages are asked for only from this budget up. A half-used one wastes a megabyte, which a small budget cannot
/// spare.
#[cfg(target_os = "linux")]
const ROOMY_BUDGET: u64 = 256 << 20;

// SAFETY: `start` points only into `storage`, which the arena owns.
unsafe impl<T: Send> Send for Arena<T> {}
// SAFETY: as above, and a shared arena gives only shared access.
unsafe impl<T: Sync> Sync for Arena<T> {}

impl<T: Pod> Arena<T> {
    pub fn new(length: usize) -> Result<Self> {
        let mut arena = Self::default();
        arena.grow(length)?;
        Ok(arena)
    }

    /// Adds zeros until there are at least `length` items.
    pub fn grow(&mut self, length: usize) -> Result<()> {
        if length > self.length { self.resize(length) } else { Ok(()) }
    }

    /// Drops the items from `length` on, and gives their memory back.
    pub fn shrink(&mut self, length: usize) -> Result<()> {
        // The last page stays mapped. Its unused part is cleared, because `grow` promises zeros.
        let kept = self.length.min(whole_pages(length * size_of::<T>()).div_ceil(size_of::<T>()));
        self[length..kept].fill(T::zeroed());
        self.resize(length)
    }

    fn resize(&mut self, length: usize) -> Result<()> {
        let bytes = length.saturating_mul(size_of::<T>());
        let refused = |_| refused_by_system(bytes as f64);
        match &mut self.storage {
            Storage::Heap(words) if bytes < HUGE_PAGE / 4 => words.resize(bytes.div_ceil(64), Word::default()),
            #[cfg(target_os = "linux")]
            Storage::Pages(pages) => {
                let options = memmap2::RemapOptions::new().may_move(true);
                // SAFETY: the pages are anonymous, so any length is valid, and `start` is set anew below.
                unsafe { pages.remap(whole_pages(bytes), options) }.map_err(refused)?;
            }
            _ => {
                let mut pages = MmapMut::map_anon(whole_pages(bytes)).map_err(refused)?;
                // Small pages work too, so a refusal is no failure.
                #[cfg(target_os = "linux")]
                if crate::base::Budget::process().limit() >= ROOMY_BUDGET {
                    _ = pages.advise(memmap2::Advice::HugePage);
                }
                let old: &[u8] = cast_slice(&self[..length.min(self.length)]);
                pages[..old.len()].copy_from_slice(old);
                self.storage = Storage::Pages(pages);
            }
        }
        let storage: &mut [u8] = match &mut self.storage {
            Storage::Heap(words) => cast_slice_mut(words),
            Storage::Pages(pages) => pages,
        };
        self.start = std::ptr::NonNull::from(cast_slice_mut::<u8, T>(&mut storage[..bytes])).cast();
        self.length = length;
        Ok(())
    }
}

macro_rules! as_atomics {
    ($($integer:ty => $atomic:ty),*) => {$(
        impl Arena<$integer> {
            /// Lets several threads read and write the items.
            pub fn as_atomics(&mut self) -> &[$atomic] {
                let start = if self.length == 0 { std::ptr::NonNull::dangling() } else { self.start.cast() };
                // SAFETY: an atomic has the size and the values of its integer, and the storage starts on a
                // cache line. The arena stays borrowed exclusively, so nothing reads the items in another way.
                unsafe { std::slice::from_raw_parts(start.as_ptr(), self.length) }
            }
        }
    )*};
}
as_atomics!(u32 => AtomicU32, u64 => AtomicU64);

/// Rounds a size in bytes up to whole huge pages, and to at least one.
fn whole_pages(bytes: usize) -> usize {
    bytes.div_ceil(HUGE_PAGE).max(1).saturating_mul(HUGE_PAGE)
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { start: std::ptr::NonNull::dangling(), length: 0, storage: Storage::Heap(Vec::new()), owns: PhantomData }
    }
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `resize` took `start` and `length` from a slice of the storage, which has not moved since.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the arena is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

/// Makes the allocator give freed memory back at once if the [process's budget](crate::Budget::process) is tight, and
/// keep some for the next frame or batch if it is not. It bears on the whole process, so it is for a program to call,
/// before it starts threads.
///
/// Left to itself, glibc keeps what each thread has freed and takes 64 MiB of address space for each, and yet it returns
/// the buffers of a frame to the system just before the next frame needs them.
///
/// ```
/// life::Budget::process().set_limit(200 << 20);
/// life::fit_allocator_to_budget();
/// ```
pub fn fit_allocator_to_budget() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        /// With a budget of this size or more, the speed that comes from keeping freed memory matters more.
        const TIGHT_BUDGET: u64 = 1 << 30;
        /// A block of this size gets a mapping of its own, which goes back to the system when it is freed.
        const OWN_MAPPING_BYTES: i32 = 256 << 10;
        /// The same under any other budget.
        const ROOMY_OWN_MAPPING_BYTES: i32 = 8 << 20;
        // SAFETY: mallopt takes only numbers, and ignores those that it does not accept.
        let set = |setting, value| unsafe { libc::mallopt(setting, value) };
        if crate::base::Budget::process().limit() < TIGHT_BUDGET {
            set(libc::M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
        } else {
            set(libc::M_MMAP_THRESHOLD, ROOMY_OWN_MAPPING_BYTES);
            set(libc::M_TRIM_THRESHOLD, 2 * ROOMY_OWN_MAPPING_BYTES);
        }
        if crate::base::machine::address_space().is_some() {
            set(libc::M_ARENA_MAX, 1);
        }
    }
}

/// The hints of x86's prefetch instruction, T0 and T1.
const TO_FIRST_LEVEL: i32 = 3;
const TO_SECOND_LEVEL: i32 = 2;

/// Starts fetching a value that will be read at once.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    fetch::<TO_FIRST_LEVEL, T>(value);
}

/// Starts fetching a value as far as the second-level cache, to leave the first to the work in hand.
#[inline(always)]
pub(crate) fn prefetch_for_later<T>(value: &T) {
    fetch::<TO_SECOND_LEVEL, T>(value);
}

#[inline(always)]
fn fetch<const HINT: i32, T>(value: &T) {
    // SAFETY: a prefetch is only a hint, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<HINT>(std::ptr::from_ref(value).cast());
    }
    let _ = value;
}
