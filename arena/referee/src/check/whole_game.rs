//! What a whole game shows of the player that is checked.

use turnwire_core::{Answer, Checkable, Fault, FaultKind, Question};

use super::finding::{Finding, Status};
use crate::GameRecord;
use crate::decoder::MessageDecoder;

pub(super) struct WholeGame<G: Checkable> {
    /// Its first fault, or else its first warning.
    pub finding: Finding,
    /// The legal moves that it made.
    pub moves: Vec<(G::Situation, G::Move)>,
}

impl<G: Checkable> WholeGame<G> {
    pub fn review(name: &str, seat: usize, record: &GameRecord) -> Self {
        let mut game = Self { finding: Finding::passed(name), moves: Vec::new() };
        let forfeit = record.seats[seat].forfeit.as_ref();
        let kind = forfeit.map_or(FaultKind::Unreadable, |forfeit| forfeit.kind);
        let mut decoder = MessageDecoder::<G>::new();
        for exchange in record.exchanges.iter().filter(|exchange| exchange.seat == G::SEATS[seat]) {
            let mut exchange = exchange.clone();
            let mut kind = kind;
            let question = decoder.question(&exchange);
            if let (Some(question), None) = (&question, &exchange.fault) {
                let reply = exchange.received.as_bytes();
                if let Some(objection) = G::course_server_error(question, reply) {
                    let fault = Fault::Unreadable(objection);
                    kind = fault.kind();
                    exchange.fault = Some(fault.to_string());
                } else if let Question::Choose(situation) = question
                    && let Ok(Answer::Move(chosen)) = G::read_answer(question, reply)
                {
                    game.moves.push((situation.clone(), chosen));
                }
            }
            match Finding::of_exchange(name, &exchange, kind, question.as_ref()) {
                Some(finding) if finding.has_failed() => return Self { finding, ..game },
                Some(warning) if game.finding.status == Status::Passed => game.finding = warning,
                _ => {}
            }
        }
        game
    }
}
