//! Santorini as the shared search and its network see it.

use rand::seq::IndexedRandom;
use turnwire_core::{Game, seeded};
use turnwire_santorini::{Board, Color, Play, Santorini, Square, Squares, Worker};
use turnwire_search::{
    Architecture, LegalMove, MoveKind, Node, PackedMove, PolicyTuning, Pruning, Reduction,
    TrainingDefaults, Tuning, hash_words,
};

/// A board, and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SearchNode {
    pub board: Board,
    pub color: Color,
}

/// A worker stands on level 0, 1 or 2.
const STANDING_LEVELS: usize = 3;
/// A worker builds on level 0, 1, 2 or 3.
const BUILDING_LEVELS: usize = 4;

// The planes of the policy. Those for the square that a worker leaves start at 0, by its level.
/// The square that the worker steps to, by its level.
const STEP_PLANES: usize = STANDING_LEVELS;
/// The square that the worker builds on, by the worker's level and then by the square's.
const BUILD_PLANES: usize = STEP_PLANES + STANDING_LEVELS;
const POLICY_PLANES: usize = BUILD_PLANES + STANDING_LEVELS * BUILDING_LEVELS;

// A packed play is three square indices of five bits each. From the highest bits down, they are the
// square that the worker leaves, the one that it steps to, and the site that it builds on.
const SQUARE_BITS: u32 = 5;
const SQUARE_MASK: usize = (1 << SQUARE_BITS) - 1;

#[inline(always)]
fn pack(from: Square, to: Square, site: Square) -> PackedMove {
    (from.index() << (2 * SQUARE_BITS) | to.index() << SQUARE_BITS | site.index()) as PackedMove
}

/// The three square indices of a packed play. They may be off the board.
#[inline(always)]
fn square_indices(packed: PackedMove) -> [usize; 3] {
    let bits = usize::from(packed);
    [bits >> (2 * SQUARE_BITS), (bits >> SQUARE_BITS) & SQUARE_MASK, bits & SQUARE_MASK]
}

/// Two sets of squares in one word, 32 bits each.
#[inline(always)]
fn join(low: Squares, high: Squares) -> u64 {
    u64::from(low.bits()) | u64::from(high.bits()) << 32
}

/// A number from 0 to 3 for `square`. Its low bit says whether the square is in the low set of
/// `joined`, and its high bit whether it is in the high set.
#[inline(always)]
fn two_bits_at(joined: u64, square: usize) -> usize {
    let shifted = joined >> (square % 32);
    ((shifted & 1) | ((shifted >> 31) & 2)) as usize
}

/// The sites on which a build leaves the side that has `workers` threatening to win.
#[inline(always)]
fn threatening_sites(workers: Squares, level_2: Squares, level_3: Squares) -> Squares {
    let reach = (workers & level_2).spread();
    let wins = reach & level_3;
    match wins.len() {
        // The build must raise a square to level 3.
        0 => reach & level_2,
        // The build must not put a dome on the only win.
        1 => Squares::ALL - wins,
        _ => Squares::ALL,
    }
}

/// A play that has been unpacked.
struct Unpacked {
    worker: Worker,
    to: Square,
    site: Square,
}

impl SearchNode {
    /// The first position of a game, with blue's workers and then white's on `squares`.
    pub fn after_placement(squares: impl IntoIterator<Item = Square>) -> Self {
        let mut board = Board::CORNERS;
        for (worker, square) in Worker::ALL.into_iter().zip(squares) {
            board = board.stepped(worker, square);
        }
        Self { board, color: Color::Blue }
    }

    /// Unpacks a play of the side to move, without checking that it is legal.
    #[inline(always)]
    fn unpack_play(&self, packed: PackedMove) -> Option<Unpacked> {
        let [from, to, site] = square_indices(packed);
        let [first, second] = self.color.workers();
        let worker = if self.board.square(first).index() == from { first } else { second };
        Some(Unpacked { worker, to: Square::from_index(to)?, site: Square::from_index(site)? })
    }

    /// The squares on which `color`'s workers stand.
    #[inline(always)]
    pub fn workers(&self, color: Color) -> Squares {
        let [first, second] = color.workers();
        self.board.square(first).alone() | self.board.square(second).alone()
    }

    /// The squares of exactly this height.
    #[inline(always)]
    fn level(&self, height: u8) -> Squares {
        self.board.at_least(height) - self.board.at_least(height + 1)
    }

    /// Two bits for each square, for [`two_bits_at`]: the binary digits of its height. A dome is 2.
    #[inline(always)]
    fn heights(&self) -> u64 {
        join(self.level(1) | self.level(3), self.board.at_least(2))
    }

    /// The level of `color`'s higher worker.
    #[inline(always)]
    fn top_level(&self, color: Color) -> usize {
        let reaches = |height| !(self.workers(color) & self.board.at_least(height)).is_empty();
        usize::from(reaches(1)) + usize::from(reaches(2))
    }

    /// The squares below level 3 to which one of `workers` can step.
    #[inline(always)]
    pub fn steps(&self, workers: Squares) -> Squares {
        let raised_workers = workers & self.board.at_least(1);
        let up_to_level_1 = workers.spread() - self.board.at_least(2);
        let up_to_level_2 = raised_workers.spread() - self.board.at_least(3);
        (up_to_level_1 | up_to_level_2) & self.board.free()
    }

    /// The sites on which the side to move can build without letting the opponent win at once.
    /// Returns `None` if the opponent has two winning steps, since a dome stops only one.
    #[inline(always)]
    fn safe_sites(&self) -> Option<Squares> {
        let their_reach = (self.workers(self.color.opponent()) & self.level(2)).spread();
        let their_wins = their_reach & self.level(3);
        match their_wins.len() {
            // Raising a square in their reach to level 3 would give them a win.
            0 => Some(Squares::ALL - (their_reach & self.level(2))),
            1 => Some(their_wins),
            _ => None,
        }
    }

    /// Whether the side to move has a play that does not let the opponent win at once.
    #[inline(always)]
    pub fn has_safe_play(&self) -> bool {
        let Some(safe_sites) = self.safe_sites() else { return false };
        self.color.workers().into_iter().any(|worker| {
            let vacated = self.board.square(worker).alone();
            let sites = (self.board.free() | vacated) & safe_sites;
            self.board.steps(worker).iter().any(|to| !(to.neighbours() & sites).is_empty())
        })
    }

    /// The eight planes of the network's inputs that describe one side: its workers by level, its
    /// steps by level, and the neighbouring squares on levels 2 and 3 that are not among its steps.
    #[inline(always)]
    fn side_inputs(&self, color: Color) -> [u64; 4] {
        let workers = self.workers(color);
        let steps = self.steps(workers);
        let neighbours = workers.spread() & self.board.free();
        [
            join(workers & self.level(0), workers & self.level(1)),
            join(workers & self.level(2), steps & self.level(0)),
            join(steps & self.level(1), steps & self.level(2)),
            join((neighbours - steps) & self.level(2), neighbours & self.level(3)),
        ]
    }
}

impl Node for SearchNode {
    type Inputs = [u64; 10];
    type Move = Play;

    const ARCHITECTURE: &Architecture = &Architecture {
        game: Santorini::NAME,
        inputs: 8 * size_of::<Self::Inputs>(),
        input_step: |_| 1.0,
        max_value: 1.0,
        heads: STANDING_LEVELS * STANDING_LEVELS,
        hidden: 16,
        max_hidden: 8.0,
        outputs: 1,
        policy_keys: POLICY_PLANES * Self::PLANE_BITS,
    };
    const TRAINING: TrainingDefaults =
        TrainingDefaults { games: 300_000, width: 256, nodes: Some(700), learning_rate: 2e-3 };
    const TUNING: Tuning = Tuning {
        reverse_futility_margin: 75,
        pruning: Pruning {
            base_moves: 8,
            moves_per_depth_squared: 1,
            futility_margin: 60,
            moves_when_futile: 2,
        },
        reduction: Reduction { percent: 58, bias: 20, history_per_ply: 8192 },
        policy: Some(PolicyTuning {
            history_weight: 48,
            base_gap: 700,
            gap_per_ply: 160,
            gap_deficit_percent: 80,
        }),
        correction_percent: 50,
        aspiration_margin: 0,
        quiescence_plies: 2,
        caches_quiescence: false,
        contempt: 0,
    };
    const TUNING_WITHOUT_POLICY: Tuning = Tuning {
        reverse_futility_margin: 150,
        pruning: Pruning {
            base_moves: 10,
            moves_per_depth_squared: 5,
            futility_margin: 400,
            moves_when_futile: 4,
        },
        reduction: Reduction { percent: 45, bias: 25, history_per_ply: 4096 },
        policy: None,
        correction_percent: 0,
        aspiration_margin: 0,
        quiescence_plies: 3,
        caches_quiescence: false,
        contempt: 0,
    };
    const BOARD_WIDTH: usize = 5;
    const PLANE_BITS: usize = 32;
    const INPUT_PLANES: usize = 20;
    const CAN_REPEAT: bool = false;

    /// Workers may start anywhere. Squares with more neighbours are likelier, as in good play.
    fn opening(seed: u64) -> Self {
        let squares: Vec<Square> = Squares::ALL.iter().collect();
        let weight = |square: &Square| square.neighbours().len().pow(2);
        let chosen = squares.sample_weighted(&mut seeded(seed), Worker::ALL.len(), weight);
        Self::after_placement(chosen.expect("every square has neighbours").copied())
    }

    fn legal_moves(&self) -> Vec<LegalMove<Self>> {
        let child_after = |play: Play| {
            let is_win = play.build.is_none();
            if is_win {
                return None;
            }
            let board = self.board.play(self.color, play).ok()?;
            Some(Self { board, color: self.color.opponent() })
        };
        let plays = self.board.plays(self.color);
        plays.map(|play| LegalMove { action: play, child: child_after(play) }).collect()
    }

    /// Two words hold the four storeys. The third has a byte for each worker, and one for the side.
    fn pack(&self) -> [u64; 3] {
        let board = &self.board;
        let [first, second, third, fourth] =
            Worker::ALL.map(|worker| board.square(worker).index() as u8);
        [
            join(board.at_least(1), board.at_least(2)),
            join(board.at_least(3), board.at_least(4)),
            u64::from_le_bytes([first, second, third, fourth, self.color as u8, 0, 0, 0]),
        ]
    }

    fn unpack([lower, upper, rest]: [u64; 3]) -> Option<Self> {
        let heights = std::array::from_fn(|square| {
            (two_bits_at(lower, square).count_ones() + two_bits_at(upper, square).count_ones())
                as u8
        });
        let [first, second, third, fourth, color, ..] = rest.to_le_bytes().map(usize::from);
        let [first, second, third, fourth] = [first, second, third, fourth].map(Square::from_index);
        let board = Board::new(heights, [first?, second?, third?, fourth?]).ok()?;
        Some(Self { board, color: *Color::ALL.get(color)? })
    }

    #[inline(always)]
    fn side(&self) -> usize {
        self.color as usize
    }

    /// The key is the same whichever of a side's workers is which.
    #[inline(always)]
    fn key(&self) -> u64 {
        let board = &self.board;
        // These three sets are enough to tell the five heights apart.
        let level_1_or_2 = board.at_least(1) - board.at_least(3);
        let level_2_or_3 = board.at_least(2) - board.at_least(4);
        let domes = board.at_least(4);
        hash_words([
            join(level_1_or_2, level_2_or_3),
            join(domes, self.workers(self.color)) | (self.color as u64) << 63,
            self.workers(self.color.opponent()).bits().into(),
        ])
    }

    #[inline(always)]
    fn wins_at_once(&self) -> bool {
        let high_workers = self.workers(self.color) & self.board.at_least(2);
        !(high_workers.spread() & self.level(3)).is_empty()
    }

    #[inline(always)]
    fn is_stuck(&self) -> bool {
        self.steps(self.workers(self.color)).is_empty()
    }

    /// A play takes away at most two of the opponent's steps: one by its step, one by its build.
    #[inline(always)]
    fn may_leave_opponent_stuck(&self) -> bool {
        self.steps(self.workers(self.color.opponent())).len() <= 2
    }

    /// A noisy play is one that threatens to win.
    #[inline(always)]
    fn generate_moves(&self, kind: MoveKind, mut add: impl FnMut(PackedMove)) {
        let board = &self.board;
        let ours = self.workers(self.color);
        let level_2 = self.level(2);
        let level_3 = self.level(3);

        // A threat needs a worker that is on level 2 after the step.
        if kind == MoveKind::Noisy && ((ours | self.steps(ours)) & level_2).is_empty() {
            return;
        }
        let Some(safe_sites) = self.safe_sites() else { return };

        for worker in self.color.workers() {
            let from = board.square(worker);
            for to in board.steps(worker).iter() {
                let after_step = (ours - from.alone()) | to.alone();
                let threatening = threatening_sites(after_step, level_2, level_3);
                let all_sites = to.neighbours() & (board.free() | from.alone()) & safe_sites;
                let sites = match kind {
                    MoveKind::Noisy => all_sites & threatening,
                    MoveKind::Quiet => all_sites - threatening,
                    MoveKind::Defences => all_sites,
                };
                for site in sites.iter() {
                    add(pack(from, to, site));
                }
            }
        }
    }

    #[inline(always)]
    fn is_legal(&self, packed: PackedMove) -> bool {
        let Some(Unpacked { worker, to, site }) = self.unpack_play(packed) else { return false };
        let [from, ..] = square_indices(packed);
        self.board.square(worker).index() == from
            && self.board.steps(worker).contains(to)
            && self.board.stepped(worker, to).sites(worker).contains(site)
    }

    /// The keys describe the step, the build, and the play's pattern with no regard to its squares.
    #[inline(always)]
    fn history_keys(&self) -> impl Fn(PackedMove) -> [usize; 3] {
        // Each key has its own range of the table. The step's range starts at 0.
        const BUILD_KEYS: usize = 1 << 12;
        const PATTERN_KEYS: usize = 2 << 12;
        const TWO_SQUARES_MASK: usize = (1 << (2 * SQUARE_BITS)) - 1;

        let heights = self.heights();
        // Two bits for each square: whether it is next to an opponent, and to one off the ground.
        let theirs = self.workers(self.color.opponent());
        let contacts = join(theirs.spread(), (theirs & self.board.at_least(1)).spread());

        #[inline(always)]
        move |packed| {
            let [from, to, site] = square_indices(packed);
            let from_and_to = usize::from(packed) >> SQUARE_BITS;
            let to_and_site = usize::from(packed) & TWO_SQUARES_MASK;
            let to_height = two_bits_at(heights, to);
            let site_height = two_bits_at(heights, site);

            let step_key = from_and_to << 2 | to_height;
            let build_key = BUILD_KEYS | to_and_site << 2 | site_height;
            let pattern_key = PATTERN_KEYS
                | two_bits_at(heights, from) << 8
                | to_height << 6
                | site_height << 4
                | two_bits_at(contacts, site) << 2
                | two_bits_at(contacts, to);
            [step_key, build_key, pattern_key]
        }
    }

    /// The key describes where the workers stand, and the level that each side has reached.
    #[inline(always)]
    fn correction_key(&self) -> u64 {
        let workers = join(self.workers(self.color), self.workers(self.color.opponent()));
        hash_words([workers, self.head() as u64])
    }

    #[inline(always)]
    fn after(&self, packed: PackedMove) -> Self {
        let board = match self.unpack_play(packed) {
            Some(Unpacked { worker, to, site }) => self.board.stepped(worker, to).built(site),
            None => self.board,
        };
        Self { board, color: self.color.opponent() }
    }

    #[inline(always)]
    fn after_null_move(&self) -> Self {
        Self { color: self.color.opponent(), ..*self }
    }

    /// Four planes for the buildings, then eight for the side to move and eight for its opponent.
    #[inline(always)]
    fn inputs(&self) -> [u64; 10] {
        let board = &self.board;
        let mut inputs = [0; 10];
        inputs[0] = join(board.at_least(1), board.at_least(2));
        inputs[1] = join(board.at_least(3), board.at_least(4));
        inputs[2..6].copy_from_slice(&self.side_inputs(self.color));
        inputs[6..].copy_from_slice(&self.side_inputs(self.color.opponent()));
        inputs
    }

    /// There is a head for each pair of levels that the two sides have reached.
    #[inline(always)]
    fn head(&self) -> usize {
        STANDING_LEVELS * self.top_level(self.color) + self.top_level(self.color.opponent())
    }

    /// The keys are the three squares of the play, in planes that depend on their heights.
    #[inline(always)]
    fn policy_keys(&self) -> impl Fn(PackedMove) -> [usize; 3] {
        let heights = self.heights();

        #[inline(always)]
        move |packed| {
            let [from, to, site] = square_indices(packed);
            let to_height = two_bits_at(heights, to);
            let build_plane =
                BUILD_PLANES + BUILDING_LEVELS * to_height + two_bits_at(heights, site);
            [
                Self::PLANE_BITS * two_bits_at(heights, from) + from,
                Self::PLANE_BITS * (STEP_PLANES + to_height) + to,
                Self::PLANE_BITS * build_plane + site,
            ]
        }
    }
}
