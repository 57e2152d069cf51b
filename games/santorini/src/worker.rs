//! The two colours, and the two workers of each.

use std::fmt;

/// A player's colour. Blue places and plays first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Color {
    Blue,
    White,
}

/// The protocol's word for each colour, in the order of [`Color::ALL`].
pub(crate) const COLOR_NAMES: [&str; 2] = ["blue", "white"];

impl Color {
    /// Both colours, in the order of play.
    pub const ALL: [Self; 2] = [Self::Blue, Self::White];

    /// The protocol's word for this colour.
    pub fn name(self) -> &'static str {
        COLOR_NAMES[self.seat()]
    }

    /// The other colour.
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::Blue => Self::White,
            Self::White => Self::Blue,
        }
    }

    /// This colour's workers 1 and 2.
    #[inline]
    pub fn workers(self) -> [Worker; 2] {
        const WORKERS_BY_COLOR: [[Worker; 2]; 2] =
            [[Worker::Blue1, Worker::Blue2], [Worker::White1, Worker::White2]];
        WORKERS_BY_COLOR[self as usize]
    }

    /// This colour's index in the order of play.
    pub(crate) fn seat(self) -> usize {
        self as usize
    }
}

/// One of the four workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Worker {
    Blue1,
    Blue2,
    White1,
    White2,
}

impl Worker {
    /// Every worker.
    pub const ALL: [Self; 4] = [Self::Blue1, Self::Blue2, Self::White1, Self::White2];

    /// The protocol's word for this worker.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blue1 => "blue1",
            Self::Blue2 => "blue2",
            Self::White1 => "white1",
            Self::White2 => "white2",
        }
    }

    /// The colour of the player that owns this worker.
    #[inline]
    pub fn color(self) -> Color {
        match self {
            Self::Blue1 | Self::Blue2 => Color::Blue,
            Self::White1 | Self::White2 => Color::White,
        }
    }

    /// Which of its player's workers this is: 1 or 2.
    pub(crate) fn number(self) -> u8 {
        match self {
            Self::Blue1 | Self::White1 => 1,
            Self::Blue2 | Self::White2 => 2,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
