//! Santorini as the shared search sees it.

use turnwire_santorini::{Board, Color, Play, Square, Squares, Worker};
use turnwire_search::{Moves, Node, Score, fingerprint};

/// What a worker is worth on each level.
const LEVEL: [Score; 4] = [0, 140, 400, 400];
/// What each square that it can step to is worth, by that square's level.
const STEP: [Score; 4] = [4, 12, 35, 150];
/// Each neighbour that its square has: three in a corner, and eight in the middle.
const ROOM: Score = 6;
/// Standing beside an opponent that is off the ground, where it can be blocked.
const MARKING: Score = 25;
const CLIMB_ORDER: Score = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub board: Board,
    pub color: Color,
}

/// A play that does not win, by its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    worker: Worker,
    to: Square,
    site: Square,
}

impl Step {
    pub fn play(self, board: &Board) -> Option<Play> {
        let step = board.square(self.worker).direction_to(self.to)?;
        Some(Play { worker: self.worker, step, build: self.to.direction_to(self.site) })
    }
}

impl Node for Position {
    type Move = Step;
    const CODES: usize = 2 << 10;

    fn code(step: Step) -> u16 {
        ((step.worker as usize % 2) << 10 | step.to.index() << 5 | step.site.index()) as u16
    }

    fn key(&self) -> u64 {
        let pair = |low: u8| {
            u64::from(self.board.at_least(low).bits()) << 32
                | u64::from(self.board.at_least(low + 1).bits())
        };
        let workers = Worker::ALL.iter().fold(self.color as u64, |key, &worker| {
            key << 8 | self.board.square(worker).index() as u64
        });
        fingerprint([pair(1), pair(3), workers])
    }

    fn wins_at_once(&self) -> bool {
        !self.board.winning_steps(self.color).is_empty()
    }

    fn is_threatened(&self) -> bool {
        !self.board.winning_steps(self.color.opponent()).is_empty()
    }

    fn moves(&self, threatened: bool, moves: &mut Moves<Self>) {
        let board = &self.board;
        // Only a dome stops a worker that is about to win.
        let useful =
            if threatened { board.winning_steps(self.color.opponent()) } else { Squares::ALL };
        for worker in self.color.workers() {
            let level = Score::from(board.height(board.square(worker)));
            for to in board.steps(worker).iter() {
                let worth = CLIMB_ORDER * (Score::from(board.height(to)) - level);
                let sites = board.stepped(worker, to).sites(worker) & useful;
                moves.extend(sites.iter().map(|site| (Step { worker, to, site }, worth)));
            }
        }
    }

    fn after(&self, step: Step) -> Self {
        Self {
            board: self.board.stepped(step.worker, step.to).built(step.site),
            color: self.color.opponent(),
        }
    }

    fn evaluate(&self) -> Score {
        evaluate(&self.board, self.color)
    }
}

/// How much better `us` stands than the opponent.
pub(crate) fn evaluate(board: &Board, us: Color) -> Score {
    let standing = |color: Color| -> Score {
        let rivals = color
            .opponent()
            .workers()
            .iter()
            .fold(Squares::NONE, |all, &worker| all | board.square(worker).alone());
        let worth = |worker| {
            let (square, steps) = (board.square(worker), board.steps(worker));
            let onto = |level: u8| {
                ((steps & board.at_least(level)) - board.at_least(level + 1)).len() as Score
                    * STEP[usize::from(level)]
            };
            let marks = (square.neighbours().spread() & rivals & board.at_least(1)).len() as Score;
            LEVEL[usize::from(board.height(square))]
                + (0..4).map(onto).sum::<Score>()
                + ROOM * square.neighbours().len() as Score
                + MARKING * marks
        };
        color.workers().map(worth).iter().sum()
    };
    standing(us) - standing(us.opponent())
}
