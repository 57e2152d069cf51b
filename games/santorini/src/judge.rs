use crate::board::{DOME, TOP};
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
        let destination = self.reach(worker, "move", play.step)?;
        let (from, to) = (self.height(self.square(worker)), self.height(destination));
        let stepped = self.stepped(worker, destination);
        match play.build {
            _ if to > from + 1 => Err(IllegalMove::TooHigh { worker, from, to }),
            None if to == TOP => Ok(stepped),
            None => Err(IllegalMove::MissingBuild(worker)),
            Some(_) if to == TOP => Err(IllegalMove::BuildAfterWin(worker)),
            Some(build) => Ok(stepped.built(stepped.reach(worker, "build", build)?)),
        }
    }

    /// The free neighbour of `worker` that lies in `direction`.
    fn reach(
        &self,
        worker: Worker,
        action: &'static str,
        direction: Direction,
    ) -> Result<Square, IllegalMove> {
        let from = self.square(worker);
        let square = from.toward(direction).ok_or(IllegalMove::OffBoard {
            worker,
            action,
            from,
            direction,
        })?;
        match self.worker_on(square) {
            Some(other) => Err(IllegalMove::Occupied { worker, action, direction, square, other }),
            None if self.height(square) == DOME => {
                Err(IllegalMove::Dome { worker, action, direction, square })
            }
            None => Ok(square),
        }
    }
}

impl Situation {
    /// The first rule that `chosen` breaks, if any.
    pub fn judge(&self, chosen: Move) -> Result<(), IllegalMove> {
        match (*self, chosen) {
            (Self::Place { .. }, Move::Place([first, second])) if first == second => {
                Err(IllegalMove::Taken(first))
            }
            (Self::Place { taken, .. }, Move::Place(squares)) => {
                let shared = taken.into_iter().flatten().find(|square| squares.contains(square));
                shared.map_or(Ok(()), |square| Err(IllegalMove::Taken(square)))
            }
            (Self::Play { color, board }, Move::Play(play)) => board.play(color, play).map(drop),
            (Self::Play { color, board }, Move::Stuck) => {
                board.plays(color).next().map_or(Ok(()), |play| Err(IllegalMove::NotStuck(play)))
            }
            _ => Err(IllegalMove::WrongKind),
        }
    }
}
