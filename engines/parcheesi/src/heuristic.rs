//! An engine with no network and no search. It scores the board after each turn by a fixed formula.
//!
//! The unit of a score is one step of one pawn.

use turnwire_core::SearchLimits;
use turnwire_parcheesi::{Board, Color, Pawn, Place, Situation, Turn};

use crate::odds::{DICE_RANGE, ENTERING_CHANCE, hitting_chance};
use crate::progress::{EXIT, HOME, START};

/// A pawn that has entered does not have to wait for a 5.
const ENTERED_BONUS: f32 = 22.0;
/// A pawn that has left the ring can never be bopped.
const HOME_ROW_BONUS: f32 = 10.0;
/// A pawn that is home does not have to wait for an exact count.
const FINISHED_BONUS: f32 = 8.0;
/// What a blockade is worth for each opposing pawn that it holds up.
const BLOCKING_BONUS: f32 = 1.5;
/// How much an opponent's steps count against ours. It is low because there are three opponents.
const OPPONENT_WEIGHT: f32 = 0.3;

/// The chance that a 5 enters a pawn, and the other die then takes it to a given square.
const ENTER_AND_HIT_CHANCE: f32 = 2.0 / 36.0;

/// The turn that leads to the highest score.
pub(crate) fn choose(situation: &Situation, _: &SearchLimits<'_>) -> Turn {
    let choices = situation.choices().into_iter();
    let scored = choices.map(|choice| (score(&choice.board, situation.color), choice.turn));
    let best = scored.max_by(|(left, _), (right, _)| left.total_cmp(right));
    best.map(|(_, turn)| turn).unwrap_or_default()
}

fn score(board: &Board, us: Color) -> f32 {
    if board.has_won(us) {
        return f32::INFINITY;
    }
    let our_material = material(board, us);
    let our_placement: f32 = us.pawns().map(|pawn| placement_score(board, pawn)).iter().sum();
    let their_material: f32 = us.opponents().map(|color| material(board, color)).iter().sum();
    our_material + our_placement - OPPONENT_WEIGHT * their_material
}

/// The total value of a colour's pawns.
fn material(board: &Board, color: Color) -> f32 {
    board.progress(color).map(pawn_value).iter().sum()
}

fn pawn_value(progress: u8) -> f32 {
    let mut value = f32::from(progress);
    if progress > START {
        value += ENTERED_BONUS;
    }
    if progress > EXIT {
        value += HOME_ROW_BONUS;
    }
    if progress == HOME {
        value += FINISHED_BONUS;
    }
    value
}

/// On the ring, a pawn in a blockade gains by holding opponents up, and a lone one risks a bop.
fn placement_score(board: &Board, pawn: Pawn) -> f32 {
    let place = board.place(pawn);
    let Place::Ring(square) = place else { return 0.0 };
    let us = pawn.color();
    let our_progress = board.progress(us);
    let progress = our_progress[usize::from(pawn.id())];

    let is_in_blockade = our_progress.iter().filter(|&&other| other == progress).count() == 2;
    if is_in_blockade {
        let held_up = pursuer_distances(board, us, place).filter(|&gap| gap <= DICE_RANGE).count();
        // Each of the two pawns gets half of the bonus.
        BLOCKING_BONUS / 2.0 * held_up as f32
    } else {
        -bop_chance(board, us, square) * pawn_value(progress)
    }
}

/// The chance that our lone pawn on `square` is bopped before its next turn.
fn bop_chance(board: &Board, us: Color, square: u8) -> f32 {
    let place = Place::Ring(square);
    let mut waiting_to_enter =
        us.opponents().into_iter().filter(|&opponent| !board.all_entered(opponent));

    // On a safety, only a pawn that enters there can bop.
    if place.is_safety() {
        let is_exposed = waiting_to_enter.any(|opponent| opponent.entry() == square);
        return if is_exposed { ENTERING_CHANCE } else { 0.0 };
    }

    let mut survival_chance = 1.0;
    for distance in pursuer_distances(board, us, place) {
        survival_chance *= 1.0 - hitting_chance(distance);
    }
    for opponent in waiting_to_enter {
        if (opponent.entry()..=opponent.entry() + 6).contains(&square) {
            survival_chance *= 1.0 - ENTER_AND_HIT_CHANCE;
        }
    }
    1.0 - survival_chance
}

/// The distance to `place` from each opposing pawn that has entered and has yet to pass it.
fn pursuer_distances(board: &Board, us: Color, place: Place) -> impl Iterator<Item = u8> {
    us.opponents().into_iter().flat_map(move |opponent| {
        let target = place.progress(opponent).unwrap_or(START);
        board
            .progress(opponent)
            .into_iter()
            .filter(move |&progress| START < progress && progress < target)
            .map(move |progress| target - progress)
    })
}
