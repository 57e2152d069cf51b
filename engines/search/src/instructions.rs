use pulp::{Arch, WithSimd};

/// Which instructions a network runs on. Every choice gives the same scores.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Arch);

impl Instructions {
    /// Those that every processor of this kind has.
    pub const PORTABLE: Self = Self(Arch::Scalar);

    /// The widest that this processor has.
    pub fn detect() -> Self {
        Self(Arch::new())
    }

    /// Runs `job`, compiled for these instructions as far as it is inlined.
    pub(crate) fn run<Job: WithSimd>(self, job: Job) -> Job::Output {
        self.0.dispatch(job)
    }
}
