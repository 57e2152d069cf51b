//! The four colours and their pawns.

use std::fmt;

use crate::progress::{ENTRY, SQUARES_PER_ARM};

/// A player's colour, in the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Enters on square 5.
    Green,
    /// Enters on square 22.
    Red,
    /// Enters on square 39.
    Blue,
    /// Enters on square 56.
    Yellow,
}

pub(crate) const COLOR_NAMES: [&str; 4] = ["green", "red", "blue", "yellow"];

impl Color {
    /// Every colour, in the order of play.
    pub const ALL: [Self; 4] = [Self::Green, Self::Red, Self::Blue, Self::Yellow];

    /// The colour called `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|color| color.name().eq_ignore_ascii_case(name))
    }

    /// The protocol's word for this colour.
    pub const fn name(self) -> &'static str {
        COLOR_NAMES[self as usize]
    }

    /// The last ring square before this colour's home row.
    #[inline]
    pub const fn exit(self) -> u8 {
        SQUARES_PER_ARM * self as u8
    }

    /// The ring square on which this colour's pawns enter.
    #[inline]
    pub const fn entry(self) -> u8 {
        self.exit() + ENTRY
    }

    /// This colour's pawns, by id.
    #[inline]
    pub fn pawns(self) -> [Pawn; 4] {
        [0, 1, 2, 3].map(|id| Pawn { color: self, id })
    }

    /// The other three colours, in the order in which they play next.
    #[inline]
    pub fn opponents(self) -> [Self; 3] {
        [1, 2, 3].map(|later| Self::ALL[(self as usize + later) % 4])
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One of the sixteen pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pawn {
    pub(crate) color: Color,
    pub(crate) id: u8,
}

impl Pawn {
    /// The pawn with this `id`, which must be 0 to 3.
    pub fn new(color: Color, id: u8) -> Option<Self> {
        (id < 4).then_some(Self { color, id })
    }

    /// Every pawn, by colour and then by id.
    pub fn all() -> impl Iterator<Item = Self> {
        Color::ALL.into_iter().flat_map(Color::pawns)
    }

    /// Whose it is.
    #[inline]
    pub fn color(self) -> Color {
        self.color
    }

    /// Its number among the pawns of its colour: 0 to 3.
    #[inline]
    pub fn id(self) -> u8 {
        self.id
    }

    /// The id, as an index into an array of four.
    #[inline]
    pub(crate) fn index(self) -> usize {
        // The remainder changes nothing, but lets the compiler leave out the bounds check.
        usize::from(self.id % 4)
    }
}

impl fmt::Display for Pawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.color, self.id)
    }
}
