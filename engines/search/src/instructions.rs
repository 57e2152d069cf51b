//! The choice between the processor's vector instructions and portable code.

use pulp::Arch;

/// The instruction set that a network runs on. Every choice gives the same results.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Arch);

impl Instructions {
    /// The instructions that every processor of this architecture has.
    pub const PORTABLE: Self = Self(Arch::Scalar);

    /// The widest vector instructions that this processor has.
    pub fn detect() -> Self {
        Self(Arch::new())
    }

    /// Every choice that this processor has, the widest first.
    pub fn available() -> Vec<Self> {
        let mut choices = Vec::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            choices.extend(pulp::x86::V4::try_new().map(Arch::V4));
            choices.extend(pulp::x86::V3::try_new().map(Arch::V3));
        }
        #[cfg(target_arch = "aarch64")]
        choices.extend(pulp::aarch64::Neon::try_new().map(Arch::Neon));
        choices.push(Arch::Scalar);
        choices.into_iter().map(Self).collect()
    }

    /// Runs `job`. Only the code that is inlined into it is compiled for these instructions.
    #[inline(always)]
    pub fn run<T>(self, job: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Arch::V4(avx512) => avx512.vectorize(job),
            _ => self.run_up_to_avx2(job),
        }
    }

    /// Like [`Self::run`], for a large job that AVX-512 would not speed up. It is then compiled
    /// twice, and not three times.
    #[inline(always)]
    pub fn run_up_to_avx2<T>(self, job: impl FnOnce() -> T) -> T {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match self.0 {
            Arch::V4(avx512) => return pulp::x86::V3::vectorize(*avx512, job),
            Arch::V3(avx2) => return avx2.vectorize(job),
            _ => {}
        }
        run_portably(job)
    }
}

/// This is not inlined, so that a caller does not pay for the stack frame of a job it never runs.
#[inline(never)]
fn run_portably<T>(job: impl FnOnce() -> T) -> T {
    job()
}
