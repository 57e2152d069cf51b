//! The harness's command line, and its loop over the messages on stdin.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser};
use serde_json::Value;
use tracing::level_filters::LevelFilter;
use tracing::warn;
use turnwire_santorini::{REFUSAL, Santorini};
use turnwire_santorini_engine::{CONFIG_FILE, LookAhead};
use turnwire_wire::{Address, Connection, ConnectionLimits};

use super::input::{decoded_stdin, explain_refusal, parse_json};
use super::local_player::start_local_player;
use super::remote_player::RemotePlayer;
use crate::arguments::with_lenient_values;
use crate::cli::errors::UsageError;
use crate::cli::help::examples;
use crate::cli::output::print_ignoring_broken_pipe;
use crate::cli::run::{Threads, run_command};
use crate::logging::{LogFlags, LogFormat};

const REGISTER: &[u8] = br#"["Register"]"#;

/// Reads Santorini messages on stdin, sends each over TCP to a remote player, and prints its
/// replies. For a Play it prints every safe play, and fails if the remote's is not among them.
#[derive(Parser)]
#[command(name = "remote-player-test-harness", version, after_help = examples(&[
    "remote-player-test-harness < input1",
]))]
struct Harness {
    /// The remote player's address [default: one that the harness starts]
    #[arg(long, value_name = "HOST:PORT")]
    remote: Option<Address>,
    /// Always register first, so that a Register in the input is out of order
    #[arg(long)]
    registered: bool,
    /// The file that holds the look-ahead
    #[arg(long, value_name = "FILE", default_value = CONFIG_FILE)]
    config: PathBuf,
}

/// Runs the `remote-player-test-harness` command.
pub fn main() -> ExitCode {
    let matches = with_lenient_values(Harness::command()).get_matches();
    let harness = Harness::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let only_warnings =
        LogFlags { log_format: LogFormat::Text, log_level: Some(LevelFilter::WARN) };
    run_command(&only_warnings, Threads::Main, harness.run())
}

impl Harness {
    async fn run(&self) -> Result<()> {
        let look_ahead = LookAhead::load(&self.config).map_err(UsageError::new)?;
        let address = match &self.remote {
            Some(address) => address.clone(),
            None => start_local_player(look_ahead).await?,
        };

        let mut player = RemotePlayer::connect(&address, look_ahead).await?;
        self.relay_stdin(&mut player).await?;
        player.ensure_all_plays_were_safe()
    }

    /// Sends each message on stdin to `player`, and prints the result. A bad message ends it.
    async fn relay_stdin(&self, player: &mut RemotePlayer) -> Result<()> {
        let (stdin, reader_task) = decoded_stdin();
        let mut input = Connection::<Santorini, _>::new(stdin, ConnectionLimits::UNTIMED);
        let mut is_first_message = true;
        loop {
            let message = match input.receive().await {
                Ok(Some(message)) => message,
                Ok(None) => {
                    reader_task.await?.context("cannot read the input")?;
                    return Ok(());
                }
                Err(cause) => {
                    warn!("{}", explain_refusal(cause, input.unread()));
                    return print_ignoring_broken_pipe(Value::from(REFUSAL));
                }
            };

            if is_first_message && self.must_register_before(message) {
                player.ask(REGISTER).await?;
            }
            is_first_message = false;

            let output = player.ask(message).await?;
            print_ignoring_broken_pipe(&output)?;
            if output == REFUSAL {
                return Ok(());
            }
        }
    }

    fn must_register_before(&self, first_message: &[u8]) -> bool {
        self.registered || parse_json(first_message) != parse_json(REGISTER)
    }
}
