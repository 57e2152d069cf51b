//! What a player is asked on its turn, and the moves that it may answer with.

use std::fmt;

use crate::{Board, Color, Move, Square, Squares};

/// Two workers have up to eight steps each, and as many builds after each step.
const MAX_PLAYS: usize = 2 * 8 * 8;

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
            Self::Place { taken, .. } => all_placements(taken),
            Self::Play { color, board } if board.can_play(color) => {
                // `for_each` runs the nested loops as loops, which `collect` cannot.
                let mut moves = Vec::with_capacity(MAX_PLAYS);
                board.plays(color).for_each(|play| moves.push(Move::Play(play)));
                moves
            }
            Self::Play { .. } => vec![Move::Stuck],
        }
    }

    /// A legal move, found at once. A placement takes the first two free corners, as the course's
    /// strategy does. A play is the first that wins, or else the first of all.
    pub fn first_move(&self) -> Move {
        match *self {
            Self::Place { taken, .. } => {
                let free = free_squares(taken);
                let mut corners = Square::CORNERS.to_vec();
                corners.retain(|&corner| free.contains(corner));
                Move::Place([corners[0], corners[1]])
            }
            Self::Play { color, board } => {
                let mut plays = board.plays(color);
                let can_win = !board.winning_steps(color).is_empty();
                let play =
                    if can_win { plays.find(|play| play.build.is_none()) } else { plays.next() };
                play.map_or(Move::Stuck, Move::Play)
            }
        }
    }

    /// The colour whose turn it is.
    pub(crate) fn color(&self) -> Color {
        match *self {
            Self::Place { color, .. } | Self::Play { color, .. } => color,
        }
    }
}

/// The squares on which a worker may be placed, if the opponent's are on `taken`.
fn free_squares(taken: Option<[Square; 2]>) -> Squares {
    match taken {
        Some([first, second]) => Squares::ALL - first.alone() - second.alone(),
        None => Squares::ALL,
    }
}

fn all_placements(taken: Option<[Square; 2]>) -> Vec<Move> {
    let free = free_squares(taken);
    let mut placements = Vec::with_capacity(free.len().pow(2) as usize);
    for first in free.iter() {
        for second in (free - first.alone()).iter() {
            placements.push(Move::Place([first, second]));
        }
    }
    placements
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
