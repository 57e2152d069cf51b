use crate::place::HOME;
use crate::progress::{Obstacle, TurnInProgress};
use crate::turn::LONGEST_TURN;
use crate::{Board, Color, Move, Pawn, Place, Situation};

/// The first rule that a turn breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IllegalTurn {
    #[error("it is {mover}'s turn, so {pawn} may not move")]
    WrongColor { pawn: Pawn, mover: Color },
    #[error("{pawn} is at {actual}, not at {claimed}")]
    PawnNotThere { pawn: Pawn, claimed: Place, actual: Place },
    #[error(
        "{pawn} needs a 5, a 1 and a 4, or a 2 and a 3 to enter, and what is left to play is {left}"
    )]
    NoEnteringRoll { pawn: Pawn, left: String },
    #[error("{pawn} cannot move {distance}: what is left to play is {left}")]
    NoSuchDie { pawn: Pawn, distance: u8, left: String },
    #[error(
        "{pawn} is {needed} from home, which takes the exact count, so it cannot move {distance}"
    )]
    Overshoot { pawn: Pawn, distance: u8, needed: u8 },
    #[error("{pawn} cannot pass or land on the {owner} blockade on {place}")]
    Blockade { pawn: Pawn, owner: Color, place: Place },
    #[error("{pawn} cannot land on {place}: it is a safety, and {owner} is on it")]
    Safety { pawn: Pawn, owner: Color, place: Place },
    #[error(
        "{0} and {1} began the turn as a blockade, so they may not end it together on another square"
    )]
    BlockadeMoved(Pawn, Pawn),
    #[error("the turn ends with dice unplayed, but {0} can still enter")]
    UnusedEntry(Pawn),
    #[error("the turn ends with a {unused} unplayed, but {pawn} can still use it")]
    UnusedDie { unused: u8, pawn: Pawn },
    #[error("no turn has more than {LONGEST_TURN} moves, and this one has {0}")]
    TooLong(usize),
}

/// A turn that the written rules forbid, but that the course's referee lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Leniency {
    #[error(
        "a blockade formed again on another square during the turn; the course's referee sees only the end"
    )]
    BlockadeInPassing,
    #[error("a die that could be played was not; the course's referee overlooks this one")]
    DieOverlooked,
}

/// An accepted turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The board after it.
    pub board: Board,
    /// What it relies on, unless it is strict.
    pub leniency: Option<Leniency>,
}

impl Situation {
    /// The board after `turn`, or the first rule that it breaks.
    pub fn play(&self, turn: &[Move]) -> Result<Played, IllegalTurn> {
        if let Some(step) = turn.iter().find(|step| step.pawn().color != self.color) {
            return Err(IllegalTurn::WrongColor { pawn: step.pawn(), mover: self.color });
        }
        let mut progress = TurnInProgress::new(self);
        let mut leniency = None;
        for &step in turn {
            progress = advance(&progress, step)?;
            if progress.moved_blockade().is_some() {
                leniency = Some(Leniency::BlockadeInPassing);
            }
        }
        if let Some((first, second)) = progress.moved_blockade() {
            return Err(IllegalTurn::BlockadeMoved(first, second));
        }
        if !progress.strict_moves().is_empty() {
            self.check_unplayed(&progress)?;
            leniency = leniency.or(Some(Leniency::DieOverlooked));
        }
        Ok(Played { board: progress.board(), leniency })
    }

    /// Looks for an unplayed die as the course's referee does: it tries only the first pawn, from
    /// id 3 down, that can move by the die, and lets the die go if that would move a blockade.
    fn check_unplayed(&self, progress: &TurnInProgress<'_>) -> Result<(), IllegalTurn> {
        if let Some(entry) = progress.strict_moves().iter().find(|step| step.distance().is_none()) {
            return Err(IllegalTurn::UnusedEntry(entry.pawn()));
        }
        for unused in progress.state.purse.values() {
            let first_able = self.color.pawns().into_iter().rev().find_map(|pawn| {
                let step = Move::from(pawn, progress.place(pawn), unused);
                step.distance().and(progress.after(step).ok()).map(|next| (pawn, next))
            });
            if let Some((pawn, next)) = first_able
                && next.moved_blockade().is_none()
            {
                return Err(IllegalTurn::UnusedDie { unused, pawn });
            }
        }
        Ok(())
    }
}

fn advance<'a>(
    progress: &TurnInProgress<'a>,
    step: Move,
) -> Result<TurnInProgress<'a>, IllegalTurn> {
    let (pawn, claimed, actual) = (step.pawn(), step.origin(), progress.place(step.pawn()));
    let next = progress.after(step);
    if claimed != actual && !matches!(next, Err(Obstacle::NoDie)) {
        return Err(IllegalTurn::PawnNotThere { pawn, claimed, actual });
    }
    next.map_err(|obstacle| explain(obstacle, progress, step))
}

#[cold]
fn explain(obstacle: Obstacle, progress: &TurnInProgress<'_>, step: Move) -> IllegalTurn {
    let pawn = step.pawn();
    let left = progress.state.purse.to_string();
    let occupied = |steps| {
        let place = Place::at(steps, pawn.color);
        (progress.board().pawns_on(place, pawn.color).next().unwrap_or(pawn).color, place)
    };
    match (obstacle, step.distance()) {
        (Obstacle::Blockade { progress }, _) => {
            let (owner, place) = occupied(progress);
            IllegalTurn::Blockade { pawn, owner, place }
        }
        (Obstacle::Safety { progress }, _) => {
            let (owner, place) = occupied(progress);
            IllegalTurn::Safety { pawn, owner, place }
        }
        (_, None) => IllegalTurn::NoEnteringRoll { pawn, left },
        (Obstacle::NoDie, Some(distance)) => IllegalTurn::NoSuchDie { pawn, distance, left },
        (Obstacle::Overshoot, Some(distance)) => IllegalTurn::Overshoot {
            pawn,
            distance,
            needed: HOME - progress.state.own[pawn.slot()],
        },
    }
}
