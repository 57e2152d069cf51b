//! The range of scores that a search is interested in.

use crate::Score;

/// A search must give an exact score only if that lies strictly between `alpha` and `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// The score that the side to move can already get in another way.
    pub alpha: Score,
    /// The score at which the opponent would avoid this position. Reaching it is a cutoff.
    pub beta: Score,
}

impl Window {
    /// The same window, as the other side sees it.
    #[inline(always)]
    pub fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// The null window, which asks only whether a score is above alpha.
    #[inline(always)]
    pub fn null(self) -> Self {
        Self { alpha: self.alpha, beta: self.alpha + 1 }
    }

    /// Whether the position may lie on the principal variation. All others get a null window.
    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta > self.alpha + 1
    }
}
