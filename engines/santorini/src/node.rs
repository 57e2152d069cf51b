//! Santorini as the shared search and its network see it.

use rand::seq::IndexedRandom;
use turnwire_core::seeded;
use turnwire_santorini::{Board, Color, Play, Square, Squares, Worker};
use turnwire_search::{Kind, Node, Pruning, Reduction, Step, Tuning, fingerprint};

/// A board, and who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchNode {
    pub(crate) board: Board,
    pub(crate) color: Color,
}

/// A play is the squares that the worker leaves, steps to and builds on, in five bits each.
#[inline(always)]
fn encode(from: Square, to: Square, site: Square) -> Step {
    (from.index() << 10 | to.index() << 5 | site.index()) as Step
}

#[inline(always)]
fn indices(step: Step) -> [usize; 3] {
    let step = usize::from(step);
    [step >> 10, step >> 5 & 31, step & 31]
}

impl SearchNode {
    /// The board once blue's workers and then white's are on `squares`.
    pub(crate) fn placed(squares: impl IntoIterator<Item = Square>) -> Self {
        let placed = Worker::ALL.into_iter().zip(squares);
        let board = placed.fold(Board::CORNERS, |board, (worker, to)| board.stepped(worker, to));
        Self { board, color: Color::Blue }
    }

    /// The worker that a code moves, where to, and where it builds.
    #[inline(always)]
    fn decode(&self, step: Step) -> Option<(Worker, Square, Square)> {
        let ([from, to, site], [first, second]) = (indices(step), self.color.workers());
        let worker = if self.board.square(first).index() == from { first } else { second };
        Some((worker, Square::from_index(to)?, Square::from_index(site)?))
    }

    #[inline(always)]
    fn workers(&self, color: Color) -> Squares {
        let [first, second] = color.workers();
        self.board.square(first).alone() | self.board.square(second).alone()
    }

    /// The squares of exactly this height.
    #[inline(always)]
    fn level(&self, height: u8) -> Squares {
        self.board.at_least(height) - self.board.at_least(height + 1)
    }

    /// Where a side's workers can step.
    #[inline(always)]
    fn steps(&self, workers: Squares) -> Squares {
        let climbers = workers & self.board.at_least(1);
        ((workers.spread() - self.board.at_least(2)) | (climbers.spread() - self.board.at_least(3)))
            & self.board.free()
    }

    /// A side's planes: its workers by level, where they can step, and what is too high for them.
    #[inline(always)]
    fn planes(&self, color: Color) -> [u64; 4] {
        let workers = self.workers(color);
        let (steps, near) = (self.steps(workers), workers.spread() & self.board.free());
        [
            pair(workers & self.level(0), workers & self.level(1)),
            pair(workers & self.level(2), steps & self.level(0)),
            pair(steps & self.level(1), steps & self.level(2)),
            pair((near - steps) & self.level(2), near & self.level(3)),
        ]
    }
}

#[inline(always)]
fn pair(low: Squares, high: Squares) -> u64 {
    u64::from(low.bits()) | u64::from(high.bits()) << 32
}

impl Node for SearchNode {
    type Inputs = [u64; 10];
    type Move = Play;

    const TUNING: Tuning = Tuning {
        surplus_per_ply: 150,
        pruning: Pruning { moves: 10, moves_per_depth: 5, futility_per_ply: 400, futile_moves: 4 },
        reduction: Reduction { percent: 45, bias: 25, history_per_ply: 4096 },
        noisy_plies: 3,
        contempt: 0,
    };
    const WIDTH: usize = 5;
    const PLANE: usize = 32;
    const HEADS: usize = 1;
    const REPEATS: bool = false;

    /// Workers anywhere, but more often where there is room, as good players place them.
    fn opening(seed: u64) -> Self {
        let squares: Vec<Square> = Squares::ALL.iter().collect();
        let room = |square: &Square| square.neighbours().len().pow(2);
        let placed = squares.sample_weighted(&mut seeded(seed), 4, room).expect("room is positive");
        Self::placed(placed.copied())
    }

    fn choices(&self) -> Vec<(Play, Option<Self>)> {
        let after = |play: Play| {
            let board = self.board.play(self.color, play).ok().filter(|_| play.build.is_some())?;
            Some(Self { board, color: self.color.opponent() })
        };
        self.board.plays(self.color).map(|play| (play, after(play))).collect()
    }

    #[inline(always)]
    fn side(&self) -> usize {
        self.color as usize
    }

    /// The same for either order of a side's workers.
    #[inline(always)]
    fn key(&self) -> u64 {
        let (board, us) = (&self.board, self.color);
        fingerprint([
            pair(board.at_least(1) - board.at_least(3), board.at_least(2) - board.at_least(4)),
            pair(board.at_least(4), self.workers(us)) | (us as u64) << 63,
            self.workers(us.opponent()).bits().into(),
        ])
    }

    #[inline(always)]
    fn wins_at_once(&self) -> bool {
        !((self.workers(self.color) & self.board.at_least(2)).spread() & self.level(3)).is_empty()
    }

    #[inline(always)]
    fn is_stuck(&self) -> bool {
        self.steps(self.workers(self.color)).is_empty()
    }

    /// A noisy play threatens to win. Only a dome stops a worker that is about to win.
    #[inline(always)]
    fn moves(&self, kind: Kind, mut add: impl FnMut(Step)) {
        let (board, ours) = (&self.board, self.workers(self.color));
        let (second, third) = (self.level(2), self.level(3));
        if kind == Kind::Noisy && ((ours | self.steps(ours)) & second).is_empty() {
            return;
        }
        let watched = (self.workers(self.color.opponent()) & second).spread();
        let useful = match (watched & third).len() {
            0 => Squares::ALL - (watched & second),
            1 => watched & third,
            _ => return,
        };
        for worker in self.color.workers() {
            let from = board.square(worker);
            for to in board.steps(worker).iter() {
                let reach = (((ours - from.alone()) | to.alone()) & second).spread();
                let threatening = match (reach & third).len() {
                    0 => reach & second,
                    1 => Squares::ALL - (reach & third),
                    _ => Squares::ALL,
                };
                let sites = to.neighbours() & (board.free() | from.alone()) & useful;
                let sites = match kind {
                    Kind::Noisy => sites & threatening,
                    Kind::Quiet => sites - threatening,
                    Kind::Defences => sites,
                };
                for site in sites.iter() {
                    add(encode(from, to, site));
                }
            }
        }
    }

    #[inline(always)]
    fn allows(&self, step: Step) -> bool {
        self.decode(step).is_some_and(|(worker, to, site)| {
            self.board.square(worker).index() == indices(step)[0]
                && self.board.steps(worker).contains(to)
                && self.board.stepped(worker, to).sites(worker).contains(site)
        })
    }

    /// The step, the build, and the heights of both beside what the opponent can reach.
    #[inline(always)]
    fn motifs(&self) -> impl Fn(Step) -> [usize; 3] {
        let (board, theirs) = (&self.board, self.workers(self.color.opponent()));
        let odd = pair(self.level(1) | self.level(3), board.at_least(2));
        let near = pair(theirs.spread(), (theirs & board.at_least(1)).spread());
        #[inline(always)]
        move |step| {
            let two_bits = |pair: u64, square: usize| {
                let both = pair >> (square % 32);
                (both & 1 | both >> 31 & 2) as usize
            };
            let [from, to, site] = indices(step);
            let climb = two_bits(odd, from) << 2 | two_bits(odd, to);
            let height = two_bits(odd, site);
            [
                usize::from(step >> 5) << 2 | climb & 3,
                1 << 12 | usize::from(step & 1023) << 2 | height,
                2 << 12 | climb << 6 | height << 4 | two_bits(near, site) << 2 | two_bits(near, to),
            ]
        }
    }

    #[inline(always)]
    fn after(&self, step: Step) -> Self {
        let board = self
            .decode(step)
            .map_or(self.board, |(worker, to, site)| self.board.stepped(worker, to).built(site));
        Self { board, color: self.color.opponent() }
    }

    #[inline(always)]
    fn passed(&self) -> Self {
        Self { color: self.color.opponent(), ..*self }
    }

    #[inline(always)]
    fn inputs(&self) -> [u64; 10] {
        let [a, b, c, d] = self.planes(self.color);
        let [e, f, g, h] = self.planes(self.color.opponent());
        let storeys = |low| pair(self.board.at_least(low), self.board.at_least(low + 1));
        [storeys(1), storeys(3), a, b, c, d, e, f, g, h]
    }
}
