//! The loop that plays one game to its end.

use std::hash::{Hash, Hasher};
use std::time::Instant;

use futures_util::future::join_all;
use rustc_hash::FxHasher;
use turnwire_core::{
    Answer, Call, GameId, GameState, Opening, Outcome, Question, Refereed, Wire, derive_seed,
};
use turnwire_proto::Rpc;

use super::judged_reply::JudgedReply;
use super::participant::{Participant, seat_participants};
use super::scheduled::ScheduledGame;
use crate::{
    ArenaError, Entrant, Exchange, GameObserver, GameRecord, RunContext, SeatRecord, now_ms,
};

/// Gives each seat's luck in the roll that the pending question is about, if there is one.
pub type LuckOfRoll<G> = fn(&<G as Refereed>::GameState) -> Option<Vec<f32>>;

/// Where a game begins, in place of the run's opening.
pub struct Beginning<G: Refereed> {
    /// The game before its first question.
    pub state: G::GameState,
    /// The first exchanges of an earlier game from the same state, none of which has a fault. They
    /// are taken over, and nobody is asked them again.
    pub exchanges: Vec<Exchange>,
}

/// A game in progress.
struct Referee<'a, G: Wire> {
    game: &'a ScheduledGame,
    context: &'a RunContext,
    observer: Option<&'a dyn GameObserver>,
    luck_of_roll: Option<LuckOfRoll<G>>,
    state: G::GameState,
    /// How many moves have been played, and their hash.
    moves: u32,
    moves_hasher: FxHasher,
    capped_at: Option<u32>,
    /// Stays empty unless the run keeps messages.
    exchanges: Vec<Exchange>,
}

/// Plays one game to its end, whatever its players do.
pub async fn play<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    game: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
) -> Result<GameRecord, ArenaError> {
    play_measuring_luck(entrants, game, context, observer, None).await
}

/// Like [`play`]. With `luck_of_roll`, each seat's record also has the sum of its luck.
pub async fn play_measuring_luck<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    game: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
    luck_of_roll: Option<LuckOfRoll<G>>,
) -> Result<GameRecord, ArenaError> {
    play_game(entrants, game, context, observer, luck_of_roll, None).await
}

/// Like [`play`], from a `beginning` of its own.
pub async fn play_from<G: Wire + Rpc>(
    beginning: Beginning<G>,
    entrants: &[Entrant<G>],
    game: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
) -> Result<GameRecord, ArenaError> {
    play_game(entrants, game, context, observer, None, Some(beginning)).await
}

async fn play_game<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    game: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
    luck_of_roll: Option<LuckOfRoll<G>>,
    beginning: Option<Beginning<G>>,
) -> Result<GameRecord, ArenaError> {
    let mut participants = seat_participants(entrants, game, context).await?;
    let started_ms = now_ms();
    let (state, earlier_exchanges) = match (beginning, &context.settings.openings) {
        (Some(Beginning { state, exchanges }), _) => (state, exchanges),
        (None, Some(openings)) => (openings.start::<G>(game.seed, game.opening_index)?, Vec::new()),
        (None, None) => (G::GameState::new(game.seed, default_opening(&participants)), Vec::new()),
    };

    let mut referee = Referee {
        game,
        context,
        observer,
        luck_of_roll,
        state,
        moves: 0,
        moves_hasher: FxHasher::default(),
        capped_at: None,
        exchanges: Vec::new(),
    };
    for exchange in earlier_exchanges {
        referee.take_over(exchange);
    }
    referee.ask_all_questions(&mut participants).await;
    // An interrupted engine moves without its full search, so the result would be false.
    if context.stop.is_cancelled() {
        return Err(ArenaError::Interrupted);
    }

    let Referee { state, exchanges, mut moves_hasher, capped_at, .. } = referee;
    let final_board = state.to_string();
    final_board.hash(&mut moves_hasher);
    let outcome = state.outcome().unwrap_or(Outcome::Drawn);

    // The players leave at the same time, since each program may take a while to exit.
    let leaving = participants.into_iter().flatten().map(|participant| participant.finish(outcome));
    let seats = join_all(leaving).await;
    if let Some(observer) = observer {
        observer.scored(&seats);
    }

    Ok(GameRecord {
        game: G::NAME.to_owned(),
        seed: game.seed,
        started_ms,
        seats,
        final_board,
        capped_at,
        machine: None,
        moves_hash: moves_hasher.finish(),
        exchanges,
    })
}

/// Games vary, unless one of the players may expect the standard opening.
fn default_opening<G: Wire + Rpc>(participants: &[Option<Participant<'_, G>>]) -> Opening {
    let mut entrants = participants.iter().flatten().map(|participant| participant.entrant);
    if entrants.any(Entrant::expects_standard_opening) {
        Opening::Standard
    } else {
        Opening::Varied
    }
}

/// The record of each player so far.
fn seat_records<G: Wire>(participants: &[Option<Participant<'_, G>>]) -> Vec<SeatRecord> {
    participants.iter().flatten().map(|participant| participant.record.clone()).collect()
}

impl<G: Wire + Rpc> Referee<'_, G> {
    /// Asks each question that the rules call for. `participants` has an item for each seat.
    async fn ask_all_questions(&mut self, participants: &mut [Option<Participant<'_, G>>]) {
        for question_number in 0.. {
            if let Some(observer) = self.observer {
                observer.seats_changed(&seat_records(participants));
            }
            self.draw_if_too_long();
            self.add_luck(participants);

            let Some((seat, question)) = self.state.pending() else { break };
            match &mut participants[seat] {
                Some(participant) if participant.can_be_asked => {
                    let call = self.call_for(participant.entrant, question, question_number);
                    self.ask(participant, seat, call).await;
                    if participant.record.forfeit.is_some() && participant.entrant.is_visitor() {
                        self.draw_if_no_visitor_is_left(participants);
                    }
                }
                _ => self.state.eject(),
            }
        }
    }

    /// Answers the pending question as an earlier game did.
    fn take_over(&mut self, exchange: Exchange) {
        let Some((_, question)) = self.state.pending() else { return };
        let answer = G::read_answer(&question, exchange.readable_reply().as_bytes());
        let answer = answer.unwrap_or_else(|_| question.fallback());
        if let Answer::Move(chosen) = &answer
            && !self.state.ignores_answer()
        {
            self.count_move(chosen);
        }
        if self.state.accept(&answer).is_ok() {
            self.keep(exchange);
        }
    }

    fn count_move(&mut self, chosen: &G::Move) {
        self.moves += 1;
        chosen.hash(&mut self.moves_hasher);
    }

    fn keep(&mut self, exchange: Exchange) {
        if let Some(observer) = self.observer {
            observer.exchanged(&exchange);
        }
        self.exchanges.push(exchange);
    }

    fn draw_if_too_long(&mut self) {
        let max_moves = self.context.settings.max_moves.unwrap_or(G::MAX_MOVES);
        if self.moves >= max_moves && self.state.outcome().is_none() {
            self.state.declare_draw();
            self.capped_at = Some(max_moves);
        }
    }

    /// Nobody wants to see our engines finish a table's game among themselves.
    fn draw_if_no_visitor_is_left(&mut self, participants: &[Option<Participant<'_, G>>]) {
        let is_playing_visitor = |participant: &Participant<'_, G>| {
            participant.entrant.is_visitor() && participant.record.forfeit.is_none()
        };
        let has_visitor = participants.iter().flatten().any(is_playing_visitor);
        if !has_visitor && self.state.outcome().is_none() {
            self.state.declare_draw();
        }
    }

    fn add_luck(&self, participants: &mut [Option<Participant<'_, G>>]) {
        let Some(luck_of_roll) = self.luck_of_roll else { return };
        let Some(luck_by_seat) = luck_of_roll(&self.state) else { return };
        for (participant, luck) in participants.iter_mut().zip(luck_by_seat) {
            if let Some(participant) = participant {
                participant.record.luck += f64::from(luck);
            }
        }
    }

    /// Adds to a question the budget that `entrant` has for it.
    fn call_for(&self, entrant: &Entrant<G>, question: Question<G>, number: u64) -> Call<G> {
        let move_time = entrant.move_time.unwrap_or(G::MOVE_TIME);
        let mut budget = self.context.settings.budget(move_time, entrant.nodes);
        budget.seed = derive_seed(self.game.engine_seed, number);
        Call { game_id: GameId(self.game.engine_seed), question, budget, deadline: None }
    }

    /// Asks one question, and plays the answer. A fault ejects the player.
    async fn ask(&mut self, participant: &mut Participant<'_, G>, seat: usize, call: Call<G>) {
        // A run that keeps no messages saves the copy of each question.
        let to_record = self.context.settings.keeps_messages.then(|| call.question.clone());
        let changes_board = !self.state.ignores_answer();

        // A wait for the sandbox's cores is not the player's time.
        participant.player.resume();
        let asked_at = Instant::now();
        let reply = if !changes_board && participant.entrant.is_person() {
            Ok(call.question.fallback())
        } else {
            participant.player.ask(call).await
        };
        let took = asked_at.elapsed();
        participant.player.pause();

        let reply = JudgedReply::new(reply, |answer| self.state.accept(answer));
        if let Some(Answer::Move(chosen)) = &reply.answer {
            participant.record.thinking.add_move(took);
            if changes_board {
                self.count_move(chosen);
            }
        }

        if let Some(question) = to_record {
            self.keep(reply.to_exchange(&mut participant.player, seat, &question, took));
        }

        let is_game_decided = self.state.outcome().is_some();
        participant.record_reply(&reply, is_game_decided);
        if reply.verdict.is_err() {
            self.state.eject();
        }
    }
}
