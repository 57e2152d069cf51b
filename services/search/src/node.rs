/// How good a position is for the side to move. 0 is a draw.
pub type Score = i32;

/// The score of a game that is won now. A win in `n` plies scores `WIN - n`.
pub const WIN: Score = 30_000;

/// Moves, each with a guess at its worth by which to order them.
pub type Moves<N> = Vec<(<N as Node>::Move, Score)>;

/// A position in a game that is not over.
pub trait Node: Copy + Send + Sync {
    /// A move that does not win at once.
    type Move: Copy + PartialEq + Send + Sync;

    /// Every [`Self::code`] is below this.
    const CODES: usize;

    /// A number that tells a move from the others of its position.
    fn code(step: Self::Move) -> u16;

    /// A hash of the position, the side to move included.
    fn key(&self) -> u64;

    /// Whether the side to move has a move that wins.
    fn wins_at_once(&self) -> bool;

    /// Whether the opponent would win at once if it were to move.
    fn is_threatened(&self) -> bool;

    /// Adds the moves. If `threatened`, those that cannot meet the threat may be left out.
    /// A side with no move loses.
    fn moves(&self, threatened: bool, moves: &mut Moves<Self>);

    /// Adds the moves that make an evaluation unreliable until they are played out.
    fn noisy_moves(&self, _moves: &mut Moves<Self>) {}

    /// The position after a move.
    #[must_use]
    fn after(&self, step: Self::Move) -> Self;

    /// A guess at the score, far inside [`WIN`].
    fn evaluate(&self) -> Score;
}

/// A well-mixed hash of a few words.
#[inline]
pub fn fingerprint<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0x243f_6a88_85a3_08d3, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}
