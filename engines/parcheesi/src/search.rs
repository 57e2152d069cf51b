//! Ranks the turns of a roll, in three passes that each take fewer turns than the last.
//!
//! 1. The network evaluates the position after every turn.
//! 2. The good turns are averaged over all of the next player's rolls. This is *expectimax*.
//! 3. The best of those are compared by rollouts, until one is clearly ahead.
//!
//! Each further roll of expectimax would cost 21 times as much, so rollouts see much further in the
//! same time. After any roll, the player makes the turn that the network rates highest for it.

use std::sync::Arc;

use turnwire_core::{EngineError, EngineOptions, SearchLimits};
use turnwire_parcheesi::{BeforeRoll, Board, Generator, Situation, Turn};
use turnwire_search::{AdjustableMargin, Instructions, Network, set_margins};

use crate::evaluator::{Chances, Evaluated, Evaluator, average_over_rolls};
use crate::network::BEST_NETWORK;
use crate::rollouts::Rollouts;

/// The order of two dice does not matter, so only 21 of the 36 rolls are different.
const DISTINCT_ROLLS: u64 = 21;
/// About how many legal turns a roll has.
const TYPICAL_TURNS_PER_ROLL: u64 = 12;
/// About the speed of one core. It only plans a timed search, which the clock still stops.
const EVALUATIONS_PER_SECOND: f64 = 1_200_000.0;

/// The shortest rollout is about one round of the four players.
const MIN_ROLLOUT_ROLLS: u32 = 4;
const MAX_ROLLOUT_ROLLS: u32 = 20;
/// These allow about five batches of the shortest rollouts, for two turns.
const FEW_EVALUATIONS: u64 = 12_000;
/// Turns that this many batches of rollouts cannot tell apart are as good as each other.
const MAX_BATCHES: u32 = 1000;

/// Which turns are good enough to be searched further.
struct MoveFilter {
    max_turns: usize,
    /// How far a turn's chance of winning may be below that of the best turn.
    margin: f32,
}

impl MoveFilter {
    const FOR_NEXT_ROLL: Self = Self { max_turns: 10, margin: 0.04 };

    /// The filter for the rollouts' `batch` with this number, counted from 1. Its margin is a few
    /// times the luck that is left in the mean of the earlier batches.
    fn for_rollouts(rolls: u32, batch: u32) -> Self {
        const MARGIN_FOR_ONE_ROLL: f32 = 0.007;

        Self { max_turns: 6, margin: MARGIN_FOR_ONE_ROLL * (rolls as f32 / batch as f32).sqrt() }
    }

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

    fn evaluated(&self) -> Evaluated {
        Evaluated { position: self.position, chances: self.chances }
    }
}

/// A network, and how widely to search with it.
pub(crate) struct Searcher {
    network: Arc<Network>,
    /// Scales the margin of every [`MoveFilter`].
    filter_percent: i32,
}

impl Default for Searcher {
    fn default() -> Self {
        Self { network: Arc::clone(&BEST_NETWORK), filter_percent: 100 }
    }
}

impl Searcher {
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
    pub fn rank(
        &self,
        situation: &Situation,
        limits: &SearchLimits<'_>,
        wanted: usize,
    ) -> Vec<RankedTurn> {
        let mover = situation.color as usize;
        let mut search = Search::new(&self.network, limits);
        let mut ranking = search.evaluate_turns(situation);
        if ranking[0].position.is_over() {
            return ranking;
        }

        let count_worth_searching = |filter: MoveFilter, ranking: &[RankedTurn]| {
            let passing = filter.count_passing(ranking, mover, self.filter_percent);
            passing.max(wanted).min(ranking.len())
        };
        let affordable = search.evaluations_left() / (TYPICAL_TURNS_PER_ROLL * DISTINCT_ROLLS);
        let affordable = usize::try_from(affordable).unwrap_or(usize::MAX);
        let count = count_worth_searching(MoveFilter::FOR_NEXT_ROLL, &ranking).min(affordable);
        let candidates = &mut ranking[..count];
        if count >= 2 && search.look_one_roll_ahead(candidates, mover).is_some() {
            search.roll_out(candidates, mover, count_worth_searching);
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
        search.expected_chances(position).unwrap_or_else(|| search.evaluator.evaluate(position))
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
    /// How many rolls it has made a turn for.
    rolls_played: u64,
}

impl<'a> Search<'a> {
    fn new(network: &'a Network, limits: &'a SearchLimits<'a>) -> Self {
        Self {
            limits,
            evaluator: Evaluator::new(network, Instructions::detect()),
            generator: Generator::merging(),
            rolls_played: 0,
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

    /// About how many more evaluations the limits allow.
    fn evaluations_left(&self) -> u64 {
        let budget = self.limits.budget;
        if let Some(nodes) = budget.nodes {
            return nodes.saturating_sub(self.evaluator.evaluations);
        }
        let time_left = budget.time.saturating_sub(self.limits.started.elapsed());
        (time_left.as_secs_f64() * EVALUATIONS_PER_SECOND) as u64
    }

    /// Whether the limits are likely to allow this many more `rolls`, at their cost so far.
    fn can_afford(&self, rolls: u64) -> bool {
        let expected_evaluations = rolls * self.evaluator.evaluations / self.rolls_played.max(1);
        expected_evaluations <= self.evaluations_left()
    }

    /// Ranks `turns` by their chances over the next roll. If a limit is reached first, it changes
    /// nothing and returns `None`.
    fn look_one_roll_ahead(&mut self, turns: &mut [RankedTurn], mover: usize) -> Option<()> {
        let results = turns.iter().map(|ranked| self.expected_chances(&ranked.position));
        let results: Vec<Chances> = results.collect::<Option<_>>()?;
        for (ranked, chances) in turns.iter_mut().zip(results) {
            ranked.chances = chances;
            ranked.depth = 1;
        }
        sort_best_first(turns, mover);
        Some(())
    }

    /// Ranks `turns` by batches of rollouts. Before each, it drops those that have fallen behind.
    fn roll_out(
        &mut self,
        mut turns: &mut [RankedTurn],
        mover: usize,
        count_worth_searching: impl Fn(MoveFilter, &[RankedTurn]) -> usize,
    ) {
        let rolls = rolls_per_rollout(self.evaluations_left());
        let mut rollouts = Rollouts::new(rolls);
        for batch in 1..=MAX_BATCHES {
            let count = count_worth_searching(MoveFilter::for_rollouts(rolls, batch), turns);
            // A batch that is cut short is discarded, so it is better not begun.
            if count < 2 || !self.can_afford(rollouts.rolls_per_batch(count)) {
                return;
            }
            turns = &mut turns[..count];

            let starts: Vec<Evaluated> = turns.iter().map(RankedTurn::evaluated).collect();
            let play = |position: &BeforeRoll, roll| self.play_roll(position, roll);
            let Some(results) = rollouts.next_batch(&starts, play) else { return };
            for (ranked, result) in turns.iter_mut().zip(results) {
                // This is a running mean, in which the chances over the next roll count as a batch.
                for (mean, chance) in ranked.chances.iter_mut().zip(result) {
                    *mean += (chance - *mean) / (batch + 1) as f32;
                }
                ranked.depth = rolls;
            }
            sort_best_first(turns, mover);
        }
    }

    /// The chances in `position`, averaged over the next roll. `None` if a limit is reached first.
    fn expected_chances(&mut self, position: &BeforeRoll) -> Option<Chances> {
        if position.is_over() {
            return Some(self.evaluator.evaluate(position));
        }
        average_over_rolls(|roll| Some(self.play_roll(position, roll)?.chances))
    }

    /// The position after `roll` and the best turn for it. `None` if a limit has been reached.
    fn play_roll(&mut self, position: &BeforeRoll, roll: u8) -> Option<Evaluated> {
        if self.limits.should_stop(self.evaluator.evaluations) {
            return None;
        }
        self.rolls_played += 1;
        let rolled = position.roll(roll);
        let should_stop = |evaluations| self.limits.should_stop(evaluations);
        self.evaluator.after_roll_unless_stopped(position, rolled, &mut self.generator, should_stop)
    }
}

/// Longer rollouts see further, but hold more luck, so more of them are needed. They gain two rolls
/// for each doubling of the `evaluations` beyond [`FEW_EVALUATIONS`].
fn rolls_per_rollout(evaluations: u64) -> u32 {
    let doublings = (evaluations / FEW_EVALUATIONS).max(1).ilog2();
    (MIN_ROLLOUT_ROLLS + 2 * doublings).min(MAX_ROLLOUT_ROLLS)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_core::Budget;
    use turnwire_parcheesi::{Color, Dice};

    use super::*;
    use crate::odds::distinct_rolls;

    fn node_limit(nodes: u64) -> SearchLimits<'static> {
        SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) })
    }

    fn green_to_move(board: &str, faces: &[u8]) -> Situation {
        Situation::new(board.parse().unwrap(), Color::Green, Dice::new(faces).unwrap())
    }

    #[test]
    fn more_nodes_look_deeper_and_the_chances_add_up() {
        let situation = green_to_move("10,30,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[4, 2]);
        let shallow = Searcher::default().rank(&situation, &node_limit(0), 2).swap_remove(0);
        let deep = Searcher::default().rank(&situation, &node_limit(100_000), 2).swap_remove(0);

        assert_eq!(shallow.depth, 0);
        assert!(deep.depth >= 8, "{}", deep.depth);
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
        let chances =
            Search::new(&BEST_NETWORK, &node_limit(u64::MAX)).expected_chances(&position).unwrap();

        assert!((0.58..0.68).contains(&chances[0]), "{chances:?}");
        assert_eq!(chances[2..], [0.0; 2]);
    }

    #[test]
    fn rollouts_are_repeatable_and_keep_the_wanted_turns_in_order() {
        let situation = green_to_move("10,30,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[4, 2]);
        let search = || Searcher::default().rank(&situation, &node_limit(30_000), 3);
        let chances = |ranking: Vec<RankedTurn>| {
            assert!(ranking[..3].iter().all(|ranked| ranked.depth > 1));
            Vec::from_iter(ranking[..3].iter().map(|ranked| ranked.chances[0]))
        };

        let first_run = chances(search());
        assert!(first_run.is_sorted_by(|better, worse| better >= worse), "{first_run:?}");
        assert_eq!(first_run, chances(search()));
    }

    #[test]
    fn the_length_of_a_rollout_follows_from_the_time_before_any_work_is_done() {
        let rolls_in = |time| {
            let limits = SearchLimits::new(Budget::of(time));
            rolls_per_rollout(Search::new(&BEST_NETWORK, &limits).evaluations_left())
        };
        assert_eq!(rolls_in(Duration::from_millis(5)), MIN_ROLLOUT_ROLLS);
        assert_eq!(rolls_in(Duration::MAX), MAX_ROLLOUT_ROLLS);
    }

    #[test]
    fn a_batch_that_the_nodes_cannot_finish_is_not_begun() {
        let situation = green_to_move("10,30,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[4, 2]);
        let limits = node_limit(500);
        let mut search = Search::new(&BEST_NETWORK, &limits);
        let turns = &mut search.evaluate_turns(&situation)[..2];
        search.look_one_roll_ahead(turns, 0).unwrap();
        let evaluations_before = search.evaluator.evaluations;

        search.roll_out(turns, 0, |_, turns| turns.len());
        assert_eq!(search.evaluator.evaluations, evaluations_before);
    }

    #[test]
    fn a_limit_stops_the_search_within_a_roll_that_has_thousands_of_turns() {
        let position = BeforeRoll {
            board: "12,8,14,17/32,36,16,55/38,37,48,20/21,18,24,28".parse().unwrap(),
            ..BeforeRoll::opening([false; 4])
        };
        let most_evaluations_of_a_roll = |nodes| {
            let limits = node_limit(nodes);
            let evaluations = distinct_rolls().map(|(roll, _)| {
                let mut search = Search::new(&BEST_NETWORK, &limits);
                search.play_roll(&position, roll);
                search.evaluator.evaluations
            });
            evaluations.max().unwrap()
        };
        assert!(most_evaluations_of_a_roll(u64::MAX) > 10_000);
        assert_eq!(most_evaluations_of_a_roll(1000), 1024);
    }

    #[test]
    fn a_second_double_puts_the_leading_pawn_at_risk() {
        let greens_chance = |earlier_doubles| {
            let mut situation = green_to_move("r1,10,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[1, 1]);
            situation.earlier_doubles = earlier_doubles;
            Searcher::default().rank(&situation, &node_limit(20_000), 2)[0].chances[0]
        };
        let after_first = greens_chance(0);
        let after_second = greens_chance(1);
        assert!(after_second < after_first, "{after_first} and {after_second}");
    }

    #[test]
    fn a_winning_turn_is_ranked_first() {
        let situation = green_to_move("H,H,H,r4/25,S,S,S/S,S,S,S/S,S,S,S", &[3, 1]);
        let ranking = Searcher::default().rank(&situation, &node_limit(1000), 1);
        assert!(ranking[0].position.is_over());
    }
}
