//! What a player does on its turn: a placement, or a play.

use std::fmt;

use crate::{Direction, Square, Worker};

/// A worker's step and build. It need not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Play {
    /// The worker that moves.
    pub worker: Worker,
    /// Which way it steps.
    pub step: Direction,
    /// Which way it builds, seen from where it has arrived. `None` exactly when the step wins.
    pub build: Option<Direction>,
}

impl Play {
    /// The form that test data uses: the worker's number, the step and the build, as in `1:N:SE`.
    #[doc(hidden)]
    pub fn notation(&self) -> String {
        let number = self.worker.number();
        match self.build {
            Some(build) => format!("{number}:{}:{build}", self.step),
            None => format!("{number}:{}", self.step),
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} moves {}", self.worker, self.step)?;
        if let Some(build) = self.build {
            write!(f, " and builds {build}")?;
        }
        Ok(())
    }
}

/// What a player does on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// It puts its workers 1 and 2 on the board.
    Place([Square; 2]),
    /// It steps and builds.
    Play(Play),
    /// It has no play, and so loses.
    Stuck,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place([first, second]) => write!(f, "workers on {first} and {second}"),
            Self::Play(play) => play.fmt(f),
            Self::Stuck => f.write_str("no play"),
        }
    }
}
