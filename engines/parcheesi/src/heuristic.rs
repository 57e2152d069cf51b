//! Scores the board after every complete turn, in steps of a pawn.

use turnwire_core::SearchLimits;
use turnwire_parcheesi::{Board, Color, Place, Situation, Turn};

pub(crate) const EXIT: u8 = 68;
pub(crate) const HOME: u8 = 76;

/// What it is worth not to be waiting for a 5.
const ENTERED: f32 = 22.0;
/// Being home, over the last square of the row: no exact count is needed any more.
const FINISHED: f32 = 8.0;
/// Being out of reach for good.
const SHELTERED: f32 = 10.0;
/// How much an opponent's steps count against ours. There are three of them.
const RIVALRY: f32 = 0.3;
/// What a blockade is worth for each opponent that it holds up.
const OBSTRUCTION: f32 = 1.5;
/// The chance that a roll enters a pawn.
pub(crate) const ENTERING_CHANCE: f32 = 15.0 / 36.0;

pub(crate) fn choose(situation: &Situation, _: &SearchLimits<'_>) -> Turn {
    let scored = situation
        .choices()
        .into_iter()
        .map(|choice| (score(&choice.board, situation.color), choice.turn));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, turn)| turn).unwrap_or_default()
}

fn score(board: &Board, us: Color) -> f32 {
    if board.has_won(us) {
        return f32::INFINITY;
    }
    let material = |color| board.progress(color).map(worth).iter().sum::<f32>();
    let standing = |pawn| {
        let (place @ Place::Ring(square), own) = (board.place(pawn), board.progress(us)) else {
            return 0.0;
        };
        let progress = own[usize::from(pawn.id())];
        if own.iter().filter(|&&other| other == progress).count() == 2 {
            OBSTRUCTION / 2.0 * pursuers(board, us, place).filter(|&gap| gap <= 12).count() as f32
        } else {
            -danger(board, us, square) * worth(progress)
        }
    };
    material(us) + us.pawns().map(standing).iter().sum::<f32>()
        - RIVALRY * us.opponents().map(material).iter().sum::<f32>()
}

fn worth(progress: u8) -> f32 {
    let bonus = |earned: bool, bonus: f32| if earned { bonus } else { 0.0 };
    f32::from(progress)
        + bonus(progress > 0, ENTERED)
        + bonus(progress > EXIT, SHELTERED)
        + bonus(progress == HOME, FINISHED)
}

/// The chance that a lone pawn on `square` is bopped before its next turn.
fn danger(board: &Board, us: Color, square: u8) -> f32 {
    let place = Place::Ring(square);
    if place.is_safety() {
        let can_enter_here = |owner: &Color| owner.entry() == square && !board.all_entered(*owner);
        return if us.opponents().iter().any(can_enter_here) { ENTERING_CHANCE } else { 0.0 };
    }
    let entering = us.opponents().into_iter().filter(|&owner| !board.all_entered(owner));
    // A 5 enters, and the other die follows.
    let by_entry =
        entering.filter(|owner| square.wrapping_sub(owner.entry()) <= 6).map(|_| 2.0 / 36.0);
    1.0 - pursuers(board, us, place)
        .map(hitting_chance)
        .chain(by_entry)
        .map(|chance| 1.0 - chance)
        .product::<f32>()
}

/// The distance to `place` of each opposing pawn that will pass it.
fn pursuers(board: &Board, us: Color, place: Place) -> impl Iterator<Item = u8> {
    us.opponents().into_iter().flat_map(move |owner| {
        let target = place.progress(owner).unwrap_or(0);
        board
            .progress(owner)
            .into_iter()
            .filter(move |&progress| 0 < progress && progress < target)
            .map(move |progress| target - progress)
    })
}

/// The chance that a roll, or a bonus after it, moves a pawn exactly `gap` squares.
pub(crate) fn hitting_chance(gap: u8) -> f32 {
    let rolls = match gap {
        1..=6 => 10.0 + f32::from(gap),
        7..=12 => 14.0 - f32::from(gap),
        13..=26 => 0.7,
        _ => 0.0,
    };
    rolls / 36.0
}
