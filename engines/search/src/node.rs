//! What a game must provide for the search to play it.

use std::fmt::Debug;

use crate::{Architecture, TrainingDefaults, Tuning};

/// A move that does not win at once, packed into 16 bits in a way that its game chooses. No move
/// may be [`u16::MAX`].
pub type PackedMove = u16;

/// Stands for "no move" where an `Option` would not fit.
pub(crate) const NO_MOVE: PackedMove = PackedMove::MAX;
/// The most moves that one call of [`Node::generate_moves`] may give.
pub const MAX_MOVES: usize = 256;

/// The entries that the history table has for each side. Every history key is below this.
pub const HISTORY_SIZE: usize = 1 << 14;

/// Which moves to generate. A move that lets the opponent win at once may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Moves such as captures and threats. An evaluation is unreliable until they are played out.
    Noisy,
    /// The moves that are not noisy.
    Quiet,
    /// All the moves of a position that [`Node::is_threatened`].
    Defences,
}

/// A legal move, and the position that it leads to.
#[derive(Clone, Copy, Debug)]
pub struct LegalMove<N: Node> {
    /// The move, as the rules write it.
    pub action: N::Move,
    /// The position after the move, or `None` if the move wins the game.
    pub child: Option<N>,
}

/// A position in a game that is not over, as the search and the network see it.
///
/// Mark the methods `#[inline(always)]`. The search chooses its vector instructions at run time,
/// and only inlined code is compiled for them.
pub trait Node: Copy + Debug + Send + Sync + 'static {
    /// The network's inputs, one bit each. They begin with planes of [`Self::PLANE_BITS`] bits. A
    /// plane starts with a bit for each square, row by row.
    type Inputs: AsRef<[u64]> + Copy + Default + Send;

    /// A move as the rules write it.
    type Move: Copy;

    /// The sizes of the game's networks.
    const ARCHITECTURE: &'static Architecture;
    /// How they are trained, unless the user says otherwise.
    const TRAINING: TrainingDefaults;
    /// How selective the search is.
    const TUNING: Tuning;
    /// The same for a network with no policy, such as that of `medium` and `easy`. Its moves are
    /// ordered less well, so it must try more of them.
    const TUNING_WITHOUT_POLICY: Tuning;
    /// The width of the board. The game must play the same when the board is rotated or reflected.
    const BOARD_WIDTH: usize;
    /// The size of one plane of the inputs or of the policy, including its unused bits.
    const PLANE_BITS: usize;
    /// How many planes the inputs have. No symmetry may change an input that follows them.
    const INPUT_PLANES: usize;
    /// Whether a position can occur again, which is a draw.
    const CAN_REPEAT: bool;

    /// A random position from which self-play may start.
    fn opening(seed: u64) -> Self;

    /// Every legal move. This method need not be fast.
    fn legal_moves(&self) -> Vec<LegalMove<Self>>;

    /// The position in three words, for a file of games.
    fn pack(&self) -> [u64; 3];

    /// The position that [`Self::pack`] made into `words`, if there is one.
    fn unpack(words: [u64; 3]) -> Option<Self>;

    /// The side to move: 0 or 1.
    fn side(&self) -> usize;

    /// A hash of the position, including the side to move.
    fn key(&self) -> u64;

    /// Whether the side to move has a move that wins.
    fn wins_at_once(&self) -> bool;

    /// Whether the opponent would win at once if it were to move.
    #[inline(always)]
    fn is_threatened(&self) -> bool {
        self.after_null_move().wins_at_once()
    }

    /// Whether the side to move has no move at all, and so has lost.
    fn is_stuck(&self) -> bool;

    /// Whether some move might leave the opponent stuck. A game in which that hardly happens may
    /// always say no. Its short proofs then miss such a win on their last turn.
    fn may_leave_opponent_stuck(&self) -> bool {
        false
    }

    /// Calls `add` with each move of a kind, at most 256 times. This is called only when the side
    /// to move cannot win at once.
    fn generate_moves(&self, kind: MoveKind, add: impl FnMut(PackedMove));

    /// Whether `packed`, which may come from another position, is a legal move in this one.
    fn is_legal(&self, packed: PackedMove) -> bool;

    /// A function that gives a move's three keys in the history table.
    ///
    /// Each key describes one aspect of the move, such as its squares. Moves that have a key in
    /// common share what the search learns about that key.
    fn history_keys(&self) -> impl Fn(PackedMove) -> [usize; 3];

    /// A hash of a few features of the position. The search assumes that the network is wrong in
    /// the same way about the positions that share them.
    fn correction_key(&self) -> u64;

    /// The position after a move.
    #[must_use]
    fn after(&self, packed: PackedMove) -> Self;

    /// The same board, with the other side to move.
    #[must_use]
    fn after_null_move(&self) -> Self;

    /// What the network sees of the position.
    fn inputs(&self) -> Self::Inputs;

    /// The head of the network that evaluates the position. No symmetry may change it.
    fn head(&self) -> usize;

    /// A function that gives the three outputs of the policy whose sum is a move's score. The
    /// outputs form planes, as the inputs do.
    fn policy_keys(&self) -> impl Fn(PackedMove) -> [usize; 3];
}

/// A well-mixed hash of a few words, for [`Node::key`].
#[inline(always)]
pub fn hash_words<const N: usize>(words: [u64; N]) -> u64 {
    // These are the fractional bits of π and of the golden ratio, which have no pattern.
    const INITIAL_HASH: u64 = 0x243f_6a88_85a3_08d3;
    const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;

    let mut hash = INITIAL_HASH;
    for word in words {
        // Combining both halves of the product lets every bit of the word affect the low bits.
        let product = u128::from(hash ^ word) * MULTIPLIER;
        hash = product as u64 ^ (product >> 64) as u64;
    }
    hash
}
