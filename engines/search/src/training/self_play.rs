//! Plays a quick game between two searchers.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, Random, SearchLimits, derive_seed, seeded};

use crate::moves::{generate_all, random_position};
use crate::score::expected_points;
use crate::search::SearchTables;
use crate::{Node, PackedMove, Root, RootMove, Score, Searcher};

/// A game that reaches this length counts as a draw.
const MAX_GAME_PLIES: usize = 200;
/// An opening has up to this many random moves.
const MAX_RANDOM_PLIES: usize = 8;
/// This share of the games starts from a level opening, since a certain result teaches little. The
/// others start from any opening, so that the network knows the real one however uneven it is.
const LEVEL_OPENING_SHARE: f64 = 0.67;
/// An opening is level if a search scores it within this of 0.
const MAX_LEVEL_SCORE: Score = 200;
/// After this many openings that are not level, the next is taken as it is.
const MAX_REJECTED_OPENINGS: u64 = 6;
/// This share of the moves is drawn from the best third of the ranking, so that the network sees
/// mistakes too.
const MISTAKE_RATE: f64 = 0.04;
/// The size of the transposition table, which is small enough for a processor's cache.
const TABLE_ENTRIES: u64 = 1 << 14;

/// A finished game.
pub(super) struct PlayedGame<N> {
    pub moves: Vec<PlayedMove<N>>,
    /// The points of the side that is to move in the last position.
    pub final_points: f32,
}

/// What a search found in one position of a game.
pub(super) struct PlayedMove<N> {
    pub before: N,
    pub best_move: PackedMove,
    /// The points that the search expected for the mover.
    pub expected_points: f32,
    /// Whether another move than the best was played.
    pub is_mistake: bool,
}

impl<N> PlayedGame<N> {
    pub fn first_player_points(&self) -> f32 {
        let first_player_is_to_move = self.moves.len().is_multiple_of(2);
        if first_player_is_to_move { self.final_points } else { 1.0 - self.final_points }
    }
}

/// Plays the game that `seed` determines, searching `nodes` positions for each move.
///
/// A game for training has deliberate mistakes, and one set of tables for both sides. A test has
/// neither, and its opening does not depend on the players.
pub(super) fn play<N: Node>(
    players: [&Searcher<N>; 2],
    seed: u64,
    nodes: u64,
    is_training: bool,
) -> PlayedGame<N> {
    let mut random = seeded(seed);
    let limits = SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) });
    let mut tables = [SearchTables::default(), SearchTables::default()];
    let mut rank_moves = |mover: usize, children: &[N], seen: &[N]| {
        // Contempt would bias the targets.
        let root =
            Root { seen, stops_when_forced: false, has_contempt: false, ..Root::new(children) };
        let tables = &mut tables[if is_training { 0 } else { mover }];
        players[mover].search_with(tables, TABLE_ENTRIES, &root, &limits).moves
    };

    let wants_level_opening = is_training && random.random_bool(LEVEL_OPENING_SHARE);
    let mut node = draw_opening(&mut random, |opening: &N| {
        let is_level = |best: &RootMove| best.score.abs() <= MAX_LEVEL_SCORE;
        let children = children_of(opening, &generate_all(opening));
        !wants_level_opening || rank_moves(0, &children, &[]).first().is_some_and(is_level)
    });

    let mut seen: Vec<N> = Vec::new();
    let mut played = Vec::new();
    let final_points = loop {
        let is_repetition = seen.iter().any(|earlier| earlier.key() == node.key());
        if is_repetition || played.len() >= MAX_GAME_PLIES {
            break 0.5;
        }
        if node.wins_at_once() {
            break 1.0;
        }
        let moves = generate_all(&node);
        if moves.is_empty() {
            break 0.0;
        }
        if N::CAN_REPEAT {
            seen.push(node);
        }

        let children = children_of(&node, &moves);
        let ranking = rank_moves(played.len() % 2, &children, &seen);
        let may_err = is_training && random.random_bool(MISTAKE_RATE);
        let rank = if may_err { random.random_range(0..ranking.len().div_ceil(3)) } else { 0 };
        played.push(PlayedMove {
            before: node,
            best_move: moves[ranking[0].index],
            expected_points: expected_points(ranking[0].score),
            is_mistake: rank > 0,
        });
        node = children[ranking[rank].index];
    };
    PlayedGame { moves: played, final_points }
}

/// The first random opening that `is_wanted`, unless too many are not.
fn draw_opening<N: Node>(random: &mut Random, mut is_wanted: impl FnMut(&N) -> bool) -> N {
    let seed = random.random();
    let mut draw = |number| {
        random_position(derive_seed(seed, number), random.random_range(0..=MAX_RANDOM_PLIES))
    };
    for number in 0..MAX_REJECTED_OPENINGS {
        let opening = draw(number);
        if is_wanted(&opening) {
            return opening;
        }
    }
    draw(MAX_REJECTED_OPENINGS)
}

fn children_of<N: Node>(node: &N, moves: &[PackedMove]) -> Vec<N> {
    moves.iter().map(|&packed| node.after(packed)).collect()
}
