use std::fmt;

use rand::RngExt;
use turnwire_core::{
    Answer, Illegal, Opening, Outcome, Question, Random, Verdict, derive_seed, seeded,
};

use crate::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation};

/// The referee's state. Each colour has dice of its own, so that games with one seed give a seat
/// the same luck whoever sits there.
pub struct GameState {
    board: Board,
    dice: [Random; 4],
    ejected: [bool; 4],
    color: Color,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Greeting,
    Moving(Situation),
    Penalty,
    Over(Outcome),
}

impl GameState {
    fn roll(&mut self, earlier_doubles: u8) {
        let (board, color) = (self.board, self.color);
        let roll = self.dice[color as usize].random_range(0..36_u8);
        let dice = Dice::rolled(roll, board.all_entered(color));
        self.stage = match earlier_doubles {
            2 if dice.is_double() => Stage::Penalty,
            _ => Stage::Moving(Situation {
                board,
                color,
                dice,
                earlier_doubles,
                absent: self.ejected,
            }),
        };
    }

    fn next_seat(&mut self) {
        if matches!(self.stage, Stage::Greeting) && self.color != Color::Yellow {
            self.color = self.color.opponents()[0];
            return;
        }
        let mut in_order = self.color.opponents().into_iter().chain([self.color]);
        match in_order.find(|&color| !self.ejected[color as usize]) {
            Some(color) => {
                self.color = color;
                self.roll(0);
            }
            None => self.stage = Stage::Over(Outcome::Drawn),
        }
    }
}

impl turnwire_core::GameState<Parcheesi> for GameState {
    fn new(seed: u64, _: Opening) -> Self {
        let dice = Color::ALL.map(|color| seeded(derive_seed(seed, color as u64)));
        Self {
            board: Board::OPENING,
            dice,
            ejected: [false; 4],
            color: Color::Green,
            stage: Stage::Greeting,
        }
    }

    fn pending(&self) -> Option<(usize, Question<Parcheesi>)> {
        let question = match self.stage {
            Stage::Greeting => Question::Greet(self.color),
            Stage::Moving(situation) => Question::Choose(situation),
            Stage::Penalty => Question::Notify(DoublesPenalty(self.color)),
            Stage::Over(_) => return None,
        };
        Some((self.color as usize, question))
    }

    fn accept(&mut self, answer: &Answer<Parcheesi>) -> Verdict {
        match (self.stage, answer) {
            (Stage::Greeting, Answer::Name(_)) => self.next_seat(),
            (Stage::Penalty, Answer::Acknowledged) => {
                self.board = self.board.after_penalty(self.color);
                self.next_seat();
            }
            (Stage::Moving(situation), Answer::Move(turn)) => {
                let played = situation.play(turn).map_err(Illegal::new)?;
                self.board = played.board;
                if self.board.has_won(self.color) {
                    self.stage = Stage::Over(Outcome::Won(self.color as usize));
                } else if situation.dice.is_double() {
                    self.roll(situation.earlier_doubles + 1);
                } else {
                    self.next_seat();
                }
                return Ok(played.leniency.map(|leniency| leniency.to_string()));
            }
            _ => return Err(Illegal::out_of_order()),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        if self.outcome().is_none() {
            self.ejected[self.color as usize] = true;
            self.board = self.board.after_ejection(self.color);
            self.next_seat();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Over(outcome) => Some(outcome),
            _ => None,
        }
    }
}

impl fmt::Display for GameState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)
    }
}
