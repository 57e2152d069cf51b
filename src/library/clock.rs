//! The clock that a user's strategy is given with each move.

use std::time::Duration;

use turnwire_core::SearchLimits;

/// The time that a strategy has for one move.
pub struct Clock<'a>(pub(super) &'a SearchLimits<'a>);

impl Clock<'_> {
    /// Whether to answer now. That is so when the time is over, when other calls are queued for the
    /// core, or when the caller has stopped waiting.
    pub fn is_up(&self) -> bool {
        self.0.should_stop(0)
    }

    /// How much of the time to think is left.
    pub fn time_left(&self) -> Duration {
        self.0.budget.time.saturating_sub(self.0.started.elapsed())
    }

    /// A seed for random choices. With it, a match's `--seed` gives the same games again.
    pub fn seed(&self) -> u64 {
        self.0.budget.seed
    }
}

#[cfg(test)]
mod tests {
    use turnwire_core::Budget;

    use super::*;

    #[test]
    fn a_clock_with_time_left_is_not_up_and_has_the_seed() {
        let hour = Duration::from_secs(3600);
        let limits = SearchLimits::new(Budget { seed: 7, ..Budget::of(hour) });
        let clock = Clock(&limits);

        assert!(!clock.is_up());
        assert!(clock.time_left() > hour / 2);
        assert_eq!(clock.seed(), 7);
    }

    #[test]
    fn a_clock_with_no_time_is_up() {
        let limits = SearchLimits::new(Budget::of(Duration::ZERO));
        let clock = Clock(&limits);

        assert!(clock.is_up());
        assert!(clock.time_left().is_zero());
    }
}
