//! Reads the moves of a game back from its messages.

use turnwire_core::{Answer, MessageDecoder, Question, Wire};

use crate::Exchange;

/// A situation in which a player had to move.
pub struct RecordedMove<G: Wire> {
    /// Its number in the game, from 1. Names and notifications are not counted.
    pub number: usize,
    /// The index of its exchange.
    pub exchange_index: usize,
    /// Who had to move.
    pub seat: usize,
    /// What it was asked.
    pub situation: G::Situation,
    /// Its move, or `None` if it forfeited instead.
    pub played: Option<G::Move>,
}

/// All the moves in a game's `exchanges`.
pub fn recorded_moves<G: Wire>(exchanges: &[Exchange]) -> Vec<RecordedMove<G>> {
    let mut decoder = MessageDecoder::<G>::new();
    let mut moves = Vec::new();
    for (exchange_index, exchange) in exchanges.iter().enumerate() {
        let Some(question) = decoder.question(&exchange.seat, &exchange.sent) else { continue };
        let played = match G::read_answer(&question, exchange.readable_reply().as_bytes()) {
            Ok(Answer::Move(chosen)) if exchange.fault.is_none() => Some(chosen),
            _ => None,
        };
        if let Question::Choose(situation) = question {
            let seat = G::seat(&exchange.seat).unwrap_or(0);
            moves.push(RecordedMove {
                number: moves.len() + 1,
                exchange_index,
                seat,
                situation,
                played,
            });
        }
    }
    moves
}
