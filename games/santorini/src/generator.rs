//! Lists and counts the legal plays on a board.

use std::sync::LazyLock;

use crate::board::WINNING_HEIGHT;
use crate::{Board, Color, Direction, Play, Square, Squares, Worker};

/// For each square, the bit of its neighbour in each direction, or 0 past the edge.
static NEIGHBOUR_BITS: LazyLock<[[u32; 8]; 25]> = LazyLock::new(|| {
    let bit = |neighbour: Option<Square>| neighbour.map_or(0, |square| square.alone().bits());
    std::array::from_fn(|index| Direction::ALL.map(|way| bit(Square(index as u8).toward(way))))
});

impl Board {
    /// Every legal play: by worker, then step, then build, each clockwise from north.
    #[inline]
    pub fn plays(&self, color: Color) -> impl Iterator<Item = Play> + use<> {
        let board = *self;
        color.workers().into_iter().flat_map(move |worker| board.plays_of(worker))
    }

    #[inline]
    fn plays_of(self, worker: Worker) -> impl Iterator<Item = Play> {
        let steps = neighbours_among(self.square(worker), self.steps(worker));
        steps.flat_map(move |(step, to)| {
            self.builds_after_step(worker, to).map(move |build| Play { worker, step, build })
        })
    }

    /// The builds that may follow a step to `to`. After a winning step, the only one is `None`.
    #[inline]
    fn builds_after_step(
        self,
        worker: Worker,
        to: Square,
    ) -> impl Iterator<Item = Option<Direction>> {
        let wins = self.height(to) == WINNING_HEIGHT;
        let sites = if wins { Squares::NONE } else { self.stepped(worker, to).sites(worker) };

        let builds = neighbours_among(to, sites).map(|(direction, _)| Some(direction));
        let no_build = wins.then_some(None);
        builds.chain(no_build)
    }

    /// The number of sequences of exactly `depth` plays. Nothing follows a win.
    pub fn perft(&self, color: Color, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }

        let mut count = 0;
        for worker in color.workers() {
            for to in self.steps(worker).iter() {
                if self.at_least(WINNING_HEIGHT).contains(to) {
                    // A win counts only as the last play of a sequence.
                    count += u64::from(depth == 1);
                    continue;
                }

                let stepped = self.stepped(worker, to);
                let sites = stepped.sites(worker);
                if depth == 1 {
                    // The last plays need only be counted, not made.
                    count += u64::from(sites.len());
                    continue;
                }
                for site in sites.iter() {
                    count += stepped.built(site).perft(color.opponent(), depth - 1);
                }
            }
        }
        count
    }
}

/// Each neighbour of `from` that is in `allowed`, with its direction, clockwise from north.
#[inline]
fn neighbours_among(from: Square, allowed: Squares) -> impl Iterator<Item = (Direction, Square)> {
    // Which neighbours are allowed is hard for a processor to predict, so this finds them with no
    // branch. Bit n stands for direction n.
    let neighbours = &NEIGHBOUR_BITS[from.index()];
    let mut directions = 0_u8;
    for (index, neighbour) in neighbours.iter().enumerate() {
        directions |= u8::from(neighbour & allowed.bits() != 0) << index;
    }

    std::iter::from_fn(move || {
        let index = directions.trailing_zeros() as usize;
        let direction = *Direction::ALL.get(index)?;
        directions &= directions - 1;
        Some((direction, Square(neighbours[index].trailing_zeros() as u8)))
    })
}
