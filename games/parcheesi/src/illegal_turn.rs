//! The ways in which a turn can break the rules.

use crate::pawn_move::MAX_MOVES_PER_TURN;
use crate::{Color, Pawn, Place};

/// The first rule that a turn breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IllegalTurn {
    #[error("it is {mover}'s turn, so {pawn} may not move")]
    WrongColor { pawn: Pawn, mover: Color },
    #[error("{pawn} is at {actual}, not at {claimed}")]
    PawnNotThere { pawn: Pawn, claimed: Place, actual: Place },
    #[error(
        "{pawn} needs a 5, a 1 and a 4, or a 2 and a 3 to enter, \
         and what is left to play is {left}"
    )]
    NoEnteringRoll { pawn: Pawn, left: String },
    #[error("{pawn} cannot move {distance}: what is left to play is {left}")]
    NoSuchDie { pawn: Pawn, distance: u8, left: String },
    #[error(
        "{pawn} is {needed} from home, which takes the exact count, \
         so it cannot move {distance}"
    )]
    Overshoot { pawn: Pawn, distance: u8, needed: u8 },
    #[error("{pawn} cannot pass or land on the {owner} blockade on {place}")]
    Blockade { pawn: Pawn, owner: Color, place: Place },
    #[error("{pawn} cannot land on {place}: it is a safety, and {owner} is on it")]
    Safety { pawn: Pawn, owner: Color, place: Place },
    #[error(
        "{0} and {1} began the turn as a blockade, \
         so they may not end it together on another square"
    )]
    BlockadeMoved(Pawn, Pawn),
    #[error("the turn ends with dice unplayed, but {0} can still enter")]
    UnusedEntry(Pawn),
    #[error("the turn ends with a {unused} unplayed, but {pawn} can still use it")]
    UnusedDie { unused: u8, pawn: Pawn },
    #[error("no turn has more than {MAX_MOVES_PER_TURN} moves, and this one has {0}")]
    TooLong(usize),
}
