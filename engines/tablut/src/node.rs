//! Tablut as the shared search and its network see it.

use rand::RngExt;
use rand::seq::IteratorRandom;
use turnwire_core::seeded;
use turnwire_search::{Kind, Node, Pruning, Reduction, Step, Tuning, fingerprint};
use turnwire_tablut::bits::{CAMPS, EDGE, each_way, reach, squares};
use turnwire_tablut::{Board, Move, Position, Side, Situation, Square};

/// The most soldiers that black starts without, in self-play.
const LONGEST_ODDS: usize = 4;

/// For each square, those within two rows and two columns of it.
static SURROUNDINGS: [u128; 81] = {
    let (mut table, mut pair) = ([0; 81], 0_usize);
    while pair < 81 * 81 {
        let (centre, square) = (pair / 81, pair % 81);
        if (centre / 9).abs_diff(square / 9) <= 2 && (centre % 9).abs_diff(square % 9) <= 2 {
            table[centre] |= 1 << square;
        }
        pair += 1;
    }
    table
};

/// A position to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchNode(pub(crate) Position);

impl SearchNode {
    /// A situation's position, and those that would be a draw.
    pub(crate) fn with_seen(situation: &Situation) -> (Self, Vec<Self>) {
        (Self(*situation.position()), situation.seen().iter().copied().map(Self).collect())
    }
}

/// A move is the square that it leaves and the one that it ends on, in a byte each.
#[inline(always)]
fn decode(step: Step) -> Option<Move> {
    let [from, to] = step.to_be_bytes();
    Some(Move { from: Square::from_index(from.into())?, to: Square::from_index(to.into())? })
}

/// The squares of the king's open lines to the edge.
#[inline(always)]
fn escape_lines(board: &Board) -> u128 {
    each_way(
        #[inline(always)]
        |direction| {
            let line = direction.slide(board.king().bit(), board.occupied());
            if line & EDGE == 0 { 0 } else { line }
        },
    )
}

/// The squares from which the king would have an open line.
#[inline(always)]
fn gateways(board: &Board) -> u128 {
    let others = board.occupied() & !board.king().bit();
    reach(EDGE & !CAMPS & !others, others)
}

/// `pieces` near the king, moved so that he would be on the throne.
#[inline(always)]
fn around(king: Square, pieces: u128) -> u128 {
    (pieces & SURROUNDINGS[king.index()]).rotate_left((128 + 40 - king.index() as u32) % 128)
}

impl Node for SearchNode {
    type Inputs = [u64; 12];
    type Move = Move;

    const TUNING: Tuning = Tuning {
        surplus_per_ply: 120,
        pruning: Pruning { moves: 10, moves_per_depth: 5, futility_per_ply: 300, futile_moves: 4 },
        reduction: Reduction { percent: 45, bias: 0, history_per_ply: 8192 },
        noisy_plies: 3,
        // About one chance in three: it plays on in any position that is nearly level.
        contempt: 180,
    };
    const WIDTH: usize = 9;
    const PLANE: usize = 128;
    const HEADS: usize = 2;
    const REPEATS: bool = true;

    /// Between equals black nearly always wins, and a sure result teaches nothing. So it gives odds.
    fn opening(seed: u64) -> Self {
        let (mut random, full) = (seeded(seed), Board::OPENING);
        let odds = random.random_range(0..=LONGEST_ODDS);
        let absent = squares(full.soldiers(Side::Black)).sample(&mut random, odds);
        let present = squares(full.occupied()).filter(|square| !absent.contains(square));
        let board = Board::new(present.map(|square| (square, full.pawn(square))));
        Self(Position { board: board.unwrap_or(full), side: Side::White })
    }

    fn choices(&self) -> Vec<(Move, Option<Self>)> {
        let after = |(next, wins): (Position, bool)| (!wins).then_some(Self(next));
        self.0.moves().map(|step| (step, after(self.0.after(step)))).collect()
    }

    #[inline(always)]
    fn side(&self) -> usize {
        self.0.side as usize
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        let Position { board, side } = &self.0;
        let (white, black) = (board.soldiers(Side::White), board.soldiers(Side::Black));
        let rest = (white >> 64) as u64
            | ((black >> 64) as u64) << 20
            | (board.king().index() as u64) << 40
            | (*side as u64) << 50;
        fingerprint([white as u64, black as u64, rest])
    }

    #[inline(always)]
    fn wins_at_once(&self) -> bool {
        let board = &self.0.board;
        match self.0.side {
            Side::White => reach(board.king().bit(), board.occupied()) & EDGE != 0,
            Side::Black => {
                let squares = self.0.regicide_squares() & !board.occupied();
                squares != 0 && squares & reach(board.soldiers(Side::Black), board.occupied()) != 0
            }
        }
    }

    #[inline(always)]
    fn is_stuck(&self) -> bool {
        reach(self.0.board.pieces(self.0.side), self.0.board.occupied()) == 0
    }

    /// A noisy move takes a soldier, or gives the king an open line from where he arrives.
    #[inline(always)]
    fn moves(&self, kind: Kind, mut add: impl FnMut(Step)) {
        let Position { board, side } = &self.0;
        let (occupied, captures) = (board.occupied(), self.0.capturing_squares());
        let noisy_for_king = if *side == Side::White { captures | gateways(board) } else { 0 };
        let (for_soldiers, for_king) = match (kind, side) {
            (Kind::Noisy, _) => (captures, noisy_for_king),
            (Kind::Quiet, _) => (!captures, !noisy_for_king),
            (Kind::Defences, Side::Black) => (escape_lines(board), 0),
            (Kind::Defences, Side::White) => {
                let fatal = self.0.regicide_squares();
                (captures | fatal | reach(fatal, occupied), u128::MAX)
            }
        };
        let mut movers = board.soldiers(*side);
        if kind != Kind::Quiet {
            // Few pieces reach the few targets, and a look back from those finds them.
            let targets = for_soldiers & reach(movers, occupied);
            movers = if targets == 0 { 0 } else { movers & sources(targets, occupied) };
        }
        for from in squares(movers | board.pieces(*side) & board.king().bit()) {
            let targets = if from == board.king() { for_king } else { for_soldiers };
            for to in squares(reach(from.bit(), occupied) & targets) {
                add((from.index() << 8 | to.index()) as Step);
            }
        }
    }

    #[inline(always)]
    fn allows(&self, step: Step) -> bool {
        let Some(Move { from, to }) = decode(step) else { return false };
        let mover = self.0.board.pieces(self.0.side) & from.bit();
        mover != 0 && reach(mover, self.0.board.occupied()) & to.bit() != 0
    }

    /// The move, where it ends beside where the king is, and what kind of move it is.
    #[inline(always)]
    fn motifs(&self) -> impl Fn(Step) -> [usize; 3] {
        let (king, captures) = (self.0.board.king().index(), self.0.capturing_squares());
        #[inline(always)]
        move |step| {
            let (from, to) = (usize::from(step >> 8), usize::from(step & 127));
            let kind = usize::from(from == king) + 2 * (captures >> to & 1) as usize;
            [81 * from + to, 81 * (81 + king) + to, 81 * (2 * 81 + kind) + from]
        }
    }

    #[inline(always)]
    fn after(&self, step: Step) -> Self {
        match decode(step) {
            Some(step) => Self(self.0.after(step).0),
            None => self.passed(),
        }
    }

    #[inline(always)]
    fn passed(&self) -> Self {
        Self(Position { side: self.0.side.opponent(), ..self.0 })
    }

    /// The pieces, the king's surroundings, where he can go, and the edge that is two moves away.
    #[inline(always)]
    fn inputs(&self) -> [u64; 12] {
        let (board, king) = (&self.0.board, self.0.board.king());
        let (white, black) = (board.soldiers(Side::White), board.soldiers(Side::Black));
        let near = reach(king.bit(), white | black);
        let routes = near | reach(near, white | black) & EDGE;
        let planes = [white, black, king.bit(), around(king, white), around(king, black), routes];
        std::array::from_fn(|word| (planes[word / 2] >> (word % 2 * 64)) as u64)
    }
}

/// At least the pieces that can move to one of `targets`: the first on each line from them.
#[inline(always)]
fn sources(targets: u128, occupied: u128) -> u128 {
    CAMPS
        | each_way(
            #[inline(always)]
            |direction| direction.step(targets | direction.slide(targets, occupied)),
        )
}
