use std::io::{self, Write};

use clap::{Args, ValueEnum};
use tracing::error;
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use turnwire_core::printable;

/// How many lines may wait for a slow reader. Any more are dropped.
const BACKLOG: usize = 16_384;

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct Logging {
    /// The form of the log, which goes to stderr
    #[arg(long, global = true, value_name = "FORM", default_value = "text")]
    log_format: Format,
    /// How much to log: off, error, warn, info or debug, which shows every move [default: info]
    #[arg(long, global = true, value_name = "LEVEL")]
    log_level: Option<LevelFilter>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// The log, which is flushed on drop for as long as its reader keeps up.
pub(crate) struct Log {
    writer: NonBlocking,
    format: Format,
    _flush: WorkerGuard,
}

/// A writer that never makes its caller wait: `out` is written by a thread of its own.
pub(crate) fn never_blocking(out: impl Write + Send + 'static) -> (NonBlocking, WorkerGuard) {
    NonBlockingBuilder::default().buffered_lines_limit(BACKLOG).lossy(true).finish(out)
}

impl Logging {
    pub fn warnings() -> Self {
        Self { log_format: Format::Text, log_level: Some(LevelFilter::WARN) }
    }

    pub fn start(&self) -> Log {
        let (writer, flush) = never_blocking(io::stderr());
        let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(writer.clone());
        let lines = if self.log_format == Format::Json {
            lines.json().flatten_event(true).boxed()
        } else {
            lines.boxed()
        };
        let ours =
            Targets::new().with_target("turnwire", self.log_level.unwrap_or(LevelFilter::INFO));
        // A program that serves its own strategy may have set up a log already, and then keeps it.
        _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
        // The default hook writes to stderr itself, and could block an engine's thread.
        std::panic::set_hook(Box::new(|panic| error!("{}", printable(&panic.to_string()))));
        Log { writer, format: self.log_format, _flush: flush }
    }
}

impl Log {
    /// Says why the process ends, whatever the level.
    pub fn fatal(mut self, error: &anyhow::Error) {
        let line = match self.format {
            Format::Text => format!("error: {}\n", printable(&format!("{error:#}"))),
            Format::Json => format!(
                "{}\n",
                serde_json::json!({ "level": "ERROR", "message": format!("{error:#}") })
            ),
        };
        _ = self.writer.write_all(line.as_bytes());
    }
}
