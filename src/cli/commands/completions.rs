//! `turnwire completions` prints a shell's completion script.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

#[derive(Args)]
pub(crate) struct CompletionsCommand {
    /// The shell
    shell: Shell,
}

impl CompletionsCommand {
    pub fn run(&self, mut turnwire: Command) -> Result<()> {
        // The generator panics if its writer fails, so it writes to memory first.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut turnwire, "turnwire", &mut script);
        stdout().write_all(&script)?;
        Ok(())
    }
}
