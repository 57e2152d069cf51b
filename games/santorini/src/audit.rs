use turnwire_core::{Answer, Game, Opening, Question, Table, excerpt};

use crate::{Color, Santorini, Situation};

/// Follows an administrator with our own referee beside it.
pub struct Audit {
    table: <Santorini as Game>::Table,
    /// What each connection registered as, and the connection of each colour.
    names: Vec<(usize, String)>,
    connections: [Option<usize>; 2],
    told: usize,
}

impl Default for Audit {
    fn default() -> Self {
        // An administrator may have its players register in any order.
        let mut table: <Santorini as Game>::Table = Table::new(0, Opening::Standard);
        Color::ALL.into_iter().for_each(|color| _ = table.accept(&Answer::Name(color.to_string())));
        Self { table, names: Vec::new(), connections: [None; 2], told: 0 }
    }
}

impl turnwire_core::Audit<Santorini> for Audit {
    fn asked(&mut self, _: usize, question: &Question<Santorini>) -> Result<(), String> {
        match (question, self.table.pending()) {
            (Question::Greet(()), _) => Ok(()),
            // It may ask a player that has no play, in place of seeing that by itself.
            (Question::Choose(Situation::Play { color, board }), _)
                if self.table.outcome().is_some() && !board.can_play(*color) =>
            {
                Ok(())
            }
            (Question::Tell(over), Some((_, Question::Tell(ours)))) => {
                let connection = self.connections[usize::from(ours.winner == Color::White.name())];
                match self.names.iter().find(|&&(registered, _)| Some(registered) == connection) {
                    Some((_, name)) if *name != over.winner => Err(format!(
                        "Game Over names {}, but {} has won, as {}",
                        excerpt(&over.winner),
                        ours.winner,
                        excerpt(name)
                    )),
                    _ => Ok(()),
                }
            }
            (_, Some((_, ours))) if ours == *question => Ok(()),
            (_, Some((_, Question::Choose(ours)))) => {
                Err(format!("this does not follow from the last move. Next should be\n{ours}"))
            }
            _ => Err("the game goes on, but it should be over".to_owned()),
        }
    }

    fn answered(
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
            ) if self.table.outcome().is_none() => {
                self.connections[*color as usize] = Some(connection);
                if self.table.accept(answer).is_err() {
                    self.table.eject();
                }
            }
            (Question::Tell(_), _) => self.told += 1,
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.told >= 2
    }
}
