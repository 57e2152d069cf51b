//! How a person sets up a position on the web page.

use crate::{InvalidPosition, Picture, Stepwise};

/// A game whose positions can be changed piece by piece. Each change gives a possible position.
pub trait Editable: Stepwise + Picture {
    /// What can be put on the board.
    fn tools() -> Vec<Tool>;

    /// The position after a tool is used on a spot. Both indices are in range.
    fn use_tool(
        position: &Self::Position,
        tool: usize,
        spot: usize,
    ) -> Result<Self::Position, InvalidPosition>;

    /// What a position holds besides its pieces, such as who is to move.
    fn settings(position: &Self::Position) -> Vec<Setting>;

    /// The position with these choices, one for each of its settings. Each is in range.
    fn with_settings(
        position: &Self::Position,
        choices: &[usize],
    ) -> Result<Self::Position, InvalidPosition>;
}

/// Something that can be put on the board.
pub struct Tool {
    /// What a player calls it.
    pub name: String,
    /// The id of its shape in the backdrop, unless it clears a spot.
    pub shape: Option<String>,
}

/// A part of a position that is chosen from a list.
pub struct Setting {
    /// What a player calls it.
    pub name: &'static str,
    /// What it can be.
    pub choices: Vec<String>,
    /// The index of what it is.
    pub chosen: usize,
}

impl Tool {
    /// A tool that puts down the shape with this id.
    pub fn new(name: impl ToString, shape: impl ToString) -> Self {
        Self { name: name.to_string(), shape: Some(shape.to_string()) }
    }

    /// A tool that clears a spot.
    pub fn clearing(name: &str) -> Self {
        Self { name: name.to_owned(), shape: None }
    }
}

impl Setting {
    /// A setting whose choices are written as they display.
    pub fn new(
        name: &'static str,
        choices: impl IntoIterator<Item: ToString>,
        chosen: usize,
    ) -> Self {
        let choices = choices.into_iter().map(|choice| choice.to_string()).collect();
        Self { name, choices, chosen }
    }

    /// Who is to move.
    pub fn mover<G: Stepwise>(position: &G::Position) -> Self {
        Self::new("To move", G::SEATS, G::mover(position))
    }
}
