//! A ladder for students. All three levels use the network.

use rand::RngExt;
use turnwire_core::{Effort, Engine, seeded};
use turnwire_parcheesi::{Parcheesi, Situation, Turn};

use crate::expectimax::{foresee, glance, rank};
use crate::moment::Moment;

/// By how much each level may misjudge a turn's chance of winning.
const MEDIUM_BLUR: f32 = 0.05;
const EASY_BLUR: f32 = 0.2;

pub(crate) struct Best;

impl Engine<Parcheesi> for Best {
    fn choose(&self, situation: &Situation, effort: &Effort<'_>) -> Turn {
        rank(situation, effort, 1).swap_remove(0).turn
    }

    fn chances(&self, situation: &Situation, turn: &Turn, effort: &Effort<'_>) -> Option<Vec<f32>> {
        let moment = Moment::after(situation, situation.play(turn).ok()?.board);
        Some(foresee(&moment, effort).into())
    }
}

pub(crate) fn medium(situation: &Situation, effort: &Effort<'_>) -> Turn {
    blurred(situation, effort, MEDIUM_BLUR)
}

pub(crate) fn easy(situation: &Situation, effort: &Effort<'_>) -> Turn {
    blurred(situation, effort, EASY_BLUR)
}

fn blurred(situation: &Situation, effort: &Effort<'_>, blur: f32) -> Turn {
    let mut random = seeded(effort.budget.seed);
    let judged = glance(situation, effort).into_iter().map(|ranked| {
        (ranked.chances[situation.color as usize] + random.random_range(0.0..blur), ranked.turn)
    });
    judged.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, turn)| turn).unwrap_or_default()
}
