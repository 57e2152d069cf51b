//! What must hold of every game that the search plays. [`node_suite!`](crate::node_suite) runs it.

use std::collections::HashSet;
use std::time::Duration;

use turnwire_core::{Budget, SearchLimits};

use crate::analysis::Choices;
use crate::measure::wander;
use crate::node::all_moves;
use crate::{Instructions, Level, MOTIFS, Node, Root, Searcher, Step, Training};

/// Makes a test of each check, for the `&Searcher` that `$searcher` gives.
#[macro_export]
macro_rules! node_suite {
    ($searcher:expr) => {
        $crate::node_suite!($searcher;
            the_fast_moves_agree_with_the_rules,
            every_kernel_and_order_gives_the_same_scores,
            short_wins_and_defences_are_exact,
            an_analysis_is_ranked_and_its_lines_are_legal,
            a_search_by_nodes_is_the_same_every_time,
            each_level_beats_the_one_below,
            neither_threads_nor_a_resumption_change_the_weights
        );
    };
    ($searcher:expr; $($check:ident),+) => {$(
        #[test]
        fn $check() {
            $crate::testing::$check($searcher);
        }
    )+};
}

/// From the opening to the end of a game.
fn positions<N: Node>(count: u64) -> impl Iterator<Item = N> {
    (0..count).map(|seed| wander(seed, seed as usize * 7 % 120))
}

fn nodes(nodes: u64, seed: u64) -> SearchLimits<'static> {
    SearchLimits::new(Budget { nodes: Some(nodes), seed, ..Budget::of(Duration::MAX) })
}

/// Generation leaves out only moves that lose at once, and `allows` accepts only legal ones.
pub fn the_fast_moves_agree_with_the_rules<N: Node>(_: &Searcher<N>) {
    for (index, node) in positions::<N>(600).enumerate() {
        let Choices { others, nodes, .. } = Choices::of(&node);
        assert_eq!(node.is_stuck(), others.is_empty(), "{node:?}");
        for next in &nodes {
            assert_eq!(next.wins_at_once(), !Choices::of(next).wins.is_empty(), "{next:?}");
        }
        let (legal, steps): (HashSet<u64>, _) =
            (nodes.iter().map(N::key).collect(), all_moves(&node));
        let generated: HashSet<u64> = steps.iter().map(|&step| node.after(step).key()).collect();
        assert!(generated.len() == steps.len() && generated.is_subset(&legal), "{node:?}");
        assert!(
            nodes.iter().all(|next| next.wins_at_once() || generated.contains(&next.key())),
            "{node:?}"
        );
        assert!(steps.iter().flat_map(|&step| node.motifs()(step)).all(|motif| motif < MOTIFS));
        if index % 10 == 0 {
            let allowed = (0..=Step::MAX).filter(|&step| node.allows(step));
            assert_eq!(allowed.map(|step| node.after(step).key()).collect::<HashSet<_>>(), legal);
        }
    }
}

/// An incremental score is the one computed afresh, on any instructions.
pub fn every_kernel_and_order_gives_the_same_scores<N: Node>(searcher: &Searcher<N>) {
    let nodes: Vec<N> = positions(300).collect();
    let afresh: Vec<_> = nodes.iter().flat_map(|&node| searcher.evaluate(&[node])).collect();
    let mut portable = Searcher::new(searcher.weights.clone());
    portable.instructions = Instructions::PORTABLE;
    assert_eq!((searcher.evaluate(&nodes), portable.evaluate(&nodes)), (afresh.clone(), afresh));
    let [vector, portable] = [Instructions::detect(), Instructions::PORTABLE];
    assert_eq!(searcher.measure(4, vector).nodes, searcher.measure(4, portable).nodes);
}

/// Whether the side to move wins by force within `turns`, by the rules alone.
fn wins_within<N: Node>(node: &N, turns: u32) -> bool {
    node.wins_at_once()
        || turns > 1 && Choices::of(node).nodes.iter().any(|next| loses_within(next, turns - 1))
}

fn loses_within<N: Node>(node: &N, turns: u32) -> bool {
    !node.wins_at_once() && Choices::of(node).nodes.iter().all(|next| wins_within(next, turns))
}

/// Against a search that prunes nothing.
pub fn short_wins_and_defences_are_exact<N: Node>(searcher: &Searcher<N>) {
    let mut proofs = 0;
    for node in positions::<N>(120) {
        let choices = Choices::of(&node).nodes;
        let wanted = choices.len();
        for variation in searcher.analyze(&node, &[], 1, &nodes(100_000, 0)).variations {
            let is_short = |turns: Option<u32>| turns.is_some_and(|turns| turns <= 2);
            assert_eq!(is_short(variation.wins_in()), wins_within(&node, 2), "{node:?}");
            assert_eq!(is_short(variation.loses_in()), loses_within(&node, 2), "{node:?}");
            proofs += u32::from(is_short(variation.wins_in()));
        }
        let chosen = Level::Best.order(searcher, Root::of(&choices), &nodes(100_000, 0));
        let is_safe = |choice: usize| !wins_within(&choices[choice], 2);
        assert!(wanted == 0 || is_safe(chosen[0]) || !(0..wanted).any(is_safe), "{node:?}");
    }
    assert!(proofs >= 3, "only {proofs} positions had a short win");
}

/// Also with no time at all, and on several threads.
pub fn an_analysis_is_ranked_and_its_lines_are_legal<N: Node>(searcher: &Searcher<N>)
where
    N::Move: PartialEq,
{
    let timed = |time| SearchLimits { threads: 3, ..SearchLimits::new(Budget::of(time)) };
    for start in positions::<N>(40) {
        for limits in [timed(Duration::ZERO), timed(Duration::from_millis(5)), nodes(20_000, 0)] {
            let variations = searcher.analyze(&start, &[], 4, &limits).variations;
            assert_eq!(variations.len(), start.choices().len().min(4));
            assert!(variations.is_sorted_by_key(|variation| -variation.score), "{start:?}");
            for variation in variations {
                let mut node = Some(start);
                for step in variation.moves {
                    let choices = node.expect("nothing follows a win").choices();
                    node = choices
                        .into_iter()
                        .find(|(legal, _)| *legal == step)
                        .expect("a legal move")
                        .1;
                }
            }
        }
    }
}

/// Whatever was searched before, and however many threads are offered.
pub fn a_search_by_nodes_is_the_same_every_time<N: Node>(searcher: &Searcher<N>) {
    let choices = Choices::of(&wander::<N>(1, 6)).nodes;
    let first = searcher.search(&Root::of(&choices), &nodes(30_000, 0));
    searcher.search(&Root::of(&choices), &SearchLimits::new(Budget::of(Duration::from_millis(5))));
    let again =
        searcher.search(&Root::of(&choices), &SearchLimits { threads: 4, ..nodes(30_000, 0) });
    assert_eq!(first, again);
    assert!((30_000..30_300).contains(&first.nodes), "{}", first.nodes);
}

/// In at least 15 of 20 games.
pub fn each_level_beats_the_one_below<N: Node>(searcher: &Searcher<N>) {
    for levels in [[Level::Best, Level::Medium], [Level::Medium, Level::Easy]] {
        let wins = |game: &u64| {
            let mut seen = vec![wander::<N>(game / 2, 4)];
            loop {
                let (node, mover) = (seen[seen.len() - 1], (*game as usize + seen.len()) % 2);
                let choices = Choices::of(&node).nodes;
                if node.wins_at_once() || choices.is_empty() {
                    return node.wins_at_once() == (mover == 0);
                }
                let root = Root { seen: &seen, ..Root::of(&choices) };
                let limits = nodes(20_000, game << 16 | seen.len() as u64);
                let next = choices[levels[mover].order(searcher, root, &limits)[0]];
                if seen.iter().any(|old| old.key() == next.key()) {
                    return false;
                }
                seen.push(next);
            }
        };
        let won = (0..20).filter(wins).count();
        assert!(won >= 15, "{levels:?}: {won} of 20");
    }
}

/// And a damaged checkpoint is refused.
pub fn neither_threads_nor_a_resumption_change_the_weights<N: Node>(_: &Searcher<N>) {
    let (mut straight, mut broken) = (Training::<N>::new(7), Training::<N>::new(7));
    let reports = [straight.generation(6, 1), straight.generation(6, 1)];
    broken.generation(6, 3);
    let checkpoint = broken.checkpoint();
    let mut resumed = Training::<N>::resume(&checkpoint).expect("a whole checkpoint");
    assert_eq!(resumed.generation(6, 2), reports[1]);
    assert!(resumed.checkpoint() == straight.checkpoint() && resumed.weights() != broken.weights());
    assert!(Training::<N>::resume(&checkpoint[..checkpoint.len() - 1]).is_none());
}
