use turnwire_core::{Answer, AuditError, Question};

use crate::{History, Position, State, Tablut};

/// Follows the states that a server sends. Both clients must get every one.
pub struct Audit {
    states: Vec<State>,
    /// How many of them each side has heard.
    heard: [usize; 2],
    history: History,
}

impl Default for Audit {
    fn default() -> Self {
        Self { states: vec![Position::OPENING.into()], heard: [0; 2], history: History::default() }
    }
}

impl turnwire_core::Audit<Tablut> for Audit {
    fn check_question(
        &mut self,
        seat: usize,
        question: &Question<Tablut>,
    ) -> Result<(), AuditError> {
        let Some(state) = State::asking(question) else { return Ok(()) };
        let heard = &mut self.heard[seat % 2];
        *heard += 1;
        match self.states.get(*heard - 1) {
            Some(&expected) if expected.settled() == state.settled() => Ok(()),
            Some(expected) => Err(AuditError(format!(
                "the state does not follow from the last move. It should be\n{expected}"
            ))),
            None => Err(AuditError("a state came although nobody has moved".to_owned())),
        }
    }

    fn record_answer(&mut self, _: usize, question: &Question<Tablut>, answer: &Answer<Tablut>) {
        if let (Question::Choose(situation), &Answer::Move(step)) = (question, answer) {
            let position = situation.position();
            let forfeited = State { board: position.board, turn: position.side.opponent().wins() };
            self.states
                .push(position.play(step).map_or(forfeited, |state| self.history.record(state)));
        }
    }

    fn is_over(&self) -> bool {
        self.heard == [self.states.len(); 2]
            && self.states.last().is_some_and(|&last| last.settled().position().is_none())
    }
}
