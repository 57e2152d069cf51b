use turnwire_core::{Budget, Engine, SearchLimits};
use turnwire_santorini::{Color, Move, Santorini, Situation};
use turnwire_search::Level;

use crate::{LookAhead, Reading, SearchNode, placement, searcher};

/// One part in so many of the time is kept for proving the move safe.
const PROOF_SHARE: u32 = 5;

/// The search at one of its levels, and the course's promise if there is a look-ahead.
pub(crate) struct Player {
    pub level: Level,
    /// It never walks into a loss within this many turns that it could avoid.
    pub safe_turns: Option<u8>,
}

impl Engine<Santorini> for Player {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        let (color, board) = match *situation {
            Situation::Place { taken, .. } => {
                return Move::Place(placement::choose(self.level, taken, limits));
            }
            Situation::Play { color, board } => (color, board),
        };
        let rank = |limits| self.level.rank(searcher(), &SearchNode { board, color }, &[], limits);
        let Some(turns) = self.safe_turns else {
            return rank(limits).first().map_or(Move::Stuck, |&play| Move::Play(play));
        };
        let time = limits.budget.time - limits.budget.time / PROOF_SHARE;
        let shortened = SearchLimits { budget: Budget { time, ..limits.budget }, ..*limits };
        let look_ahead = LookAhead { turns, reading: Reading::Forced };
        look_ahead.safest(&board, color, rank(&shortened).into_iter(), limits)
    }

    fn chances(
        &self,
        situation: &Situation,
        chosen: &Move,
        limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        let after = match (*situation, *chosen) {
            (Situation::Play { color, board }, Move::Play(play)) if play.build.is_some() => {
                SearchNode { board: board.play(color, play).ok()?, color: color.opponent() }
            }
            (Situation::Play { color, .. }, _) => {
                let winner = if *chosen == Move::Stuck { color.opponent() } else { color };
                return Some(Color::ALL.map(|color| f32::from(color == winner)).into());
            }
            (Situation::Place { color: Color::White, taken: Some(blue) }, Move::Place(white)) => {
                SearchNode::placed(blue.into_iter().chain(white))
            }
            (Situation::Place { .. }, _) => return None,
        };
        Some(searcher().chances(&after, &[], limits))
    }
}
