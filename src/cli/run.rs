//! Runs a command on its threads, and turns its result into an exit status.

use std::process::ExitCode;

use anyhow::Result;
use tokio::runtime::Builder;
use turnwire_referee::ArenaError;

use super::errors::{CheckFailed, UsageError};
use super::output::is_broken_pipe;
use crate::logging::{Log, LogFlags};
use crate::process::{block_on, runtime_with_workers};
use crate::signals::INTERRUPTED_STATUS;

const FAILURE_STATUS: u8 = 1;
const USAGE_STATUS: u8 = 2;

/// Where a command's async tasks run.
pub(super) enum Threads {
    /// On the main thread, which is the fastest way to relay messages.
    Main,
    /// On this many other threads, so that the main thread may block.
    Workers(usize),
}

/// The number of cores that this process may use.
pub(super) fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Starts the log, runs `command`, and reports its error if it has one.
pub(super) fn run_command(
    log_flags: &LogFlags,
    threads: Threads,
    command: impl Future<Output = Result<()>>,
) -> ExitCode {
    let log = Log::start(log_flags);
    let runtime = match threads {
        Threads::Main => Builder::new_current_thread(),
        Threads::Workers(workers) => runtime_with_workers(workers),
    };

    match block_on(runtime, command) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen all that it wants.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<CheckFailed>() {
                log.write_fatal(&error);
            }
            ExitCode::from(exit_status(&error))
        }
    }
}

fn exit_status(error: &anyhow::Error) -> u8 {
    match error.downcast_ref() {
        Some(ArenaError::Interrupted) => INTERRUPTED_STATUS,
        Some(ArenaError::Usage(_)) => USAGE_STATUS,
        _ if error.is::<UsageError>() => USAGE_STATUS,
        _ => FAILURE_STATUS,
    }
}
