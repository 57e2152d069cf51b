use crate::{Answer, Audit, Game, Opening, Question, Table};

/// Audits a game with no dice: its administrator must ask just what our own referee would.
pub struct Shadow<G: Game>(pub G::Table);

impl<G: Game> Default for Shadow<G> {
    fn default() -> Self {
        Self(G::Table::new(0, Opening::Standard))
    }
}

impl<G: Game> Audit<G> for Shadow<G> {
    fn asked(&mut self, _: usize, question: &Question<G>) -> Result<(), String> {
        let is_last_word =
            |ours: &_| matches!(ours, Question::Tell(_)) && self.0.outcome().is_some();
        match self.0.pending() {
            Some((_, ours)) if ours == *question => Ok(()),
            Some((_, ours)) if !is_last_word(&ours) => {
                Err(format!("this does not follow from the last move. Next should be\n{ours}"))
            }
            _ => Err("the game goes on, but it should be over".to_owned()),
        }
    }

    fn answered(&mut self, _: usize, _: &Question<G>, answer: &Answer<G>) {
        if self.0.accept(answer).is_err() {
            self.0.eject();
        }
    }

    fn is_over(&self) -> bool {
        self.0.pending().is_none()
    }
}
