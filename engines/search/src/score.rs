/// How good a position is for the side to move: 256 times the logarithm of its odds of winning.
pub type Score = i32;

/// The score at which the odds of winning are e to 1.
pub(crate) const UNIT: Score = 256;
/// The score of a game that is won now. A win in `n` plies scores `WIN - n`.
pub(crate) const WIN: Score = 30_000;
/// Any score from here on is a proved win.
pub(crate) const PROVED: Score = WIN - 1000;
/// No evaluation goes further than this.
pub(crate) const SUREST: Score = 16 * UNIT;

/// The share of a point that the side to move can expect, from 0 to 1.
pub(crate) fn chance(score: Score) -> f32 {
    1.0 / (1.0 + (-score as f32 / UNIT as f32).exp())
}

/// If `score` is a proved win or loss, the most plies that the game can still last.
pub(crate) fn plies_to_end(score: Score) -> Option<u32> {
    (score.abs() >= PROVED).then(|| WIN.abs_diff(score.abs()))
}
