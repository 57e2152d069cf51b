//! Placement, by search. Whoever places first also plays first, and is taken for blue here.

use std::time::Instant;

use rand::RngExt;
use turnwire_core::{Budget, SearchLimits, seeded};
use turnwire_santorini::{Square, Squares};
use turnwire_search::{Level, Node, Root, reflect};

use crate::{SearchNode, searcher};

type Pair = [Square; 2];

/// How many first placements are left after each round. The rounds share the budget equally.
const SURVIVORS: [usize; 3] = [12, 3, 1];

/// Where to put both workers, with the opponent's on `taken` if it has placed them.
pub(crate) fn choose(level: Level, taken: Option<Pair>, limits: &SearchLimits<'_>) -> Pair {
    let Some(first) = taken else {
        let mut random = seeded(limits.budget.seed);
        let pair = match level {
            Level::Best => best_first(limits),
            _ => distinct_pairs()[random.random_range(0..SURVIVORS[0])],
        };
        return reflected(pair, random.random_range(0..8));
    };
    let (pairs, positions) = replies(first);
    pairs[level.order(searcher(), Root::of(&positions), limits)[0]]
}

/// The placement against which the best reply does worst, by a knockout of ever longer searches.
fn best_first(limits: &SearchLimits<'_>) -> Pair {
    let mut candidates = distinct_pairs();
    for survivors in SURVIVORS {
        let shares = (SURVIVORS.len() * candidates.len()) as u32;
        let Budget { time, nodes, seed } = limits.budget;
        let nodes = nodes.map(|nodes| nodes / u64::from(shares));
        let reply_score = |&first: &Pair| {
            let time = (time / shares).min(time.saturating_sub(limits.started.elapsed()));
            let share = SearchLimits {
                budget: Budget { time, nodes, seed },
                started: Instant::now(),
                ..*limits
            };
            (searcher().search(&Root::of(&replies(first).1), &share).lines[0].score, first)
        };
        let mut scored: Vec<_> =
            candidates.iter().take_while(|_| !limits.should_stop(0)).map(reply_score).collect();
        if scored.len() < candidates.len() {
            break;
        }
        scored.sort_by_key(|&(score, _)| score);
        candidates = scored.into_iter().take(survivors).map(|(_, first)| first).collect();
    }
    candidates[0]
}

/// Every second placement, and the position that it makes.
fn replies(first: Pair) -> (Vec<Pair>, Vec<SearchNode>) {
    let free = Squares::ALL - first[0].alone() - first[1].alone();
    pairs(free)
        .into_iter()
        .map(|second| (second, SearchNode::placed(first.into_iter().chain(second))))
        .unzip()
}

/// Every two of `squares`, the most central first, in case the time runs out.
fn pairs(squares: Squares) -> Vec<Pair> {
    let with_later =
        |low: Square| squares.iter().filter(move |&high| low < high).map(move |high| [low, high]);
    let remoteness =
        |square: Square| square.row().abs_diff(2).pow(2) + square.column().abs_diff(2).pow(2);
    let mut pairs: Vec<Pair> = squares.iter().flat_map(with_later).collect();
    pairs.sort_by_key(|&[low, high]| remoteness(low) + remoteness(high));
    pairs
}

/// One of each set of first placements that are the same but for a symmetry of the board.
fn distinct_pairs() -> Vec<Pair> {
    let mut pairs = pairs(Squares::ALL);
    pairs.retain(|&pair| (0..8).all(|symmetry| pair <= reflected(pair, symmetry)));
    pairs
}

fn reflected(pair: Pair, symmetry: u8) -> Pair {
    let [a, b] = pair.map(|square| {
        let place = [square.row(), square.column()].map(usize::from);
        let [row, column] = reflect(place, SearchNode::WIDTH, symmetry.into());
        Square::new(row as u8, column as u8).unwrap_or(square)
    });
    [a.min(b), a.max(b)]
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_santorini::{Color, Move, Situation};

    use super::*;

    #[test]
    fn the_300_first_placements_are_49_but_for_symmetry() {
        assert_eq!((pairs(Squares::ALL).len(), distinct_pairs().len()), (300, 49));
    }

    #[test]
    fn every_level_places_legally_with_any_budget_and_best_keeps_off_the_edge() {
        let searching = Budget { nodes: Some(200_000), ..Budget::of(Duration::MAX) };
        let corners = [Square::CORNERS[0], Square::CORNERS[1]];
        for (taken, color) in [(None, Color::Blue), (Some(corners), Color::White)] {
            for budget in [Budget::of(Duration::ZERO), searching] {
                for (_, level) in Level::NAMED {
                    let pair = choose(level, taken, &SearchLimits::new(budget));
                    assert_eq!(Situation::Place { color, taken }.judge(Move::Place(pair)), Ok(()));
                    let is_inside = pair.iter().all(|square| square.neighbours().len() == 8);
                    assert!(is_inside || level != Level::Best, "{pair:?}");
                }
            }
        }
    }
}
