//! The type that stands for Parcheesi in code that is generic over the game.

use std::fmt;
use std::time::Duration;

use turnwire_core::{Game, Illegal, Verdict};

use crate::pawn::COLOR_NAMES;
use crate::{Color, Situation, Turn};

/// Parcheesi as a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parcheesi;

/// The notification that this colour rolled a third double in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DoublesPenalty(pub Color);

impl fmt::Display for DoublesPenalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rolls a third double, and its furthest pawn starts again", self.0)
    }
}

impl Game for Parcheesi {
    const NAME: &'static str = "parcheesi";
    const SEATS: &'static [&'static str] = &COLOR_NAMES;
    const MOVE_TIME: Duration = Duration::from_millis(50);

    type Greeting = Color;
    type Situation = Situation;
    type Notification = DoublesPenalty;
    type Move = Turn;

    fn judge(situation: &Situation, turn: &Turn) -> Verdict {
        let played = situation.play(turn).map_err(Illegal::new)?;
        Ok(played.leniency.map(|leniency| leniency.to_string()))
    }

    fn fallback(situation: &Situation) -> Turn {
        situation.turn_by(|_| 0)
    }
}
