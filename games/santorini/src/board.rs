//! The board: its buildings and workers, and where a worker may step and build.

use std::fmt;

use crate::{Color, Square, Squares, Worker};

/// A worker wins by stepping onto a square of this height.
pub(crate) const WINNING_HEIGHT: u8 = 3;
/// A square of this height has a dome, so nobody may step or build there.
pub(crate) const DOME_HEIGHT: u8 = 4;

/// The buildings, and where the four workers stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The squares of height 1 or more, 2 or more, 3 or more, and 4.
    storeys: [Squares; 4],
    /// The square of each worker, in the order of [`Worker::ALL`].
    workers: [Square; 4],
}

/// Why some heights and workers make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ImpossibleBoard {
    #[error("{0} has height {1}, and a height is 0 to 4")]
    Height(Square, u8),
    #[error("{0} stands at height {1}, and in a game that is not over a worker stands at 0 to 2")]
    Perched(Worker, u8),
    #[error("two workers stand on {0}")]
    Shared(Square),
}

impl Board {
    /// No buildings, and the workers where the course's strategy places them.
    pub const CORNERS: Self = Self { storeys: [Squares::NONE; 4], workers: Square::CORNERS };

    /// The board with these heights, row by row, and the workers in the order of [`Worker::ALL`].
    pub fn new(heights: [u8; 25], workers: [Square; 4]) -> Result<Self, ImpossibleBoard> {
        let mut board = Self { storeys: [Squares::NONE; 4], workers };

        for (square, height) in Squares::ALL.iter().zip(heights) {
            if height > DOME_HEIGHT {
                return Err(ImpossibleBoard::Height(square, height));
            }
            for _ in 0..height {
                board = board.built(square);
            }
        }

        for (worker, square) in Worker::ALL.into_iter().zip(workers) {
            let height = board.height(square);
            if height >= WINNING_HEIGHT {
                return Err(ImpossibleBoard::Perched(worker, height));
            }
            // If two workers share a square, `worker_on` finds only the first of them.
            if board.worker_on(square) != Some(worker) {
                return Err(ImpossibleBoard::Shared(square));
            }
        }
        Ok(board)
    }

    /// The height of `square`: 0 to 4, where 4 is a dome.
    #[inline]
    pub fn height(&self, square: Square) -> u8 {
        self.storeys.iter().map(|storey| u8::from(storey.contains(square))).sum()
    }

    /// The squares that are `height` high or higher.
    #[inline]
    pub fn at_least(&self, height: u8) -> Squares {
        match height {
            0 => Squares::ALL,
            1..=DOME_HEIGHT => self.storeys[usize::from(height - 1)],
            _ => Squares::NONE,
        }
    }

    /// Where `worker` stands.
    #[inline]
    pub fn square(&self, worker: Worker) -> Square {
        self.workers[worker as usize]
    }

    /// The worker that stands on `square`, if any.
    #[inline]
    pub fn worker_on(&self, square: Square) -> Option<Worker> {
        Worker::ALL.into_iter().find(|&worker| self.square(worker) == square)
    }

    /// The squares with neither a worker nor a dome.
    #[inline]
    pub fn free(&self) -> Squares {
        let without_dome = Squares::ALL - self.at_least(DOME_HEIGHT);
        self.workers.iter().fold(without_dome, |free, square| free - square.alone())
    }

    /// The squares that `worker` may step to.
    #[inline]
    pub fn steps(&self, worker: Worker) -> Squares {
        let from = self.square(worker);
        let free_neighbours = from.neighbours() & self.free();
        let too_high = self.at_least(self.height(from) + 2);
        free_neighbours - too_high
    }

    /// The squares that `worker` may build on from where it stands.
    #[inline]
    pub fn sites(&self, worker: Worker) -> Squares {
        self.square(worker).neighbours() & self.free()
    }

    /// The squares on level 3 that `color` may step to, and so win.
    #[inline]
    pub fn winning_steps(&self, color: Color) -> Squares {
        let [first, second] = color.workers();
        let workers = self.square(first).alone() | self.square(second).alone();
        let high_enough = workers & self.at_least(WINNING_HEIGHT - 1);
        high_enough.spread() & self.at_least(WINNING_HEIGHT) & self.free()
    }

    /// Whether `color` has a play. A worker that can step can always build where it stood.
    #[inline]
    pub fn can_play(&self, color: Color) -> bool {
        color.workers().into_iter().any(|worker| !self.steps(worker).is_empty())
    }

    /// The board after a step. Nothing is checked: `to` should be one of [`Self::steps`].
    #[inline]
    #[must_use]
    pub fn stepped(mut self, worker: Worker, to: Square) -> Self {
        self.workers[worker as usize] = to;
        self
    }

    /// The board after a build. Nothing is checked: `site` should be one of [`Self::sites`].
    #[inline]
    #[must_use]
    pub fn built(self, site: Square) -> Self {
        let site = site.alone();
        let [first, second, third, dome] = self.storeys;

        // The site joins each storey if it was already in the one below. That raises it by one
        // level, with no branch on its height.
        let storeys =
            [first | site, second | (first & site), third | (second & site), dome | (third & site)];
        Self { storeys, ..self }
    }
}

/// Draws a grid in which each square shows its height and its worker.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("    0     1     2     3     4")?;
        for row in 0..5 {
            let mut cells = String::new();
            for column in 0..5 {
                let square = Square::at(row, column);
                let worker = self.worker_on(square).map_or("", short_name);
                cells += &format!("{} {worker:<4}", self.height(square));
            }
            write!(f, "\n{row} | {}", cells.trim_end())?;
        }
        Ok(())
    }
}

fn short_name(worker: Worker) -> &'static str {
    match worker {
        Worker::Blue1 => "B1",
        Worker::Blue2 => "B2",
        Worker::White1 => "W1",
        Worker::White2 => "W2",
    }
}
