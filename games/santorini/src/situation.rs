use std::fmt;

use crate::{Board, Color, Move, Square, Squares};

/// A player's turn to place or to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    /// The board has no buildings, and the player has no workers on it.
    Place {
        /// Who places.
        color: Color,
        /// The opponent's workers 1 and 2, if it has placed them.
        taken: Option<[Square; 2]>,
    },
    /// All four workers are on the board.
    Play {
        /// Who plays.
        color: Color,
        /// The board before the play.
        board: Board,
    },
}

impl Situation {
    /// Every legal move. With no play, that is [`Move::Stuck`].
    pub fn moves(&self) -> Vec<Move> {
        match *self {
            Self::Place { taken, .. } => {
                let free =
                    taken.iter().flatten().fold(Squares::ALL, |free, square| free - square.alone());
                let with = |first: Square| {
                    (free - first.alone()).iter().map(move |second| [first, second])
                };
                free.iter().flat_map(with).map(Move::Place).collect()
            }
            Self::Play { color, board } if board.can_play(color) => {
                board.plays(color).map(Move::Play).collect()
            }
            Self::Play { .. } => vec![Move::Stuck],
        }
    }

    /// The course's placement, on the first two free corners; or the first play, a winning one first.
    pub fn first_move(&self) -> Move {
        match *self {
            Self::Place { taken, .. } => {
                let mut corners = Square::CORNERS;
                corners.sort_by_key(|corner| taken.is_some_and(|taken| taken.contains(corner)));
                Move::Place([corners[0], corners[1]])
            }
            Self::Play { color, board } => {
                let can_win = !board.winning_steps(color).is_empty();
                board
                    .plays(color)
                    .find(|play| play.build.is_none() == can_win)
                    .map_or(Move::Stuck, Move::Play)
            }
        }
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place { color, taken: None } => write!(f, "{color} to place, on an empty board"),
            Self::Place { color, taken: Some([first, second]) } => {
                write!(f, "{color} to place; {} is on {first} and {second}", color.opponent())
            }
            Self::Play { color, board } => write!(f, "{board}\n{color} to play"),
        }
    }
}
