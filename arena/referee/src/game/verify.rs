//! Checks the record of a game that another machine has refereed, by playing it again.

use turnwire_core::{Form, GameState, Opening, Outcome, Question, Wire, excerpt, question_text};

use super::scheduled::ScheduledGame;
use crate::{Exchange, GameRecord, Openings, Score};

/// The settings of a run that decide where a game starts, and how long it may go on.
pub struct VerifySettings {
    /// Where games start, if not from the default opening.
    pub openings: Option<Openings>,
    /// After how many moves a game is a draw, in place of the game's default.
    pub max_moves: Option<u32>,
}

/// How a record differs from what the rules give.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum Discrepancy {
    #[error("its {0} is not that of its fixture")]
    Fixture(&'static str),
    #[error("it cannot start: {0}")]
    Opening(String),
    #[error("its messages end before the game does")]
    Unfinished,
    #[error("it has messages after the end of the game")]
    PastTheEnd,
    #[error("message {0} is not the question that the rules ask then")]
    Question(usize),
    #[error("the answer to message {0} was accepted, but {1}")]
    Accepted(usize, String),
    #[error("the answer to message {0} was refused, but it is legal")]
    Refused(usize),
    #[error("its last board is not the one that its moves lead to")]
    FinalBoard,
    #[error("the result of {} is not the one that its moves lead to", excerpt(.0))]
    Result(String),
}

/// What the messages so far say of one seat.
#[derive(Clone, Copy)]
struct Seat {
    can_be_asked: bool,
    has_answered: bool,
    has_forfeited: bool,
}

/// A game that is being played again from its messages.
struct Replay<G: Wire> {
    state: G::GameState,
    seats: Vec<Seat>,
    moves: u32,
    max_moves: u32,
    capped_at: Option<u32>,
}

/// Checks that `record` is a game of the fixture `scheduled`, and that its moves are legal and lead
/// to its result. Nobody but its referee can know that a player was late, so that is believed.
pub fn verify<G: Wire>(
    record: &GameRecord,
    scheduled: &ScheduledGame,
    settings: &VerifySettings,
) -> Result<(), Discrepancy> {
    if record.game != G::NAME {
        return Err(Discrepancy::Fixture("game"));
    }
    if record.seed != scheduled.seed {
        return Err(Discrepancy::Fixture("seed"));
    }
    let seat_names = record.seats.iter().map(|seat| seat.seat.as_str());
    if !seat_names.eq(taken_seats(scheduled).map(|seat| G::SEATS[seat])) {
        return Err(Discrepancy::Fixture("list of seats"));
    }

    let replay_from = |state: G::GameState| {
        let max_moves = settings.max_moves.unwrap_or(G::MAX_MOVES);
        let mut replay = Replay::<G>::new(state, scheduled, max_moves);
        let result = replay.play_all(&record.exchanges);
        (result.and_then(|()| replay.check_ending(record, scheduled)), replay.moves)
    };
    if let Some(openings) = &settings.openings {
        let state = openings.start::<G>(scheduled.seed, scheduled.opening_index);
        return replay_from(state.map_err(|error| Discrepancy::Opening(error.to_string()))?).0;
    }

    // The default opening depends on which players could be started, so either may have been used.
    // If neither fits, the one that agrees with more moves says best what is wrong.
    let (standard, standard_moves) =
        replay_from(G::GameState::new(scheduled.seed, Opening::Standard));
    if standard.is_ok() {
        return Ok(());
    }
    let (varied, varied_moves) = replay_from(G::GameState::new(scheduled.seed, Opening::Varied));
    if varied.is_ok() || varied_moves > standard_moves { varied } else { standard }
}

fn taken_seats(scheduled: &ScheduledGame) -> impl Iterator<Item = usize> {
    (0..scheduled.players.len()).filter(|&seat| scheduled.players[seat].is_some())
}

impl<G: Wire> Replay<G> {
    fn new(state: G::GameState, scheduled: &ScheduledGame, max_moves: u32) -> Self {
        let seat = |player: &Option<usize>| Seat {
            can_be_asked: player.is_some(),
            has_answered: false,
            has_forfeited: false,
        };
        let seats = scheduled.players.iter().map(seat).collect();
        Self { state, seats, moves: 0, max_moves, capped_at: None }
    }

    fn play_all(&mut self, exchanges: &[Exchange]) -> Result<(), Discrepancy> {
        let mut exchanges = (1..).zip(exchanges);
        while let Some((seat, question)) = self.next_question() {
            let (number, exchange) = exchanges.next().ok_or(Discrepancy::Unfinished)?;
            self.play(seat, &question, number, exchange)?;
        }
        if exchanges.next().is_some() { Err(Discrepancy::PastTheEnd) } else { Ok(()) }
    }

    /// The next question that the referee would put to a player.
    fn next_question(&mut self) -> Option<(usize, Question<G>)> {
        loop {
            if self.moves >= self.max_moves && self.state.outcome().is_none() {
                self.state.declare_draw();
                self.capped_at = Some(self.max_moves);
            }
            let (seat, question) = self.state.pending()?;
            if self.seats[seat].can_be_asked {
                return Some((seat, question));
            }
            self.state.eject();
        }
    }

    /// Plays the exchange with this `number`, which should hold `question`.
    fn play(
        &mut self,
        seat: usize,
        question: &Question<G>,
        number: usize,
        exchange: &Exchange,
    ) -> Result<(), Discrepancy> {
        let is_move = matches!(question, Question::Choose(_));
        let is_sent_in = |form| question_text(question, form) == exchange.sent;
        let is_same_question = !is_move || is_sent_in(Form::Spaced) || is_sent_in(Form::Compact);
        if exchange.seat != G::SEATS[seat] || !is_same_question {
            return Err(Discrepancy::Question(number));
        }

        let has_answer = exchange.answer.is_some();
        self.seats[seat].can_be_asked = has_answer;
        self.seats[seat].has_answered |= has_answer;
        if is_move && has_answer && !self.state.ignores_answer() {
            self.moves += 1;
        }

        if exchange.fault.is_none() {
            let accepted = self.accept(question, exchange);
            return accepted.map_err(|problem| Discrepancy::Accepted(number, problem));
        }
        if is_legal_move(question, exchange) {
            return Err(Discrepancy::Refused(number));
        }
        self.seats[seat].has_forfeited |= self.state.outcome().is_none();
        self.state.eject();
        Ok(())
    }

    /// Only a move is read. A name or an acknowledgement changes no result.
    fn accept(&mut self, question: &Question<G>, exchange: &Exchange) -> Result<(), String> {
        let answer = match question {
            Question::Choose(_) => G::read_answer(question, exchange.readable_reply().as_bytes())
                .map_err(|error| format!("it cannot be read: {error}"))?,
            Question::Greet(_) | Question::Notify(_) => question.fallback(),
        };
        match self.state.accept(&answer) {
            Ok(_warning) => Ok(()),
            Err(illegal) => Err(format!("it is illegal: {}", illegal.0)),
        }
    }

    fn check_ending(
        &self,
        record: &GameRecord,
        scheduled: &ScheduledGame,
    ) -> Result<(), Discrepancy> {
        if record.final_board != self.state.to_string() || record.capped_at != self.capped_at {
            return Err(Discrepancy::FinalBoard);
        }

        let outcome = self.state.outcome().unwrap_or(Outcome::Drawn);
        for (index, claimed) in taken_seats(scheduled).zip(&record.seats) {
            let seat = self.seats[index];
            let claims_forfeit = claimed.forfeit.is_some();
            // A player that never came forfeits, even if the game ends before it is asked.
            let was_absent = claims_forfeit && !seat.has_answered;
            let has_forfeited = seat.has_forfeited || was_absent;
            if claims_forfeit != has_forfeited
                || claimed.score != Score::of(index, outcome, has_forfeited)
            {
                return Err(Discrepancy::Result(claimed.player.clone()));
            }
        }
        Ok(())
    }
}

/// Whether `exchange` holds a legal move, and the same one that its referee read.
fn is_legal_move<G: Wire>(question: &Question<G>, exchange: &Exchange) -> bool {
    let Ok(answer) = G::read_answer(question, exchange.readable_reply().as_bytes()) else {
        return false;
    };
    matches!(question, Question::Choose(_))
        && exchange.answer == Some(answer.to_string())
        && question.judge(&answer).is_ok()
}
