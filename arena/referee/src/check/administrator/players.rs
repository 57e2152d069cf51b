//! Our side of an administrator's games: it reads each message, and answers for every seat.

use std::time::Duration;

use tokio::time::timeout;
use turnwire_core::{
    Answer, Audit, Budget, Checkable, DEFAULT_NAME, Engine, Phase, Question, Session, derive_seed,
    message_text, unframed,
};
use turnwire_scheduler::EngineCrash;
use turnwire_wire::WireError;

use super::connections::{AdministratorConnections, Event, PlayerConnection};
use super::findings::FAIR_GAME_STEP;
use super::game::ObservedGame;
use crate::RunContext;
use crate::check::Reporter;
use crate::check::finding::Finding;

/// The check ends after this many games. Some illegal moves need a position that few games have.
const MAX_GAMES: usize = 40;
/// How long to wait after a game for another on the same connections.
const NEXT_GAME_TIMEOUT: Duration = Duration::from_millis(500);

/// The players that we put in every seat, over all the games of a check.
pub(super) struct TestPlayers<'a, G: Checkable> {
    /// Chooses our legal moves.
    engine: &'a dyn Engine<G>,
    seed: u64,
    context: &'a RunContext,
    pub reporter: Reporter<'a>,
    /// The kinds of illegal move that we have yet to make.
    pub untried_kinds: Vec<&'static str>,
    pub finished_games: usize,
    game: ObservedGame<G>,
}

/// Why a game cannot go on.
enum Abort {
    /// The administrator did something wrong, which the report will show.
    Administrator(Box<Finding>),
    /// Our own engine failed. That ends the check, and is not held against the administrator.
    Engine(EngineCrash),
}

impl<'a, G: Checkable> TestPlayers<'a, G> {
    pub fn new(
        engine: &'a dyn Engine<G>,
        seed: u64,
        context: &'a RunContext,
        reporter: Reporter<'a>,
    ) -> Self {
        Self {
            engine,
            seed,
            context,
            reporter,
            untried_kinds: G::ILLEGAL_MOVE_KINDS.to_vec(),
            finished_games: 0,
            game: ObservedGame::new(),
        }
    }

    pub fn has_failed_fair_game(&self) -> bool {
        let mut findings = self.reporter.findings().iter();
        findings.any(|finding| finding.name == FAIR_GAME_STEP && finding.has_failed())
    }

    /// Whether the check needs no more play.
    pub fn is_done(&self) -> bool {
        let has_tested_every_kind = self.untried_kinds.is_empty() && !self.game.has_illegal_move();
        has_tested_every_kind || self.finished_games >= MAX_GAMES || self.has_failed_fair_game()
    }

    /// Plays for as long as the administrator offers games on these connections.
    pub async fn play_games(
        &mut self,
        connections: &mut AdministratorConnections<G>,
    ) -> Result<(), EngineCrash> {
        let failure = match self.handle_events(connections).await {
            Ok(()) => None,
            Err(Abort::Administrator(failure)) => Some(*failure),
            Err(Abort::Engine(crash)) => return Err(crash),
        };
        self.report_game(failure);
        self.game = ObservedGame::new();
        Ok(())
    }

    /// Handles events until the check is done, or the administrator has no more to say.
    async fn handle_events(
        &mut self,
        connections: &mut AdministratorConnections<G>,
    ) -> Result<(), Abort> {
        // The connections that have been dialled already have had no event of their own.
        for index in 0..connections.count() {
            self.on_opened(connections, index).await?;
        }

        while !self.is_done() {
            match timeout(self.silence_limit(), connections.next_event()).await {
                Ok(Event::Opened { index }) => self.on_opened(connections, index).await?,
                Ok(Event::Message { index, message }) => {
                    self.on_message(connections, index, message).await?;
                }
                Ok(Event::AllClosed) | Err(_) => {
                    return match self.game.judge_silence(connections.process()).await {
                        Some(failure) => Err(Abort::Administrator(Box::new(failure))),
                        None => Ok(()),
                    };
                }
            }
        }
        Ok(())
    }

    /// How long to wait for the administrator's next message.
    fn silence_limit(&self) -> Duration {
        let settings = &self.context.settings;
        if !self.game.has_begun() {
            settings.startup
        } else if self.game.audit.is_over() {
            NEXT_GAME_TIMEOUT
        } else {
            settings.reply_limit.unwrap_or(G::REPLY_LIMIT)
        }
    }

    /// In some protocols a player speaks first, as if it had been asked its name.
    async fn on_opened(
        &mut self,
        connections: &mut AdministratorConnections<G>,
        index: usize,
    ) -> Result<(), Abort> {
        let Some(connection) = connections.get_mut(index) else { return Ok(()) };
        let Some(question) = connection.session.implicit_question() else { return Ok(()) };
        self.answer(connections, index, &question, None).await
    }

    async fn on_message(
        &mut self,
        connections: &mut AdministratorConnections<G>,
        index: usize,
        message: Result<Vec<u8>, WireError>,
    ) -> Result<(), Abort> {
        let Some(connection) = connections.get_mut(index) else { return Ok(()) };
        let was_between_games = G::TELLS_SEAT && connection.session.phase() == Phase::Waiting;
        let received = message.as_deref().ok().map(message_text);

        let question = match read_question(connection, message) {
            Ok(question) => question,
            // The guess was wrong: some other program has that port.
            Err(_) if connections.is_guess(index) => {
                connections.close(index);
                return Ok(());
            }
            Err(error) => {
                let failure = Finding { received, ..Finding::failed(FAIR_GAME_STEP, error) };
                return Err(Abort::Administrator(Box::new(failure)));
            }
        };
        connections.confirm(index);

        let starts_a_game = was_between_games || matches!(question, Question::Greet(_));
        if starts_a_game && self.game.has_begun() {
            self.report_game(None);
            self.game = self.game.successor();
        }
        self.answer(connections, index, &question, received).await
    }

    /// Checks `question` against the game so far, and answers it. `received` is its message.
    async fn answer(
        &mut self,
        connections: &mut AdministratorConnections<G>,
        index: usize,
        question: &Question<G>,
        received: Option<String>,
    ) -> Result<(), Abort> {
        if self.is_done() {
            return Ok(());
        }

        if let Err(error) = self.game.observe_question(index, question) {
            return Err(Abort::Administrator(Box::new(Finding {
                board: Some(format!("It was\n{question}")),
                sent: self.game.last_move_sent.clone(),
                received,
                ..Finding::failed(FAIR_GAME_STEP, error)
            })));
        }
        if self.game.has_begun() || self.game.has_all_seats() {
            connections.stop_guessing();
        }

        let answer = match question {
            Question::Greet(_) => Answer::Name(format!("{DEFAULT_NAME}{index}")),
            Question::Notify(_) => Answer::Acknowledged,
            Question::Choose(situation) => {
                let exceptions =
                    connections.process().map_or(0, |process| process.exception_count());
                let chosen = self.choose_move(index, situation, exceptions).await;
                Answer::Move(chosen.map_err(Abort::Engine)?)
            }
        };
        self.game.audit.record_answer(index, question, &answer);

        if let Some(connection) = connections.get_mut(index) {
            self.send(connection, question, &answer).await;
        }
        Ok(())
    }

    /// An illegal move of an untried kind, if this game may have one and this position allows it.
    /// Otherwise the engine's move. The administrator has printed `exception_count` exceptions.
    async fn choose_move(
        &mut self,
        index: usize,
        situation: &G::Situation,
        exception_count: usize,
    ) -> Result<G::Move, EngineCrash> {
        let is_first_game = self.finished_games == 0;
        if !is_first_game && !self.game.has_illegal_move() {
            for (kind, chosen) in G::illegal_moves(situation) {
                if self.untried_kinds.contains(&kind) {
                    self.untried_kinds.retain(|&untried| untried != kind);
                    self.game.record_illegal_move(index, kind, situation, &chosen, exception_count);
                    return Ok(chosen);
                }
            }
        }

        let game_seed = derive_seed(self.seed, self.finished_games as u64);
        let seed = derive_seed(game_seed, self.game.turns);
        let budget = Budget { seed, ..Budget::of(Duration::ZERO) };
        self.context.run_engine(self.engine, situation, budget).await
    }

    /// Sends `answer` in the form that the user asked for, or else in the administrator's own.
    async fn send(
        &mut self,
        connection: &mut PlayerConnection<G>,
        question: &Question<G>,
        answer: &Answer<G>,
    ) {
        let mut message = Vec::new();
        G::write_answer(question, answer, &mut message);
        let form = self.context.settings.form.or(connection.form);
        form.apply::<G>(&mut message);
        if matches!(answer, Answer::Move(_)) {
            self.game.last_move_sent = Some(message_text(unframed::<G>(&message)));
        }

        // A connection that has closed is noticed at the next read.
        _ = connection.wire.send(&message).await;
    }

    /// Reports and counts the game that has just ended, unless nothing happened in it.
    fn report_game(&mut self, failure: Option<Finding>) {
        if !self.game.has_begun() && failure.is_none() {
            return;
        }

        let is_first_game = self.finished_games == 0;
        if let Some(finding) = self.game.finding(failure, is_first_game) {
            self.reporter.add(finding);
        }
        self.finished_games += 1;
    }
}

/// Parses a message, and notes which form the administrator writes.
fn read_question<G: Checkable>(
    connection: &mut PlayerConnection<G>,
    message: Result<Vec<u8>, WireError>,
) -> Result<Question<G>, WireError> {
    let message = message?;
    if let Some(form) = G::form_of(&message) {
        connection.form = form;
    }
    Ok(connection.session.read_question(&message)?)
}
