//! What every command does as a process: its runtime, its signals, its output and its exit status.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use tokio::runtime::Builder;
use tokio_util::sync::CancellationToken;
use turnwire_referee::ArenaError;

use crate::logging::Logging;

const INTERRUPTED: u8 = 130;

/// The command was asked for something that makes no sense. Its exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Usage(pub String);

impl Usage {
    pub fn new(problem: impl Display) -> Self {
        Self(problem.to_string())
    }
}

/// The thing checked failed, and the output has said so. Its exit status is 1.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub(crate) struct Failed;

/// Where a command's async work runs.
pub(crate) enum Threads {
    /// On the main thread, which is the fastest way to relay messages.
    Main,
    /// On this many others, so that the main thread may block.
    Workers(usize),
}

/// Runs `command`, and turns its result into an exit status.
pub(crate) fn run(
    logging: &Logging,
    threads: Threads,
    command: impl Future<Output = Result<()>>,
) -> ExitCode {
    let log = logging.start();
    let runtime = match threads {
        Threads::Main => Builder::new_current_thread().enable_all().build(),
        Threads::Workers(workers) => {
            Builder::new_multi_thread().worker_threads(workers).enable_all().build()
        }
    };
    let result = runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(command);
        // A name lookup may hang for many seconds, and nobody needs its answer any more.
        runtime.shutdown_background();
        result
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    if is_reader_gone(&error) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<Failed>() {
        log.fatal(&error);
    }
    ExitCode::from(match error.downcast_ref() {
        Some(ArenaError::Interrupted) => INTERRUPTED,
        Some(ArenaError::Usage(_)) => 2,
        _ => 1 + u8::from(error.is::<Usage>()),
    })
}

/// Prints a result. Unlike `println!`, a reader that has gone is an error and no panic.
pub(crate) fn print(result: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{result}")?)
}

/// Prints part of a verdict. If nobody reads it, the command goes on to its true exit status.
pub(crate) fn print_if_read(result: impl Display) -> Result<()> {
    print(result).or_else(|error| if is_reader_gone(&error) { Ok(()) } else { Err(error) })
}

fn is_reader_gone(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
}

/// A token that the first Ctrl-C or SIGTERM cancels. The second ends the process at once.
pub(crate) fn stop_on_signal() -> Result<CancellationToken> {
    #[cfg(unix)]
    let mut next_signal = {
        use tokio::signal::unix::{SignalKind, signal};
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        async move || tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    };
    #[cfg(not(unix))]
    let next_signal = async || _ = tokio::signal::ctrl_c().await;

    let stop = CancellationToken::new();
    let guard = stop.clone().drop_guard();
    tokio::spawn(async move {
        next_signal().await;
        drop(guard);
        next_signal().await;
        std::process::exit(INTERRUPTED.into());
    });
    Ok(stop)
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
