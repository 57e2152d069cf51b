//! Checks a move against the rules, and names the first rule that it breaks.

use crate::board::{DOME_HEIGHT, WINNING_HEIGHT};
use crate::{Board, Color, Direction, Move, Play, Situation, Square, Worker};

/// The first rule that a placement or a play breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IllegalMove {
    #[error("it is {mover}'s turn, so {worker} may not move")]
    WrongColor { worker: Worker, mover: Color },
    #[error("{worker} cannot {action} {direction} from {from}: that is off the board")]
    OffBoard { worker: Worker, action: &'static str, from: Square, direction: Direction },
    #[error("{worker} cannot {action} {direction}: {other} stands on {square}")]
    Occupied {
        worker: Worker,
        action: &'static str,
        direction: Direction,
        square: Square,
        other: Worker,
    },
    #[error("{worker} cannot {action} {direction}: {square} has a dome")]
    Dome { worker: Worker, action: &'static str, direction: Direction, square: Square },
    #[error(
        "{worker} cannot climb from level {from} to level {to}: a step goes up one level at most"
    )]
    TooHigh { worker: Worker, from: u8, to: u8 },
    #[error("{0} must build after its step: only a step onto level 3 has no build")]
    MissingBuild(Worker),
    #[error("{0} wins by stepping onto level 3, so the play has no build")]
    BuildAfterWin(Worker),
    #[error("a player may answer [] only when it has no play, and this is one: {0}")]
    NotStuck(Play),
    #[error("two workers cannot both stand on {0}")]
    Taken(Square),
    #[error("Place is answered with a placement, and Play with a play")]
    WrongKind,
}

impl Board {
    /// The board after `play`, or the first rule that it breaks.
    pub fn play(&self, color: Color, play: Play) -> Result<Self, IllegalMove> {
        let worker = play.worker;
        if worker.color() != color {
            return Err(IllegalMove::WrongColor { worker, mover: color });
        }

        let destination = self.free_neighbour(worker, "move", play.step)?;
        let old_height = self.height(self.square(worker));
        let new_height = self.height(destination);
        if new_height > old_height + 1 {
            return Err(IllegalMove::TooHigh { worker, from: old_height, to: new_height });
        }

        let stepped = self.stepped(worker, destination);
        let wins = new_height == WINNING_HEIGHT;
        match play.build {
            None if wins => Ok(stepped),
            None => Err(IllegalMove::MissingBuild(worker)),
            Some(_) if wins => Err(IllegalMove::BuildAfterWin(worker)),
            Some(direction) => {
                let site = stepped.free_neighbour(worker, "build", direction)?;
                Ok(stepped.built(site))
            }
        }
    }

    /// The square next to `worker` in `direction`, if it is free. `action` is the verb for errors.
    fn free_neighbour(
        &self,
        worker: Worker,
        action: &'static str,
        direction: Direction,
    ) -> Result<Square, IllegalMove> {
        let from = self.square(worker);
        let Some(square) = from.toward(direction) else {
            return Err(IllegalMove::OffBoard { worker, action, from, direction });
        };
        if let Some(other) = self.worker_on(square) {
            return Err(IllegalMove::Occupied { worker, action, direction, square, other });
        }
        if self.height(square) == DOME_HEIGHT {
            return Err(IllegalMove::Dome { worker, action, direction, square });
        }
        Ok(square)
    }
}

impl Situation {
    /// The first rule that `chosen` breaks, if any.
    pub fn judge(&self, chosen: Move) -> Result<(), IllegalMove> {
        match (*self, chosen) {
            (Self::Place { taken, .. }, Move::Place(squares)) => judge_placement(squares, taken),
            (Self::Play { color, board }, Move::Play(play)) => {
                board.play(color, play)?;
                Ok(())
            }
            (Self::Play { color, board }, Move::Stuck) => match board.plays(color).next() {
                Some(play) => Err(IllegalMove::NotStuck(play)),
                None => Ok(()),
            },
            _ => Err(IllegalMove::WrongKind),
        }
    }
}

fn judge_placement(squares: [Square; 2], taken: Option<[Square; 2]>) -> Result<(), IllegalMove> {
    let [first, second] = squares;
    if first == second {
        return Err(IllegalMove::Taken(first));
    }

    let Some(taken) = taken else { return Ok(()) };
    match taken.into_iter().find(|square| squares.contains(square)) {
        Some(shared) => Err(IllegalMove::Taken(shared)),
        None => Ok(()),
    }
}
