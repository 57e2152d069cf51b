//! The player's end of a legacy connection.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;
use tracing::{debug, info};
use turnwire_core::{
    Answer, Budget, Call, Dialler, Form, FormSetting, GameId, Phase, Player, Question, Session,
    Wire, message_text,
};

use crate::{Connection, ConversationError, ConversationObserver, WireError};

/// The bytes that are allocated for a reply before it is written.
const REPLY_CAPACITY: usize = 512;

/// The settings of our player, which are the same on every connection.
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

/// The player's end of one connection: it reads questions, asks a player, and writes the answers.
pub struct Conversation<'a, G: Wire, O> {
    connection: Connection<G>,
    session: G::Session,
    options: &'a PlayerOptions,
    observer: O,
    game_id: GameId,
    /// The form of the administrator's latest message that showed one.
    administrator_form: Form,
}

impl<'a, G: Wire, O: ConversationObserver<G>> Conversation<'a, G, O> {
    /// Starts a conversation on a new connection. `dialler` says which end opened it.
    pub fn new(
        connection: Connection<G>,
        dialler: Dialler,
        options: &'a PlayerOptions,
        observer: O,
    ) -> Self {
        Self {
            connection,
            session: G::Session::new(dialler, options.seat),
            options,
            observer,
            game_id: GameId(rand::random()),
            administrator_form: Form::Spaced,
        }
    }

    /// The id of the latest game.
    pub fn game_id(&self) -> GameId {
        self.game_id
    }

    /// Answers questions until the administrator is done. Once `drain` is cancelled, a running game
    /// is finished, but no new one begins.
    ///
    /// An error is also explained to the administrator, as far as its protocol allows.
    pub async fn run(
        &mut self,
        player: &mut impl Player<G>,
        drain: &CancellationToken,
    ) -> Result<(), ConversationError> {
        let result = self.answer_all(player, drain).await;
        if let Err(error) = &result {
            self.observer.failed(error);
            let refusal = self.write_refusal(error);
            self.connection.close(&refusal).await;
        }
        result
    }

    async fn answer_all(
        &mut self,
        player: &mut impl Player<G>,
        drain: &CancellationToken,
    ) -> Result<(), ConversationError> {
        // In some protocols the player speaks first.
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
                Ok(None) => return self.check_disconnect(),
                // A peer that closes with our last answer unread resets the connection.
                Err(WireError::Io(error)) if error.kind() == ErrorKind::ConnectionReset => {
                    return self.check_disconnect();
                }
                Err(error) => return Err(error.into()),
            };

            let observed_text = if self.observer.wants_message_text() {
                message_text(message)
            } else {
                String::new()
            };
            if let Some(form) = G::form_of(message) {
                self.administrator_form = form;
            }
            let question = self.session.read_question(message).map_err(WireError::from)?;

            if self.begins_a_game(&question, was_playing) {
                if drain.is_cancelled() {
                    break;
                }
                self.begin_game();
            }
            self.answer(player, question, observed_text).await?;
        }
        Ok(())
    }

    /// A greeting begins a game. So does any other question between games, unless the player speaks
    /// first, in which case the game began with the connection.
    fn begins_a_game(&self, question: &Question<G>, was_playing: bool) -> bool {
        matches!(question, Question::Greet(_))
            || (!was_playing && self.session.implicit_question().is_none())
    }

    fn begin_game(&mut self) {
        self.game_id = GameId(rand::random());
        info!(game = G::NAME, game_id = %self.game_id, "a game begins");
        self.observer.game_began(self.game_id);
    }

    /// Asks the player and sends its answer. `observed_text` is only passed on to the observer.
    async fn answer(
        &mut self,
        player: &mut impl Player<G>,
        question: Question<G>,
        observed_text: String,
    ) -> Result<(), ConversationError> {
        let began = Instant::now();
        // The player's future is large. In a box, it takes no memory between our turns.
        let answer = Box::pin(self.ask_unless_gone(player, &question)).await?;
        let reply = self.finish_answer(&question, answer);
        let took = began.elapsed();

        let sent = self.connection.send(&reply).await;
        self.observer.exchanged(&observed_text, &reply, took);
        if let Err(WireError::Io(_)) = sent {
            // If the administrator hung up too early, that says more than the I/O error does.
            self.check_disconnect()?;
        }
        Ok(sent?)
    }

    /// Asks the player, and cancels the call if the administrator goes away meanwhile.
    async fn ask_unless_gone(
        &mut self,
        player: &mut impl Player<G>,
        question: &Question<G>,
    ) -> Result<Answer<G>, ConversationError> {
        let call = self.call_for(question);
        tokio::select! {
            biased;
            answer = player.ask(call) => Ok(answer?),
            error = self.connection.wait_until_gone() => {
                self.check_disconnect()?;
                Err(error.into())
            }
        }
    }

    fn call_for(&self, question: &Question<G>) -> Call<G> {
        let budget = Budget { seed: rand::random(), ..Budget::of(self.options.move_time) };
        Call { game_id: self.game_id, question: question.clone(), budget, deadline: None }
    }

    /// Tells the session and the observer about the player's `answer`. Returns the bytes to send.
    fn finish_answer(&mut self, question: &Question<G>, mut answer: Answer<G>) -> Vec<u8> {
        if let Answer::Name(name) = &mut answer
            && let Some(configured_name) = &self.options.name
        {
            name.clone_from(configured_name);
        }
        debug!(game = G::NAME, game_id = %self.game_id, %answer, "answered");

        if let Question::Choose(situation) = question
            && let Answer::Move(chosen) = &answer
        {
            self.session.record_move(situation, chosen);
        }
        self.observer.answer_ready(self.session.phase() == Phase::Playing);

        let mut reply = Vec::with_capacity(REPLY_CAPACITY);
        G::write_answer(question, &answer, &mut reply);
        self.reply_form().apply::<G>(&mut reply);
        reply
    }

    /// The message that explains `error`. It is empty if the administrator has already gone.
    fn write_refusal(&self, error: &ConversationError) -> Vec<u8> {
        let mut refusal = Vec::new();
        if !matches!(error, ConversationError::HungUp(_)) {
            G::write_refusal(&error.to_string(), &mut refusal);
            self.reply_form().apply::<G>(&mut refusal);
        }
        refusal
    }

    /// Checks that the protocol lets the administrator hang up at this point.
    fn check_disconnect(&self) -> Result<(), ConversationError> {
        self.session.check_disconnect().map_err(ConversationError::HungUp)
    }

    fn reply_form(&self) -> Form {
        self.options.form.or(self.administrator_form)
    }
}
