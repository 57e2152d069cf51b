//! Decides whether a turn is legal, and explains why not.

use crate::progress::HOME;
use crate::turn_state::{Obstacle, TurnState};
use crate::{Board, Color, IllegalTurn, Move, Pawn, Place, Situation};

/// A turn that the written rules forbid, but that the course's referee lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Leniency {
    #[error(
        "a blockade formed again on another square during the turn; \
         the course's referee sees only the end"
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
    /// The leniency that it relies on, or `None` if it is strict.
    pub leniency: Option<Leniency>,
}

impl Situation {
    /// The board after `turn`, or the first rule that it breaks.
    pub fn play(&self, turn: &[Move]) -> Result<Played, IllegalTurn> {
        if let Some(step) = turn.iter().find(|step| step.pawn().color != self.color) {
            return Err(IllegalTurn::WrongColor { pawn: step.pawn(), mover: self.color });
        }

        let mut state = TurnState::new(self);
        let mut leniency = None;
        for &step in turn {
            state = play_move(&state, step)?;
            if state.moved_blockade().is_some() {
                leniency = Some(Leniency::BlockadeInPassing);
            }
        }

        if let Some((first, second)) = state.moved_blockade() {
            return Err(IllegalTurn::BlockadeMoved(first, second));
        }
        if !state.strict_moves().is_empty() {
            check_unplayed_dice(&state, self.color)?;
            leniency = leniency.or(Some(Leniency::DieOverlooked));
        }
        Ok(Played { board: state.board(), leniency })
    }
}

/// The state after `step`, or the rule that it breaks.
fn play_move<'a>(state: &TurnState<'a>, step: Move) -> Result<TurnState<'a>, IllegalTurn> {
    let pawn = step.pawn();
    let claimed = step.origin();
    let actual = state.place(pawn);
    let next = state.after(step);

    // A missing die is reported before a wrong origin, and every other obstacle after it.
    if claimed != actual && !matches!(next, Err(Obstacle::NoDie)) {
        return Err(IllegalTurn::PawnNotThere { pawn, claimed, actual });
    }
    next.map_err(|obstacle| explain(obstacle, state, step))
}

/// Looks for an unplayed die as the course's referee does. For each die, it tries only the pawn
/// with the highest id that can use it, and overlooks the die if that would move a blockade.
fn check_unplayed_dice(state: &TurnState<'_>, mover: Color) -> Result<(), IllegalTurn> {
    for step in state.strict_moves() {
        if let Move::Enter(pawn) = step {
            return Err(IllegalTurn::UnusedEntry(pawn));
        }
    }

    for unused in state.remaining.distinct_values() {
        if let Some((pawn, next)) = last_pawn_that_can_move(state, mover, unused)
            && next.moved_blockade().is_none()
        {
            return Err(IllegalTurn::UnusedDie { unused, pawn });
        }
    }
    Ok(())
}

/// The pawn with the highest id that can move `distance`, and the state after it does.
fn last_pawn_that_can_move<'a>(
    state: &TurnState<'a>,
    mover: Color,
    distance: u8,
) -> Option<(Pawn, TurnState<'a>)> {
    for pawn in mover.pawns().into_iter().rev() {
        let origin = state.place(pawn);
        if matches!(origin, Place::Ring(_) | Place::Row(_))
            && let Ok(next) = state.after(Move::from_place(pawn, origin, distance))
        {
            return Some((pawn, next));
        }
    }
    None
}

/// Adds to `obstacle` the facts that a player needs to understand it.
#[cold]
fn explain(obstacle: Obstacle, state: &TurnState<'_>, step: Move) -> IllegalTurn {
    let pawn = step.pawn();
    let left = state.remaining.to_string();
    let color_on = |place| state.board().pawns_on(place, pawn.color).next().unwrap_or(pawn).color;

    match (obstacle, step.distance()) {
        (Obstacle::Blockade { progress }, _) => {
            let place = Place::from_progress(progress, pawn.color);
            IllegalTurn::Blockade { pawn, owner: color_on(place), place }
        }
        (Obstacle::Safety { progress }, _) => {
            let place = Place::from_progress(progress, pawn.color);
            IllegalTurn::Safety { pawn, owner: color_on(place), place }
        }
        (_, None) => IllegalTurn::NoEnteringRoll { pawn, left },
        (Obstacle::NoDie, Some(distance)) => IllegalTurn::NoSuchDie { pawn, distance, left },
        (Obstacle::Overshoot, Some(distance)) => {
            let needed = HOME - state.own_progress[pawn.index()];
            IllegalTurn::Overshoot { pawn, distance, needed }
        }
    }
}
