//! The trait by which generic code plays any game, one move at a time.

use std::fmt::Display;
use std::hash::Hash;

use turnwire_core::{Illegal, InvalidPosition, Picture, Question};

/// A game that can be played with no referee.
pub trait Stepwise: Picture {
    /// A position in which someone has a move, with all that the rules remember.
    type Position: Clone + Send + Sync;
    /// What tells two positions apart. It leaves out their pasts, and their later dice.
    type Key: Eq + Hash;
    /// The pieces at the end of a game.
    type Board: Clone + Display + Eq + Hash + Send + Sync;

    /// The first position. Any dice follow from `seed`.
    fn opening(seed: u64) -> Self::Position;

    /// The position in which a player is asked `situation`, unless it has no move there.
    fn position_of(situation: &Self::Situation, seed: u64) -> Option<Self::Position>;

    /// What the player to move is asked.
    fn situation(position: &Self::Position) -> Self::Situation;

    fn key(position: &Self::Position) -> Self::Key;

    /// The seat that is to move.
    fn mover(position: &Self::Position) -> usize;

    fn legal_moves(position: &Self::Position) -> Vec<Self::Move>;

    /// What `chosen` leads to, or the rule that it breaks.
    fn play(position: &Self::Position, chosen: &Self::Move) -> Result<Next<Self>, Illegal>;

    /// Reads a move, which need not be legal, for the player to move.
    fn read_move(position: &Self::Position, text: &str) -> Result<Self::Move, Illegal>;

    fn write_move(chosen: &Self::Move) -> String;

    fn read_notation(text: &str, seed: u64) -> Result<Self::Position, InvalidPosition>;

    fn write_notation(position: &Self::Position) -> String;

    /// What a position holds beyond its notation, as text for a pickle.
    fn write_memory(position: &Self::Position) -> String;

    /// The position with the memory that `text` holds.
    fn with_memory(position: Self::Position, text: &str) -> Option<Self::Position>;

    /// The messages by which an administrator tells `seat` its colour, before it asks for moves.
    fn preamble(seat: usize) -> Vec<Question<Self>>;
}

/// What a move leads to.
pub enum Next<G: Stepwise> {
    Position(G::Position),
    End { board: G::Board, winner: Option<usize>, reason: &'static str },
}
