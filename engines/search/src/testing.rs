//! The checks that every game's [`Node`] must pass. [`node_suite!`](crate::node_suite) runs them.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use turnwire_core::{Budget, SearchLimits};

use crate::moves::{MoveList, generate_all, random_position};
use crate::training::Backpropagation;
use crate::{
    Accumulator, BLOCK_SIZE, Example, HISTORY_SIZE, Instructions, LearningPlan, Level, Network,
    Node, PackedMove, Root, Sample, Searcher, SelfPlayOptions, Trainable, TwoPlayerTraining,
    Weights, learn, play_games,
};

/// Gives the built-in search of each level.
pub type SearcherOf<N> = fn(Level) -> &'static Searcher<N>;

/// Makes a test of each check. `$searcher_of` is a [`SearcherOf`].
#[macro_export]
macro_rules! node_suite {
    ($searcher_of:expr) => {
        $crate::node_suite!($searcher_of;
            move_generation_agrees_with_the_rules,
            a_packed_position_is_read_back,
            every_instruction_set_and_order_gives_the_same_scores,
            short_wins_and_defences_are_exact,
            a_lost_game_is_made_as_long_as_possible,
            an_analysis_is_ranked_and_its_variations_are_legal,
            a_search_by_nodes_is_the_same_every_time,
            each_level_beats_the_one_below,
            an_example_with_a_win_at_once_is_refused,
            training_works
        );
    };
    ($searcher_of:expr; $($check:ident),+) => {$(
        #[test]
        fn $check() {
            $crate::testing::$check($searcher_of);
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
pub fn move_generation_agrees_with_the_rules<N: Node>(_: SearcherOf<N>) {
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
        let mut policy_keys = moves.iter().copied().flat_map(node.policy_keys());
        assert!(policy_keys.all(|key| key < N::ARCHITECTURE.policy_keys));
        assert!(node.head() < N::ARCHITECTURE.heads);

        // Trying every 16-bit number is slow, so only some positions do.
        if index % 10 == 0 {
            let accepted = (0..=PackedMove::MAX).filter(|&packed| node.is_legal(packed));
            assert_eq!(accepted.map(key_after).collect::<HashSet<_>>(), legal);
        }
    }
}

/// Checks that [`Node::unpack`] undoes [`Node::pack`], and that no other words make it panic.
pub fn a_packed_position_is_read_back<N: Node>(_: SearcherOf<N>) {
    for node in sample_positions::<N>(200) {
        let words = node.pack();
        assert_eq!(N::unpack(words).map(|read| read.key()), Some(node.key()), "{node:?}");
        for bit in 0..64 * words.len() {
            let mut damaged = words;
            damaged[bit / 64] ^= 1 << (bit % 64);
            N::unpack(damaged).as_ref().map(generate_all);
        }
    }
}

/// Checks that an incremental evaluation equals one made from scratch, on any instructions.
pub fn every_instruction_set_and_order_gives_the_same_scores<N: Node>(searcher_of: SearcherOf<N>) {
    let searcher = searcher_of(Level::Best);
    let nodes: Vec<N> = sample_positions(300).collect();
    let from_scratch: Vec<_> = nodes.iter().flat_map(|&node| searcher.evaluate(&[node])).collect();
    let portable_nodes = searcher.measure(4, Instructions::PORTABLE).nodes;
    for instructions in Instructions::available() {
        assert_eq!(searcher.with_instructions(instructions).evaluate(&nodes), from_scratch);
        assert_eq!(searcher.measure(4, instructions).nodes, portable_nodes);
    }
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
pub fn short_wins_and_defences_are_exact<N: Node>(searcher_of: SearcherOf<N>) {
    let searcher = searcher_of(Level::Best);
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

/// Checks that where every move loses within two turns, `best` makes one that does not lose in one.
pub fn a_lost_game_is_made_as_long_as_possible<N: Node>(searcher_of: SearcherOf<N>) {
    let has_slow_and_quick_losses = |node: &N| {
        let children = MoveList::of(node).children;
        let quick_losses = children.iter().filter(|child| child.wins_at_once()).count();
        (1..children.len()).contains(&quick_losses) && loses_within(node, 2)
    };
    // Such positions are rare, so look at every position that is one move further on.
    let positions = sample_positions::<N>(1000).flat_map(|node| MoveList::of(&node).children);
    let lost: Vec<N> = positions.filter(has_slow_and_quick_losses).take(20).collect();
    assert_eq!(lost.len(), 20);

    for node in lost {
        let children = MoveList::of(&node).children;
        let root = Root::new(&children);
        let ranking = Level::Best.rank_children(searcher_of(Level::Best), root, &node_limit(5000));
        assert!(!children[ranking[0]].wins_at_once(), "{node:?}");
    }
}

/// Checks analyses that are limited by nodes or by time, including no time, on several threads.
pub fn an_analysis_is_ranked_and_its_variations_are_legal<N: Node>(searcher_of: SearcherOf<N>)
where
    N::Move: PartialEq,
{
    let searcher = searcher_of(Level::Best);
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
pub fn a_search_by_nodes_is_the_same_every_time<N: Node>(searcher_of: SearcherOf<N>) {
    let searcher = searcher_of(Level::Best);
    let children = MoveList::of(&random_position::<N>(1, 6)).children;
    let root = Root::new(&children);

    let first = searcher.search(&root, &node_limit(30_000));
    searcher.search(&root, &time_limit(5));
    let again = searcher.search(&root, &SearchLimits { threads: 4, ..node_limit(30_000) });

    assert_eq!(first, again);
    assert!((30_000..30_300).contains(&first.nodes), "{}", first.nodes);
}

/// Checks that each level wins at least 15 of 20 games against the next weaker one.
pub fn each_level_beats_the_one_below<N: Node>(searcher_of: SearcherOf<N>) {
    for levels in [[Level::Best, Level::Medium], [Level::Medium, Level::Easy]] {
        let wins = (0..20).filter(|&game| first_level_wins(searcher_of, levels, game)).count();
        assert!(wins >= 15, "{levels:?}: {wins} of 20");
    }
}

/// Plays game number `game`. Each opening is played twice, with the sides swapped.
fn first_level_wins<N: Node>(searcher_of: SearcherOf<N>, levels: [Level; 2], game: u64) -> bool {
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
        let ranking = levels[mover].rank_children(searcher_of(levels[mover]), root, &limits);
        node = children[ranking[0]];

        let is_draw = seen.iter().any(|earlier| earlier.key() == node.key());
        if is_draw {
            return false;
        }
        seen.push(node);
    }
}

/// Checks that training skips a position whose mover can win at once, whatever its best move is.
pub fn an_example_with_a_win_at_once_is_refused<N: Node>(_: SearcherOf<N>) {
    const POSITIONS: usize = 10;
    let training = TwoPlayerTraining::<N>::default();
    let children = sample_positions::<N>(600).flat_map(|node| MoveList::of(&node).children);
    let won: Vec<N> = children.filter(N::wins_at_once).take(POSITIONS).collect();
    assert_eq!(won.len(), POSITIONS);

    for node in won {
        for best_move in (0..=PackedMove::MAX).filter(|&packed| node.is_legal(packed)) {
            let example = Example { position: node.pack(), labels: [0, best_move, 0, 0] };
            assert_eq!(training.unpack(&example, 0, &mut Sample::default()), None, "{node:?}");
        }
    }
}

/// Runs [`check_training`] on the game.
pub fn training_works<N: Node>(searcher_of: SearcherOf<N>) {
    check_training(&TwoPlayerTraining::<N>::default(), &searcher_of(Level::Best).network, 30);
}

/// Checks on a few `games` of `teacher` that threads change no example, that a new network learns
/// from them, and that it gives the same chances as integers as it did in training.
pub fn check_training(game: &dyn Trainable, teacher: &Arc<Network>, games: u64) {
    let options = SelfPlayOptions { nodes: 300, is_network_new: false };
    let sets = [play_games(game, teacher, 7, 0..games, options, 1)];
    // `assert_eq!` would print every example if this failed.
    assert!(play_games(game, teacher, 7, 0..games, options, 3) == sets[0]);

    let architecture = game.architecture();
    let mut weights = Weights::random(architecture, BLOCK_SIZE, 1);
    let mut errors = Vec::new();
    let plan = LearningPlan { epochs: 100, rate: 0.01, seed: 1 };
    learn(game, &mut weights, &sets, plan, |_, losses| errors.extend(losses.squared_error));
    assert!(errors[errors.len() - 1] < errors[0] / 2.0, "{errors:?}");

    let network = Network::new(&weights);
    for example in sets[0].0.iter().step_by(10) {
        let mut sample = Sample::default();
        game.unpack(example, 0, &mut sample).expect("the game made this example");
        let mut accumulator = Accumulator::new(&network, Instructions::detect());
        sample.chances =
            Some(architecture.chances(accumulator.evaluate(&sample.inputs, sample.head)));

        let mut backpropagation = Backpropagation::new(&weights);
        backpropagation.add_batch(&weights, &[sample]);
        let squared_error = backpropagation.totals.squared_errors;
        assert!(squared_error < 1e-4, "{squared_error} for {example:?}");
    }
}
