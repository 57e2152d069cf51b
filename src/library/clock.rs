use std::time::Duration;

use turnwire_core::SearchLimits;

/// The time that a strategy has for one move.
pub struct Clock<'a>(pub(super) &'a SearchLimits<'a>);

impl Clock<'_> {
    /// Whether to answer now: the time is over, other calls need the core, or nobody waits any more.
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
    fn it_shows_the_budget() {
        let hour = Duration::from_secs(3600);
        let [ample, spent] = [hour, Duration::ZERO]
            .map(|time| SearchLimits::new(Budget { seed: 7, ..Budget::of(time) }));
        let (ample, spent) = (Clock(&ample), Clock(&spent));
        assert!(!ample.is_up() && ample.time_left() > hour / 2 && ample.seed() == 7);
        assert!(spent.is_up() && spent.time_left().is_zero());
    }
}
