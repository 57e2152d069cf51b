//! A move, and its notation.

use std::fmt;
use std::str::FromStr;

use crate::{BadSquare, Square};

/// A piece's move, written `e3-h3`. It need not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it goes.
    pub to: Square,
}

impl FromStr for Move {
    type Err = BadSquare;

    fn from_str(text: &str) -> Result<Self, BadSquare> {
        let (from, to) = text.split_once('-').unwrap_or((text, ""));
        Ok(Self { from: from.parse()?, to: to.parse()? })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}
