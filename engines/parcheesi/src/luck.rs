//! What a roll was worth, so that a match can subtract luck from its results.
//!
//! A roll's luck is a colour's chance of winning after it, less the average of that chance over all
//! 36 rolls. Luck therefore averages zero, whoever plays and however wrong the network is. A better
//! network only makes the luck explain more of each result.

use std::time::Duration;

use turnwire_core::{Budget, Refereed, SearchLimits};
use turnwire_parcheesi::{AfterRoll, BeforeRoll, Generator, Parcheesi};
use turnwire_search::Instructions;

use crate::evaluator::{Chances, Evaluator};
use crate::network::BEST_NETWORK;
use crate::search::Searcher;

/// Each seat's luck in the roll that the pending question of `state` is about, if there is one.
pub fn luck_of_latest_roll(state: &<Parcheesi as Refereed>::GameState) -> Option<Vec<f32>> {
    let (position, rolled) = state.latest_roll()?;
    Some(luck(&position, rolled).into())
}

fn luck(position: &BeforeRoll, rolled: AfterRoll) -> Chances {
    let no_limits = SearchLimits::new(Budget::of(Duration::MAX));
    let average = Searcher::default().chances_over_next_roll(position, &no_limits);

    let mut evaluator = Evaluator::new(&BEST_NETWORK, Instructions::detect());
    let actual = evaluator.after_roll(position, rolled, &mut Generator::merging()).chances;
    std::array::from_fn(|seat| actual[seat] - average[seat])
}

#[cfg(test)]
mod tests {
    use turnwire_core::{GameState, Opening};
    use turnwire_parcheesi::Color;

    use super::*;

    /// This is why a result less its luck has no bias.
    #[test]
    fn every_seats_luck_averages_zero_over_the_dice() {
        let mut state = <Parcheesi as Refereed>::GameState::new(1, Opening::Standard);
        let mut positions = Vec::new();
        while let Some((_, question)) = state.pending() {
            positions.extend(state.latest_roll().map(|(position, _)| position));
            state.accept(&question.fallback()).unwrap();
        }

        for (number, mut position) in (0..).zip(positions.into_iter().step_by(20)) {
            position.earlier_doubles = number % 3;
            position.absent[position.color.opponents()[0] as usize] = number % 4 == 0;
            let by_roll: Vec<Chances> =
                (0..36).map(|roll| luck(&position, position.roll(roll))).collect();
            for seat in 0..4 {
                let mean = by_roll.iter().map(|luck| luck[seat]).sum::<f32>() / 36.0;
                assert!(mean.abs() < 1e-6, "{mean} in {position:?}");
            }
        }
    }

    #[test]
    fn the_roll_that_wins_a_close_race_is_lucky_for_its_player_alone() {
        let position = BeforeRoll {
            board: "H,H,H,r6/H,H,H,r6/S,S,S,S/S,S,S,S".parse().unwrap(),
            ..BeforeRoll::opening([false; 4])
        };
        let one_and_two = luck(&position, position.roll(1));
        assert!(one_and_two[Color::Green as usize] > 0.2, "{one_and_two:?}");
        assert!(one_and_two[Color::Red as usize] < -0.2, "{one_and_two:?}");
    }
}
