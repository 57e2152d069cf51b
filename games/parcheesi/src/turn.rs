//! The moves that a player makes with one roll.

use std::fmt;
use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::pawn_move::MAX_MOVES_PER_TURN;
use crate::{IllegalTurn, Move};

/// The moves of one turn, in order. The default is a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn(pub(crate) ArrayVec<Move, MAX_MOVES_PER_TURN>);

impl TryFrom<&[Move]> for Turn {
    type Error = IllegalTurn;

    fn try_from(moves: &[Move]) -> Result<Self, IllegalTurn> {
        let moves = ArrayVec::try_from(moves).map_err(|_| IllegalTurn::TooLong(moves.len()))?;
        Ok(Self(moves))
    }
}

impl Deref for Turn {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return f.write_str("pass") };
        first.fmt(f)?;
        for step in rest {
            write!(f, ", {step}")?;
        }
        Ok(())
    }
}
