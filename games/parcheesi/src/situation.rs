//! What a player is told when it must move.

use std::fmt;

use crate::{Board, Color, Dice};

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
    /// How many doubles it rolled in a row just before this roll: 0, 1 or 2.
    pub earlier_doubles: u8,
    /// By colour, who is known or thought to be out of the game. This does not affect which
    /// turns are legal.
    pub absent: [bool; 4],
}

impl Situation {
    /// The first roll of a turn.
    #[inline]
    pub fn new(board: Board, color: Color, dice: Dice) -> Self {
        Self { board, color, dice, earlier_doubles: 0, absent: [false; 4] }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{} to move, with {}", self.board, self.color, self.dice)
    }
}
