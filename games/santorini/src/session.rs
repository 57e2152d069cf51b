use turnwire_core::{Dialler, Phase, ProtocolError, Question, Wire};

use crate::json::{self, Request};
use crate::{Color, GameOver, Santorini, Situation};

/// The order of messages: `Register`, `Place`, any number of `Play`, and `Game Over`.
pub struct Session {
    stage: Stage,
    dialler: Dialler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Connected,
    Registered,
    Placed(Color),
    Over,
}

impl Session {
    fn plays_again(&self) -> bool {
        Santorini::keeps_connection(self.dialler)
    }

    fn due(&self) -> &'static str {
        match self.stage {
            Stage::Connected => "the first message must be Register",
            Stage::Registered => "Place must follow Register",
            Stage::Placed(_) => "only Play and Game Over may follow Place",
            Stage::Over if self.plays_again() => "only Register and Place may follow Game Over",
            Stage::Over => "nothing may follow Game Over",
        }
    }
}

impl turnwire_core::Session<Santorini> for Session {
    fn new(dialler: Dialler, _: usize) -> Self {
        Self { stage: Stage::Connected, dialler }
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Santorini>, ProtocolError> {
        let again = self.stage == Stage::Over && self.plays_again();
        let (stage, question) = match (json::read_request(message)?, self.stage) {
            (Request::Register, stage) if stage == Stage::Connected || again => {
                (Stage::Registered, Question::Greet(()))
            }
            (Request::Place(color, taken), stage) if stage == Stage::Registered || again => {
                (Stage::Placed(color), Question::Choose(Situation::Place { color, taken }))
            }
            (Request::Play(board), Stage::Placed(color)) => {
                (self.stage, Question::Choose(Situation::Play { color, board }))
            }
            (Request::GameOver(winner), Stage::Placed(_)) => {
                (Stage::Over, Question::Notify(GameOver { winner }))
            }
            (request, _) => {
                return Err(ProtocolError(format!(
                    "{} is out of order: {}",
                    request.name(),
                    self.due()
                )));
            }
        };
        self.stage = stage;
        Ok(question)
    }

    fn phase(&self) -> Phase {
        match self.stage {
            Stage::Registered | Stage::Placed(_) => Phase::Playing,
            Stage::Connected | Stage::Over => Phase::Waiting,
        }
    }

    /// An administrator that dials us may be a test, and the course's tests stop anywhere.
    fn check_disconnect(&self) -> Result<(), ProtocolError> {
        if self.dialler == Dialler::Player && self.phase() == Phase::Playing {
            return Err(ProtocolError::new(
                "the administrator hung up in mid-game, before Game Over",
            ));
        }
        Ok(())
    }
}
