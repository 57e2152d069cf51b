use std::fmt;

use crate::progress::TurnInProgress;
use crate::{Board, Color, Dice, Generator, Move, Turn};

/// A player's turn to move: the board, and the dice that it rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Situation {
    /// The board before the turn.
    pub board: Board,
    /// Who moves.
    pub color: Color,
    /// What it rolled.
    pub dice: Dice,
    /// The doubles that it rolled in a row just before this roll: 0, 1 or 2.
    pub earlier_doubles: u8,
    /// By colour, who is known or thought to be out of the game. The rules take no notice.
    pub absent: [bool; 4],
}

/// A complete legal turn, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The moves.
    pub turn: Turn,
    /// The board after them.
    pub board: Board,
}

impl Situation {
    /// The first roll of a turn.
    pub fn new(board: Board, color: Color, dice: Dice) -> Self {
        Self { board, color, dice, earlier_doubles: 0, absent: [false; 4] }
    }

    /// One strict turn for each board that can be reached. With no move, that is the pass.
    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        Generator::by_id()
            .for_each(self, |turn, board| choices.push(Choice { turn: turn.clone(), board }));
        choices
    }

    /// Builds a strict turn one move at a time. `pick` sees the moves that are possible next, by
    /// pawn id and the longest first, and returns the index of one.
    ///
    /// # Panics
    /// If that index is out of range.
    pub fn turn_by(&self, mut pick: impl FnMut(&[Move]) -> usize) -> Turn {
        let mut turn = Turn::default();
        let mut progress = TurnInProgress::new(self);
        loop {
            let moves = progress.strict_moves();
            if moves.is_empty() {
                return turn;
            }
            let step = moves[pick(&moves)];
            progress = progress.after(step).expect("a strict move can be made");
            turn.0.push(step);
        }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{} to move, with {}", self.board, self.color, self.dice)
    }
}
