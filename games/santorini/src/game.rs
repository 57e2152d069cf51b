//! The type that stands for Santorini in code that works with any game.

use turnwire_core::{Game, Illegal, Verdict};

use crate::worker::COLOR_NAMES;
use crate::{GameOver, Move, Situation};

/// Santorini as a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Santorini;

impl Game for Santorini {
    const NAME: &'static str = "santorini";
    const SEATS: &'static [&'static str] = &COLOR_NAMES;

    type Greeting = ();
    type Situation = Situation;
    type Notification = GameOver;
    type Move = Move;

    fn judge(situation: &Situation, chosen: &Move) -> Verdict {
        situation.judge(*chosen).map_err(Illegal::new)?;
        Ok(None)
    }

    fn fallback(situation: &Situation) -> Move {
        situation.first_move()
    }
}
