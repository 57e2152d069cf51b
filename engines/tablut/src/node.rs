//! Tablut as the shared search and its network see it.
//!
//! A `u128` here is a bitboard: a set of squares, with one bit for each [`Square::index`].

use rand::RngExt;
use rand::seq::IteratorRandom;
use turnwire_core::{Game, Random, seeded};
use turnwire_search::{
    LegalMove, MoveKind, Node, PackedMove, Pruning, Reduction, Tuning, hash_words,
};
use turnwire_tablut::bits::{CAMPS, EDGE, each_way, reach, squares};
use turnwire_tablut::{Board, Move, Position, Side, Situation, Square, Tablut};

const WIDTH: usize = 9;
const SQUARE_COUNT: usize = WIDTH * WIDTH;
/// The index of the middle square.
const THRONE_INDEX: u32 = 40;

/// The most soldiers that black starts without, in self-play.
const MAX_HANDICAP: usize = 4;

/// For each square, the squares within two rows and two columns of it.
static NEIGHBOURHOODS: [u128; SQUARE_COUNT] = {
    let mut table = [0; SQUARE_COUNT];
    // A constant cannot be computed with `for`.
    let mut centre = 0;
    while centre < SQUARE_COUNT {
        let mut square = 0;
        while square < SQUARE_COUNT {
            let rows_apart = (centre / WIDTH).abs_diff(square / WIDTH);
            let columns_apart = (centre % WIDTH).abs_diff(square % WIDTH);
            if rows_apart <= 2 && columns_apart <= 2 {
                table[centre] |= 1 << square;
            }
            square += 1;
        }
        centre += 1;
    }
    table
};

/// A position to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchNode(pub Position);

/// The positions of `situation`'s game that it would be a draw to repeat.
pub(crate) fn seen_nodes(situation: &Situation) -> Vec<SearchNode> {
    situation.seen().iter().copied().map(SearchNode).collect()
}

/// A packed move has the index of its first square in the high byte, and of its last in the low.
#[inline(always)]
fn pack(from: Square, to: Square) -> PackedMove {
    (from.index() << 8 | to.index()) as PackedMove
}

#[inline(always)]
fn unpack(packed: PackedMove) -> Option<Move> {
    let [from, to] = packed.to_be_bytes();
    Some(Move { from: Square::from_index(from.into())?, to: Square::from_index(to.into())? })
}

/// The squares on which a move must end in order to be of some [`MoveKind`].
struct Targets {
    for_soldiers: u128,
    for_king: u128,
}

impl SearchNode {
    /// The opening position, without `handicap` of black's soldiers.
    pub fn with_handicap(handicap: usize, random: &mut Random) -> Self {
        let full = Board::OPENING;
        let removed = squares(full.soldiers(Side::Black)).sample(random, handicap);
        let kept = squares(full.occupied()).filter(|square| !removed.contains(square));
        let board = Board::new(kept.map(|square| (square, full.pawn(square))));
        Self(Position { board: board.unwrap_or(full), side: Side::White })
    }

    #[inline(always)]
    fn targets(&self, kind: MoveKind) -> Targets {
        let Position { board, side } = &self.0;
        let captures = self.0.capturing_squares();
        let noisy_for_king =
            if *side == Side::White { captures | squares_with_an_escape(board) } else { 0 };

        match (kind, side) {
            (MoveKind::Noisy, _) => Targets { for_soldiers: captures, for_king: noisy_for_king },
            (MoveKind::Quiet, _) => Targets { for_soldiers: !captures, for_king: !noisy_for_king },
            (MoveKind::Defences, Side::Black) => {
                Targets { for_soldiers: escape_lines(board), for_king: 0 }
            }
            (MoveKind::Defences, Side::White) => {
                // A soldier can capture an attacker, occupy the square from which the king would be
                // taken, or block a line to that square. The king may move anywhere.
                let attack_squares = self.0.regicide_squares();
                let attack_lines = reach(attack_squares, board.occupied());
                Targets {
                    for_soldiers: captures | attack_squares | attack_lines,
                    for_king: u128::MAX,
                }
            }
        }
    }
}

impl Node for SearchNode {
    type Inputs = [u64; 12];
    type Move = Move;

    const GAME: &str = Tablut::NAME;
    const TUNING: Tuning = Tuning {
        reverse_futility_margin: 120,
        pruning: Pruning {
            base_moves: 10,
            moves_per_depth_squared: 5,
            futility_margin: 300,
            moves_when_futile: 4,
        },
        reduction: Reduction { percent: 45, bias: 0, history_per_ply: 8192 },
        quiescence_plies: 3,
        // A draw is worth about one chance in three, so the engine plays on in a level position.
        contempt: 180,
    };
    const BOARD_WIDTH: usize = WIDTH;
    const PLANE_BITS: usize = 128;
    const HEADS: usize = 2;
    const CAN_REPEAT: bool = true;

    /// Black starts without a few random soldiers. Between equal players black nearly always wins,
    /// and the network learns nothing from a result that is certain.
    fn opening(seed: u64) -> Self {
        let mut random = seeded(seed);
        let handicap = random.random_range(0..=MAX_HANDICAP);
        Self::with_handicap(handicap, &mut random)
    }

    fn legal_moves(&self) -> Vec<LegalMove<Self>> {
        let with_child = |action| {
            let (next, wins) = self.0.after(action);
            let child = if wins { None } else { Some(Self(next)) };
            LegalMove { action, child }
        };
        self.0.moves().map(with_child).collect()
    }

    #[inline(always)]
    fn side(&self) -> usize {
        self.0.side as usize
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        let Position { board, side } = &self.0;
        let white = board.soldiers(Side::White);
        let black = board.soldiers(Side::Black);
        // Each bitboard has 17 bits beyond its first word. They share a third word with the rest.
        let third_word = (white >> 64) as u64
            | ((black >> 64) as u64) << 20
            | (board.king().index() as u64) << 40
            | (*side as u64) << 50;
        hash_words([white as u64, black as u64, third_word])
    }

    #[inline(always)]
    fn wins_at_once(&self) -> bool {
        let board = &self.0.board;
        match self.0.side {
            Side::White => reach(board.king().bit(), board.occupied()) & EDGE != 0,
            Side::Black => {
                // There is seldom such a square, and then the slower `reach` is not needed.
                let attack_squares = self.0.regicide_squares() & !board.occupied();
                attack_squares != 0
                    && attack_squares & reach(board.soldiers(Side::Black), board.occupied()) != 0
            }
        }
    }

    #[inline(always)]
    fn is_stuck(&self) -> bool {
        reach(self.0.board.pieces(self.0.side), self.0.board.occupied()) == 0
    }

    /// A noisy move captures a soldier, or brings the king to a square with an open line.
    #[inline(always)]
    fn generate_moves(&self, kind: MoveKind, mut add: impl FnMut(PackedMove)) {
        let Position { board, side } = &self.0;
        let occupied = board.occupied();
        let Targets { for_soldiers, for_king } = self.targets(kind);

        let mut soldiers = board.soldiers(*side);
        if kind != MoveKind::Quiet {
            // There are few targets, so it is faster to look back from them than to try each piece.
            let reachable = for_soldiers & reach(soldiers, occupied);
            soldiers =
                if reachable == 0 { 0 } else { soldiers & possible_origins(reachable, occupied) };
        }
        let own_king = board.pieces(*side) & board.king().bit();

        for from in squares(soldiers | own_king) {
            let targets = if from == board.king() { for_king } else { for_soldiers };
            for to in squares(reach(from.bit(), occupied) & targets) {
                add(pack(from, to));
            }
        }
    }

    #[inline(always)]
    fn is_legal(&self, packed: PackedMove) -> bool {
        let Some(Move { from, to }) = unpack(packed) else { return false };
        let piece = self.0.board.pieces(self.0.side) & from.bit();
        piece != 0 && reach(piece, self.0.board.occupied()) & to.bit() != 0
    }

    /// The keys describe the move's two squares, its last square with the king's, and its first
    /// square with its category.
    #[inline(always)]
    fn history_keys(&self) -> impl Fn(PackedMove) -> [usize; 3] {
        // Each key has its own range of the table. The first range starts at 0.
        const KING_KEYS: usize = SQUARE_COUNT * SQUARE_COUNT;
        const CATEGORY_KEYS: usize = 2 * SQUARE_COUNT * SQUARE_COUNT;

        let king = self.0.board.king().index();
        let captures = self.0.capturing_squares();

        #[inline(always)]
        move |packed| {
            let from = usize::from(packed >> 8);
            // Seven bits are enough, and they keep the shift below within a `u128`.
            let to = usize::from(packed & 0x7f);
            // The category is 1 for a move of the king, plus 2 for a capture.
            let category = usize::from(from == king) + 2 * ((captures >> to) & 1) as usize;
            [
                SQUARE_COUNT * from + to,
                KING_KEYS + SQUARE_COUNT * king + to,
                CATEGORY_KEYS + SQUARE_COUNT * category + from,
            ]
        }
    }

    #[inline(always)]
    fn after(&self, packed: PackedMove) -> Self {
        let Some(action) = unpack(packed) else { return self.after_null_move() };
        let (next, _wins) = self.0.after(action);
        Self(next)
    }

    #[inline(always)]
    fn after_null_move(&self) -> Self {
        Self(Position { side: self.0.side.opponent(), ..self.0 })
    }

    /// Six planes: the three kinds of piece, each side's soldiers near the king, and his routes.
    #[inline(always)]
    fn inputs(&self) -> [u64; 12] {
        let board = &self.0.board;
        let king = board.king();
        let white = board.soldiers(Side::White);
        let black = board.soldiers(Side::Black);

        let in_one_move = reach(king.bit(), white | black);
        let edge_in_two_moves = reach(in_one_move, white | black) & EDGE;
        let planes = [
            white,
            black,
            king.bit(),
            relative_to_king(king, white),
            relative_to_king(king, black),
            in_one_move | edge_in_two_moves,
        ];
        // Each plane becomes two words, the low one first.
        std::array::from_fn(|word| (planes[word / 2] >> (word % 2 * 64)) as u64)
    }
}

/// The squares on the king's open lines to the edge.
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

/// The squares from which the king would have an open line to the edge.
#[inline(always)]
fn squares_with_an_escape(board: &Board) -> u128 {
    let soldiers = board.occupied() & !board.king().bit();
    let free_edge = EDGE & !CAMPS & !soldiers;
    reach(free_edge, soldiers)
}

/// A set that includes every piece that can move to one of `targets`.
///
/// It has the first obstacle on each line from a target. It also has the camps, since a piece can
/// leave a camp along a line on which none can enter.
#[inline(always)]
fn possible_origins(targets: u128, occupied: u128) -> u128 {
    let line_ends = each_way(
        #[inline(always)]
        |direction| direction.step(targets | direction.slide(targets, occupied)),
    );
    line_ends | CAMPS
}

/// The `pieces` that are near the king, shifted together so that he would be on the throne. The
/// network can then learn a pattern around him once for all his squares.
#[inline(always)]
fn relative_to_king(king: Square, pieces: u128) -> u128 {
    // A rotation shifts in either direction without a branch.
    let distance = (u128::BITS + THRONE_INDEX - king.index() as u32) % u128::BITS;
    (pieces & NEIGHBOURHOODS[king.index()]).rotate_left(distance)
}
