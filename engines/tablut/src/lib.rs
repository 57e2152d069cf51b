//! Tablut's engines.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod node;

use std::sync::LazyLock;

pub use node::SearchNode;
use rand::seq::IteratorRandom;
use turnwire_core::{Catalog, CatalogEntry, Engine, Game, SearchLimits, seeded};
use turnwire_search::{
    Analysis, Instructions, Level, Searcher, Speed, Training, TrainingRun, Weights,
};
use turnwire_tablut::{Move, Side, Situation, Tablut, Turn};

/// Every engine, by name.
pub fn catalog() -> Catalog<Tablut> {
    let levels = Level::NAMED.map(|(name, level)| CatalogEntry::new(name, Player(level)));
    let entries = levels.into_iter().chain([CatalogEntry::new("random", random)]).collect();
    Catalog { default: "best", entries }
}

/// The `wanted` best moves of `situation`.
pub fn analyze(situation: &Situation, wanted: usize, limits: &SearchLimits<'_>) -> Analysis<Move> {
    let (node, seen) = SearchNode::with_seen(situation);
    searcher().analyze(&node, &seen, wanted, limits)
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

/// The search at one of its levels.
struct Player(Level);

impl Engine<Tablut> for Player {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        let (node, seen) = SearchNode::with_seen(situation);
        self.0.rank(searcher(), &node, &seen, limits)[0]
    }

    fn chances(
        &self,
        situation: &Situation,
        step: &Move,
        limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        let after = situation.play(*step).ok()?;
        Some(match (after.position(), after.turn) {
            (Some(next), _) => {
                searcher().chances(&SearchNode(next), &SearchNode::with_seen(situation).1, limits)
            }
            (None, Turn::Draw) => vec![0.5; 2],
            (None, result) => Side::ALL.map(|side| f32::from(side.wins() == result)).into(),
        })
    }
}

fn random(situation: &Situation, limits: &SearchLimits<'_>) -> Move {
    situation
        .position()
        .moves()
        .choose(&mut seeded(limits.budget.seed))
        .unwrap_or_else(|| Tablut::fallback(situation))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_core::Budget;
    use turnwire_tablut::Position;

    use super::*;

    turnwire_search::node_suite!(searcher());

    fn choose(position: Position, seen: &[Position]) -> (Move, Turn) {
        let situation = Situation::new(position, seen).unwrap();
        let step = Player(Level::Best).choose(
            &situation,
            &SearchLimits::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) }),
        );
        (step, situation.play(step).unwrap().turn)
    }

    /// White has all its soldiers, against two.
    fn lopsided(side: Side) -> Position {
        let board = "B......../........./....W..../....W..../..WWKWW../....W..../....W..../........./........B";
        Position { board: board.parse().unwrap(), side }
    }

    #[test]
    fn it_avoids_a_draw_when_ahead() {
        let position = lopsided(Side::White);
        let (favourite, _) = choose(position, &[]);
        assert_ne!(choose(position, &[position.after(favourite).0]).1, Turn::Draw);
    }

    #[test]
    fn it_seeks_a_draw_when_lost() {
        let position = lopsided(Side::Black);
        assert_eq!(choose(position, &[position.after("i9-h9".parse().unwrap()).0]).1, Turn::Draw);
    }

    #[test]
    fn it_blocks_the_king_and_takes_a_win() {
        let board = "B......../........./.WK...W../..W....../....T..../........./........./........./........B".parse().unwrap();
        assert_eq!(choose(Position { board, side: Side::Black }, &[]).0.to_string(), "a1-c1");
        assert_eq!(choose(Position { board, side: Side::White }, &[]).1, Turn::WhiteWin);
    }
}
