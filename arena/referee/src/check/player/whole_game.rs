//! Reads the record of a whole game, for what it shows of the player that is checked.

use turnwire_core::{Answer, Checkable, Fault, FaultKind, MessageDecoder, Question};

use crate::check::finding::{Finding, Status};
use crate::{Exchange, GameRecord};

/// How the player did in one whole game.
pub(super) struct WholeGame<G: Checkable> {
    /// Its first fault, or else its first warning.
    pub finding: Finding,
    /// The legal moves that it made, each with its situation.
    pub moves: Vec<(G::Situation, G::Move)>,
}

impl<G: Checkable> WholeGame<G> {
    /// Reviews the player in `seat`, up to its first fault. `name` is the step's name.
    pub fn review(name: &str, seat: usize, record: &GameRecord) -> Self {
        // A fault after the end of the game is no forfeit, so its kind is not recorded.
        let forfeit = record.seats[seat].forfeit.as_ref();
        let fault_kind = forfeit.map_or(FaultKind::Unreadable, |forfeit| forfeit.kind);

        let mut game = Self { finding: Finding::passed(name), moves: Vec::new() };
        let mut decoder = MessageDecoder::<G>::new();
        for exchange in record.exchanges.iter().filter(|exchange| exchange.seat == G::SEATS[seat]) {
            let question = decoder.question(&exchange.seat, &exchange.sent);
            let finding = game.review_exchange(name, exchange, question.as_ref(), fault_kind);
            let Some(finding) = finding else { continue };

            if finding.has_failed() {
                game.finding = finding;
                break;
            }
            if game.finding.status == Status::Passed {
                game.finding = finding;
            }
        }
        game
    }

    /// Keeps the move in `exchange`, if it was a legal one. Returns its fault or its warning.
    fn review_exchange(
        &mut self,
        name: &str,
        exchange: &Exchange,
        question: Option<&Question<G>>,
        fault_kind: FaultKind,
    ) -> Option<Finding> {
        if exchange.fault.is_none()
            && let Some(question) = question
        {
            // A reply that our referee accepts fails the check if the course's server would not.
            let reply = exchange.received.as_bytes();
            if let Some(error) = G::course_server_error(question, reply) {
                let fault = Fault::Unreadable(error);
                let failed = Exchange { fault: Some(fault.to_string()), ..exchange.clone() };
                return Finding::of_exchange(name, &failed, fault.kind(), Some(question));
            }

            if let Question::Choose(situation) = question
                && let Ok(Answer::Move(chosen)) = G::read_answer(question, reply)
            {
                self.moves.push((situation.clone(), chosen));
            }
        }
        Finding::of_exchange(name, exchange, fault_kind, question)
    }
}
