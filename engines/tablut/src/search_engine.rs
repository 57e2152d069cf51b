//! The engines that play by the shared search: `best`, `medium` and `easy`.

use turnwire_core::{Engine, EngineError, EngineOptions, Line, SearchLimits};
use turnwire_search::{Analysis, Level, Searcher};
use turnwire_tablut::{Move, Side, Situation, Tablut, Turn};

use crate::node::{SearchNode, seen_nodes};
use crate::search::{SEARCHER, searcher_of};

/// The search at one of its levels.
pub(crate) struct SearchEngine {
    level: Level,
    searcher: Searcher<SearchNode>,
}

impl SearchEngine {
    pub fn new(level: Level, options: &EngineOptions) -> Result<Self, EngineError> {
        Ok(Self { level, searcher: searcher_of(level).with_options(options)? })
    }
}

/// The `count` best moves of `situation` as `engine` sees them. If that is not one of the levels,
/// the built-in `best` answers.
pub fn analyze(
    engine: &dyn Engine<Tablut>,
    situation: &Situation,
    count: usize,
    limits: &SearchLimits<'_>,
) -> Analysis<Move> {
    let (searcher, level) = match engine.downcast() {
        Some(SearchEngine { level, searcher }) => (searcher, *level),
        None => (&*SEARCHER, Level::Best),
    };
    let node = SearchNode(*situation.position());
    searcher.analyze(level, &node, &seen_nodes(situation), count, limits)
}

impl Engine<Tablut> for SearchEngine {
    fn choose(&self, situation: &Situation, limits: &SearchLimits<'_>) -> Move {
        let node = SearchNode(*situation.position());
        let ranked = self.level.rank_moves(&self.searcher, &node, &seen_nodes(situation), limits);
        ranked[0]
    }

    fn chances(
        &self,
        situation: &Situation,
        chosen: &Move,
        limits: &SearchLimits<'_>,
    ) -> Option<Vec<f32>> {
        let after = situation.play(*chosen).ok()?;
        let chances = match after.position() {
            Some(next) => self.searcher.chances(&SearchNode(next), &seen_nodes(situation), limits),
            None => final_points(after.turn),
        };
        Some(chances)
    }

    fn lines(
        &self,
        situation: &Situation,
        count: usize,
        limits: &SearchLimits<'_>,
    ) -> Vec<Line<Tablut>> {
        let mover = situation.position().side as usize;
        analyze(self, situation, count, limits).into_lines(mover, |chosen| chosen)
    }
}

/// Each side's points in a game that has ended with `result`.
fn final_points(result: Turn) -> Vec<f32> {
    if result == Turn::Draw {
        return vec![0.5, 0.5];
    }
    Side::ALL.map(|side| f32::from(side.wins() == result)).into()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use turnwire_core::Budget;
    use turnwire_tablut::Position;

    use super::*;

    /// White has all its soldiers, against two.
    const WHITE_FAR_AHEAD: [&str; 9] = [
        "B........",
        ".........",
        "....W....",
        "....W....",
        "..WWKWW..",
        "....W....",
        "....W....",
        ".........",
        "........B",
    ];

    /// The king has one open line to the edge, up column c.
    const KING_ABOUT_TO_ESCAPE: [&str; 9] = [
        "B........",
        ".........",
        ".WK...W..",
        "..W......",
        "....T....",
        ".........",
        ".........",
        ".........",
        "........B",
    ];

    fn position(rows: [&str; 9], side: Side) -> Position {
        Position { board: rows.join("/").parse().unwrap(), side }
    }

    fn best_move(position: Position, seen: &[Position]) -> Move {
        let situation = Situation::new(position, seen).unwrap();
        let limits = SearchLimits::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) });
        SearchEngine::new(Level::Best, &EngineOptions::default())
            .unwrap()
            .choose(&situation, &limits)
    }

    fn turn_after_best_move(position: Position, seen: &[Position]) -> Turn {
        let situation = Situation::new(position, seen).unwrap();
        situation.play(best_move(position, seen)).unwrap().turn
    }

    #[test]
    fn best_avoids_a_draw_when_ahead() {
        let start = position(WHITE_FAR_AHEAD, Side::White);
        let (after_favourite, _) = start.after(best_move(start, &[]));
        assert_ne!(turn_after_best_move(start, &[after_favourite]), Turn::Draw);
    }

    #[test]
    fn best_seeks_a_draw_when_losing() {
        let start = position(WHITE_FAR_AHEAD, Side::Black);
        let (seen_before, _) = start.after("i9-h9".parse().unwrap());
        assert_eq!(turn_after_best_move(start, &[seen_before]), Turn::Draw);
    }

    #[test]
    fn an_analysis_gives_a_draw_as_half_a_win() {
        let start = position(WHITE_FAR_AHEAD, Side::Black);
        let (seen_before, _) = start.after("i9-h9".parse().unwrap());
        let situation = Situation::new(start, &[seen_before]).unwrap();
        let limits = SearchLimits::new(Budget { nodes: Some(50_000), ..Budget::of(Duration::MAX) });
        let engine = SearchEngine::new(Level::Best, &EngineOptions::default()).unwrap();

        let best = &analyze(&engine, &situation, 1, &limits).variations[0];
        assert_eq!(
            (best.moves[0].to_string().as_str(), best.score, best.chance()),
            ("i9-h9", 0, 0.5)
        );
    }

    #[test]
    fn best_blocks_the_king_and_takes_a_win() {
        let black_to_move = position(KING_ABOUT_TO_ESCAPE, Side::Black);
        assert_eq!(best_move(black_to_move, &[]).to_string(), "a1-c1");

        let white_to_move = position(KING_ABOUT_TO_ESCAPE, Side::White);
        assert_eq!(turn_after_best_move(white_to_move, &[]), Turn::WhiteWin);
    }
}
