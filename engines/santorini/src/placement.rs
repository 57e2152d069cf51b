//! Chooses where to place the workers, by search.
//!
//! The side that places first also plays first. It is treated as blue here, whatever its colour.

use std::time::Instant;

use rand::RngExt;
use turnwire_core::{Budget, SearchLimits, seeded};
use turnwire_santorini::{Square, Squares};
use turnwire_search::{Level, Node, Root, SYMMETRIES, Score, Searcher, apply_symmetry};

use crate::node::SearchNode;

/// The squares of one side's two workers.
type Placement = [Square; 2];

/// How many candidates for the first placement are kept after each round of searches.
const KEPT_AFTER_ROUND: [usize; 3] = [12, 3, 1];
/// The lower levels choose their first placement at random from this many of the most central.
const CENTRAL_PLACEMENTS: usize = 12;
/// The row and the column of the middle square.
const CENTRE: u8 = 2;

/// Where to put both workers. `taken` is the opponent's placement, if it has placed.
pub(crate) fn choose(
    searcher: &Searcher<SearchNode>,
    level: Level,
    taken: Option<Placement>,
    limits: &SearchLimits<'_>,
) -> Placement {
    match taken {
        None => choose_first(searcher, level, limits),
        Some(first) => choose_second(searcher, level, first, limits),
    }
}

fn choose_first(
    searcher: &Searcher<SearchNode>,
    level: Level,
    limits: &SearchLimits<'_>,
) -> Placement {
    let mut random = seeded(limits.budget.seed);
    let placement = match level {
        Level::Best => best_first_placement(searcher, limits),
        Level::Medium | Level::Easy => {
            distinct_placements()[random.random_range(0..CENTRAL_PLACEMENTS)]
        }
    };
    // A random symmetry varies the games without changing how good the placement is.
    transformed(placement, random.random_range(0..SYMMETRIES as u8))
}

fn choose_second(
    searcher: &Searcher<SearchNode>,
    level: Level,
    first: Placement,
    limits: &SearchLimits<'_>,
) -> Placement {
    let Replies { placements, positions } = Replies::to(first);
    let ranking = level.rank_children(searcher, Root::new(&positions), limits);
    placements[ranking[0]]
}

/// A first placement, and the opponent's score after its best reply.
struct Candidate {
    placement: Placement,
    reply_score: Score,
}

/// The first placement against which the best reply does worst.
///
/// The rounds share the budget equally. Each keeps fewer candidates, so the next searches longer.
fn best_first_placement(searcher: &Searcher<SearchNode>, limits: &SearchLimits<'_>) -> Placement {
    let mut remaining = distinct_placements();
    for kept in KEPT_AFTER_ROUND {
        let parts = (KEPT_AFTER_ROUND.len() * remaining.len()) as u32;
        let mut candidates = Vec::new();
        for &placement in &remaining {
            if limits.should_stop(0) {
                return remaining[0];
            }
            let share = share_of(limits, parts);
            let replies = Replies::to(placement);
            let result = searcher.search(&Root::new(&replies.positions), &share);
            candidates.push(Candidate { placement, reply_score: result.moves[0].score });
        }

        candidates.sort_by_key(|candidate| candidate.reply_score);
        remaining = candidates.iter().take(kept).map(|candidate| candidate.placement).collect();
    }
    remaining[0]
}

/// Limits that start now, with one of `parts` equal parts of the budget, or the time that is left.
fn share_of<'a>(limits: &SearchLimits<'a>, parts: u32) -> SearchLimits<'a> {
    let Budget { time, nodes, seed } = limits.budget;
    let time_left = time.saturating_sub(limits.started.elapsed());
    let budget = Budget {
        time: time_left.min(time / parts),
        nodes: nodes.map(|nodes| nodes / u64::from(parts)),
        seed,
    };
    SearchLimits { budget, started: Instant::now(), ..*limits }
}

/// Every second placement that can follow a first one.
struct Replies {
    placements: Vec<Placement>,
    /// The position after each of `placements`.
    positions: Vec<SearchNode>,
}

impl Replies {
    fn to(first: Placement) -> Self {
        let free = Squares::ALL - first[0].alone() - first[1].alone();
        let placements = placements_on(free);
        let position_after =
            |&second: &Placement| SearchNode::after_placement(first.into_iter().chain(second));
        let positions = placements.iter().map(position_after).collect();
        Self { placements, positions }
    }
}

/// Every placement on two of `squares`. The most central come first, in case the time runs out.
fn placements_on(squares: Squares) -> Vec<Placement> {
    let mut placements = Vec::new();
    for low in squares.iter() {
        for high in squares.iter().filter(|&high| low < high) {
            placements.push([low, high]);
        }
    }
    placements.sort_by_key(|&[low, high]| {
        squared_distance_from_centre(low) + squared_distance_from_centre(high)
    });
    placements
}

fn squared_distance_from_centre(square: Square) -> u8 {
    square.row().abs_diff(CENTRE).pow(2) + square.column().abs_diff(CENTRE).pow(2)
}

/// The first placements, with only one of each group that differ by a symmetry of the board.
fn distinct_placements() -> Vec<Placement> {
    let is_least_of_its_group = |&placement: &Placement| {
        (0..SYMMETRIES as u8).all(|symmetry| placement <= transformed(placement, symmetry))
    };
    placements_on(Squares::ALL).into_iter().filter(is_least_of_its_group).collect()
}

/// `placement` under a symmetry of the board, with the lower square first.
fn transformed(placement: Placement, symmetry: u8) -> Placement {
    let mut squares = placement.map(|square| {
        let coordinates = [usize::from(square.row()), usize::from(square.column())];
        let [row, column] = apply_symmetry(coordinates, SearchNode::BOARD_WIDTH, symmetry.into());
        Square::new(row as u8, column as u8).unwrap_or(square)
    });
    squares.sort();
    squares
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_santorini::{Color, Move, Situation};

    use super::*;
    use crate::search::SEARCHER;

    #[test]
    fn symmetry_reduces_the_300_first_placements_to_49() {
        assert_eq!(placements_on(Squares::ALL).len(), 300);
        assert_eq!(distinct_placements().len(), 49);
    }

    #[test]
    fn every_level_places_legally_with_any_budget_and_best_avoids_the_edge() {
        let no_time = Budget::of(Duration::ZERO);
        let many_nodes = Budget { nodes: Some(200_000), ..Budget::of(Duration::MAX) };
        let corners = [Square::CORNERS[0], Square::CORNERS[1]];
        for (taken, color) in [(None, Color::Blue), (Some(corners), Color::White)] {
            let situation = Situation::Place { color, taken };
            for budget in [no_time, many_nodes] {
                for (_, level) in Level::NAMED {
                    let placement = choose(&SEARCHER, level, taken, &SearchLimits::new(budget));
                    assert_eq!(situation.judge(Move::Place(placement)), Ok(()));

                    // Against workers in corners, one on the edge can shut a rival in.
                    let wanted_inside = if taken.is_none() { 2 } else { 1 };
                    let inside = placement.iter().filter(|square| square.neighbours().len() == 8);
                    assert!(
                        inside.count() >= wanted_inside || level != Level::Best,
                        "{placement:?}"
                    );
                }
            }
        }
    }
}
