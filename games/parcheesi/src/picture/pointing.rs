//! Builds a turn from the spots that a person points at.
//!
//! Each move takes two picks: where a pawn is, and where it lands.

use turnwire_core::PartialMove;

use super::layout::spot_index;
use super::scene;
use crate::turn_state::TurnState;
use crate::{Move, Situation, Turn};

/// A move that may come next.
struct NextMove<'a> {
    /// The indices of its origin and its destination among the spots.
    spots: [usize; 2],
    step: Move,
    after: TurnState<'a>,
}

/// How far the turn has come after `picks`, or `None` if one of them was not allowed.
pub(super) fn partial_turn(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Turn>> {
    let (whole_moves, half_move) = picks.as_chunks::<2>();

    let mut state = TurnState::new(situation);
    let mut turn = Turn::default();
    for &spots in whole_moves {
        let picked = picked_move(&state, &turn, spots)?;
        turn.0.push(picked.step);
        state = picked.after;
    }

    let options = next_moves(&state);
    if options.is_empty() {
        return half_move.is_empty().then_some(PartialMove::Done(turn));
    }

    // `half_move` has at most one pick, so it completes no option, and the empty turn is not used.
    let options = options.iter().map(|option| (option.spots.to_vec(), Turn::default()));
    PartialMove::from_listed_moves(options, half_move, || {
        let dice: Vec<u8> = state.remaining.values().collect();
        let prompt = if half_move.is_empty() { "Choose a pawn" } else { "Choose where it lands" };
        (scene::with_dice(situation.color, &state.board(), &dice), prompt)
    })
}

/// The move between two `spots`, after the moves of `turn`.
///
/// If two pawns could make it, this prefers one that has already moved in this turn. That pawn has
/// just come to the square, so it is not part of a blockade that may not move together.
fn picked_move<'a>(state: &TurnState<'a>, turn: &Turn, spots: [usize; 2]) -> Option<NextMove<'a>> {
    let has_moved = |pawn| turn.iter().any(|step| step.pawn() == pawn);
    let matching = next_moves(state).into_iter().filter(|next| next.spots == spots);
    matching.min_by_key(|next| if has_moved(next.step.pawn()) { 0 } else { 1 })
}

fn next_moves<'a>(state: &TurnState<'a>) -> Vec<NextMove<'a>> {
    let mut moves = Vec::new();
    state.for_each_strict_move(|step, after| {
        let pawn = step.pawn();
        let origin = spot_index(pawn.color(), step.origin());
        let destination = spot_index(pawn.color(), after.place(pawn));
        moves.push(NextMove { spots: [origin, destination], step, after });
    });
    moves
}
