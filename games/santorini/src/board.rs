use std::fmt;

use crate::{Color, Direction, Play, Square, Squares, Worker};

pub(crate) const TOP: u8 = 3;
pub(crate) const DOME: u8 = 4;

/// The buildings, and where the four workers stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The squares of height 1 or more, 2 or more, 3 or more, and 4.
    storeys: [Squares; 4],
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
        let mut board = Self { workers, ..Self::CORNERS };
        for (square, height) in Squares::ALL.iter().zip(heights) {
            if height > DOME {
                return Err(ImpossibleBoard::Height(square, height));
            }
            board = (0..height).fold(board, |board, _| board.built(square));
        }
        for (worker, square) in Worker::ALL.into_iter().zip(workers) {
            if board.height(square) >= TOP {
                return Err(ImpossibleBoard::Perched(worker, board.height(square)));
            }
            if board.worker_on(square) != Some(worker) {
                return Err(ImpossibleBoard::Shared(square));
            }
        }
        Ok(board)
    }

    /// 0 to 4, where 4 is a dome.
    #[inline]
    pub fn height(&self, square: Square) -> u8 {
        self.storeys.iter().map(|storey| u8::from(storey.contains(square))).sum()
    }

    /// The squares that are `height` high or higher.
    #[inline]
    pub fn at_least(&self, height: u8) -> Squares {
        match height {
            0 => Squares::ALL,
            1..=DOME => self.storeys[usize::from(height - 1)],
            _ => Squares::NONE,
        }
    }

    /// Where `worker` stands.
    #[inline]
    pub fn square(&self, worker: Worker) -> Square {
        self.workers[worker as usize]
    }

    /// Who stands on `square`.
    pub fn worker_on(&self, square: Square) -> Option<Worker> {
        Worker::ALL.into_iter().find(|&worker| self.square(worker) == square)
    }

    /// The squares with neither a worker nor a dome.
    #[inline]
    pub fn free(&self) -> Squares {
        self.workers
            .iter()
            .fold(Squares::ALL - self.at_least(DOME), |free, square| free - square.alone())
    }

    /// Where `worker` may step.
    #[inline]
    pub fn steps(&self, worker: Worker) -> Squares {
        let from = self.square(worker);
        (from.neighbours() & self.free()) - self.at_least(self.height(from) + 2)
    }

    /// Where `worker` may build from where it stands.
    #[inline]
    pub fn sites(&self, worker: Worker) -> Squares {
        self.square(worker).neighbours() & self.free()
    }

    /// The squares on level 3 that `color` may step to, and so win.
    #[inline]
    pub fn winning_steps(&self, color: Color) -> Squares {
        let [first, second] = color.workers().map(|worker| self.square(worker).alone());
        (((first | second) & self.at_least(TOP - 1)).spread() & self.at_least(TOP)) & self.free()
    }

    /// Whether `color` has a play. A worker that can step can always build where it stood.
    #[inline]
    pub fn can_play(&self, color: Color) -> bool {
        color.workers().into_iter().any(|worker| !self.steps(worker).is_empty())
    }

    /// The board after half a play, unchecked: `to` should be one of [`Self::steps`].
    #[inline]
    #[must_use]
    pub fn stepped(mut self, worker: Worker, to: Square) -> Self {
        self.workers[worker as usize] = to;
        self
    }

    /// The board after the other half, unchecked: `site` should be one of [`Self::sites`].
    #[inline]
    #[must_use]
    pub fn built(self, site: Square) -> Self {
        let ([one, two, three, dome], site) = (self.storeys, site.alone());
        Self {
            storeys: [one | site, two | (one & site), three | (two & site), dome | (three & site)],
            ..self
        }
    }

    /// Every legal play: by worker, then step, then build, each clockwise from north.
    pub fn plays(&self, color: Color) -> impl Iterator<Item = Play> + use<> {
        let ways = |from: Square, allowed: Squares| {
            let onward = move |direction| {
                Some((direction, from.toward(direction).filter(|&to| allowed.contains(to))?))
            };
            Direction::ALL.into_iter().filter_map(onward)
        };
        let board = *self;
        color.workers().into_iter().flat_map(move |worker| {
            ways(board.square(worker), board.steps(worker)).flat_map(move |(step, to)| {
                let wins = board.height(to) == TOP;
                let sites =
                    if wins { Squares::NONE } else { board.stepped(worker, to).sites(worker) };
                let builds =
                    ways(to, sites).map(|(build, _)| Some(build)).chain(wins.then_some(None));
                builds.map(move |build| Play { worker, step, build })
            })
        })
    }

    /// The number of sequences of exactly `depth` plays. Nothing follows a win.
    pub fn perft(&self, color: Color, depth: u32) -> u64 {
        let Some(below) = depth.checked_sub(1) else { return 1 };
        let count = |worker, to| {
            let stepped = self.stepped(worker, to);
            match (self.at_least(TOP).contains(to), below) {
                (true, _) => u64::from(below == 0),
                (false, 0) => u64::from(stepped.sites(worker).len()),
                _ => stepped
                    .sites(worker)
                    .iter()
                    .map(|site| stepped.built(site).perft(color.opponent(), below))
                    .sum(),
            }
        };
        color
            .workers()
            .into_iter()
            .flat_map(|worker| self.steps(worker).iter().map(move |to| count(worker, to)))
            .sum()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("    0     1     2     3     4")?;
        for row in 0..5 {
            let cell = |square| {
                let worker = self
                    .worker_on(square)
                    .map_or("", |worker| ["B1", "B2", "W1", "W2"][worker as usize]);
                format!("{} {worker:<4}", self.height(square))
            };
            let cells: String = (0..5).map(|column| cell(Square(5 * row + column))).collect();
            write!(f, "\n{row} | {}", cells.trim_end())?;
        }
        Ok(())
    }
}
