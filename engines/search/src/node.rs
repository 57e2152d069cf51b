use std::fmt::Debug;

use crate::Tuning;

/// A move that does not win at once, in its game's own code. No move is [`u16::MAX`].
pub type Step = u16;

/// Every number from [`Node::motifs`] is below this.
pub const MOTIFS: usize = 1 << 14;

/// Which moves to generate. Any that loses at once may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Those that make an evaluation unreliable until they are played out.
    Noisy,
    /// The others.
    Quiet,
    /// All, in a position that [`Node::is_threatened`].
    Defences,
}

/// A position in a game that is not over, as the search and the network see it.
///
/// Mark the methods `#[inline(always)]`, so that they are compiled for the processor that the search
/// finds at run time.
pub trait Node: Copy + Debug + Send + Sync + 'static {
    /// The network's inputs, a bit each: planes of [`Self::PLANE`] bits, square by square.
    type Inputs: AsRef<[u64]> + Copy + Default + Send;

    /// A move as the rules write it.
    type Move: Copy;

    /// How selective the search is.
    const TUNING: Tuning;
    /// The board is this many squares wide, and plays the same when turned or mirrored.
    const WIDTH: usize;
    /// The bits of the inputs that each plane has room for.
    const PLANE: usize;
    /// 1 if the inputs are seen from the side to move. With 2, each side has its own upper layers.
    const HEADS: usize;
    /// Whether a position can come again, which is a draw.
    const REPEATS: bool;

    /// A position from which self-play may start.
    fn opening(seed: u64) -> Self;

    /// Every legal move, and the position after it unless it wins. This one need not be fast.
    fn choices(&self) -> Vec<(Self::Move, Option<Self>)>;

    /// Who moves: 0 or 1.
    fn side(&self) -> usize;

    /// A hash of the position, the side to move included.
    fn key(&self) -> u64;

    /// Whether the side to move has a move that wins.
    fn wins_at_once(&self) -> bool;

    /// Whether the opponent would win at once if it were to move.
    #[inline(always)]
    fn is_threatened(&self) -> bool {
        self.passed().wins_at_once()
    }

    /// Whether the side to move has no move at all, and so has lost.
    fn is_stuck(&self) -> bool;

    /// Calls `add` with each move of a kind, at most 256 times. The side to move cannot win at once.
    fn moves(&self, kind: Kind, add: impl FnMut(Step));

    /// Whether a code that comes from another position is a move in this one.
    fn allows(&self, step: Step) -> bool;

    /// Describes a move in three ways. Moves that share a motif share what is learned of them.
    fn motifs(&self) -> impl Fn(Step) -> [usize; 3];

    /// The position after a move.
    #[must_use]
    fn after(&self, step: Step) -> Self;

    /// The same board, with the other side to move.
    #[must_use]
    fn passed(&self) -> Self;

    /// What the network sees.
    fn inputs(&self) -> Self::Inputs;
}

/// Every move that [`Node::moves`] gives.
pub(crate) fn all_moves(node: &impl Node) -> Vec<Step> {
    let kinds: &[Kind] =
        if node.is_threatened() { &[Kind::Defences] } else { &[Kind::Noisy, Kind::Quiet] };
    let mut steps = Vec::new();
    kinds.iter().for_each(|&kind| node.moves(kind, |step| steps.push(step)));
    steps
}

/// A well-mixed hash of a few words.
#[inline(always)]
pub fn fingerprint<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}
