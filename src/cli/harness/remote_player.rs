//! Sends messages to the player under test, and checks its replies.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tokio::time::timeout;
use tracing::warn;
use turnwire_core::{Answer, Dialler, Question, Session, Wire, excerpt};
use turnwire_santorini::{Move, Play, REFUSAL, Santorini, Situation};
use turnwire_santorini_engine::LookAhead;
use turnwire_wire::{Address, ProxyPlayer, dial};

use super::input::{explain_refusal, parse_json};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// This is the autograder's limit on a whole test.
pub(super) const REPLY_TIMEOUT: Duration = Duration::from_secs(90);

/// The connection to the player under test.
pub(super) struct RemotePlayer {
    proxy: ProxyPlayer<Santorini>,
    /// Reads each message as the player should, so that we know what its reply means.
    session: <Santorini as Wire>::Session,
    look_ahead: LookAhead,
    /// The text of the first play that was not safe, although a safe one existed.
    first_unsafe_play: Option<String>,
}

impl RemotePlayer {
    pub async fn connect(address: &Address, look_ahead: LookAhead) -> Result<Self> {
        let stream = dial(address, Some(CONNECT_TIMEOUT)).await?;
        Ok(Self {
            proxy: ProxyPlayer::new(stream),
            session: Session::new(Dialler::Administrator, 0),
            look_ahead,
            first_unsafe_play: None,
        })
    }

    /// Sends `message` to the player, and returns what the harness prints for it: the list of safe
    /// plays if it asks for a play, and otherwise the player's reply.
    pub async fn ask(&mut self, message: &[u8]) -> Result<Value> {
        let reply = timeout(REPLY_TIMEOUT, self.proxy.relay(&as_one_line(message)))
            .await
            .context("the remote player did not reply in 90 s")?
            .context("the remote player's reply is unreadable")?
            .context("the remote player hung up")?;
        let reply_json = parse_json(reply).with_context(|| {
            format!("the remote player's reply is not JSON: {}", excerpt(reply))
        })?;
        let player_refused = reply_json == REFUSAL;

        match self.session.read_question(message) {
            Ok(question @ Question::Choose(Situation::Play { color, board }))
                if !player_refused =>
            {
                let safe_plays = self.look_ahead.safe_plays(&board, color);
                if self.first_unsafe_play.is_none() && !is_accepted(&question, reply, &safe_plays) {
                    self.first_unsafe_play = Some(excerpt(reply));
                }
                Ok(safe_plays.into_iter().map(|play| play_as_json(&question, play)).collect())
            }
            Ok(_) => Ok(reply_json),
            Err(cause) => {
                warn!("{}", explain_refusal(cause, message));
                ensure!(
                    player_refused,
                    "the remote player answered an invalid message with {}",
                    excerpt(reply)
                );
                Ok(reply_json)
            }
        }
    }

    pub fn ensure_all_plays_were_safe(&self) -> Result<()> {
        if let Some(play) = &self.first_unsafe_play {
            bail!("the remote player's play {play} is not a safe one");
        }
        Ok(())
    }
}

/// A message as it is sent: on one line if it is JSON, and followed by a newline.
fn as_one_line(message: &[u8]) -> Vec<u8> {
    let mut line = match parse_json(message) {
        Some(json) => json.to_string().into_bytes(),
        None => message.to_vec(),
    };
    line.push(b'\n');
    line
}

/// Whether `reply` is one of the safe plays. If no play is safe, any reply is accepted.
fn is_accepted(question: &Question<Santorini>, reply: &[u8], safe_plays: &[Play]) -> bool {
    if safe_plays.is_empty() {
        return true;
    }
    match Santorini::read_answer(question, reply) {
        Ok(Answer::Move(Move::Play(play))) => safe_plays.contains(&play),
        _ => false,
    }
}

fn play_as_json(question: &Question<Santorini>, play: Play) -> Value {
    let mut line = Vec::new();
    Santorini::write_answer(question, &Answer::Move(Move::Play(play)), &mut line);
    parse_json(&line).unwrap_or_default()
}
