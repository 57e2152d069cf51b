use std::io::ErrorKind;
use std::time::{Duration, Instant};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tracing::{debug, info};
use turnwire_core::{
    Answer, Budget, Call, Dialler, Fault, Form, FormSetting, GameId, Phase, Player, ProtocolError,
    Question, Session, Wire, message_text, unframed,
};

use crate::{Connection, WireError};

/// How our player conducts itself, on any connection.
#[derive(Clone, Debug)]
pub struct PlayerOptions {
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
pub enum ConversationError {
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

/// Hears what happens in a [`Conversation`], to count or to show it. `()` ignores everything.
pub trait ConversationObserver: Send {
    /// A game begins.
    fn game_began(&mut self, _game_id: GameId) {}

    /// Whether [`Self::exchanged`] needs the text of the next message, which costs a copy.
    fn wants_message_text(&self) -> bool {
        false
    }

    /// An answer is ready to be sent. `is_playing` says whether a game is running after it.
    fn answer_ready(&mut self, _is_playing: bool) {}

    /// The administrator's `message` has had its `reply`, which is given without its frame.
    fn exchanged(&mut self, _message: &str, _reply: &[u8], _took: Duration) {}

    /// The conversation ends early.
    fn failed(&mut self, _error: &ConversationError) {}
}

impl ConversationObserver for () {}

/// The player's end of one connection: it reads questions, asks a player, and writes the answers.
pub struct Conversation<'a, G: Wire, S, O> {
    connection: Connection<G, S>,
    session: G::Session,
    options: &'a PlayerOptions,
    observer: O,
    game_id: GameId,
    /// The form of the administrator's latest message that showed one.
    heard_form: Form,
}

impl<'a, G: Wire, S: AsyncRead + AsyncWrite + Unpin, O: ConversationObserver>
    Conversation<'a, G, S, O>
{
    /// A conversation in which nothing has been said.
    pub fn new(
        connection: Connection<G, S>,
        dialler: Dialler,
        options: &'a PlayerOptions,
        observer: O,
    ) -> Self {
        let session = G::Session::new(dialler, options.seat);
        Self {
            connection,
            session,
            options,
            observer,
            game_id: GameId(rand::random()),
            heard_form: Form::Spaced,
        }
    }

    /// The id of the latest game.
    pub fn game_id(&self) -> GameId {
        self.game_id
    }

    /// Answers until the administrator is done, or until no game is running after `drain`. Any
    /// other end is explained to the administrator, as far as its protocol allows.
    pub async fn run(
        &mut self,
        player: &mut impl Player<G>,
        drain: &CancellationToken,
    ) -> Result<(), ConversationError> {
        let result = self.answer_all(player, drain).await;
        if let Err(ending) = &result {
            self.observer.failed(ending);
            let mut refusal = Vec::new();
            if !matches!(ending, ConversationError::HungUp(_)) {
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
    ) -> Result<(), ConversationError> {
        if let Some(question) = self.session.implicit_question() {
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
                    return self.check_disconnect();
                }
                Ok(None) => return self.check_disconnect(),
                Err(error) => return Err(error.into()),
            };
            let sent = if self.observer.wants_message_text() {
                message_text(message)
            } else {
                String::new()
            };
            self.heard_form = G::form_of(message).unwrap_or(self.heard_form);
            let question = self.session.read_question(message).map_err(WireError::from)?;
            if matches!(question, Question::Greet(_))
                || (!was_playing && self.session.implicit_question().is_none())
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

    fn check_disconnect(&self) -> Result<(), ConversationError> {
        self.session.check_disconnect().map_err(ConversationError::HungUp)
    }

    fn form(&self) -> Form {
        self.options.form.or(self.heard_form)
    }

    fn begin_game(&mut self) {
        self.game_id = GameId(rand::random());
        info!(game = G::NAME, game_id = %self.game_id, "a game begins");
        self.observer.game_began(self.game_id);
    }

    async fn answer(
        &mut self,
        player: &mut impl Player<G>,
        question: Question<G>,
        sent: String,
    ) -> Result<(), ConversationError> {
        let began = Instant::now();
        let budget = Budget { seed: rand::random(), ..Budget::of(self.options.move_time) };
        let call =
            Call { game_id: self.game_id, question: question.clone(), budget, deadline: None };
        let answer = match (Box::pin(player.ask(call)).await?, &self.options.name) {
            (Answer::Name(_), Some(name)) => Answer::Name(name.clone()),
            (answer, _) => answer,
        };
        debug!(game = G::NAME, game_id = %self.game_id, %answer, "answered");
        if let (Question::Choose(situation), Answer::Move(chosen)) = (&question, &answer) {
            self.session.record_move(situation, chosen);
        }
        self.observer.answer_ready(self.session.phase() == Phase::Playing);

        let mut reply = Vec::with_capacity(512);
        G::write_answer(&question, &answer, &mut reply);
        self.form().apply::<G>(&mut reply);
        let took = began.elapsed();
        let sending = self.connection.send(&reply).await;
        self.observer.exchanged(&sent, unframed::<G>(&reply), took);
        match sending {
            Err(WireError::Io(error)) => {
                self.check_disconnect().and(Err(WireError::Io(error).into()))
            }
            sent => Ok(sent?),
        }
    }
}
