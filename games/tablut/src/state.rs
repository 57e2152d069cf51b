use std::fmt;

use serde::{Deserialize, Serialize};
use turnwire_core::Question;

use crate::{Board, Position, Tablut};

/// A player. White has the king, and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    White,
    Black,
}

pub(crate) const SIDE_NAMES: [&str; 2] = ["white", "black"];

impl Side {
    /// Both sides, in the order of play.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// The other side.
    #[inline]
    pub fn opponent(self) -> Self {
        Self::ALL[1 - self as usize]
    }

    /// It is this side's turn.
    pub fn to_move(self) -> Turn {
        [Turn::White, Turn::Black][self as usize]
    }

    /// This side has won.
    pub fn wins(self) -> Turn {
        [Turn::WhiteWin, Turn::BlackWin][self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SIDE_NAMES[*self as usize])
    }
}

/// The server's `turn`: who moves next, or how the game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs, reason = "the names are the server's")]
pub enum Turn {
    White,
    Black,
    WhiteWin,
    BlackWin,
    Draw,
}

impl Turn {
    /// Who moves next, unless the game is over.
    pub fn side(self) -> Option<Side> {
        Side::ALL.into_iter().find(|side| side.to_move() == self)
    }
}

/// A result displays in the spec's words: `WHITE WINS!`, `BLACK WINS!` or `DRAW!`.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            ["white to move", "black to move", "WHITE WINS!", "BLACK WINS!", "DRAW!"]
                [*self as usize],
        )
    }
}

/// What the server sends after every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// The pieces. A captured king stays on the board.
    pub board: Board,
    /// Who moves next, or the result.
    pub turn: Turn,
}

impl State {
    /// The state that the server sends to ask `question`.
    #[doc(hidden)]
    pub fn asking(question: &Question<Tablut>) -> Option<Self> {
        match question {
            Question::Greet(_) => None,
            Question::Choose(situation) => Some((*situation.position()).into()),
            Question::Notify(state) => Some(*state),
        }
    }

    /// This state, or the loss of a side that has no move, which the official server never sends.
    pub(crate) fn settled(self) -> Self {
        let stuck = self.position().filter(|position| position.count_moves() == 0);
        stuck.map_or(self, |stuck| Self { turn: stuck.side.opponent().wins(), ..self })
    }

    /// The position to move in, unless the game is over.
    pub fn position(&self) -> Option<Position> {
        self.turn.side().map(|side| Position { board: self.board, side })
    }
}

impl From<Position> for State {
    fn from(position: Position) -> Self {
        Self { board: position.board, turn: position.side.to_move() }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.board, self.turn)
    }
}
