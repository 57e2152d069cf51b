use std::fmt;

use rustc_hash::FxHashSet;

use crate::progress::{State, TurnInProgress};
use crate::{Board, Color, Dice, Move, Turn};

/// A player's turn to move: the board, and the dice that it rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    /// The board before the turn.
    pub board: Board,
    /// Who moves.
    pub color: Color,
    /// What it rolled.
    pub dice: Dice,
    /// The doubles that it rolled in a row just before this roll: 0, 1 or 2.
    pub earlier_doubles: u8,
}

/// A complete legal turn, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The moves.
    pub turn: Turn,
    /// The board after them.
    pub board: Board,
}

impl Situation {
    /// The first roll of a turn.
    pub fn new(board: Board, color: Color, dice: Dice) -> Self {
        Self { board, color, dice, earlier_doubles: 0 }
    }

    /// One strict turn for each board that can be reached. With no move, that is the pass.
    pub fn choices(&self) -> Vec<Choice> {
        let mut walk = Walk::default();
        walk.extend(&TurnInProgress::new(self));
        walk.choices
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

/// A depth-first walk over the orders in which a turn can be played, which visits no state twice.
#[derive(Default)]
struct Walk {
    turn: Turn,
    visited: FxHashSet<State>,
    ends: FxHashSet<Board>,
    choices: Vec<Choice>,
}

impl Walk {
    fn extend(&mut self, progress: &TurnInProgress<'_>) {
        let moves = progress.strict_moves();
        if moves.is_empty() {
            let board = progress.board();
            if self.ends.insert(board) {
                self.choices.push(Choice { turn: self.turn.clone(), board });
            }
        }
        for step in moves {
            let next = progress.after(step).expect("a strict move can be made");
            if self.visited.insert(next.state) {
                self.turn.0.push(step);
                self.extend(&next);
                self.turn.0.pop();
            }
        }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{} to move, with {}", self.board, self.color, self.dice)
    }
}
