//! The trait by which generic code plays any game, one move at a time.

use std::fmt::{self, Display};
use std::hash::Hash;

use crate::{Illegal, InvalidPosition, Wire};

/// A game that can be played with no referee.
pub trait Stepwise: Wire {
    /// Whether dice decide which position a move leads to.
    const HAS_DICE: bool = false;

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

    /// Two positions are the same if their keys are equal.
    fn key(position: &Self::Position) -> Self::Key;

    /// The seat that is to move.
    fn mover(position: &Self::Position) -> usize;

    /// How far the game has come.
    fn phase(position: &Self::Position) -> GamePhase;

    /// Every legal move. There is at least one.
    fn legal_moves(position: &Self::Position) -> Vec<Self::Move>;

    /// Makes a move. One that is illegal, or that ends the game, leaves the board of `position`.
    fn play(
        position: &mut Self::Position,
        chosen: &Self::Move,
    ) -> Result<Option<Ending<Self>>, Illegal>;

    /// What `chosen` leads to, or the rule that it breaks.
    fn after(position: &Self::Position, chosen: &Self::Move) -> Result<Next<Self>, Illegal> {
        let mut next = position.clone();
        Ok(Self::play(&mut next, chosen)?.map_or(Next::Position(next), Next::End))
    }

    /// Whether two legal moves come to the same, though they may be written differently.
    fn is_same_move(_: &Self::Position, first: &Self::Move, second: &Self::Move) -> bool {
        first == second
    }

    /// Reads a move, which need not be legal, for the player to move.
    fn read_move(position: &Self::Position, text: &str) -> Result<Self::Move, Illegal>;

    /// The text that [`Self::read_move`] reads.
    fn write_move(chosen: &Self::Move) -> String;

    /// Reads a position's one line. Any dice that it does not give follow from `seed`.
    fn read_notation(text: &str, seed: u64) -> Result<Self::Position, InvalidPosition>;

    /// The line that [`Self::read_notation`] reads.
    fn write_notation(position: &Self::Position) -> String;

    /// That line without the dice, as a referee's game starts from it.
    fn write_opening(position: &Self::Position) -> String {
        Self::write_notation(position)
    }

    /// What a position holds beyond its notation, as text.
    fn write_memory(_position: &Self::Position) -> String {
        String::new()
    }

    /// The position with the memory that `text` holds.
    fn with_memory(position: Self::Position, _text: &str) -> Option<Self::Position> {
        Some(position)
    }
}

/// What a move leads to.
pub enum Next<G: Stepwise> {
    /// The game goes on.
    Position(G::Position),
    /// The game is over.
    End(Ending<G>),
}

/// How a game has ended. It displays as the result and its reason.
#[derive(Clone)]
pub struct Ending<G: Stepwise> {
    /// The last board.
    pub board: G::Board,
    /// The winner's seat, or `None` for a draw.
    pub winner: Option<usize>,
    /// Why, such as "the king is captured".
    pub reason: &'static str,
}

/// A part of a game. Each game tells them apart by its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum GamePhase {
    /// The pieces are still being put on the board.
    Setup,
    Opening,
    Middle,
    End,
}

impl GamePhase {
    /// The phase of a game whose `progress` grows, and is at `middle` and `end` when those begin.
    pub fn by_progress(progress: u32, middle: u32, end: u32) -> Self {
        if progress < middle {
            Self::Opening
        } else if progress < end {
            Self::Middle
        } else {
            Self::End
        }
    }
}

impl<G: Stepwise> Display for Ending<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(seat) => write!(f, "{} wins: {}", G::SEATS[seat], self.reason),
            None => write!(f, "it is a draw: {}", self.reason),
        }
    }
}
