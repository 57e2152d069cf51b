//! The choice between the processor's vector instructions and portable code.

use pulp::{Arch, WithSimd};

/// The instruction set that a network runs on. Every choice gives the same scores.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Arch);

impl Instructions {
    /// The instructions that every processor of this architecture has.
    pub const PORTABLE: Self = Self(Arch::Scalar);

    /// The widest vector instructions that this processor has.
    pub fn detect() -> Self {
        Self(Arch::new())
    }

    /// Runs `job`. Only the code that is inlined into it is compiled for these instructions.
    pub(crate) fn run<Job: WithSimd>(self, job: Job) -> Job::Output {
        self.0.dispatch(job)
    }
}
