use turnwire_core::{Answer, AuditError, GameState, Question, ReplayAudit, excerpt};

use crate::{Color, Santorini, Situation};

/// Follows an administrator with our own referee beside it.
pub struct Audit {
    shadow: ReplayAudit<Santorini>,
    /// What each connection registered as, and the connection of each colour.
    names: Vec<(usize, String)>,
    connections: [Option<usize>; 2],
    told: usize,
}

impl Default for Audit {
    fn default() -> Self {
        // An administrator may have its players register in any order.
        let mut shadow = ReplayAudit::<Santorini>::default();
        Color::ALL
            .into_iter()
            .for_each(|color| _ = shadow.0.accept(&Answer::Name(color.to_string())));
        Self { shadow, names: Vec::new(), connections: [None; 2], told: 0 }
    }
}

impl turnwire_core::Audit<Santorini> for Audit {
    fn check_question(
        &mut self,
        connection: usize,
        question: &Question<Santorini>,
    ) -> Result<(), AuditError> {
        match (question, self.shadow.0.pending()) {
            (Question::Greet(()), _) => Ok(()),
            // It may ask a player that has no play, in place of seeing that by itself.
            (Question::Choose(Situation::Play { color, board }), _)
                if self.shadow.0.outcome().is_some() && !board.can_play(*color) =>
            {
                Ok(())
            }
            (Question::Notify(over), Some((_, Question::Notify(ours)))) => {
                let winner = self.connections[usize::from(ours.winner == Color::White.name())];
                match self.names.iter().find(|&&(registered, _)| Some(registered) == winner) {
                    Some((_, name)) if *name != over.winner => Err(AuditError(format!(
                        "Game Over names {}, but {} has won, as {}",
                        excerpt(&over.winner),
                        ours.winner,
                        excerpt(name)
                    ))),
                    _ => Ok(()),
                }
            }
            _ => self.shadow.check_question(connection, question),
        }
    }

    fn record_answer(
        &mut self,
        connection: usize,
        question: &Question<Santorini>,
        answer: &Answer<Santorini>,
    ) {
        match (question, answer) {
            (_, Answer::Name(name)) => self.names.push((connection, name.clone())),
            (
                Question::Choose(Situation::Place { color, .. } | Situation::Play { color, .. }),
                _,
            ) if self.shadow.0.outcome().is_none() => {
                self.connections[*color as usize] = Some(connection);
                self.shadow.record_answer(connection, question, answer);
            }
            (Question::Notify(_), _) => self.told += 1,
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.told >= 2
    }
}
