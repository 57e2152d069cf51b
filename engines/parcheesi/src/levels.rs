//! Three levels of difficulty for students to play against. All three use the network.

use rand::RngExt;
use turnwire_core::{Engine, Line, SearchLimits, seeded};
use turnwire_parcheesi::{BeforeRoll, Parcheesi, Situation, Turn};

use crate::search::{RankedTurn, Searcher};

pub(crate) const MEDIUM_NOISE: f32 = 0.05;
pub(crate) const EASY_NOISE: f32 = 0.2;

/// The strongest level, which searches as deep as its limits allow.
pub(crate) struct Best(pub Searcher);

/// A weaker level, which does not search.
pub(crate) struct Noisy {
    pub search: Searcher,
    /// Random noise up to this amount is added to each turn's chance of winning.
    pub max_noise: f32,
}

/// Every different turn as `engine` sees it, the best first. The first `wanted` are searched even
/// if they are far behind. If the engine is not one of the levels, the built-in `best` answers.
pub fn analyze(
    engine: &dyn Engine<Parcheesi>,
    situation: &Situation,
    wanted: usize,
    limits: &SearchLimits<'_>,
) -> Vec<RankedTurn> {
    if let Some(Best(search)) = engine.downcast() {
        search.rank(situation, limits, wanted)
    } else if let Some(Noisy { search, .. }) = engine.downcast() {
        search.rank_without_search(situation, limits)
    } else {
        Searcher::default().rank(situation, limits, wanted)
    }
}

fn best_lines(
    engine: &dyn Engine<Parcheesi>,
    situation: &Situation,
    count: usize,
    limits: &SearchLimits<'_>,
) -> Vec<Line<Parcheesi>> {
    let line = |ranked: RankedTurn| Line {
        wins_in: ranked.position.is_over().then_some(1),
        depth: ranked.depth + 1,
        ..Line::of_one_move(ranked.turn, ranked.chances.into())
    };
    analyze(engine, situation, count, limits).into_iter().take(count).map(line).collect()
}

impl Engine<Parcheesi> for Best {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
        self.0.rank(situation, limits, 1).swap_remove(0).turn
    }

    fn chances(
        &self,
        situation: &Situation,
        turn: &Turn,
        limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        let played = situation.play(turn).ok()?;
        let position = BeforeRoll::after_turn(situation, played.board);
        Some(self.0.chances_over_next_roll(&position, limits).into())
    }

    fn lines(
        &self,
        situation: &Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Parcheesi>> {
        best_lines(self, situation, count, limits)
    }
}

impl Engine<Parcheesi> for Noisy {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
        let mut random = seeded(limits.budget.seed);
        let mut scored = Vec::new();
        for ranked in self.search.rank_without_search(situation, limits) {
            let chance = ranked.chances[situation.color as usize];
            let noise = random.random_range(0.0..self.max_noise);
            scored.push((chance + noise, ranked.turn));
        }

        let best = scored.into_iter().max_by(|(left, _), (right, _)| left.total_cmp(right));
        best.map(|(_, turn)| turn).unwrap_or_default()
    }

    fn lines(
        &self,
        situation: &Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Parcheesi>> {
        best_lines(self, situation, count, limits)
    }
}
