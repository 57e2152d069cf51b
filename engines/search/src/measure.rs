//! The benchmark. Its node count shows whether a change has altered the search.

use std::time::{Duration, Instant};

use turnwire_core::{Budget, SearchLimits};

use crate::moves::{MoveList, random_position};
use crate::search::SearchTables;
use crate::{Instructions, Node, Root, Searcher};

const POSITION_COUNT: u64 = 24;
/// The size of the transposition table.
const TABLE_ENTRIES: u64 = 1 << 18;

/// The result of one run of the benchmark.
#[derive(Clone, Copy, Debug)]
pub struct Speed {
    /// How many positions were visited. This is the same on every run and every processor, until
    /// the search or the weights change.
    pub nodes: u64,
    /// How long the run took.
    pub time: Duration,
}

impl Speed {
    /// How many positions were visited in each second.
    pub fn nodes_per_second(self) -> f64 {
        self.nodes as f64 / self.time.as_secs_f64()
    }
}

impl<N: Node> Searcher<N> {
    /// Searches a fixed set of positions to `depth`, on one thread.
    pub fn measure(&self, depth: i32, instructions: Instructions) -> Speed {
        let searcher = self.with_instructions(instructions);
        let limits = SearchLimits::new(Budget::of(Duration::MAX));

        let started = Instant::now();
        let mut nodes = 0;
        for seed in 0..POSITION_COUNT {
            let position: N = random_position(seed, seed as usize);
            let children = MoveList::of(&position).children;
            let root = Root { max_depth: depth, ..Root::new(&children) };
            let mut tables = SearchTables::default();
            nodes += searcher.search_with(&mut tables, TABLE_ENTRIES, &root, &limits).nodes;
        }
        Speed { nodes, time: started.elapsed() }
    }
}
