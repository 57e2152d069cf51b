//! Checks someone's server, by comparing the states that it sends with our rules.

use turnwire_core::{Answer, Audit, AuditError, Question};

use crate::{History, Position, State, Tablut};

/// Checks that both clients get every state of the game, in order.
pub struct TablutAudit {
    /// The opening, and then the state that should follow each move.
    expected_states: Vec<State>,
    /// How many states each client has received, by seat.
    received_counts: [usize; 2],
    history: History,
}

impl Default for TablutAudit {
    fn default() -> Self {
        Self {
            expected_states: vec![State::from(Position::OPENING)],
            received_counts: [0; 2],
            history: History::default(),
        }
    }
}

impl Audit<Tablut> for TablutAudit {
    fn check_question(
        &mut self,
        seat: usize,
        question: &Question<Tablut>,
    ) -> Result<(), AuditError> {
        let Some(state) = State::of_question(question) else { return Ok(()) };
        let index = self.received_counts[seat % 2];
        self.received_counts[seat % 2] += 1;

        let Some(expected) = self.expected_states.get(index) else {
            return Err(AuditError("a state came although nobody has moved".to_owned()));
        };
        // When a side has no move, a server may either announce its loss or give it the turn.
        if expected.ended_if_stuck() != state.ended_if_stuck() {
            return Err(AuditError(format!(
                "the state does not follow from the last move. It should be\n{expected}"
            )));
        }
        Ok(())
    }

    fn record_answer(&mut self, _: usize, question: &Question<Tablut>, answer: &Answer<Tablut>) {
        let (Question::Choose(situation), Answer::Move(chosen)) = (question, answer) else {
            return;
        };
        let position = *situation.position();
        let next_state = match position.play(*chosen) {
            Ok(state) => self.history.record(state),
            Err(_) => State::from(position).lost_by(position.side),
        };
        self.expected_states.push(next_state);
    }

    fn is_over(&self) -> bool {
        let Some(last_state) = self.expected_states.last() else { return false };
        let all_received = self.received_counts == [self.expected_states.len(); 2];
        all_received && last_state.ended_if_stuck().turn.is_game_over()
    }
}
