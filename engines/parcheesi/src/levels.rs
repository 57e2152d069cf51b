//! Three levels of difficulty for students to play against. All three use the network.

use rand::RngExt;
use turnwire_core::{Engine, SearchLimits, seeded};
use turnwire_parcheesi::{BeforeRoll, Parcheesi, Situation, Turn};

use crate::expectimax::{chances_over_next_roll, rank, rank_without_search};

// The weaker levels add random noise to each turn's chance of winning, up to these amounts.
const MEDIUM_NOISE: f32 = 0.05;
const EASY_NOISE: f32 = 0.2;

/// The strongest level, which searches as deep as its limits allow.
pub(crate) struct Best;

impl Engine<Parcheesi> for Best {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
        rank(situation, limits, 1).swap_remove(0).turn
    }

    fn chances(
        &self,
        situation: &Situation,
        turn: &Turn,
        limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        let played = situation.play(turn).ok()?;
        let position = BeforeRoll::after_turn(situation, played.board);
        Some(chances_over_next_roll(&position, limits).into())
    }
}

pub(crate) fn medium(situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
    choose_with_noise(situation, limits, MEDIUM_NOISE)
}

pub(crate) fn easy(situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
    choose_with_noise(situation, limits, EASY_NOISE)
}

fn choose_with_noise(situation: &Situation, limits: &SearchLimits<'_>, max_noise: f32) -> Turn {
    let mut random = seeded(limits.budget.seed);
    let mut scored = Vec::new();
    for ranked in rank_without_search(situation, limits) {
        let chance = ranked.chances[situation.color as usize];
        let noise = random.random_range(0.0..max_noise);
        scored.push((chance + noise, ranked.turn));
    }

    let best = scored.into_iter().max_by(|(left, _), (right, _)| left.total_cmp(right));
    best.map(|(_, turn)| turn).unwrap_or_default()
}
