//! Tablut's engines, and `turnwire.tablut.v1` around them.

mod evaluate;
mod node;
mod service;

use rand::seq::IteratorRandom;
pub use service::routes;
use turnwire_core::{Effort, Game, seeded};
use turnwire_host::{Catalog, Entry};
use turnwire_search::{Node, search};
use turnwire_tablut::{Move, Situation, Tablut};

use crate::node::Searched;

/// Every engine, by name.
pub fn catalog() -> Catalog<Tablut> {
    Catalog {
        default: "best",
        entries: vec![Entry::new("best", best), Entry::new("random", random)],
    }
}

fn best(situation: &Situation, effort: &Effort<'_>) -> Move {
    let root = Searched(*situation.position());
    if root.wins_at_once() {
        return Tablut::fallback(situation);
    }
    let draws: Vec<u64> =
        situation.seen().iter().map(|&position| Searched(position).key()).collect();
    search(&root, &root.0.moves().collect::<Vec<_>>(), &draws, effort).moves[0]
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
    use turnwire_tablut::{Position, Side, Turn};

    use super::*;

    fn choose(position: Position, seen: &[Position]) -> (Move, Turn) {
        let situation = Situation::new(position, seen).unwrap();
        let step = best(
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
        let board = "B......../........./.WK...W../..W....../....T..../........./........./........./.........".parse().unwrap();
        assert_eq!(choose(Position { board, side: Side::Black }, &[]).0.to_string(), "a1-c1");
        assert_eq!(choose(Position { board, side: Side::White }, &[]).1, Turn::WhiteWin);
    }
}
