//! Where each place lies on the cross-shaped board.
//!
//! Positions are given for green's arm, at the bottom. Each other arm is the one before it, rotated
//! a quarter turn anticlockwise. The origin is the middle of the board.

use turnwire_core::{Point, Spot};

use crate::progress::{HOME_ROW_SQUARES, RING_SQUARES, SQUARES_PER_ARM};
use crate::{Color, Place};

const SQUARE_SIZE: Point = [64, 30];
/// The distance from the middle of the board to the middle of an arm's outermost squares.
const ARM_LENGTH: i32 = 321;
const START_CENTER: Point = [216, 216];
const START_SIZE: Point = [208, 208];
const HOME_CENTER: Point = [0, 77];
const HOME_SIZE: Point = [112, 32];

/// How far a lone pawn is from the middle of its square. It leaves room for the square's number.
pub(super) const LONE_PAWN_OFFSET: i32 = 9;

/// Every place, with its owner. The ring has no owner, and is listed as green's.
pub(super) fn places() -> impl Iterator<Item = (Color, Place)> {
    let ring = (0..RING_SQUARES).map(|square| (Color::Green, Place::Ring(square)));
    let owned = Color::ALL.into_iter().flat_map(|color| {
        let home_row = (0..HOME_ROW_SQUARES).map(Place::Row);
        home_row.chain([Place::Start, Place::Home]).map(move |place| (color, place))
    });
    ring.chain(owned)
}

/// The index of `color`'s `place` in [`places`].
pub(super) fn spot_index(color: Color, place: Place) -> usize {
    let owner = if matches!(place, Place::Ring(_)) { Color::Green } else { color };
    places().position(|listed| listed == (owner, place)).unwrap_or(0)
}

/// The rectangle that shows `color`'s `place`.
pub(super) fn spot(color: Color, place: Place) -> Spot {
    let on_arm = |arm: usize, center: Point, size: Point| Spot {
        name: place.to_string(),
        at: rotate_to_arm(center, arm),
        size: rotate_to_arm(size, arm).map(i32::abs),
    };
    match place {
        Place::Ring(square) => {
            // The ring goes from an arm's tip in along its right side, then out along the left side
            // of the next arm.
            let arm = usize::from(square / SQUARES_PER_ARM);
            match square % SQUARES_PER_ARM {
                0 => on_arm(arm, square_center(0, 0), SQUARE_SIZE),
                inward @ 1..=8 => on_arm(arm, square_center(1, inward - 1), SQUARE_SIZE),
                outward => on_arm(arm + 1, square_center(-1, 16 - outward), SQUARE_SIZE),
            }
        }
        Place::Row(square) => on_arm(color as usize, square_center(0, square + 1), SQUARE_SIZE),
        Place::Start => on_arm(color as usize, START_CENTER, START_SIZE),
        Place::Home => on_arm(color as usize, HOME_CENTER, HOME_SIZE),
    }
}

/// The point that lies `distance` from the middle of `spot`, along its longer side.
pub(super) fn point_along(spot: &Spot, distance: i32) -> Point {
    let [x, y] = spot.at;
    let [width, height] = spot.size;
    if width >= height { [x + distance, y] } else { [x, y + distance] }
}

/// The middle of a square of green's arm. The columns are -1, 0 and 1, and row 0 is at the tip.
fn square_center(column: i32, row: u8) -> Point {
    let [width, height] = SQUARE_SIZE;
    [width * column, ARM_LENGTH - height * i32::from(row)]
}

fn rotate_to_arm([x, y]: Point, arm: usize) -> Point {
    match arm % 4 {
        0 => [x, y],
        1 => [y, -x],
        2 => [-x, -y],
        _ => [-y, x],
    }
}
