//! What an engine expects of a move.

use crate::Game;

/// A move, and what an engine expects of it.
#[derive(Clone, Debug)]
pub struct Line<G: Game> {
    /// The move, and then the best play as far as it is known. Never empty.
    pub moves: Vec<G::Move>,
    /// Each seat's chance of winning. A draw counts as half a win.
    pub chances: Vec<f32>,
    /// If the mover wins by force, the most turns that it needs, including this one.
    pub wins_in: Option<u32>,
    /// If its opponent wins by force, the most turns that the opponent needs.
    pub loses_in: Option<u32>,
    /// How many moves ahead the search has looked, including this one.
    pub depth: u32,
}

impl<G: Game> Line<G> {
    /// A move of which only the chances are known.
    pub fn of_one_move(chosen: G::Move, chances: Vec<f32>) -> Self {
        Self { moves: vec![chosen], chances, wins_in: None, loses_in: None, depth: 1 }
    }

    /// A move by `mover` that ends the game.
    pub(crate) fn of_last_move(chosen: G::Move, mover: usize, winner: Option<usize>) -> Self {
        let seats = G::SEATS.len();
        let chance_of = |seat| winner.map_or(1.0 / seats as f32, |winner| (seat == winner).into());
        Self {
            wins_in: (winner == Some(mover)).then_some(1),
            ..Self::of_one_move(chosen, (0..seats).map(chance_of).collect())
        }
    }

    /// The line that begins with `chosen`, to which this is the opponent's best reply.
    pub(crate) fn preceded_by(mut self, chosen: G::Move) -> Self {
        self.moves.insert(0, chosen);
        Self {
            wins_in: self.loses_in.map(|turns| turns + 1),
            loses_in: self.wins_in,
            depth: self.depth + 1,
            ..self
        }
    }

    /// What is proved of it, in words.
    pub fn proof(&self) -> Option<String> {
        let win = self.wins_in.map(|turns| format!("wins in {turns}"));
        win.or_else(|| self.loses_in.map(|turns| format!("loses in {turns}")))
    }
}
