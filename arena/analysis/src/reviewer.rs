//! One game's engine as a reviewer, behind a trait object.

use std::sync::{Arc, OnceLock};

use turnwire_core::{Budget, Engine, SearchLimits, Stepwise};
use turnwire_referee::{Exchange, SeatRecord};

use crate::report::GameMistake;
use crate::review::{GameReview, ReviewOf};
use crate::suite::suite_line;

/// Raise this when the same engine would give another review, so that stored ones are made again.
const METHOD_VERSION: u32 = 1;
/// An engine is recognised by what it makes of this many moves from the opening.
const PROBE_MOVES: usize = 4;
const PROBE_NODES: u64 = 2_000;

/// An engine, and how long it searches in a review.
pub struct Reviewer<G: Stepwise> {
    engine: Arc<dyn Engine<G>>,
    nodes: u64,
    method: OnceLock<String>,
}

/// A [`Reviewer`] of any game.
pub trait AnyReviewer: Send + Sync {
    /// Begins to review the moves that `seat` has made in these `exchanges`.
    fn begin(&self, exchanges: &[Exchange], seat: &SeatRecord) -> Box<dyn GameReview>;

    /// Names all that its results depend on. A stored review of another method is of no use.
    fn method(&self) -> &str;

    /// The line of a suite that tests for `mistake`, unless a longer search does not confirm it.
    fn suite_line(&self, mistake: &GameMistake) -> Option<String>;
}

impl<G: Stepwise> Reviewer<G> {
    /// A reviewer each of whose searches visits this many `nodes`.
    pub fn new(engine: Arc<dyn Engine<G>>, nodes: u64) -> Self {
        Self { engine, nodes, method: OnceLock::new() }
    }

    /// A number that changes with the engine's weights or its search.
    fn engine_signature(&self) -> u32 {
        let mut position = G::opening(0);
        let mut signature = 0_u32;
        for _ in 0..PROBE_MOVES {
            let limits = SearchLimits::new(Budget::of_nodes(PROBE_NODES));
            let Some(line) = self.engine.lines(&G::situation(&position), 1, &limits).pop() else {
                break;
            };
            signature = signature.rotate_left(7) ^ line.chances[0].to_bits();
            _ = G::play(&mut position, &line.moves[0]);
        }
        signature
    }
}

impl<G: Stepwise> AnyReviewer for Reviewer<G> {
    fn begin(&self, exchanges: &[Exchange], seat: &SeatRecord) -> Box<dyn GameReview> {
        Box::new(ReviewOf::new(Arc::clone(&self.engine), self.nodes, exchanges, seat))
    }

    fn method(&self) -> &str {
        let describe =
            || format!("{METHOD_VERSION} {} {:08x}", self.nodes, self.engine_signature());
        self.method.get_or_init(describe)
    }

    fn suite_line(&self, mistake: &GameMistake) -> Option<String> {
        suite_line(self.engine.as_ref(), self.nodes, mistake)
    }
}
