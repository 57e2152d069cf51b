//! The legal turns of a situation: all of them at once, or one built a move at a time.

use crate::turn_state::TurnState;
use crate::{Board, Generator, Move, Situation, Turn};

/// A complete legal turn, and where it leads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The moves.
    pub turn: Turn,
    /// The board after them.
    pub board: Board,
}

/// A turn that has been begun.
#[doc(hidden)]
pub struct TurnSoFar {
    /// The board after the moves so far.
    pub board: Board,
    /// The dice and bonuses that are not yet spent.
    pub remaining: Vec<u8>,
    /// The moves with which a strict turn can go on. With none, the turn is complete.
    pub next_moves: Vec<Move>,
}

impl Situation {
    /// Where a turn stands after `moves`, or `None` if one of them cannot be made.
    #[doc(hidden)]
    pub fn turn_so_far(&self, moves: &[Move]) -> Option<TurnSoFar> {
        let state =
            moves.iter().try_fold(TurnState::new(self), |state, &step| state.after(step).ok())?;
        Some(TurnSoFar {
            board: state.board(),
            remaining: state.remaining.values().collect(),
            next_moves: state.strict_moves().to_vec(),
        })
    }

    /// One strict turn for each board that can be reached. With no move, that is the pass.
    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        let mut generator = Generator::telling_pawns_apart();
        generator.for_each(self, |turn, board| choices.push(Choice { turn: turn.clone(), board }));
        choices
    }

    /// Builds a strict turn one move at a time. `pick` sees the moves that are possible next, by
    /// pawn id and the longest first, and returns the index of one.
    ///
    /// # Panics
    /// If that index is out of range.
    pub fn turn_by(&self, mut pick: impl FnMut(&[Move]) -> usize) -> Turn {
        let mut turn = Turn::default();
        let mut state = TurnState::new(self);
        loop {
            let moves = state.strict_moves();
            if moves.is_empty() {
                return turn;
            }
            let step = moves[pick(&moves)];
            state = state.after(step).expect("a strict move can be made");
            turn.0.push(step);
        }
    }
}
