//! The type that stands for Tablut in code that works with any game.

use std::time::Duration;

use turnwire_core::{Game, Illegal, Verdict};

use crate::side::SIDE_NAMES;
use crate::{Move, Side, Situation, State};

/// Tablut as a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tablut;

impl Game for Tablut {
    const NAME: &'static str = "tablut";
    const SEATS: &'static [&'static str] = &SIDE_NAMES;
    const REPLY_LIMIT: Duration = Duration::from_secs(60);
    const MAX_MOVES: u32 = 500;

    type Greeting = Side;
    type Situation = Situation;
    type Notification = State;
    type Move = Move;

    fn judge(situation: &Situation, chosen: &Move) -> Verdict {
        situation.position().play(*chosen).map_err(Illegal::new)?;
        Ok(None)
    }

    /// The first move that wins, or else the first of all.
    fn fallback(situation: &Situation) -> Move {
        let position = situation.position();
        let winning_move = position.moves().find(|&candidate| position.is_winning_move(candidate));
        winning_move.or_else(|| position.moves().next()).expect("a situation has a move")
    }
}
