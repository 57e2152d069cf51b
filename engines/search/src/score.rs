//! The scale on which positions are scored.

/// How good a position is for the side to move: 256 times the natural logarithm of its odds of
/// winning. Zero is a level position.
pub type Score = i32;

/// The score at which the odds of winning are e to 1.
pub(crate) const SCORE_SCALE: Score = 256;
/// The score of a game that is already won. A win in `n` plies scores `WIN - n`.
pub(crate) const WIN: Score = 30_000;
/// A score this high or higher is a proved win. Its negative or lower is a proved loss.
pub(crate) const PROVED_WIN: Score = WIN - 1000;
/// The network's scores lie between this and its negative.
pub(crate) const MAX_EVALUATION: Score = 16 * SCORE_SCALE;

/// The points that the side to move can expect, from 0 for a loss to 1 for a win.
pub(crate) fn expected_points(score: Score) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCORE_SCALE as f32).exp())
}

/// Whether `score` is a proved win or a proved loss.
#[inline(always)]
pub(crate) fn is_proved(score: Score) -> bool {
    score.abs() >= PROVED_WIN
}

/// Whether `score` is a proved loss.
#[inline(always)]
pub(crate) fn is_proved_loss(score: Score) -> bool {
    score <= -PROVED_WIN
}

/// If `score` is a proved win or loss, the most plies that the game can still last.
pub(crate) fn plies_to_end(score: Score) -> Option<u32> {
    is_proved(score).then(|| WIN.abs_diff(score.abs()))
}
