//! The checks that every game's [`Node`] must pass. [`node_suite!`](crate::node_suite) runs them.

use std::collections::HashSet;
use std::time::Duration;

use turnwire_core::{Budget, SearchLimits};

use crate::moves::{MoveList, generate_all, random_position};
use crate::{
    HISTORY_SIZE, Instructions, Level, Node, PackedMove, Root, Searcher, Training, TrainingRun,
};

/// Makes a test of each check, for the `&Searcher` that `$searcher` gives.
#[macro_export]
macro_rules! node_suite {
    ($searcher:expr) => {
        $crate::node_suite!($searcher;
            move_generation_agrees_with_the_rules,
            every_kernel_and_order_gives_the_same_scores,
            short_wins_and_defences_are_exact,
            an_analysis_is_ranked_and_its_variations_are_legal,
            a_search_by_nodes_is_the_same_every_time,
            each_level_beats_the_one_below,
            neither_threads_nor_resuming_change_the_weights
        );
    };
    ($searcher:expr; $($check:ident),+) => {$(
        #[test]
        fn $check() {
            $crate::testing::$check($searcher);
        }
    )+};
}

/// Random positions from every stage of a game.
fn sample_positions<N: Node>(count: u64) -> impl Iterator<Item = N> {
    (0..count).map(|seed| random_position(seed, seed as usize * 7 % 120))
}

fn node_limit(nodes: u64) -> SearchLimits<'static> {
    SearchLimits::new(Budget { nodes: Some(nodes), seed: 0, ..Budget::of(Duration::MAX) })
}

fn time_limit(milliseconds: u64) -> SearchLimits<'static> {
    SearchLimits::new(Budget::of(Duration::from_millis(milliseconds)))
}

/// Checks that move generation leaves out only moves that lose at once, and that
/// [`Node::is_legal`] accepts exactly the legal moves.
pub fn move_generation_agrees_with_the_rules<N: Node>(_: &Searcher<N>) {
    for (index, node) in sample_positions::<N>(600).enumerate() {
        let children = MoveList::of(&node).children;
        assert_eq!(node.is_stuck(), children.is_empty(), "{node:?}");
        for child in &children {
            assert_eq!(child.wins_at_once(), !MoveList::of(child).wins.is_empty(), "{child:?}");
        }

        // Moves are compared by the keys of the positions that they lead to.
        let key_after = |packed| node.after(packed).key();
        let legal: HashSet<u64> = children.iter().map(N::key).collect();
        let moves = generate_all(&node);
        let generated: HashSet<u64> = moves.iter().copied().map(key_after).collect();
        assert_eq!(generated.len(), moves.len(), "{node:?}");
        assert!(generated.is_subset(&legal), "{node:?}");
        for child in &children {
            assert!(child.wins_at_once() || generated.contains(&child.key()), "{node:?}");
        }

        let mut history_keys = moves.iter().copied().flat_map(node.history_keys());
        assert!(history_keys.all(|key| key < HISTORY_SIZE));

        // Trying every 16-bit number is slow, so only some positions do.
        if index % 10 == 0 {
            let accepted = (0..=PackedMove::MAX).filter(|&packed| node.is_legal(packed));
            assert_eq!(accepted.map(key_after).collect::<HashSet<_>>(), legal);
        }
    }
}

/// Checks that an incremental evaluation equals one made from scratch, on any instructions.
pub fn every_kernel_and_order_gives_the_same_scores<N: Node>(searcher: &Searcher<N>) {
    let nodes: Vec<N> = sample_positions(300).collect();
    let from_scratch: Vec<_> = nodes.iter().flat_map(|&node| searcher.evaluate(&[node])).collect();
    assert_eq!(searcher.evaluate(&nodes), from_scratch);
    assert_eq!(searcher.with_instructions(Instructions::PORTABLE).evaluate(&nodes), from_scratch);

    let vector = searcher.measure(4, Instructions::detect());
    let portable = searcher.measure(4, Instructions::PORTABLE);
    assert_eq!(vector.nodes, portable.nodes);
}

/// Whether the side to move wins by force within `turns`, by the rules alone.
fn wins_within<N: Node>(node: &N, turns: u32) -> bool {
    if node.wins_at_once() {
        return true;
    }
    turns > 1 && MoveList::of(node).children.iter().any(|child| loses_within(child, turns - 1))
}

/// Whether the opponent wins by force within `turns`, by the rules alone.
fn loses_within<N: Node>(node: &N, turns: u32) -> bool {
    if node.wins_at_once() {
        return false;
    }
    MoveList::of(node).children.iter().all(|child| wins_within(child, turns))
}

/// Checks wins and losses within two turns against a search that prunes nothing.
pub fn short_wins_and_defences_are_exact<N: Node>(searcher: &Searcher<N>) {
    let is_short = |turns: Option<u32>| turns.is_some_and(|turns| turns <= 2);
    let mut short_wins = 0;
    for node in sample_positions::<N>(120) {
        for variation in
            searcher.analyze(Level::Best, &node, &[], 1, &node_limit(100_000)).variations
        {
            assert_eq!(is_short(variation.wins_in()), wins_within(&node, 2), "{node:?}");
            assert_eq!(is_short(variation.loses_in()), loses_within(&node, 2), "{node:?}");
            short_wins += u32::from(is_short(variation.wins_in()));
        }

        let children = MoveList::of(&node).children;
        let root = Root::new(&children);
        let ranking = Level::Best.rank_children(searcher, root, &node_limit(100_000));
        let is_safe = |child: &N| !wins_within(child, 2);
        if children.iter().any(is_safe) {
            assert!(is_safe(&children[ranking[0]]), "{node:?}");
        }
    }
    assert!(short_wins >= 3, "only {short_wins} positions had a short win");
}

/// Checks analyses that are limited by nodes or by time, including no time, on several threads.
pub fn an_analysis_is_ranked_and_its_variations_are_legal<N: Node>(searcher: &Searcher<N>)
where
    N::Move: PartialEq,
{
    let on_three_threads = |milliseconds| SearchLimits { threads: 3, ..time_limit(milliseconds) };
    for start in sample_positions::<N>(40) {
        for limits in [on_three_threads(0), on_three_threads(5), node_limit(20_000)] {
            let variations = searcher.analyze(Level::Best, &start, &[], 4, &limits).variations;
            assert_eq!(variations.len(), start.legal_moves().len().min(4));
            assert!(variations.is_sorted_by_key(|variation| -variation.score), "{start:?}");
            for variation in variations {
                assert_playable(start, &variation.moves);
            }
        }
    }
}

/// Panics unless `moves` can be played one after another from `start`.
fn assert_playable<N: Node>(start: N, moves: &[N::Move])
where
    N::Move: PartialEq,
{
    let mut node = Some(start);
    for &action in moves {
        let legal_moves = node.expect("nothing follows a win").legal_moves();
        let played = legal_moves.into_iter().find(|legal| legal.action == action);
        node = played.expect("a legal move").child;
    }
}

/// Checks that neither an earlier search nor more threads change a search that is limited by nodes.
pub fn a_search_by_nodes_is_the_same_every_time<N: Node>(searcher: &Searcher<N>) {
    let children = MoveList::of(&random_position::<N>(1, 6)).children;
    let root = Root::new(&children);

    let first = searcher.search(&root, &node_limit(30_000));
    searcher.search(&root, &time_limit(5));
    let again = searcher.search(&root, &SearchLimits { threads: 4, ..node_limit(30_000) });

    assert_eq!(first, again);
    assert!((30_000..30_300).contains(&first.nodes), "{}", first.nodes);
}

/// Checks that each level wins at least 15 of 20 games against the next weaker one.
pub fn each_level_beats_the_one_below<N: Node>(searcher: &Searcher<N>) {
    for levels in [[Level::Best, Level::Medium], [Level::Medium, Level::Easy]] {
        let wins = (0..20).filter(|&game| first_level_wins(searcher, levels, game)).count();
        assert!(wins >= 15, "{levels:?}: {wins} of 20");
    }
}

/// Plays game number `game`. Each opening is played twice, with the sides swapped.
fn first_level_wins<N: Node>(searcher: &Searcher<N>, levels: [Level; 2], game: u64) -> bool {
    let mut node: N = random_position(game / 2, 4);
    let mut seen = vec![node];
    loop {
        let mover = (game as usize + seen.len()) % 2;
        if node.wins_at_once() {
            return mover == 0;
        }
        let children = MoveList::of(&node).children;
        if children.is_empty() {
            return mover != 0;
        }

        let root = Root { seen: &seen, ..Root::new(&children) };
        let mut limits = node_limit(20_000);
        limits.budget.seed = game << 16 | seen.len() as u64;
        let ranking = levels[mover].rank_children(searcher, root, &limits);
        node = children[ranking[0]];

        let is_draw = seen.iter().any(|earlier| earlier.key() == node.key());
        if is_draw {
            return false;
        }
        seen.push(node);
    }
}

/// Checks that training is reproducible, and that a damaged checkpoint is refused.
pub fn neither_threads_nor_resuming_change_the_weights<N: Node>(_: &Searcher<N>) {
    let mut uninterrupted = Training::<N>::new(7);
    uninterrupted.train_generation(6, 1);
    let second_generation = uninterrupted.train_generation(6, 1);

    let mut interrupted = Training::<N>::new(7);
    interrupted.train_generation(6, 3);
    let checkpoint = interrupted.checkpoint_file();
    let mut resumed = Training::<N>::resume(&checkpoint).expect("a whole checkpoint");

    assert_eq!(resumed.train_generation(6, 2), second_generation);
    // `assert_eq!` would print megabytes if these failed.
    assert!(resumed.checkpoint_file() == uninterrupted.checkpoint_file());
    assert!(resumed.weights_file() != interrupted.weights_file());

    let truncated = &checkpoint[..checkpoint.len() - 1];
    assert!(Training::<N>::resume(truncated).is_none());
}
