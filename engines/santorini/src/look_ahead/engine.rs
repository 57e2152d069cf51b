//! Lists the safe plays of a position, and chooses one of them.

use turnwire_core::{Engine, SearchLimits};
use turnwire_santorini::{Board, Color, Move, Play, Santorini, Situation};

use super::any_line::AnyLineProver;
use super::forced::ForcedProver;
use super::prover::Prover;

/// The two ways to read the course's words "let the other player win".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Some sequence of plays, including ours, lets it win.
    AnyLine,
    /// It wins whatever we do.
    Forced,
}

/// The settings of the course's strategy. As an [`Engine`] it is exact, and ignores the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookAhead {
    /// How many of the opponent's turns to look ahead, at least 1.
    pub turns: u8,
    /// What makes a play unsafe.
    pub reading: Reading,
}

impl LookAhead {
    /// Every safe play, in the order of [`Board::plays`].
    pub fn safe_plays(self, board: &Board, color: Color) -> Vec<Play> {
        let always_wanted = || true;
        let mut prover = self.prover(color, &always_wanted);
        board
            .plays(color)
            .filter(|&play| prover.safe_turns(board, color, play, self.turns) == self.turns)
            .collect()
    }

    /// The first of `plays` that is safe. If none is, the first of those that are safe for longest.
    pub(crate) fn safest(
        self,
        board: &Board,
        color: Color,
        plays: impl Iterator<Item = Play>,
        limits: &SearchLimits<'_>,
    ) -> Move {
        let is_wanted = || limits.may_overrun();
        let mut prover = self.prover(color, &is_wanted);

        let mut best_move = Move::Stuck;
        let mut best_turns = 0;
        for play in plays {
            let turns = prover.safe_turns(board, color, play, self.turns);
            if turns == self.turns {
                return Move::Play(play);
            }
            if best_move == Move::Stuck || turns > best_turns {
                best_move = Move::Play(play);
                best_turns = turns;
            }
        }
        best_move
    }

    fn prover<'a>(self, us: Color, is_wanted: &'a dyn Fn() -> bool) -> Box<dyn Prover + 'a> {
        match self.reading {
            Reading::AnyLine => Box::new(AnyLineProver::new(us, is_wanted)),
            Reading::Forced => Box::new(ForcedProver::new(us, is_wanted)),
        }
    }
}

impl Engine<Santorini> for LookAhead {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        match *situation {
            Situation::Play { color, board } if board.winning_steps(color).is_empty() => {
                self.safest(&board, color, board.plays(color), limits)
            }
            // Neither a placement nor a position with a winning step needs the look-ahead.
            _ => situation.first_move(),
        }
    }
}
