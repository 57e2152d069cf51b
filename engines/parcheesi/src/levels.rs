//! A ladder for students. All three levels use the network.

use rand::RngExt;
use turnwire_core::{Engine, SearchLimits, seeded};
use turnwire_parcheesi::{Parcheesi, Situation, Turn};

use crate::expectimax::{foresee, glance, rank};
use crate::moment::Moment;

/// By how much each level may misjudge a turn's chance of winning.
const MEDIUM_BLUR: f32 = 0.05;
const EASY_BLUR: f32 = 0.2;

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
        let moment = Moment::after(situation, situation.play(turn).ok()?.board);
        Some(foresee(&moment, limits).into())
    }
}

pub(crate) fn medium(situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
    blurred(situation, limits, MEDIUM_BLUR)
}

pub(crate) fn easy(situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
    blurred(situation, limits, EASY_BLUR)
}

fn blurred(situation: &Situation, limits: &SearchLimits<'_>, blur: f32) -> Turn {
    let mut random = seeded(limits.budget.seed);
    let judged = glance(situation, limits).into_iter().map(|ranked| {
        (ranked.chances[situation.color as usize] + random.random_range(0.0..blur), ranked.turn)
    });
    judged.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, turn)| turn).unwrap_or_default()
}
