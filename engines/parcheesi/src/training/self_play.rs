use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, Random, SearchLimits, derive_seed, seeded};
use turnwire_parcheesi::{Generator, Situation, Turn};
use turnwire_search::Instructions;
use turnwire_search::chances::{Chances, Network};

use crate::evaluator::Evaluator;
use crate::moment::{Moment, Rolled};
use crate::{heuristic, simple};

/// How much of a target comes from later in the game, and not from the very next moment.
const LAMBDA: f32 = 0.6;
/// The share of games in which some seats have other engines, and that of games with seats empty.
const MIXED_GAMES: f64 = 0.25;
const SHORT_HANDED_GAMES: f64 = 0.06;

type Stranger = fn(&Situation, &SearchLimits<'_>) -> Turn;
const STRANGERS: [Stranger; 4] =
    [heuristic::choose, heuristic::choose, simple::front, simple::random];

/// One roll of a game.
struct Step {
    before: Moment,
    /// The chances after the network's own choice.
    best: Chances,
    /// Whether that choice was played.
    was_followed: bool,
}

struct Table<'a> {
    evaluator: Evaluator<'a>,
    generator: Generator,
}

impl<'a> Table<'a> {
    fn new(network: &'a Network) -> Self {
        Self {
            evaluator: Evaluator::new(network, Instructions::detect()),
            generator: Generator::merging(),
        }
    }

    /// Plays to the end, and returns the last moment.
    fn play(
        &mut self,
        mut moment: Moment,
        seats: [Option<Stranger>; 4],
        random: &mut Random,
        steps: &mut Vec<Step>,
    ) -> Moment {
        while !moment.is_over() {
            let (best, played) = match moment.roll(random.random_range(0..36)) {
                Rolled::Punished(next) => ((next, self.evaluator.chances(&next)), None),
                Rolled::Moves(situation) => {
                    let played = seats[situation.color as usize].map(|stranger| {
                        let turn = stranger(
                            &situation,
                            &SearchLimits::new(Budget {
                                seed: random.random(),
                                ..Budget::of(Duration::ZERO)
                            }),
                        );
                        Moment::after(
                            &situation,
                            situation.play(&turn).expect("our engines play legally").board,
                        )
                    });
                    (self.evaluator.greedy(&situation, &mut self.generator), played)
                }
            };
            steps.push(Step {
                before: moment,
                best: best.1,
                was_followed: played.is_none_or(|played| played == best.0),
            });
            moment = played.unwrap_or(best.0);
        }
        moment
    }
}

/// The moments of one game for each seed, each with the chances that it should have had.
///
/// A target never looks past another engine's move. So strangers bring positions that the network
/// would not reach by itself, and its chances still mean that everyone plays well.
pub(super) fn lessons(network: &Network, seeds: &[u64]) -> Vec<(Moment, Chances)> {
    let (mut table, mut lessons, mut steps) = (Table::new(network), Vec::new(), Vec::new());
    for &seed in seeds {
        let random = &mut seeded(seed);
        let is_mixed = random.random_bool(MIXED_GAMES);
        let is_short_handed = random.random_bool(SHORT_HANDED_GAMES);
        let seats = [(); 4].map(|()| {
            (is_mixed && random.random_bool(0.6))
                .then(|| STRANGERS[random.random_range(0..STRANGERS.len())])
        });
        let mut absent = [(); 4].map(|()| is_short_handed && random.random_bool(0.5));
        absent[random.random_range(0..4_usize)] = false;
        table.play(Moment::opening(absent), seats, random, &mut steps);

        let mut later: Option<Chances> = None;
        for Step { before, best, was_followed } in steps.drain(..).rev() {
            let outlook = later.filter(|_| was_followed).unwrap_or(best);
            let target =
                std::array::from_fn(|color| best[color] + LAMBDA * (outlook[color] - best[color]));
            lessons.push((before, target));
            later = Some(target);
        }
    }
    lessons
}

/// The dice are the same at every call, so that a learning curve shows the network and not its luck.
pub(super) fn wins_against_heuristic(network: &Network, games: u64) -> usize {
    let mut table = Table::new(network);
    let is_won = |&game: &u64| {
        let seat = game as usize % 4;
        let seats =
            std::array::from_fn(|other| (other != seat).then_some(heuristic::choose as Stranger));
        table
            .play(
                Moment::opening([false; 4]),
                seats,
                &mut seeded(derive_seed(0, game)),
                &mut Vec::new(),
            )
            .color as usize
            == seat
    };
    (0..games).filter(is_won).count()
}
