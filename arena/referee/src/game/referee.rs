//! The loop that plays one game to its end.

use std::time::Instant;

use futures_util::future::join_all;
use turnwire_core::{Call, GameId, GameState, Opening, Outcome, Question, Wire, derive_seed};
use turnwire_proto::Rpc;

use super::judged_reply::JudgedReply;
use super::participant::{Participant, seat_participants};
use super::scheduled::ScheduledGame;
use crate::{
    ArenaError, Entrant, Exchange, GameObserver, GameRecord, RunContext, SeatRecord, now_ms,
};

/// No real game comes near this many questions. One that reaches it is a draw.
const MAX_QUESTIONS: u64 = 20_000;

/// A game in progress.
struct Referee<'a, G: Wire> {
    game: &'a ScheduledGame,
    context: &'a RunContext,
    observer: Option<&'a dyn GameObserver>,
    state: G::GameState,
    /// Stays empty unless the run keeps messages.
    exchanges: Vec<Exchange>,
}

/// What is kept of a question until its exchange is recorded.
struct AskedQuestion<G: Wire> {
    question: Question<G>,
    asked_at: Instant,
}

/// Plays one game to its end, whatever its players do.
pub async fn play<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    game: &ScheduledGame,
    context: &RunContext,
    observer: Option<&dyn GameObserver>,
) -> Result<GameRecord, ArenaError> {
    let mut participants = seat_participants(entrants, game, context).await?;
    let started_ms = now_ms();
    let opening = context.settings.opening.unwrap_or_else(|| default_opening(&participants));
    let state = G::GameState::new(game.seed, opening);

    let mut referee = Referee { game, context, observer, state, exchanges: Vec::new() };
    referee.ask_all_questions(&mut participants).await;
    // An interrupted engine moves without its full search, so the result would be false.
    if context.stop.is_cancelled() {
        return Err(ArenaError::Interrupted);
    }

    let Referee { state, exchanges, .. } = referee;
    let final_board =
        if context.settings.keeps_messages { state.to_string() } else { String::new() };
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
        for question_number in 0..MAX_QUESTIONS {
            if let Some(observer) = self.observer {
                observer.seats_changed(&seat_records(participants));
            }

            let Some((seat, question)) = self.state.pending() else { break };
            match &mut participants[seat] {
                Some(participant) if participant.can_be_asked => {
                    let call = self.call_for(participant.entrant, question, question_number);
                    self.ask(participant, seat, call).await;
                }
                _ => self.state.eject(),
            }
        }
    }

    /// Adds to a question the budget that `entrant` has for it.
    fn call_for(&self, entrant: &Entrant<G>, question: Question<G>, number: u64) -> Call<G> {
        let move_time = entrant.move_time.unwrap_or(G::MOVE_TIME);
        let mut budget = self.context.settings.budget(move_time);
        budget.seed = derive_seed(self.game.engine_seed, number);
        Call { game_id: GameId(self.game.engine_seed), question, budget, deadline: None }
    }

    /// Asks one question, and plays the answer. A fault ejects the player.
    async fn ask(&mut self, participant: &mut Participant<'_, G>, seat: usize, call: Call<G>) {
        // A run that keeps no messages saves the copy of each question, and the look at the clock.
        let to_record = self
            .context
            .settings
            .keeps_messages
            .then(|| AskedQuestion { question: call.question.clone(), asked_at: Instant::now() });

        let reply = participant.player.ask(call).await;
        participant.player.pause();
        let reply = JudgedReply::new(reply, |answer| self.state.accept(answer));

        if let Some(AskedQuestion { question, asked_at }) = to_record {
            let exchange = reply.to_exchange(&mut participant.player, seat, &question, asked_at);
            if let Some(observer) = self.observer {
                observer.exchanged(&exchange);
            }
            self.exchanges.push(exchange);
        }

        let is_game_decided = self.state.outcome().is_some();
        participant.record_reply(&reply, is_game_decided);
        if reply.verdict.is_err() {
            self.state.eject();
        }
    }
}
