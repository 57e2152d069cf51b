//! Where things lie on the cross. Each arm is green's, at the bottom, turned anticlockwise.

use turnwire_core::{Point, Spot};

use crate::place::{RING, ROW};
use crate::{Color, Place};

/// A square of the bottom arm.
const SQUARE: Point = [64, 30];
/// From the middle of the board to the middle of an arm's outermost squares.
const TIP: i32 = 321;
const NEST: Point = [216, 216];
const HOME: Point = [0, 77];
/// By colour: the pawns', and a pale one for its squares.
const PAINTS: [[&str; 2]; 4] = [
    ["#1f8a4c", "#bfe3c8"],
    ["#cf352e", "#f5c6c0"],
    ["#1f63d0", "#c3d6f5"],
    ["#f0b50f", "#fae8ad"],
];

fn turned([x, y]: Point, arm: usize) -> Point {
    [[x, y], [y, -x], [-x, -y], [-y, x]][arm % 4]
}

/// Every place, with its owner. The ring is given to green.
pub(super) fn places() -> impl Iterator<Item = (Color, Place)> {
    let own = |color| {
        (0..ROW).map(Place::Row).chain([Place::Start, Place::Home]).map(move |place| (color, place))
    };
    (0..RING)
        .map(|square| (Color::Green, Place::Ring(square)))
        .chain(Color::ALL.into_iter().flat_map(own))
}

/// Where [`places`] has the place.
pub(super) fn index(color: Color, place: Place) -> usize {
    let is_ring = matches!(place, Place::Ring(_));
    places().position(|other| other.1 == place && (is_ring || other.0 == color)).unwrap_or(0)
}

pub(super) fn spot(color: Color, place: Place) -> Spot {
    let square = |column: i32, row: u8| [SQUARE[0] * column, TIP - SQUARE[1] * i32::from(row)];
    let (arm, at, size) = match place {
        Place::Ring(number) => match (usize::from(number / 17), number % 17) {
            (arm, 0) => (arm, square(0, 0), SQUARE),
            (arm, inward @ 1..=8) => (arm, square(1, inward - 1), SQUARE),
            (arm, outward) => (arm + 1, square(-1, 16 - outward), SQUARE),
        },
        Place::Row(number) => (color as usize, square(0, number + 1), SQUARE),
        Place::Start => (color as usize, NEST, [208, 208]),
        Place::Home => (color as usize, HOME, [112, 32]),
    };
    Spot { name: place.to_string(), at: turned(at, arm), size: turned(size, arm).map(i32::abs) }
}

/// The point that lies `distance` from the middle of `spot`, along its longer side.
pub(super) fn along(spot: &Spot, distance: i32) -> Point {
    let [x, y] = spot.at;
    if spot.size[0] >= spot.size[1] { [x + distance, y] } else { [x, y + distance] }
}

/// The parts of the backdrop that follow from the layout.
pub(super) fn draw(template: &str) -> String {
    let text = |[x, y]: Point, attributes: &str, text: String| {
        format!(r#"<text x="{x}" y="{y}" dy=".35em" {attributes}>{text}</text>"#)
    };
    let tile = |(color, place): (Color, Place)| {
        let (spot, [strong, pale]) = (spot(color, place), PAINTS[color as usize]);
        let numbered = |fill: &str, number: u8| {
            spot.rectangle(&format!(r##"fill="{fill}" stroke="#5d5343""##))
                + &text(along(&spot, -22), r#"font-size="12""#, number.to_string())
        };
        match place {
            Place::Ring(number) if place.is_safety() => {
                let owner = Color::ALL.into_iter().find(|owner| owner.entry() == number);
                let [x, y] = along(&spot, 9);
                numbered(owner.map_or("#d9cfe8", |owner| PAINTS[owner as usize][1]), number)
                    + &format!(r##"<use href="#safety" x="{x}" y="{y}"/>"##)
            }
            Place::Ring(number) => numbered("#fffaf0", number),
            Place::Row(number) => numbered(pale, number),
            Place::Start => {
                spot.rectangle(&format!(
                    r#"rx="26" fill="{pale}" stroke="{strong}" stroke-width="5""#
                )) + &text([spot.at[0], spot.at[1] - 74], r#"font-size="19""#, color.to_string())
            }
            Place::Home => {
                let turn = -90 * color as i32;
                format!(
                    r##"<path d="M0 0 96 96H-96Z" transform="rotate({turn})" fill="{pale}" stroke="#5d5343"/>"##
                )
            }
        }
    };
    let pawn = |pawn: crate::Pawn| {
        let (color, id) = (pawn.color(), pawn.id());
        let ink = if color == Color::Yellow { "#2b2416" } else { "#fff" };
        let number = text([0, 0], &format!(r#"font-size="13" fill="{ink}""#), id.to_string());
        format!(r##"<g id="{color}-{id}"><use href="#{color}"/>{number}</g>"##)
    };
    template
        .replace("<!-- tiles -->", &places().map(tile).collect::<String>())
        .replace("<!-- pawns -->", &crate::Pawn::all().map(pawn).collect::<String>())
}
