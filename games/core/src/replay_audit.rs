//! A ready-made audit, for a game with no dice.

use crate::{Answer, Audit, AuditError, GameState, Opening, Question, Refereed};

/// Audits a game with no dice: its administrator must ask just what our own referee would.
pub struct ReplayAudit<G: Refereed>(pub G::GameState);

impl<G: Refereed> Default for ReplayAudit<G> {
    fn default() -> Self {
        Self(G::GameState::new(0, Opening::Standard))
    }
}

impl<G: Refereed> Audit<G> for ReplayAudit<G> {
    fn check_question(&mut self, _: usize, question: &Question<G>) -> Result<(), AuditError> {
        let game_should_be_over =
            || AuditError("the game goes on, but it should be over".to_owned());
        let Some((_, expected)) = self.0.pending() else { return Err(game_should_be_over()) };
        if expected == *question {
            return Ok(());
        }
        let is_result_due = matches!(expected, Question::Notify(_)) && self.0.outcome().is_some();
        if is_result_due {
            return Err(game_should_be_over());
        }
        Err(AuditError(format!(
            "this does not follow from the last move. Next should be\n{expected}"
        )))
    }

    fn record_answer(&mut self, _: usize, _: &Question<G>, answer: &Answer<G>) {
        if self.0.accept(answer).is_err() {
            self.0.eject();
        }
    }

    fn is_over(&self) -> bool {
        self.0.pending().is_none()
    }
}
