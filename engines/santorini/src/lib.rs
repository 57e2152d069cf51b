//! Santorini's engines.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod config;
mod look_ahead;
mod node;
mod placement;
mod player;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use config::{CONFIG_FILE, ConfigError, ConfigProblem};
pub use look_ahead::{LookAhead, Reading};
pub use node::SearchNode;
use rand::seq::IndexedRandom;
use turnwire_core::{Catalog, CatalogEntry, EngineError, SearchLimits, seeded};
use turnwire_santorini::{Board, Color, Move, Play, Santorini, Situation};
use turnwire_search::{
    Analysis, Instructions, Level, Searcher, Speed, Training, TrainingRun, Weights,
};

use crate::player::Player;

/// Every engine, by name. With a configuration file at `config`, the default is `course`. That file
/// is read when `course` or `best` is first asked for, since no other engine uses it.
pub fn catalog(config: &Path) -> Catalog<Santorini> {
    let is_configured = config.exists();
    let path = config.to_owned();
    let loaded = Arc::new(LazyLock::new(move || {
        LookAhead::load(&path).map_err(|error| EngineError::CannotLoad(Arc::new(error)))
    }));
    let look_ahead = move || LazyLock::force(&loaded).clone();

    let levels = Level::NAMED.map(|(name, level)| {
        if level == Level::Best && is_configured {
            let look_ahead = look_ahead.clone();
            CatalogEntry::on_demand(name, move || {
                Ok(Player { level, safe_turns: Some(look_ahead()?.turns) })
            })
        } else {
            CatalogEntry::new(name, Player { level, safe_turns: None })
        }
    });
    let others =
        [CatalogEntry::on_demand("course", look_ahead), CatalogEntry::new("random", random)];
    let entries = levels.into_iter().chain(others).collect();
    Catalog { default: if is_configured { "course" } else { "best" }, entries }
}

/// The `wanted` best plays of `color`.
pub fn analyze(
    board: Board,
    color: Color,
    wanted: usize,
    limits: &SearchLimits<'_>,
) -> Analysis<Play> {
    searcher().analyze(&SearchNode { board, color }, &[], wanted, limits)
}

/// Searches a fixed set of positions to `depth`, on one thread.
pub fn measure(depth: i32, instructions: Instructions) -> Speed {
    searcher().measure(depth, instructions)
}

/// A run of training that has not begun.
pub fn start_training(seed: u64) -> Box<dyn TrainingRun> {
    Box::new(Training::<SearchNode>::new(seed))
}

/// The run that wrote `checkpoint`. `None` if the bytes are damaged, or of another game.
pub fn resume_training(checkpoint: &[u8]) -> Option<Box<dyn TrainingRun>> {
    Some(Box::new(Training::<SearchNode>::resume(checkpoint)?))
}

/// The search, with the built-in weights.
pub fn searcher() -> &'static Searcher<SearchNode> {
    static SEARCHER: LazyLock<Searcher<SearchNode>> = LazyLock::new(|| {
        Searcher::new(Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit"))
    });
    &SEARCHER
}

fn random(situation: &Situation, limits: &SearchLimits<'_>) -> Move {
    *situation.moves().choose(&mut seeded(limits.budget.seed)).unwrap_or(&Move::Stuck)
}

#[cfg(test)]
mod tests {
    turnwire_search::node_suite!(super::searcher());
}
