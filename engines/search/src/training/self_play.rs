//! Plays a game between two networks, and works out a training target for each position.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, Random, SearchLimits, derive_seed, seeded};

use super::game_record::{GameRecord, RecordedMove};
use crate::moves::generate_all;
use crate::score::expected_points;
use crate::search::SearchTables;
use crate::{MoveKind, Node, PackedMove, Root, RootMove, Searcher};

/// A game that reaches this length counts as a draw.
const MAX_GAME_PLIES: usize = 200;
/// A game starts with up to this many random moves.
const MAX_RANDOM_PLIES: usize = 8;
/// After those, this share of the moves is drawn from the best third of the ranking, so that the
/// network sees mistakes too.
const EXPLORATION_RATE: f64 = 0.06;
/// The λ of TD(λ): the share of a position's target that comes from the rest of its game. The
/// remainder comes from the search of the position itself.
const LAMBDA: f32 = 0.7;
/// The size of the transposition table, which is small enough for a processor's cache.
const TABLE_ENTRIES: u64 = 1 << 14;

const WIN_POINTS: f32 = 1.0;
const DRAW_POINTS: f32 = 0.5;
const LOSS_POINTS: f32 = 0.0;

/// A game and its result.
pub(super) struct PlayedGame {
    pub record: GameRecord,
    pub first_player_points: f32,
}

/// A move that was played, and what was known about the position before it.
struct PlayedMove {
    packed: PackedMove,
    /// The points that the search expected for the mover, or `None` if there was no search.
    expected_points: Option<f32>,
    /// Whether the search ranked this move first.
    is_best: bool,
    /// Whether the position becomes a training example.
    is_example: bool,
}

/// Plays the game that `seed` determines, searching `nodes_per_move` positions for each move.
pub(super) fn play_game<N: Node>(
    players: [&Searcher<N>; 2],
    seed: u64,
    nodes_per_move: u64,
) -> PlayedGame {
    let mut random = seeded(derive_seed(seed, 0));
    let random_plies = random.random_range(0..=MAX_RANDOM_PLIES);
    let budget = Budget { nodes: Some(nodes_per_move), ..Budget::of(Duration::MAX) };
    let limits = SearchLimits::new(budget);
    let mut tables = [SearchTables::default(), SearchTables::default()];
    // A network that plays itself uses one set of tables, so that it finds nothing twice.
    let shares_tables = std::ptr::eq(players[0], players[1]);

    let mut node = N::opening(seed);
    let mut seen: Vec<N> = Vec::new();
    let mut played = Vec::new();
    // The loop ends with the points of the side that is to move in the last position.
    let final_points = loop {
        if node.wins_at_once() {
            break WIN_POINTS;
        }
        let is_repetition = seen.iter().any(|earlier| earlier.key() == node.key());
        if is_repetition || played.len() >= MAX_GAME_PLIES {
            break DRAW_POINTS;
        }
        let moves = generate_all(&node);
        if moves.is_empty() {
            break LOSS_POINTS;
        }
        if N::CAN_REPEAT {
            seen.push(node);
        }

        // This is drawn on every ply, used or not. Skipping it would change the games of a seed.
        let random_move = moves[random.random_range(0..moves.len())];
        let chosen = if played.len() < random_plies {
            PlayedMove::unsearched(random_move)
        } else {
            let mover = played.len() % 2;
            let tables = &mut tables[if shares_tables { 0 } else { mover }];
            let children: Vec<N> = moves.iter().map(|&packed| node.after(packed)).collect();
            let root = Root { seen: &seen, stops_when_forced: false, ..Root::new(&children) };
            let result = players[mover].search_with(tables, TABLE_ENTRIES, &root, &limits);
            PlayedMove::choose(&node, &moves, &result.moves, &mut random)
        };
        node = node.after(chosen.packed);
        played.push(chosen);
    };

    let first_player_is_to_move = played.len().is_multiple_of(2);
    let first_player_points =
        if first_player_is_to_move { final_points } else { 1.0 - final_points };
    let record = GameRecord { seed, moves: assign_targets(&played, final_points) };
    PlayedGame { record, first_player_points }
}

impl PlayedMove {
    fn unsearched(packed: PackedMove) -> Self {
        Self { packed, expected_points: None, is_best: false, is_example: false }
    }

    /// Chooses among `moves`, which a search has put in the order of `ranking`.
    fn choose(
        node: &impl Node,
        moves: &[PackedMove],
        ranking: &[RootMove],
        random: &mut Random,
    ) -> Self {
        let explores = random.random_bool(EXPLORATION_RATE);
        let rank = if explores { random.random_range(0..ranking.len().div_ceil(3)) } else { 0 };
        let best = &ranking[0];
        Self {
            packed: moves[ranking[rank].index],
            expected_points: Some(expected_points(best.score)),
            is_best: rank == 0,
            is_example: is_quiet(node, moves[best.index]),
        }
    }
}

/// Whether `node` is not threatened and its best move is not noisy. The search relies on the
/// evaluation only in such positions, so the network is trained only on them.
fn is_quiet(node: &impl Node, best_move: PackedMove) -> bool {
    let mut best_move_is_noisy = false;
    node.generate_moves(MoveKind::Noisy, |packed| best_move_is_noisy |= packed == best_move);
    !best_move_is_noisy && !node.is_threatened()
}

/// Computes each position's target by TD(λ), backwards from the end of the game. `final_points` are
/// those of the side that is to move there.
fn assign_targets(played: &[PlayedMove], final_points: f32) -> Vec<RecordedMove> {
    let mut recorded = Vec::new();
    let mut target = final_points;
    for played_move in played.iter().rev() {
        // What follows a deliberate mistake says nothing about the position before it.
        let lambda = if played_move.is_best { LAMBDA } else { 0.0 };
        // The next position's target is the opponent's.
        let from_game = 1.0 - target;
        let from_search = played_move.expected_points.unwrap_or(DRAW_POINTS);
        target = lambda * from_game + (1.0 - lambda) * from_search;

        let example_target = played_move.is_example.then_some(target);
        recorded.push(RecordedMove::new(played_move.packed, example_target));
    }
    recorded.reverse();
    recorded
}
