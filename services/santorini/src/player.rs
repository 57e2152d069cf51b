use turnwire_core::{Budget, Effort, Engine};
use turnwire_santorini::{Color, Move, Santorini, Situation};
use turnwire_search::Level;

use crate::{LookAhead, Position, Reading, placement, searcher};

/// One part in so many of the time is kept for proving the move safe.
const PROOF_SHARE: u32 = 5;

/// The search at one of its levels, and the course's promise if there is a look-ahead.
pub(crate) struct Player {
    pub level: Level,
    /// It never walks into a loss within this many turns that it could avoid.
    pub safe_turns: Option<u8>,
}

impl Engine<Santorini> for Player {
    fn choose(&self, situation: &Situation, effort: &Effort<'_>) -> Move {
        let (color, board) = match *situation {
            Situation::Place { taken, .. } => {
                return Move::Place(placement::choose(self.level, taken, effort));
            }
            Situation::Play { color, board } => (color, board),
        };
        let rank = |effort| self.level.rank(searcher(), &Position { board, color }, &[], effort);
        let Some(turns) = self.safe_turns else {
            return rank(effort).first().map_or(Move::Stuck, |&play| Move::Play(play));
        };
        let time = effort.budget.time - effort.budget.time / PROOF_SHARE;
        let shortened = Effort { budget: Budget { time, ..effort.budget }, ..*effort };
        let look_ahead = LookAhead { turns, reading: Reading::Forced };
        look_ahead.safest(&board, color, rank(&shortened).into_iter(), effort)
    }

    fn chances(
        &self,
        situation: &Situation,
        chosen: &Move,
        effort: &Effort<'_>,
    ) -> Option<Vec<f32>> {
        let after = match (*situation, *chosen) {
            (Situation::Play { color, board }, Move::Play(play)) if play.build.is_some() => {
                Position { board: board.play(color, play).ok()?, color: color.opponent() }
            }
            (Situation::Play { color, .. }, _) => {
                let winner = if *chosen == Move::Stuck { color.opponent() } else { color };
                return Some(Color::ALL.map(|color| f32::from(color == winner)).into());
            }
            (Situation::Place { color: Color::White, taken: Some(blue) }, Move::Place(white)) => {
                Position::placed(blue.into_iter().chain(white))
            }
            (Situation::Place { .. }, _) => return None,
        };
        Some(searcher().chances(&after, &[], effort))
    }
}
