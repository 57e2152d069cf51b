//! The engines that play by the shared search: `best`, `medium` and `easy`.

use std::time::Instant;

use turnwire_core::{Budget, Engine, Line, SearchLimits};
use turnwire_santorini::{Board, Color, Move, Play, Santorini, Situation};
use turnwire_search::{Analysis, Level, Searcher};

use crate::node::SearchNode;
use crate::search::SEARCHER;
use crate::{LookAhead, Reading, placement};

/// The time divided by this is kept back for proving that the chosen play is safe.
const PROOF_TIME_DIVISOR: u32 = 5;

/// The search at one of its levels.
pub(crate) struct SearchEngine {
    pub level: Level,
    /// The course's look-ahead, if one is configured. The engine then never allows a forced loss
    /// within this many turns that it could avoid.
    pub safe_turns: Option<u8>,
    pub searcher: Searcher<SearchNode>,
}

/// The `count` best plays of `color` as `engine` sees them. If that is not one of the levels, the
/// built-in `best` answers.
pub fn analyze(
    engine: &dyn Engine<Santorini>,
    board: Board,
    color: Color,
    count: usize,
    limits: &SearchLimits<'_>,
) -> Analysis<Play> {
    let (searcher, level) = match engine.downcast() {
        Some(SearchEngine { level, searcher, .. }) => (searcher, *level),
        None => (&*SEARCHER, Level::Best),
    };
    searcher.analyze(level, &SearchNode { board, color }, &[], count, limits)
}

impl SearchEngine {
    fn choose_play(&self, board: Board, color: Color, limits: &SearchLimits<'_>) -> Move {
        let node = SearchNode { board, color };
        let Some(turns) = self.safe_turns else {
            let ranked = self.level.rank_moves(&self.searcher, &node, &[], limits);
            return ranked.first().map_or(Move::Stuck, |&play| Move::Play(play));
        };

        let mut search_limits = *limits;
        search_limits.budget.time -= limits.budget.time / PROOF_TIME_DIVISOR;
        let ranked = self.level.rank_moves(&self.searcher, &node, &[], &search_limits);

        let look_ahead = LookAhead { turns, reading: Reading::Forced };
        look_ahead.safest(&board, color, ranked.into_iter(), limits)
    }
}

impl Engine<Santorini> for SearchEngine {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        match *situation {
            Situation::Place { taken, .. } => {
                Move::Place(placement::choose(&self.searcher, self.level, taken, limits))
            }
            Situation::Play { color, board } => self.choose_play(board, color, limits),
        }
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
            (Situation::Play { color, .. }, Move::Stuck) => {
                return Some(certain_win(color.opponent()));
            }
            // A play with no build is a winning step.
            (Situation::Play { color, .. }, _) => return Some(certain_win(color)),
            (Situation::Place { color: Color::White, taken: Some(blue) }, Move::Place(white)) => {
                SearchNode::after_placement(blue.into_iter().chain(white))
            }
            // The network cannot evaluate a board on which only one side has placed.
            (Situation::Place { .. }, _) => return None,
        };
        Some(self.searcher.chances(&after, &[], limits))
    }

    fn lines(
        &self,
        situation: &Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Santorini>> {
        if let Situation::Play { color, board } = *situation {
            return analyze(self, board, color, count, limits)
                .into_lines(color as usize, Move::Play);
        }

        // No placements are ranked, so this is the one choice, judged by the play that follows.
        let mut first_half = *limits;
        first_half.budget.time /= 2;
        let placement = self.choose(situation, &first_half);
        let time = limits.budget.time.saturating_sub(limits.started.elapsed());
        let budget = Budget { time, ..limits.budget };
        let rest = SearchLimits { budget, started: Instant::now(), ..*limits };
        let engine: &dyn Engine<Santorini> = self;
        Vec::from_iter(engine.line_after(situation, &placement, &rest))
    }
}

/// Each side's chance of winning a game that `winner` has won.
fn certain_win(winner: Color) -> Vec<f32> {
    Color::ALL.map(|color| f32::from(color == winner)).into()
}
