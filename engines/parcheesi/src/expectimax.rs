//! Looks ahead over the dice. At each roll the player is taken to make the turn that the network
//! likes best for it, so one more roll costs about 21 times as much.

use turnwire_core::SearchLimits;
use turnwire_parcheesi::{Generator, Situation, Turn};
use turnwire_search::Instructions;
use turnwire_search::chances::Chances;

use crate::evaluator::{Evaluator, SHIPPED};
use crate::moment::{Moment, Rolled};

/// The 36 rolls are 21 different ones.
const DIFFERENT_ROLLS: u64 = 21;
/// About how many turns a roll has.
const TURNS_PER_ROLL: u64 = 12;
/// For each depth: how many turns may be searched so deep, and by how much they may trail the best.
const FILTERS: [(usize, f32); 5] = [(10, 0.04), (5, 0.008), (3, 0.004), (2, 0.002), (2, 0.001)];

/// A turn, and what it is worth.
#[derive(Clone)]
pub struct RankedTurn {
    /// The turn.
    pub turn: Turn,
    pub(crate) moment: Moment,
    /// By colour.
    pub chances: Chances,
    /// How many rolls after it were searched.
    pub depth: u32,
}

impl RankedTurn {
    /// The board after the turn.
    pub fn board(&self) -> &turnwire_parcheesi::Board {
        &self.moment.board
    }
}

/// Every different turn, the best first. The first `wanted` are searched even if they trail.
pub fn rank(situation: &Situation, limits: &SearchLimits<'_>, wanted: usize) -> Vec<RankedTurn> {
    let mut search = Search::new(limits);
    let (mut ranking, mover) = (search.glance(situation), situation.color as usize);
    let (mut contenders, mut cost_each) = (ranking.len(), TURNS_PER_ROLL);
    for (depth, (most, margin)) in (1..).zip(FILTERS) {
        let is_close =
            |ranked: &&RankedTurn| ranked.chances[mover] >= ranking[0].chances[mover] - margin;
        let close = ranking.iter().take(most).take_while(is_close).count();
        let affordable = search.evaluations_left() / (cost_each * DIFFERENT_ROLLS);
        contenders =
            close.max(wanted).min(contenders).min(affordable.try_into().unwrap_or(usize::MAX));
        if contenders < 2 || ranking[0].moment.is_over() {
            break;
        }
        let before = search.evaluator.evaluations;
        let deeper =
            ranking[..contenders].iter().map(|ranked| search.expect(&ranked.moment, depth));
        let Some(deeper) = deeper.collect::<Option<Vec<_>>>() else { break };
        ranking
            .iter_mut()
            .zip(deeper)
            .for_each(|(ranked, chances)| (ranked.chances, ranked.depth) = (chances, depth));
        sort(&mut ranking[..contenders], mover);
        cost_each = (search.evaluator.evaluations - before).div_ceil(contenders as u64);
    }
    ranking
}

/// Every different turn, the best first, by the network alone.
pub(crate) fn glance(situation: &Situation, limits: &SearchLimits<'_>) -> Vec<RankedTurn> {
    Search::new(limits).glance(situation)
}

/// The chances at `moment`, over the next roll if the limits allows.
pub(crate) fn foresee(moment: &Moment, limits: &SearchLimits<'_>) -> Chances {
    let mut search = Search::new(limits);
    search.expect(moment, 1).unwrap_or_else(|| search.evaluator.chances(moment))
}

fn sort(ranking: &mut [RankedTurn], mover: usize) {
    ranking.sort_by(|a, b| {
        b.moment
            .is_over()
            .cmp(&a.moment.is_over())
            .then(b.chances[mover].total_cmp(&a.chances[mover]))
    });
}

struct Search<'a> {
    limits: &'a SearchLimits<'a>,
    evaluator: Evaluator<'static>,
    generator: Generator,
}

impl<'a> Search<'a> {
    fn new(limits: &'a SearchLimits<'a>) -> Self {
        Self {
            limits,
            evaluator: Evaluator::new(&SHIPPED, Instructions::detect()),
            generator: Generator::merging(),
        }
    }

    fn glance(&mut self, situation: &Situation) -> Vec<RankedTurn> {
        let mut ranking = Vec::new();
        self.generator.for_each(situation, |turn, board| {
            let moment = Moment::after(situation, board);
            ranking.push(RankedTurn {
                turn: turn.clone(),
                moment,
                chances: self.evaluator.chances(&moment),
                depth: 0,
            });
        });
        sort(&mut ranking, situation.color as usize);
        ranking
    }

    /// A depth that cannot be finished is of no use, so this says which to begin. The pace is not
    /// known until some work has been timed.
    fn evaluations_left(&self) -> u64 {
        let (budget, done) = (self.limits.budget, self.evaluator.evaluations);
        let elapsed = self.limits.started.elapsed();
        match budget.nodes {
            Some(nodes) => nodes.saturating_sub(done),
            None if done < TURNS_PER_ROLL * DIFFERENT_ROLLS => u64::MAX,
            None => {
                (done as f64 * budget.time.saturating_sub(elapsed).div_duration_f64(elapsed)) as u64
            }
        }
    }

    /// The chances at `moment`, averaged over the next `depth` rolls. `None` if the limits runs out.
    fn expect(&mut self, moment: &Moment, depth: u32) -> Option<Chances> {
        if moment.is_over() {
            return Some(self.evaluator.chances(moment));
        }
        let mut expected = [0.0; 4];
        for (first, second) in
            (0..6).flat_map(|first| (first..6).map(move |second| (first, second)))
        {
            if self.limits.should_stop(self.evaluator.evaluations) {
                return None;
            }
            let (next, glanced) = match moment.roll(6 * first + second) {
                Rolled::Moves(situation) => self.evaluator.greedy(&situation, &mut self.generator),
                Rolled::Punished(next) => (next, self.evaluator.chances(&next)),
            };
            let chances = if depth > 1 { self.expect(&next, depth - 1)? } else { glanced };
            let weight = if first == second { 1.0 / 36.0 } else { 2.0 / 36.0 };
            expected
                .iter_mut()
                .zip(chances)
                .for_each(|(expected, chance)| *expected += weight * chance);
        }
        Some(expected)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_core::Budget;
    use turnwire_parcheesi::{Color, Dice};

    use super::*;

    fn by_nodes(nodes: u64) -> SearchLimits<'static> {
        SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) })
    }

    fn situation(board: &str, faces: &[u8]) -> Situation {
        Situation::new(board.parse().unwrap(), Color::Green, Dice::new(faces).unwrap())
    }

    #[test]
    fn more_effort_looks_deeper_and_the_chances_add_up() {
        let situation = situation("10,30,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[4, 2]);
        let [shallow, deep] =
            [0, 100_000].map(|nodes| rank(&situation, &by_nodes(nodes), 2).swap_remove(0));
        assert!(shallow.depth == 0 && deep.depth >= 2, "{}", deep.depth);
        assert!((deep.chances.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }

    #[test]
    fn a_roll_is_averaged_over_the_dice() {
        // Green needs a 1, which 11 rolls show, and 6-6 has on its underside. Red is one roll behind.
        let moment = Moment {
            board: "H,H,H,r6/H,H,H,r6/S,S,S,S/S,S,S,S".parse().unwrap(),
            ..Moment::opening([false, false, true, true])
        };
        let chances = Search::new(&by_nodes(u64::MAX)).expect(&moment, 3).unwrap();
        assert!((0.58..0.68).contains(&chances[0]) && chances[2..] == [0.0; 2], "{chances:?}");
    }

    #[test]
    fn a_second_double_puts_the_leading_pawn_at_risk() {
        let first = situation("r1,10,S,S/25,40,S,S/45,S,S,S/60,S,S,S", &[1, 1]);
        let mut second = first;
        second.earlier_doubles = 1;
        let [first, second] =
            [first, second].map(|roll| rank(&roll, &by_nodes(20_000), 2)[0].chances[0]);
        assert!(second < first, "{first} and {second}");
    }

    #[test]
    fn it_takes_a_win() {
        assert!(
            rank(&situation("H,H,H,r4/25,S,S,S/S,S,S,S/S,S,S,S", &[3, 1]), &by_nodes(1000), 1)[0]
                .moment
                .is_over()
        );
    }
}
