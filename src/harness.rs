//! Santorini's `remote-player-test-harness`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use encoding_rs_io::DecodeReaderBytes;
use serde_json::Value;
use tokio::io::DuplexStream;
use tokio::task::JoinHandle;
use tokio_util::io::SyncIoBridge;
use tokio_util::sync::CancellationToken;
use tower::service_fn;
use tracing::warn;
use turnwire_core::{
    Answer, Dialler, FormSetting, Question, Session, Wire, excerpt, explain_syntax, read_text,
};
use turnwire_santorini::{BROKEN, Move, Play, Santorini, Situation};
use turnwire_santorini_engine::{CONFIG_FILE, LookAhead};
use turnwire_scheduler::ScheduledEngine;
use turnwire_wire::{
    Address, Connection, ConnectionLimits, Conversation, PlayerOptions, ProxyPlayer, accept, bind,
    dial,
};

use crate::arguments::as_people_type;
use crate::commands::examples;
use crate::logging::Logging;
use crate::process::{self, Threads, Usage, print_if_read};

const REGISTER: &[u8] = br#"["Register"]"#;
/// The autograder's limit on a whole test.
const PATIENCE: Duration = Duration::from_secs(90);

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
    let matches = as_people_type(Harness::command()).get_matches();
    let harness = Harness::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    process::run(&Logging::warnings(), Threads::Main, harness.run())
}

/// Our end of the wire. It follows the order of messages too, to know what each reply means.
struct Exchange {
    proxy: ProxyPlayer<Santorini>,
    session: <Santorini as Wire>::Session,
    look_ahead: LookAhead,
    /// The first reply that was not what the assignment asks for.
    complaint: Option<String>,
}

impl Harness {
    async fn run(self) -> Result<()> {
        let look_ahead = LookAhead::load(&self.config).map_err(Usage::new)?;
        let remote = match self.remote {
            Some(remote) => remote,
            None => start_player(look_ahead).await?,
        };
        let proxy = ProxyPlayer::new(dial(&remote, Some(Duration::from_secs(10))).await?);
        let mut exchange = Exchange {
            proxy,
            session: Session::new(Dialler::Administrator, 0),
            look_ahead,
            complaint: None,
        };
        let (text, reading) = decoded_stdin();
        let mut input = Connection::<Santorini, _>::new(text, ConnectionLimits::UNTIMED);
        for number in 0.. {
            let message = match input.receive().await {
                Ok(Some(message)) => message,
                Ok(None) => {
                    reading.await?.context("cannot read the input")?;
                    break;
                }
                Err(cause) => {
                    warn!("{}", explain(cause, input.unread()));
                    print_if_read(Value::from(BROKEN))?;
                    break;
                }
            };
            if number == 0 && (self.registered || parse(message) != parse(REGISTER)) {
                exchange.ask(REGISTER).await?;
            }
            let printed = exchange.ask(message).await?;
            print_if_read(&printed)?;
            if printed == BROKEN {
                break;
            }
        }
        exchange.complaint.map_or(Ok(()), |complaint| bail!(complaint))
    }
}

impl Exchange {
    /// Sends a message to the remote player, and returns what to print for it.
    async fn ask(&mut self, message: &[u8]) -> Result<Value> {
        let mut line =
            parse(message).map_or_else(|| message.to_vec(), |value| value.to_string().into_bytes());
        line.write_all(b"\n")?;
        let reply = tokio::time::timeout(PATIENCE, self.proxy.relay(&line))
            .await
            .context("the remote player did not reply in 90 s")?;
        let reply = reply
            .context("the remote player's reply is unreadable")?
            .context("the remote player hung up")?;
        let value = parse(reply).with_context(|| {
            format!("the remote player's reply is not JSON: {}", excerpt(reply))
        })?;
        match self.session.read_question(message) {
            Ok(question @ Question::Choose(Situation::Play { color, board }))
                if value != BROKEN =>
            {
                let safe = self.look_ahead.safe_plays(&board, color);
                let answer = Santorini::read_answer(&question, reply);
                if !safe.is_empty()
                    && !matches!(answer, Ok(Answer::Move(Move::Play(play))) if safe.contains(&play))
                {
                    self.complaint.get_or_insert(format!(
                        "the remote player's play {} is not a safe one",
                        excerpt(reply)
                    ));
                }
                Ok(safe.into_iter().map(|play| written(&question, play)).collect())
            }
            Ok(_) => Ok(value),
            Err(cause) => {
                warn!("{}", explain(cause, message));
                ensure!(
                    value == BROKEN,
                    "the remote player answered an invalid message with {}",
                    excerpt(reply)
                );
                Ok(value)
            }
        }
    }
}

/// The input as UTF-8, whatever its byte-order mark says, and the task that reads it.
fn decoded_stdin() -> (DuplexStream, JoinHandle<io::Result<u64>>) {
    let (text, feed) = tokio::io::duplex(ConnectionLimits::UNTIMED.message_size);
    let mut feed = SyncIoBridge::new(feed);
    let copy = move || io::copy(&mut DecodeReaderBytes::new(io::stdin()), &mut feed);
    (text, tokio::task::spawn_blocking(copy))
}

/// Why some `input` is refused. Its encoding or its quotes may be the real cause.
fn explain(cause: impl std::fmt::Display, input: &[u8]) -> String {
    match read_text(input) {
        Ok(text) => explain_syntax(&text, cause),
        Err(encoding) => format!("{cause}; {encoding}"),
    }
}

fn parse(message: &[u8]) -> Option<Value> {
    serde_json::from_slice(message).ok()
}

fn written(question: &Question<Santorini>, play: Play) -> Value {
    let mut line = Vec::new();
    Santorini::write_answer(question, &Answer::Move(Move::Play(play)), &mut line);
    parse(&line).unwrap_or_default()
}

/// Starts the course's player on a free port of this machine, for one connection.
async fn start_player(look_ahead: LookAhead) -> Result<Address> {
    let listener = bind(&Address::port(0)).await?;
    let (address, thinker) =
        (listener.local_addr()?.into(), ScheduledEngine::new(Arc::new(look_ahead), 1));
    tokio::spawn(async move {
        let connection =
            Connection::<Santorini>::new(accept(&listener).await.0, ConnectionLimits::UNTIMED);
        let options =
            PlayerOptions { move_time: PATIENCE, name: None, seat: 0, form: FormSetting::Auto };
        let mut player = service_fn(move |call| thinker.clone().answer(call));
        // The harness finds and logs the cause of a refusal by itself.
        _ = Conversation::new(connection, Dialler::Administrator, &options, ())
            .run(&mut player, &CancellationToken::new())
            .await;
    });
    Ok(address)
}
