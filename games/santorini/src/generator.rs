//! Lists and counts the legal plays on a board.

use crate::board::WINNING_HEIGHT;
use crate::{Board, Color, Direction, Play, Square, Squares, Worker};

impl Board {
    /// Every legal play: by worker, then step, then build, each clockwise from north.
    pub fn plays(&self, color: Color) -> impl Iterator<Item = Play> + use<> {
        let board = *self;
        color.workers().into_iter().flat_map(move |worker| board.plays_of(worker))
    }

    fn plays_of(self, worker: Worker) -> impl Iterator<Item = Play> {
        let steps = neighbours_among(self.square(worker), self.steps(worker));
        steps.flat_map(move |(step, to)| {
            self.builds_after_step(worker, to).map(move |build| Play { worker, step, build })
        })
    }

    /// The builds that may follow a step to `to`. After a winning step, the only one is `None`.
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
fn neighbours_among(from: Square, allowed: Squares) -> impl Iterator<Item = (Direction, Square)> {
    Direction::ALL.into_iter().filter_map(move |direction| {
        let neighbour = from.toward(direction)?;
        allowed.contains(neighbour).then_some((direction, neighbour))
    })
}
