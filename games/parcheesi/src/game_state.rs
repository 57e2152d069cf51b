//! The referee's state of one game.

use std::fmt;

use rand::RngExt;
use turnwire_core::{
    Answer, GameState, Illegal, InvalidPosition, Opening, Outcome, Question, Random, Refereed,
    Verdict, derive_seed, seeded,
};

use crate::notation::{read_position, write_position};
use crate::{AfterRoll, BeforeRoll, Color, DoublesPenalty, Parcheesi, Situation};

impl Refereed for Parcheesi {
    type GameState = ParcheesiState;
}

/// One game, as the referee sees it.
pub struct ParcheesiState {
    /// The game before the latest roll. Its absent colours are those that have been ejected.
    game: BeforeRoll,
    /// Each colour has its own dice, so one seed gives a seat the same luck whoever sits there.
    dice: [Random; 4],
    stage: Stage,
}

/// What the referee is waiting for.
#[derive(Clone, Copy)]
enum Stage {
    /// This colour must give its name.
    Greeting(Color),
    /// The player must choose a turn.
    Moving(Situation),
    /// The player must acknowledge the penalty for its third double.
    Penalty,
    Over(Outcome),
}

impl ParcheesiState {
    /// The game before the roll that the pending question is about, and what that roll has led to.
    pub fn latest_roll(&self) -> Option<(BeforeRoll, AfterRoll)> {
        match self.stage {
            Stage::Moving(situation) => Some((self.game, AfterRoll::Choose(situation))),
            Stage::Penalty => Some((self.game, AfterRoll::Penalty)),
            Stage::Greeting(_) | Stage::Over(_) => None,
        }
    }

    /// Greets the colour after `greeted`, or starts the game if that was the last.
    fn finish_greeting(&mut self, greeted: Color) {
        match Color::ALL.get(greeted as usize + 1) {
            Some(&next) => self.stage = Stage::Greeting(next),
            None => self.continue_from(self.game.without_absent()),
        }
    }

    /// Makes the next roll of `game`, unless the game has ended.
    fn continue_from(&mut self, game: BeforeRoll) {
        self.game = game;
        let seat = game.color as usize;

        self.stage = if game.is_over() {
            Stage::Over(Outcome::Won(seat))
        } else if game.absent == [true; 4] {
            Stage::Over(Outcome::Drawn)
        } else {
            match game.roll(self.dice[seat].random_range(0..36_u8)) {
                AfterRoll::Choose(situation) => Stage::Moving(situation),
                AfterRoll::Penalty => Stage::Penalty,
            }
        };
    }
}

impl GameState<Parcheesi> for ParcheesiState {
    fn new(seed: u64, _: Opening) -> Self {
        Self {
            game: BeforeRoll::opening([false; 4]),
            dice: Color::ALL.map(|color| seeded(derive_seed(seed, color as u64))),
            stage: Stage::Greeting(Color::Green),
        }
    }

    fn from_notation(notation: &str, seed: u64) -> Result<Self, InvalidPosition> {
        Ok(Self { game: read_position(notation)?, ..Self::new(seed, Opening::Standard) })
    }

    fn notation(&self) -> Option<String> {
        let can_start = self.outcome().is_none() && !self.game.absent.contains(&true);
        can_start.then(|| write_position(&self.game))
    }

    fn pending(&self) -> Option<(usize, Question<Parcheesi>)> {
        let mover = self.game.color;
        match self.stage {
            Stage::Greeting(color) => Some((color as usize, Question::Greet(color))),
            Stage::Moving(situation) => Some((mover as usize, Question::Choose(situation))),
            Stage::Penalty => Some((mover as usize, Question::Notify(DoublesPenalty(mover)))),
            Stage::Over(_) => None,
        }
    }

    fn accept(&mut self, answer: &Answer<Parcheesi>) -> Verdict {
        match (self.stage, answer) {
            (Stage::Greeting(color), Answer::Name(_)) => {
                self.finish_greeting(color);
                Ok(None)
            }
            (Stage::Moving(situation), Answer::Move(turn)) => {
                let played = situation.play(turn).map_err(Illegal::new)?;
                self.continue_from(BeforeRoll::after_turn(&situation, played.board));
                Ok(played.leniency.map(|leniency| leniency.to_string()))
            }
            (Stage::Penalty, Answer::Acknowledged) => {
                self.continue_from(self.game.after_penalty());
                Ok(None)
            }
            _ => Err(Illegal::out_of_order()),
        }
    }

    fn eject(&mut self) {
        match self.stage {
            Stage::Greeting(color) => {
                self.game.absent[color as usize] = true;
                self.finish_greeting(color);
            }
            Stage::Moving(_) | Stage::Penalty => self.continue_from(self.game.after_ejection()),
            Stage::Over(_) => {}
        }
    }

    fn declare_draw(&mut self) {
        self.stage = Stage::Over(Outcome::Drawn);
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Over(outcome) => Some(outcome),
            _ => None,
        }
    }
}

impl fmt::Display for ParcheesiState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.game.board.fmt(f)
    }
}
