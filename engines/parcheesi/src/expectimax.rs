//! Expectimax search: it looks ahead by averaging over the dice.
//!
//! After each roll, the player is assumed to make the turn that the network rates highest for it.
//! So looking one roll further ahead costs about 21 times as much.

use std::sync::Arc;

use turnwire_core::{EngineError, EngineOptions, SearchLimits};
use turnwire_parcheesi::{BeforeRoll, Board, Generator, Situation, Turn};
use turnwire_search::{AdjustableMargin, Instructions, Network, set_margins};

use crate::evaluator::{Chances, Evaluator, average_over_rolls};
use crate::network::BEST_NETWORK;

/// The order of two dice does not matter, so only 21 of the 36 rolls are different.
const DISTINCT_ROLLS: u64 = 21;
/// About how many legal turns a roll has.
const TYPICAL_TURNS_PER_ROLL: u64 = 12;

/// Which turns are good enough to be searched to some depth.
struct MoveFilter {
    max_turns: usize,
    /// How far a turn's chance of winning may be below that of the best turn.
    margin: f32,
}

/// The filter for each depth, from depth 1.
const MOVE_FILTERS: [MoveFilter; 5] = [
    MoveFilter { max_turns: 10, margin: 0.04 },
    MoveFilter { max_turns: 5, margin: 0.008 },
    MoveFilter { max_turns: 3, margin: 0.004 },
    MoveFilter { max_turns: 2, margin: 0.002 },
    MoveFilter { max_turns: 2, margin: 0.001 },
];

impl MoveFilter {
    /// How many turns at the top of `ranking` pass this filter, with `percent` of its margin.
    fn count_passing(&self, ranking: &[RankedTurn], mover: usize, percent: i32) -> usize {
        let min_chance = ranking[0].chances[mover] - self.margin * (percent as f32 / 100.0);
        let top = ranking.iter().take(self.max_turns);
        top.take_while(|ranked| ranked.chances[mover] >= min_chance).count()
    }
}

/// A turn, and what it is worth.
#[derive(Clone)]
pub struct RankedTurn {
    /// The turn.
    pub turn: Turn,
    /// The game after the turn.
    pub(crate) position: BeforeRoll,
    /// Each colour's chance of winning after the turn.
    pub chances: Chances,
    /// How many rolls after it were searched.
    pub depth: u32,
}

impl RankedTurn {
    /// The board after the turn.
    pub fn board(&self) -> &Board {
        &self.position.board
    }
}

/// A network, and how widely to search with it.
pub(crate) struct Expectimax {
    network: Arc<Network>,
    /// Scales the margin of every [`MoveFilter`].
    filter_percent: i32,
}

impl Default for Expectimax {
    fn default() -> Self {
        Self { network: Arc::clone(&BEST_NETWORK), filter_percent: 100 }
    }
}

impl Expectimax {
    /// A search with the `built_in` network, unless `options` name another.
    pub fn new(built_in: &Arc<Network>, options: &EngineOptions) -> Result<Self, EngineError> {
        let mut search = Self { network: built_in.with_options(options)?, filter_percent: 100 };
        let value = &mut search.filter_percent;
        let margin = AdjustableMargin { name: "filter-percent", value, range: 0..=100_000 };
        set_margins(&mut [margin], &options.margins).map_err(EngineError::cannot_load)?;
        Ok(search)
    }

    /// Every different turn, the best first. The first `wanted` are searched even if they are far
    /// behind the best.
    ///
    /// This is iterative deepening: each pass searches fewer turns than the last, one roll deeper.
    pub fn rank(
        &self,
        situation: &Situation,
        limits: &SearchLimits<'_>,
        wanted: usize,
    ) -> Vec<RankedTurn> {
        let mover = situation.color as usize;
        let mut search = Search::new(&self.network, limits);
        let mut ranking = search.evaluate_turns(situation);

        // The candidates are the turns at the top of the ranking that are still being searched.
        let mut candidates = ranking.len();
        let mut evaluations_per_candidate = TYPICAL_TURNS_PER_ROLL;

        for (depth, filter) in (1..).zip(MOVE_FILTERS) {
            let worth_searching =
                filter.count_passing(&ranking, mover, self.filter_percent).max(wanted);
            let affordable =
                search.evaluations_left() / (evaluations_per_candidate * DISTINCT_ROLLS);
            let affordable = usize::try_from(affordable).unwrap_or(usize::MAX);
            candidates = candidates.min(worth_searching).min(affordable);
            if candidates < 2 || ranking[0].position.is_over() {
                break;
            }

            let evaluations_before = search.evaluator.evaluations;
            let Some(results) = search.search_all(&ranking[..candidates], depth) else { break };
            let evaluations = search.evaluator.evaluations - evaluations_before;
            evaluations_per_candidate = evaluations.div_ceil(candidates as u64);

            for (ranked, chances) in ranking.iter_mut().zip(results) {
                ranked.chances = chances;
                ranked.depth = depth;
            }
            sort_best_first(&mut ranking[..candidates], mover);
        }
        ranking
    }

    /// Every different turn, the best first, by the network alone.
    pub fn rank_without_search(
        &self,
        situation: &Situation,
        limits: &SearchLimits<'_>,
    ) -> Vec<RankedTurn> {
        Search::new(&self.network, limits).evaluate_turns(situation)
    }

    /// The chances in `position`, averaged over the next roll. If the limits do not allow that,
    /// they come from the network alone.
    pub fn chances_over_next_roll(
        &self,
        position: &BeforeRoll,
        limits: &SearchLimits<'_>,
    ) -> Chances {
        let mut search = Search::new(&self.network, limits);
        search.expected_chances(position, 1).unwrap_or_else(|| search.evaluator.evaluate(position))
    }
}

/// Puts the winning turns first, and the rest in order of the mover's chance.
fn sort_best_first(ranking: &mut [RankedTurn], mover: usize) {
    ranking.sort_by(|left, right| {
        let by_win = right.position.is_over().cmp(&left.position.is_over());
        let by_chance = right.chances[mover].total_cmp(&left.chances[mover]);
        by_win.then(by_chance)
    });
}

struct Search<'a> {
    limits: &'a SearchLimits<'a>,
    evaluator: Evaluator<'a>,
    generator: Generator,
}

impl<'a> Search<'a> {
    fn new(network: &'a Network, limits: &'a SearchLimits<'a>) -> Self {
        Self {
            limits,
            evaluator: Evaluator::new(network, Instructions::detect()),
            generator: Generator::merging(),
        }
    }

    /// Every different turn with the network's evaluation, the best first.
    fn evaluate_turns(&mut self, situation: &Situation) -> Vec<RankedTurn> {
        let mut ranking = Vec::new();
        self.generator.for_each(situation, |turn, board| {
            let position = BeforeRoll::after_turn(situation, board);
            let chances = self.evaluator.evaluate(&position);
            ranking.push(RankedTurn { turn: turn.clone(), position, chances, depth: 0 });
        });
        sort_best_first(&mut ranking, situation.color as usize);
        ranking
    }

    /// About how many more evaluations the limits allow. An unfinished pass is of no use, so this
    /// decides how many turns the next pass takes on.
    fn evaluations_left(&self) -> u64 {
        let budget = self.limits.budget;
        let done = self.evaluator.evaluations;
        if let Some(nodes) = budget.nodes {
            return nodes.saturating_sub(done);
        }

        // The speed is not known until some work has been timed.
        if done < TYPICAL_TURNS_PER_ROLL * DISTINCT_ROLLS {
            return u64::MAX;
        }
        let elapsed = self.limits.started.elapsed();
        let time_left = budget.time.saturating_sub(elapsed);
        (done as f64 * time_left.div_duration_f64(elapsed)) as u64
    }

    /// The chances after each of `turns`, searched to `depth`. `None` if a limit is reached first.
    fn search_all(&mut self, turns: &[RankedTurn], depth: u32) -> Option<Vec<Chances>> {
        turns.iter().map(|ranked| self.expected_chances(&ranked.position, depth)).collect()
    }

    /// The chances in `position`, averaged over the next `depth` rolls. `None` if a limit is
    /// reached first.
    fn expected_chances(&mut self, position: &BeforeRoll, depth: u32) -> Option<Chances> {
        if position.is_over() {
            return Some(self.evaluator.evaluate(position));
        }

        average_over_rolls(|roll| self.chances_after_roll(position, roll, depth))
    }

    /// Like [`Self::expected_chances`], when the first of the `depth` rolls is `roll`.
    fn chances_after_roll(
        &mut self,
        position: &BeforeRoll,
        roll: u8,
        depth: u32,
    ) -> Option<Chances> {
        if self.limits.should_stop(self.evaluator.evaluations) {
            return None;
        }
        let next = self.evaluator.after_roll(position, position.roll(roll), &mut self.generator);
        if depth > 1 {
            self.expected_chances(&next.position, depth - 1)
        } else {
            Some(next.chances)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_core::Budget;
    use turnwire_parcheesi::{Color, Dice};

    use super::*;

    fn node_limit(nodes: u64) -> SearchLimits<'static> {
        SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) })
    }

    fn green_to_move(board: &str, faces: &[u8]) -> Situation {
        Situation::new(board.parse().unwrap(), Color::Green, Dice::new(faces).unwrap())
    }

    #[test]
    fn more_nodes_look_deeper_and_the_chances_add_up() {
        let situation = green_to_move("10,30,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[4, 2]);
        let shallow = Expectimax::default().rank(&situation, &node_limit(0), 2).swap_remove(0);
        let deep = Expectimax::default().rank(&situation, &node_limit(100_000), 2).swap_remove(0);

        assert_eq!(shallow.depth, 0);
        assert!(deep.depth >= 2, "{}", deep.depth);
        assert!((deep.chances.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }

    #[test]
    fn a_roll_is_averaged_over_the_dice() {
        // Green needs a 1, which 11 rolls show, and which 6-6 has on its underside. Red needs the
        // same, but rolls second.
        let position = BeforeRoll {
            board: "H,H,H,r6/H,H,H,r6/S,S,S,S/S,S,S,S".parse().unwrap(),
            ..BeforeRoll::opening([false, false, true, true])
        };
        let chances = Search::new(&BEST_NETWORK, &node_limit(u64::MAX))
            .expected_chances(&position, 3)
            .unwrap();

        assert!((0.58..0.68).contains(&chances[0]), "{chances:?}");
        assert_eq!(chances[2..], [0.0; 2]);
    }

    #[test]
    fn a_second_double_puts_the_leading_pawn_at_risk() {
        let greens_chance = |earlier_doubles| {
            let mut situation = green_to_move("r1,10,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[1, 1]);
            situation.earlier_doubles = earlier_doubles;
            Expectimax::default().rank(&situation, &node_limit(20_000), 2)[0].chances[0]
        };
        let after_first = greens_chance(0);
        let after_second = greens_chance(1);
        assert!(after_second < after_first, "{after_first} and {after_second}");
    }

    #[test]
    fn a_winning_turn_is_ranked_first() {
        let situation = green_to_move("H,H,H,r4/25,S,S,S/S,S,S,S/S,S,S,S", &[3, 1]);
        let ranking = Expectimax::default().rank(&situation, &node_limit(1000), 1);
        assert!(ranking[0].position.is_over());
    }
}
