//! The player's end of a connection, which checks the order of the administrator's messages.

use turnwire_core::{Dialler, Phase, ProtocolError, Question, Session};

use crate::json::{self, Request};
use crate::{Color, GameOver, Santorini, Situation};

/// Whether another game may follow `Game Over` on a connection that `dialler` opened.
pub(crate) fn allows_another_game(dialler: Dialler) -> bool {
    dialler == Dialler::Player
}

/// Accepts messages in the order `Register`, `Place`, any number of `Play`, and `Game Over`.
pub struct SantoriniSession {
    stage: Stage,
    dialler: Dialler,
}

/// How far the messages have come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Connected,
    Registered,
    /// Only `Place` tells the player its colour, so it is kept for each `Play`.
    Placed(Color),
    Over,
}

impl SantoriniSession {
    fn is_between_games(&self) -> bool {
        self.stage == Stage::Over && allows_another_game(self.dialler)
    }

    fn out_of_order(&self, request: &Request) -> ProtocolError {
        let rule = match self.stage {
            Stage::Connected => "the first message must be Register",
            Stage::Registered => "Place must follow Register",
            Stage::Placed(_) => "only Play and Game Over may follow Place",
            Stage::Over if self.is_between_games() => {
                "only Register and Place may follow Game Over"
            }
            Stage::Over => "nothing may follow Game Over",
        };
        ProtocolError(format!("{} is out of order: {rule}", request.name()))
    }
}

impl Session<Santorini> for SantoriniSession {
    fn new(dialler: Dialler, _seat: usize) -> Self {
        Self { stage: Stage::Connected, dialler }
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Santorini>, ProtocolError> {
        let request = json::read_request(message)?;
        let may_register = self.stage == Stage::Connected || self.is_between_games();
        let may_place = self.stage == Stage::Registered || self.is_between_games();

        match (request, self.stage) {
            (Request::Register, _) if may_register => {
                self.stage = Stage::Registered;
                Ok(Question::Greet(()))
            }
            (Request::Place { color, taken }, _) if may_place => {
                self.stage = Stage::Placed(color);
                Ok(Question::Choose(Situation::Place { color, taken }))
            }
            (Request::Play(board), Stage::Placed(color)) => {
                Ok(Question::Choose(Situation::Play { color, board }))
            }
            (Request::GameOver { winner }, Stage::Placed(_)) => {
                self.stage = Stage::Over;
                Ok(Question::Notify(GameOver { winner }))
            }
            (request, _) => Err(self.out_of_order(&request)),
        }
    }

    fn phase(&self) -> Phase {
        match self.stage {
            Stage::Registered | Stage::Placed(_) => Phase::Playing,
            Stage::Connected | Stage::Over => Phase::Waiting,
        }
    }

    /// An administrator that dialled us may hang up at any time, because the course's tests do.
    fn check_disconnect(&self) -> Result<(), ProtocolError> {
        if self.dialler == Dialler::Player && self.phase() == Phase::Playing {
            return Err(ProtocolError::new(
                "the administrator hung up in mid-game, before Game Over",
            ));
        }
        Ok(())
    }
}
