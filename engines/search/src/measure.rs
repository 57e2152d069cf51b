//! The benchmark, whose count of nodes is the search's signature.

use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use turnwire_core::{Budget, SearchLimits, seeded};

use crate::analysis::Choices;
use crate::node::all_moves;
use crate::search::Memory;
use crate::{Instructions, Node, Root, Searcher};

const POSITIONS: u64 = 24;
const ROOM: u64 = 1 << 18;

/// One run of the benchmark.
#[derive(Clone, Copy, Debug)]
pub struct Speed {
    /// The same on every run and processor, until the search or the weights change.
    pub nodes: u64,
    /// How long they took.
    pub time: Duration,
}

impl<N: Node> Searcher<N> {
    /// Searches a fixed set of positions to `depth`, on one thread.
    pub fn measure(&self, depth: i32, instructions: Instructions) -> Speed {
        let mut searcher = Self::new(self.weights.clone());
        searcher.instructions = instructions;
        let limits = SearchLimits::new(Budget::of(Duration::MAX));
        let search = |seed| {
            let choices = Choices::of(&wander::<N>(seed, seed as usize)).nodes;
            let root = Root { deepest: depth, ..Root::of(&choices) };
            searcher.search_in(&mut Memory::default(), ROOM, &root, &limits).nodes
        };
        let started = Instant::now();
        Speed { nodes: (0..POSITIONS).map(search).sum(), time: started.elapsed() }
    }
}

/// An opening, and then up to `plies` random moves that leave the opponent no win at once.
pub(crate) fn wander<N: Node>(seed: u64, plies: usize) -> N {
    let mut random = seeded(seed);
    (0..plies).fold(N::opening(seed), |node, _| {
        let next = all_moves(&node).into_iter().map(|step| node.after(step));
        let open: Vec<N> = next.filter(|next| !next.wins_at_once() && !next.is_stuck()).collect();
        *open.choose(&mut random).unwrap_or(&node)
    })
}
