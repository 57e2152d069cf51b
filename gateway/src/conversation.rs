use std::fmt::Display;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tracing::{debug, info};
use turnwire_core::{
    Answer, Budget, Call, Dialler, Fault, Form, FormSetting, GameId, Phase, Player, ProtocolError,
    Question, Session, Wire, as_kept,
};

use crate::watch::Followed;
use crate::{Connection, GameMetrics, Watch, WireError};

/// How our player conducts itself, on any connection.
#[derive(Clone, Debug)]
pub struct Manner {
    /// The time to think about each move.
    pub move_time: Duration,
    /// A name to give in place of the player's own.
    pub name: Option<String>,
    /// The seat, in a game whose messages do not tell it.
    pub seat: usize,
    /// The form of the answers. By default it is the form of the questions.
    pub form: FormSetting,
}

/// Why a conversation ended before its administrator was done.
#[derive(Debug, thiserror::Error)]
pub enum Ending {
    /// The administrator broke the protocol or a limit.
    #[error(transparent)]
    Wire(#[from] WireError),
    /// The administrator hung up when it should not have.
    #[error(transparent)]
    HungUp(ProtocolError),
    /// Our own player had no answer.
    #[error("the strategy gave no answer: {0}")]
    Player(#[from] Fault),
}

/// The player's end of one connection: it reads questions, asks a player, and writes the answers.
pub struct Conversation<'a, G: Wire, S> {
    connection: Connection<G, S>,
    session: G::Session,
    manner: &'a Manner,
    metrics: &'a GameMetrics,
    game_id: GameId,
    /// The form of the administrator's latest message that showed one.
    heard_form: Form,
    /// Whether this connection is counted among the open games.
    is_counted: bool,
    /// Where its games may be shown, and the peer's name there.
    watch: Option<(&'a Watch, &'a (dyn Display + Sync))>,
    followed: Option<Box<Followed>>,
}

impl<'a, G: Wire, S: AsyncRead + AsyncWrite + Unpin> Conversation<'a, G, S> {
    /// A conversation in which nothing has been said.
    pub fn new(
        connection: Connection<G, S>,
        dialler: Dialler,
        manner: &'a Manner,
        metrics: &'a GameMetrics,
    ) -> Self {
        let session = G::Session::new(dialler, manner.seat);
        Self {
            connection,
            session,
            manner,
            metrics,
            game_id: GameId(rand::random()),
            heard_form: Form::Spaced,
            is_counted: false,
            watch: None,
            followed: None,
        }
    }

    pub(crate) fn watched(mut self, watch: &'a Watch, peer: &'a (dyn Display + Sync)) -> Self {
        self.watch = Some((watch, peer));
        self
    }

    /// The id of the latest game.
    pub(crate) fn game_id(&self) -> GameId {
        self.game_id
    }

    /// Answers until the administrator is done, or until no game is running after `drain`. Any
    /// other end is explained to the administrator, as far as its protocol allows.
    pub async fn run(
        &mut self,
        player: &mut impl Player<G>,
        drain: &CancellationToken,
    ) -> Result<(), Ending> {
        let result = self.answer_all(player, drain).await;
        if let Err(ending) = &result {
            self.followed.take().iter_mut().for_each(|game| game.cause = ending.to_string());
            let mut refusal = Vec::new();
            if !matches!(ending, Ending::HungUp(_)) {
                G::write_refusal(&ending.to_string(), &mut refusal);
                self.form().apply::<G>(&mut refusal);
            }
            self.connection.close(&refusal).await;
        }
        result
    }

    async fn answer_all(
        &mut self,
        player: &mut impl Player<G>,
        drain: &CancellationToken,
    ) -> Result<(), Ending> {
        if let Some(question) = self.session.unasked() {
            self.begin_game();
            self.answer(player, question, String::new()).await?;
        }
        while self.session.phase() != Phase::Closed {
            let was_playing = self.session.phase() == Phase::Playing;
            let received = tokio::select! {
                biased;
                () = drain.cancelled(), if !was_playing => break,
                received = self.connection.receive() => received,
            };
            let message = match received {
                Ok(Some(message)) => message,
                // A peer that closes with our last answer unread resets the connection.
                Err(WireError::Io(error)) if error.kind() == ErrorKind::ConnectionReset => {
                    return self.hung_up();
                }
                Ok(None) => return self.hung_up(),
                Err(error) => return Err(error.into()),
            };
            let may_be_shown =
                self.followed.is_some() || self.watch.is_some_and(|(watch, _)| watch.has_room());
            let sent = if may_be_shown { as_kept(message) } else { String::new() };
            self.heard_form = G::form_of(message).unwrap_or(self.heard_form);
            let question = self.session.hear(message).map_err(WireError::from)?;
            if matches!(question, Question::Greet(_))
                || (!was_playing && self.session.unasked().is_none())
            {
                if drain.is_cancelled() {
                    break;
                }
                self.begin_game();
            }
            self.answer(player, question, sent).await?;
        }
        Ok(())
    }

    fn hung_up(&self) -> Result<(), Ending> {
        self.session.hung_up().map_err(Ending::HungUp)
    }

    fn form(&self) -> Form {
        self.manner.form.or(self.heard_form)
    }

    fn begin_game(&mut self) {
        self.game_id = GameId(rand::random());
        info!(game = G::NAME, game_id = %self.game_id, "a game begins");
        self.followed = None;
        if let Some((watch, peer)) = self.watch {
            self.followed = watch.follow::<G>(self.game_id, peer, self.manner.seat);
        }
    }

    async fn answer(
        &mut self,
        player: &mut impl Player<G>,
        question: Question<G>,
        sent: String,
    ) -> Result<(), Ending> {
        let began = Instant::now();
        let budget = Budget { seed: rand::random(), ..Budget::of(self.manner.move_time) };
        let call =
            Call { game_id: self.game_id, question: question.clone(), budget, deadline: None };
        let answer = match (Box::pin(player.ask(call)).await?, &self.manner.name) {
            (Answer::Name(_), Some(name)) => Answer::Name(name.clone()),
            (answer, _) => answer,
        };
        debug!(game = G::NAME, game_id = %self.game_id, %answer, "answered");
        if let (Question::Choose(situation), Answer::Move(chosen)) = (&question, &answer) {
            self.session.moved(situation, chosen);
        }
        let is_open = self.session.phase() == Phase::Playing;
        self.metrics.open_games.inc_by(i64::from(is_open) - i64::from(self.is_counted));
        let has_ended = std::mem::replace(&mut self.is_counted, is_open) && !is_open;

        let mut reply = Vec::with_capacity(512);
        G::write_answer(&question, &answer, &mut reply);
        self.form().apply::<G>(&mut reply);
        let (took, sending) = (began.elapsed(), self.connection.send(&reply).await);
        self.followed.iter().for_each(|game| game.exchange::<G>(&sent, &reply, took));
        self.followed.take_if(|_| has_ended);
        match sending {
            Err(WireError::Io(error)) => self.hung_up().and(Err(WireError::Io(error).into())),
            sent => Ok(sent?),
        }
    }
}

impl<G: Wire, S> Drop for Conversation<'_, G, S> {
    fn drop(&mut self) {
        self.metrics.open_games.dec_by(self.is_counted.into());
    }
}
