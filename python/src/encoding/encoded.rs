//! The trait by which a game gives its observations and its actions.

use turnwire_core::{Illegal, InvalidPosition, Picture, Stepwise};

/// A game whose positions are arrays, and whose moves are made of numbered *actions*.
///
/// Where a game has too many moves to number, one move takes several actions. `picked` are those
/// that the player has already taken towards its move, and each of them is legal.
pub trait Encoded: Stepwise + Picture {
    const ACTIONS: usize;
    const OBSERVATION_SHAPE: &'static [usize];
    /// No number in an observation is higher, and none is below 0.
    const HIGHEST_VALUE: i8;

    fn observation_size() -> usize {
        Self::OBSERVATION_SHAPE.iter().product()
    }

    fn for_each_legal_action(position: &Self::Position, picked: &[usize], visit: impl FnMut(usize));

    /// The move that `action` completes, which need not be legal. `None` if it takes more actions.
    fn move_of(
        position: &Self::Position,
        picked: &[usize],
        action: usize,
    ) -> Result<Option<Self::Move>, Illegal>;

    /// The actions that make a legal move.
    fn actions_of(chosen: &Self::Move) -> Vec<usize>;

    /// Writes what `seat` sees into `out`, which is all zeros.
    fn observe(position: &Self::Position, picked: &[usize], seat: usize, out: &mut [i8]);

    /// The same, at the end of a game.
    fn observe_board(board: &Self::Board, seat: usize, out: &mut [i8]);

    /// The situation that the player to move sees as `observation`. Numbers that mean nothing may
    /// be overlooked, so the caller must check that the result gives `observation` again.
    fn read_observation(observation: &[i8]) -> Result<Self::Situation, InvalidPosition>;
}
