//! Draws the empty board as SVG.

use turnwire_core::{Point, Spot};

use super::layout::{self, LONE_PAWN_OFFSET, point_along};
use crate::{Color, Pawn, Place};

const TEMPLATE: &str = include_str!("picture.svg");

const SQUARE_FILL: &str = "#fffaf0";
const SAFETY_FILL: &str = "#d9cfe8";
const OUTLINE: &str = "#5d5343";

/// Fills in the parts of the template that follow from the layout.
pub(super) fn draw() -> String {
    let tiles: String = layout::places().map(|(color, place)| draw_place(color, place)).collect();
    let pawns: String = Pawn::all().map(define_pawn).collect();
    TEMPLATE.replace("<!-- tiles -->", &tiles).replace("<!-- pawns -->", &pawns)
}

fn draw_place(color: Color, place: Place) -> String {
    let spot = layout::spot(color, place);
    match place {
        Place::Ring(number) if place.is_safety() => draw_safety(&spot, number),
        Place::Ring(number) => draw_square(&spot, SQUARE_FILL, number),
        Place::Row(number) => draw_square(&spot, pale_shade(color), number),
        Place::Start => draw_start(&spot, color),
        Place::Home => draw_home(color),
    }
}

fn draw_square(spot: &Spot, fill: &str, number: u8) -> String {
    let square = spot.rectangle(&format!(r#"fill="{fill}" stroke="{OUTLINE}""#));
    let label = draw_text(point_along(spot, -22), r#"font-size="12""#, &number.to_string());
    square + &label
}

/// A safety has a star. If a colour enters there, it also has that colour's shade.
fn draw_safety(spot: &Spot, number: u8) -> String {
    let entering_color = Color::ALL.into_iter().find(|color| color.entry() == number);
    let fill = entering_color.map_or(SAFETY_FILL, pale_shade);
    let [x, y] = point_along(spot, LONE_PAWN_OFFSET);
    let star = format!(r##"<use href="#safety" x="{x}" y="{y}"/>"##);
    draw_square(spot, fill, number) + &star
}

fn draw_start(spot: &Spot, color: Color) -> String {
    let fill = pale_shade(color);
    let stroke = strong_shade(color);
    let style = format!(r#"rx="26" fill="{fill}" stroke="{stroke}" stroke-width="5""#);
    let [x, y] = spot.at;
    let label = draw_text([x, y - 74], r#"font-size="19""#, color.name());
    spot.rectangle(&style) + &label
}

/// Each colour's home is a triangle that points at the middle of the board.
fn draw_home(color: Color) -> String {
    let degrees = -90 * color as i32;
    let style = format!(r#"fill="{}" stroke="{OUTLINE}""#, pale_shade(color));
    format!(r#"<path d="M0 0 96 96H-96Z" transform="rotate({degrees})" {style}/>"#)
}

/// A pawn's shape is its colour's shape, with its id written on it.
fn define_pawn(pawn: Pawn) -> String {
    let Pawn { color, id } = pawn;
    let text_fill = if color == Color::Yellow { "#2b2416" } else { "#fff" };
    let style = format!(r#"font-size="13" fill="{text_fill}""#);
    let label = draw_text([0, 0], &style, &id.to_string());
    format!(r##"<g id="{color}-{id}"><use href="#{color}"/>{label}</g>"##)
}

fn draw_text([x, y]: Point, attributes: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" dy=".35em" {attributes}>{text}</text>"#)
}

/// The shade of a colour's pawns.
fn strong_shade(color: Color) -> &'static str {
    match color {
        Color::Green => "#1f8a4c",
        Color::Red => "#cf352e",
        Color::Blue => "#1f63d0",
        Color::Yellow => "#f0b50f",
    }
}

/// The shade of a colour's squares.
fn pale_shade(color: Color) -> &'static str {
    match color {
        Color::Green => "#bfe3c8",
        Color::Red => "#f5c6c0",
        Color::Blue => "#c3d6f5",
        Color::Yellow => "#fae8ad",
    }
}
