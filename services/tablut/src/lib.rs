//! Tablut's engines, and `turnwire.tablut.v1` around them.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod node;
mod service;

use std::sync::LazyLock;

pub use node::Searched;
use rand::seq::IteratorRandom;
pub use service::routes;
use turnwire_core::{Catalog, Effort, Engine, Entry, Game, seeded};
use turnwire_search::{Level, Searcher, Weights};
use turnwire_tablut::{Move, Side, Situation, Tablut, Turn};

/// Every engine, by name.
pub fn catalog() -> Catalog<Tablut> {
    let levels = Level::NAMED.map(|(name, level)| Entry::new(name, Player(level)));
    let entries = levels.into_iter().chain([Entry::new("random", random)]).collect();
    Catalog { default: "best", entries }
}

/// The search, with the built-in weights.
pub fn searcher() -> &'static Searcher<Searched> {
    static SEARCHER: LazyLock<Searcher<Searched>> = LazyLock::new(|| {
        Searcher::new(Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit"))
    });
    &SEARCHER
}

/// The search at one of its levels.
struct Player(Level);

impl Engine<Tablut> for Player {
    fn choose(&self, situation: &Situation, effort: &Effort<'_>) -> Move {
        let (node, seen) = Searched::with_seen(situation);
        self.0.rank(searcher(), &node, &seen, effort)[0]
    }

    fn chances(&self, situation: &Situation, step: &Move, effort: &Effort<'_>) -> Option<Vec<f32>> {
        let after = situation.play(*step).ok()?;
        Some(match (after.position(), after.turn) {
            (Some(next), _) => {
                searcher().chances(&Searched(next), &Searched::with_seen(situation).1, effort)
            }
            (None, Turn::Draw) => vec![0.5; 2],
            (None, result) => Side::ALL.map(|side| f32::from(side.wins() == result)).into(),
        })
    }
}

fn random(situation: &Situation, effort: &Effort<'_>) -> Move {
    situation
        .position()
        .moves()
        .choose(&mut seeded(effort.budget.seed))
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
            &Effort::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) }),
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
