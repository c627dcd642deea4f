//! The instruction sets, and the choice between them at run time.
//!
//! The vector types are private to their files, so [`Isa::run`] is the only way to reach code that uses one. An [`Isa`]
//! exists only once the processor is known to have its instructions. That is why every vector method may use them.

use std::fmt::{self, Display};
use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use super::neon;
use super::{Task, Vector, portable};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};
use crate::base::{Error, Result};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isa(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

impl Isa {
    /// The instruction sets that this processor has, the fastest first.
    pub fn available() -> Vec<Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, avx512::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, avx2::is_available()),
            #[cfg(target_arch = "aarch64")]
            (Set::Neon, neon::is_available()),
            (Set::Portable, true),
        ];
        sets.into_iter().filter(|(_, available)| *available).map(|(set, _)| Self(set)).collect()
    }

    /// The fastest instruction set, or the one that the variable `LIFE_ISA` names.
    pub fn chosen() -> Result<Self> {
        static CHOSEN: LazyLock<Result<Isa>> = LazyLock::new(|| {
            let available = Isa::available();
            let wanted = std::env::var_os("LIFE_ISA").unwrap_or_default();
            if let Some(&isa) = available.iter().find(|isa| wanted.is_empty() || wanted == *isa.to_string()) {
                return Ok(isa);
            }
            let names: Vec<_> = available.iter().map(Isa::to_string).collect();
            Err(Error::usage(format!("LIFE_ISA is {wanted:?}, but this processor has only {}", names.join(", "))))
        });
        CHOSEN.clone()
    }

    /// About how many operations on vectors in memory take as long as [`Vector::look_up`].
    pub(in crate::kernel) fn look_up_cost(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => 32,
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => 100,
            #[cfg(target_arch = "aarch64")]
            Set::Neon => 48,
            Set::Portable => 400,
        }
    }

    /// Whether [`Vector::shuffle_bytes`] is an instruction, and not a loop.
    pub(in crate::kernel) fn shuffles_bytes(self) -> bool {
        self.0 != Set::Portable
    }

    /// Runs a task with this instruction set's vectors.
    #[inline]
    pub(in crate::kernel) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            // SAFETY: `available` makes this value only when the processor has the instructions.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { avx512::run(task) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { avx2::run(task) },
            // SAFETY: as above.
            #[cfg(target_arch = "aarch64")]
            Set::Neon => unsafe { neon::run(task) },
            Set::Portable => portable::run(task),
        }
    }

    /// Runs plain loops with the compiler free to use this instruction set. The closure must be
    /// marked `#[inline(always)]`.
    #[inline]
    pub fn vectorized<R>(self, work: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);

        impl<R, F: FnOnce() -> R> Task for Plain<F> {
            type Output = R;

            #[inline(always)]
            fn run<V: Vector>(self) -> R {
                self.0()
            }
        }

        self.run(Plain(work))
    }
}

impl Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "neon",
            Set::Portable => "portable",
        })
    }
}
