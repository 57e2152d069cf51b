//! Prints results to stdout, whose reader may leave at any time.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Result;

/// Prints a line. If the reader has left, this returns an error where `println!` would panic.
pub(super) fn print(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}")?;
    Ok(())
}

/// Prints a line for a command whose exit status is a verdict. Such a command must run to its end
/// even if the reader has left.
pub(super) fn print_ignoring_broken_pipe(line: impl Display) -> Result<()> {
    match print(line) {
        Err(error) if is_broken_pipe(&error) => Ok(()),
        result => result,
    }
}

/// Whether `error` says that the reader of our output has left.
pub(super) fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
