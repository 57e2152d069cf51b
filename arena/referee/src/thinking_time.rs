//! How long a player has taken for its moves, and whether that was too long.

use std::time::Duration;

/// A player overruns if its mean time is above its move time by a tenth and by this.
const MEAN_SLACK: Duration = Duration::from_millis(10);
/// It also overruns if one move takes twice its move time and this. A busy machine causes less.
const LONGEST_SLACK: Duration = Duration::from_millis(250);

/// The time that a player took for the moves that it answered, as the referee saw it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThinkingTime {
    /// How many moves were timed.
    pub moves: u32,
    /// Their times together.
    pub total: Duration,
    /// The time of the slowest.
    pub longest: Duration,
    /// The time that each should take, if the player has a move time.
    pub allowed: Option<Duration>,
}

impl ThinkingTime {
    /// Counts one move.
    pub(crate) fn add_move(&mut self, took: Duration) {
        self.add(Self { moves: 1, total: took, longest: took, allowed: None });
    }

    /// Counts the moves of another game by the same player.
    pub fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total = self.total.saturating_add(other.total);
        self.longest = self.longest.max(other.longest);
        self.allowed = self.allowed.max(other.allowed);
    }

    /// `None` before the first move.
    pub fn mean(&self) -> Option<Duration> {
        self.total.checked_div(self.moves)
    }

    /// Whether the player takes clearly longer than it is allowed.
    pub fn is_overrun(&self) -> bool {
        let (Some(allowed), Some(mean)) = (self.allowed, self.mean()) else { return false };
        mean > allowed + allowed / 10 + MEAN_SLACK || self.longest > 2 * allowed + LONGEST_SLACK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_overrun(allowed_ms: Option<u64>, moves_ms: &[u64]) -> bool {
        let allowed = allowed_ms.map(Duration::from_millis);
        let mut time = ThinkingTime { allowed, ..ThinkingTime::default() };
        for &took in moves_ms {
            time.add_move(Duration::from_millis(took));
        }
        time.is_overrun()
    }

    #[test]
    fn a_habit_or_one_long_move_is_an_overrun_and_a_busy_machine_is_not() {
        assert!(is_overrun(Some(20), &[40; 30]));
        assert!(is_overrun(Some(20), &[[1; 99].as_slice(), &[600]].concat()));
        assert!(!is_overrun(Some(20), &[[22; 30].as_slice(), &[120]].concat()));
        assert!(!is_overrun(None, &[600]));
        assert!(!is_overrun(Some(20), &[]));
    }
}
