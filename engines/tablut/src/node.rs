//! Tablut as the shared search and its network see it.
//!
//! A `u128` here is a bitboard: a set of squares, with one bit for each [`Square::index`].

use rand::RngExt;
use rand::seq::IteratorRandom;
use turnwire_core::{Game, Random, seeded};
use turnwire_search::{
    Architecture, LegalMove, MoveKind, Node, PackedMove, PolicyTuning, Pruning, Reduction, Score,
    TrainingDefaults, Tuning, hash_words,
};
use turnwire_tablut::bits::{CAMPS, EDGE, THRONE, beside, each_way, reach, squares};
use turnwire_tablut::{Board, Move, Pawn, Position, Side, Situation, Square, Tablut};

use crate::threats::threat_inputs;

const WIDTH: usize = 9;
const SQUARE_COUNT: usize = WIDTH * WIDTH;
/// The index of the middle square.
const THRONE_INDEX: u32 = 40;

/// A draw is worth about one chance in three, so the engine plays on in a level position.
const CONTEMPT: Score = 180;

/// How many soldiers black may start without, in self-play. The real opening is listed twice, so
/// that it is drawn twice as often.
const HANDICAPS: [usize; 6] = [0, 0, 1, 2, 3, 4];

/// The king is on the throne, beside it, or elsewhere. The rule for taking him differs in each.
const KING_ZONES: usize = 3;

// The planes of the policy. Each of the first three has one plane for white and one for black.
/// The square that a piece leaves.
const FROM_PLANES: usize = 0;
/// The square that a soldier moves to.
const TO_PLANES: usize = 2;
/// The square that a piece moves to, shifted as in [`relative_to_king`].
const NEAR_KING_PLANES: usize = 4;
/// The square that the king moves to.
const KING_TO_PLANE: usize = 6;
/// In a plane of [`NEAR_KING_PLANES`], this unused bit stands for a square far from the king.
const FAR_FROM_KING: usize = SQUARE_COUNT;
/// This one stands for a capture, wherever it is.
const CAPTURE: usize = SQUARE_COUNT + 1;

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
fn pack_move(from: Square, to: Square) -> PackedMove {
    (from.index() << 8 | to.index()) as PackedMove
}

#[inline(always)]
fn unpack_move(packed: PackedMove) -> Option<Move> {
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
    type Inputs = [u64; 13];
    type Move = Move;

    const ARCHITECTURE: &Architecture = &Architecture {
        game: Tablut::NAME,
        inputs: 8 * size_of::<Self::Inputs>(),
        input_step: |_| 1.0,
        max_value: 1.0,
        heads: KING_ZONES * Side::ALL.len(),
        hidden: 16,
        max_hidden: 8.0,
        outputs: 1,
        policy_keys: (KING_TO_PLANE + 1) * Self::PLANE_BITS,
    };
    const TRAINING: TrainingDefaults =
        TrainingDefaults { games: 120_000, width: 256, nodes: Some(700), learning_rate: 2e-3 };
    const TUNING: Tuning = Tuning {
        reverse_futility_margin: 50,
        pruning: Pruning {
            base_moves: 9,
            moves_per_depth_squared: 1,
            futility_margin: 90,
            moves_when_futile: 3,
        },
        reduction: Reduction { percent: 35, bias: 10, history_per_ply: 8192 },
        policy: Some(PolicyTuning {
            history_weight: 50,
            base_gap: 950,
            gap_per_ply: 250,
            gap_deficit_percent: 55,
        }),
        correction_percent: 0,
        aspiration_margin: 60,
        quiescence_plies: 2,
        caches_quiescence: true,
        contempt: CONTEMPT,
    };
    const TUNING_WITHOUT_POLICY: Tuning = Tuning {
        reverse_futility_margin: 120,
        pruning: Pruning {
            base_moves: 10,
            moves_per_depth_squared: 5,
            futility_margin: 300,
            moves_when_futile: 4,
        },
        reduction: Reduction { percent: 45, bias: 0, history_per_ply: 8192 },
        policy: None,
        correction_percent: 0,
        aspiration_margin: 0,
        quiescence_plies: 3,
        caches_quiescence: false,
        contempt: CONTEMPT,
    };
    const BOARD_WIDTH: usize = WIDTH;
    const PLANE_BITS: usize = 128;
    const INPUT_PLANES: usize = 6;
    const CAN_REPEAT: bool = true;

    /// Black starts without a few random soldiers. Between equal players black nearly always wins,
    /// and the network learns nothing from a result that is certain.
    fn opening(seed: u64) -> Self {
        let mut random = seeded(seed);
        let handicap = HANDICAPS[random.random_range(0..HANDICAPS.len())];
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

    /// Each side's soldiers have 17 bits beyond their own word. Those share the third word with the
    /// king and the side to move, in fields of 20 bits.
    #[inline(always)]
    fn pack(&self) -> [u64; 3] {
        let Position { board, side } = &self.0;
        let white = board.soldiers(Side::White);
        let black = board.soldiers(Side::Black);
        let third_word = (white >> 64) as u64
            | ((black >> 64) as u64) << 20
            | (board.king().index() as u64) << 40
            | (*side as u64) << 60;
        [white as u64, black as u64, third_word]
    }

    fn unpack([white, black, third_word]: [u64; 3]) -> Option<Self> {
        let field = |number: u32| (third_word >> (20 * number)) as usize % (1 << 20);
        let white = squares(u128::from(white) | (field(0) as u128) << 64);
        let black = squares(u128::from(black) | (field(1) as u128) << 64);
        let pieces = (white.map(|square| (square, Pawn::White)))
            .chain(black.map(|square| (square, Pawn::Black)))
            .chain([(Square::from_index(field(2))?, Pawn::King)]);
        Some(Self(Position { board: Board::new(pieces).ok()?, side: *Side::ALL.get(field(3))? }))
    }

    #[inline(always)]
    fn side(&self) -> usize {
        self.0.side as usize
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        hash_words(self.pack())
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
                add(pack_move(from, to));
            }
        }
    }

    #[inline(always)]
    fn is_legal(&self, packed: PackedMove) -> bool {
        let Some(Move { from, to }) = unpack_move(packed) else { return false };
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

    /// The key describes the king's square, the counts of soldiers, and how many are attacking him.
    #[inline(always)]
    fn correction_key(&self) -> u64 {
        let board = &self.0.board;
        let king = board.king().index();
        let black = board.soldiers(Side::Black);
        hash_words([u64::from_le_bytes([
            king as u8,
            self.side() as u8,
            board.soldiers(Side::White).count_ones() as u8,
            black.count_ones() as u8,
            (black & NEIGHBOURHOODS[king]).count_ones() as u8,
            0,
            0,
            0,
        ])])
    }

    #[inline(always)]
    fn after(&self, packed: PackedMove) -> Self {
        let Some(action) = unpack_move(packed) else { return self.after_null_move() };
        let (next, _wins) = self.0.after(action);
        Self(next)
    }

    #[inline(always)]
    fn after_null_move(&self) -> Self {
        Self(Position { side: self.0.side.opponent(), ..self.0 })
    }

    /// Six planes: the three kinds of piece, each side's soldiers near the king, and his routes.
    /// One word for the threats to capture follows them.
    #[inline(always)]
    fn inputs(&self) -> [u64; 13] {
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
        let mut inputs = [0; 13];
        for (words, plane) in inputs.as_chunks_mut().0.iter_mut().zip(planes) {
            *words = [plane as u64, (plane >> 64) as u64];
        }
        inputs[12] = threat_inputs(&self.0, NEIGHBOURHOODS[king.index()], in_one_move);
        inputs
    }

    /// There is a head for each zone of the king and each side to move.
    #[inline(always)]
    fn head(&self) -> usize {
        let king = self.0.board.king().bit();
        let zone = usize::from(king != THRONE) + usize::from(king & (THRONE | beside(THRONE)) == 0);
        Side::ALL.len() * zone + self.side()
    }

    /// The keys are the move's first square, its last square, and its last square as seen from the
    /// king.
    #[inline(always)]
    fn policy_keys(&self) -> impl Fn(PackedMove) -> [usize; 3] {
        let side = self.side();
        let king = self.0.board.king().index();
        let near_king = NEIGHBOURHOODS[king];
        let captures = self.0.capturing_squares();

        #[inline(always)]
        move |packed| {
            let from = usize::from(packed >> 8);
            let to = usize::from(packed & 0x7f);
            let to_plane = if from == king { KING_TO_PLANE } else { TO_PLANES + side };
            let shifted = (to + THRONE_INDEX as usize).wrapping_sub(king);
            let quiet_bit = if (near_king >> to) & 1 == 1 { shifted } else { FAR_FROM_KING };
            let third_bit = if (captures >> to) & 1 == 1 { CAPTURE } else { quiet_bit };
            [
                Self::PLANE_BITS * (FROM_PLANES + side) + from,
                Self::PLANE_BITS * to_plane + to,
                Self::PLANE_BITS * (NEAR_KING_PLANES + side) + third_bit,
            ]
        }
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
