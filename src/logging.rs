//! The log on stderr, and its flags.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use serde::Serialize;
use tracing::error;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use turnwire_core::printable;

/// How many lines may wait for a slow reader. Any more are dropped.
const MAX_BUFFERED_LINES: usize = 16_384;

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct LogFlags {
    /// The form of the log, which goes to stderr
    #[arg(long, global = true, value_name = "FORM", default_value = "text")]
    pub log_format: LogFormat,
    /// How much to log: off, error, warn, info or debug, which shows every move [default: info]
    #[arg(long, global = true, value_name = "LEVEL")]
    pub log_level: Option<LevelFilter>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// The running log. Dropping it flushes the buffered lines, unless their reader is too slow.
pub(crate) struct Log {
    writer: NonBlocking,
    format: LogFormat,
    _flush_on_drop: WorkerGuard,
}

/// The last line of a JSON log, when the process fails.
#[derive(Serialize)]
struct FatalLine<'a> {
    level: &'static str,
    message: &'a str,
}

impl Log {
    /// Sends the process's log events and panics to stderr.
    pub fn start(flags: &LogFlags) -> Self {
        let (writer, flush_on_drop) = non_blocking_writer(io::stderr());

        let layer = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer.clone());
        let layer = match flags.log_format {
            LogFormat::Text => layer.boxed(),
            LogFormat::Json => layer.json().flatten_event(true).boxed(),
        };
        let level = flags.log_level.unwrap_or(LevelFilter::INFO);
        let only_our_crates = Targets::new().with_target("turnwire", level);
        // A program that serves its own strategy may have set up a log already, and then keeps it.
        _ = tracing_subscriber::registry().with(layer).with(only_our_crates).try_init();

        // The default hook writes to stderr itself, and could block an engine's thread.
        std::panic::set_hook(Box::new(|panic| error!("{}", printable(&panic.to_string()))));

        Self { writer, format: flags.log_format, _flush_on_drop: flush_on_drop }
    }

    /// Writes the error that ends the process, whatever the log level is.
    pub fn write_fatal(mut self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        let mut line = match self.format {
            LogFormat::Text => format!("error: {}", printable(&message)),
            LogFormat::Json => {
                let line = FatalLine { level: "ERROR", message: &message };
                serde_json::to_string(&line).expect("two strings can be written as JSON")
            }
        };
        line.push('\n');
        _ = self.writer.write_all(line.as_bytes());
    }
}

/// A writer that never makes its caller wait, because a thread of its own writes to `output`.
/// Dropping the guard flushes it.
pub(crate) fn non_blocking_writer(
    output: impl Write + Send + 'static,
) -> (NonBlocking, WorkerGuard) {
    let builder = NonBlockingBuilder::default().buffered_lines_limit(MAX_BUFFERED_LINES);
    builder.lossy(true).finish(output)
}
