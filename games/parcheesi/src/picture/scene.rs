//! Places the pawns and the dice on the board.

use turnwire_core::{Point, Scene};

use super::layout::{LONE_PAWN_OFFSET, point_along, spot};
use crate::{Board, Color, Pawn, Place, Situation};

/// Shows `board`, with `dice` in the start area of `mover`.
pub(super) fn with_dice(mover: Color, board: &Board, dice: &[u8]) -> Scene {
    let mut scene = Scene { mover: Some(mover as usize), ..Scene::default() };
    for pawn in Pawn::all() {
        let shape = format!("{}-{}", pawn.color(), pawn.id());
        scene.pieces.push((shape, pawn_point(board, pawn)));
    }
    for (index, face) in dice.iter().enumerate() {
        scene.props.push((format!("die-{face}"), die_point(mover, index, dice.len())));
    }
    scene
}

/// Shows the board `after` a turn in `situation`, with an arrow for each pawn that was moved.
pub(super) fn with_trails(situation: &Situation, after: &Board) -> Scene {
    let before = &situation.board;
    let mut scene = with_dice(situation.color, after, situation.dice.faces());
    for pawn in situation.color.pawns() {
        if before.place(pawn) != after.place(pawn) {
            scene.trails.push([pawn_point(before, pawn), pawn_point(after, pawn)]);
        }
    }
    scene
}

/// Where a pawn is drawn. On a square, it leaves room for the number and for a second pawn.
fn pawn_point(board: &Board, pawn: Pawn) -> Point {
    let place = board.place(pawn);
    let spot = spot(pawn.color(), place);
    let offset = offset_in_row(usize::from(pawn.id()), 4);

    match place {
        Place::Start => [spot.at[0] + 20 * offset, spot.at[1] - 22],
        Place::Home => point_along(&spot, 14 * offset),
        Place::Ring(_) | Place::Row(_) => {
            let partner = board.pawns_on(place, pawn.color()).find(|&other| other != pawn);
            let distance = match partner {
                None => LONE_PAWN_OFFSET,
                Some(partner) if pawn.id() < partner.id() => -2,
                Some(_) => 20,
            };
            point_along(&spot, distance)
        }
    }
}

/// Where one of `count` dice is drawn. Many dice are drawn closer together, so that they fit.
fn die_point(mover: Color, index: usize, count: usize) -> Point {
    let [x, y] = spot(mover, Place::Start).at;
    let half_spacing = (92 / count as i32).min(25);
    [x + offset_in_row(index, count) * half_spacing, y + 48]
}

/// How far an item is from the middle of a row of `count`, in halves of the spacing between items.
/// For four items, that is -3, -1, 1 and 3.
fn offset_in_row(index: usize, count: usize) -> i32 {
    2 * index as i32 + 1 - count as i32
}
