//! The rules.

use std::convert::Infallible;
use std::fmt;

use turnwire_core::{AlternatingTurns, Game, Illegal, Outcome, Position, Refereed, Verdict};

/// The three rows, the three columns and the two diagonals.
const LINES: [[u32; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// The game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TicTacToe;

/// The squares marked so far, x's first: 0 to 8, row by row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board(pub(crate) Vec<u32>);

impl Board {
    /// `None` unless the squares are a legal game that is not over.
    pub fn new(marked: &[u32]) -> Option<Self> {
        let mut board = Self::default();
        for square in marked {
            board = board.after(square).ok()?;
        }
        board.outcome().is_none().then_some(board)
    }

    /// The squares that may be marked.
    pub fn free(&self) -> impl Iterator<Item = u32> {
        (0..9).filter(|square| !self.0.contains(square) && self.outcome().is_none())
    }

    /// The seat that has marked `square`.
    pub(crate) fn owner(&self, square: u32) -> Option<usize> {
        self.0.iter().position(|&marked| marked == square).map(|turn| turn % 2)
    }
}

impl Position for Board {
    type Move = u32;

    fn mover(&self) -> usize {
        self.0.len() % 2
    }

    fn after(&self, &square: &u32) -> Result<Self, Illegal> {
        if !self.free().any(|free| free == square) {
            return Err(Illegal(format!("{square} is no free square")));
        }
        let mut next = self.clone();
        next.0.push(square);
        Ok(next)
    }

    fn outcome(&self) -> Option<Outcome> {
        let lines = LINES.map(|line| line.map(|square| self.owner(square)));
        match (0..2).find(|&seat| lines.contains(&[Some(seat); 3])) {
            Some(winner) => Some(Outcome::Won(winner)),
            None if self.0.len() == 9 => Some(Outcome::Drawn),
            None => None,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |square| self.owner(square).map_or(".", |seat| TicTacToe::SEATS[seat]);
        let rows = [0, 1, 2].map(|row| LINES[row].map(mark).join(" "));
        f.write_str(&rows.join("\n"))
    }
}

impl Game for TicTacToe {
    const NAME: &'static str = "tictactoe";
    const SEATS: &'static [&'static str] = &["x", "o"];

    type Greeting = ();
    type Situation = Board;
    type Notification = Infallible;
    type Move = u32;

    fn judge(board: &Board, square: &u32) -> Verdict {
        board.after(square).map(|_| None)
    }

    fn fallback(board: &Board) -> u32 {
        board.free().next().expect("the game is not over")
    }
}

impl Refereed for TicTacToe {
    type GameState = AlternatingTurns<Self>;
}
