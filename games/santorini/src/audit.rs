//! Checks someone's administrator, by replaying its game with our own referee.

use turnwire_core::{
    Answer, Audit, AuditError, GameState, Outcome, Question, ReplayAudit, excerpt,
};

use crate::{Color, GameOver, Santorini, Situation};

/// Compares an administrator's questions with those that our referee would ask.
pub struct SantoriniAudit {
    replay: ReplayAudit<Santorini>,
    registrations: Vec<Registration>,
    /// The connection of each colour, by seat. It is known once that colour has moved.
    connections: [Option<usize>; 2],
    /// How many times the administrator has sent `Game Over`.
    game_over_count: usize,
}

/// The name that a player gave on a connection.
struct Registration {
    connection: usize,
    name: String,
}

impl Default for SantoriniAudit {
    fn default() -> Self {
        // An administrator may have its players register in any order. So our referee starts with
        // both of them registered, each under the name of its colour.
        let mut replay = ReplayAudit::<Santorini>::default();
        for color in Color::ALL {
            let name = Answer::Name(color.to_string());
            replay.0.accept(&name).expect("a game begins by asking for both names");
        }
        Self { replay, registrations: Vec::new(), connections: [None; 2], game_over_count: 0 }
    }
}

impl SantoriniAudit {
    /// The winner according to our referee, once there is one.
    fn winner(&self) -> Option<Color> {
        match self.replay.0.outcome()? {
            Outcome::Won(seat) => Some(Color::ALL[seat]),
            Outcome::Drawn => None,
        }
    }

    /// The winner, if our referee would send `Game Over` next.
    fn winner_to_announce(&self) -> Option<Color> {
        match self.replay.0.pending()? {
            (_, Question::Notify(_)) => self.winner(),
            _ => None,
        }
    }

    /// The name under which `color` registered, if that is known.
    fn registered_name(&self, color: Color) -> Option<&str> {
        let connection = self.connections[color.seat()]?;
        let registration =
            self.registrations.iter().find(|registration| registration.connection == connection)?;
        Some(&registration.name)
    }

    fn check_game_over(&self, game_over: &GameOver, winner: Color) -> Result<(), AuditError> {
        match self.registered_name(winner) {
            Some(name) if name != game_over.winner => Err(AuditError(format!(
                "Game Over names {}, but {winner} has won, as {}",
                excerpt(&game_over.winner),
                excerpt(name)
            ))),
            _ => Ok(()),
        }
    }
}

impl Audit<Santorini> for SantoriniAudit {
    fn check_question(
        &mut self,
        connection: usize,
        question: &Question<Santorini>,
    ) -> Result<(), AuditError> {
        match (question, self.winner_to_announce()) {
            (Question::Greet(()), _) => Ok(()),
            // Our referee ends the game when a player has no play. An administrator may instead
            // ask that player, and learn it from the answer.
            (Question::Choose(Situation::Play { color, board }), _)
                if self.winner().is_some() && !board.can_play(*color) =>
            {
                Ok(())
            }
            (Question::Notify(game_over), Some(winner)) => self.check_game_over(game_over, winner),
            _ => self.replay.check_question(connection, question),
        }
    }

    fn record_answer(
        &mut self,
        connection: usize,
        question: &Question<Santorini>,
        answer: &Answer<Santorini>,
    ) {
        match (question, answer) {
            (_, Answer::Name(name)) => {
                self.registrations.push(Registration { connection, name: name.clone() });
            }
            (Question::Choose(situation), _) if self.winner().is_none() => {
                self.connections[situation.color().seat()] = Some(connection);
                self.replay.record_answer(connection, question, answer);
            }
            (Question::Notify(_), _) => self.game_over_count += 1,
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.game_over_count >= Color::ALL.len()
    }
}
