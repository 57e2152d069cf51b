//! How Parcheesi looks on the web page, and how a person plays it by pointing.

mod backdrop;
mod editing;
mod layout;
mod pointing;
mod scene;

use turnwire_core::{NotatedMove, PartialMove, Picture, Question, Scene, Spot};

use crate::{Parcheesi, Situation, Turn};

impl Picture for Parcheesi {
    const RULES: &[&str] = &[
        "Four colours race their pawns from start, round the ring and up their own home row. The \
         first with all four pawns home wins.",
        "Each die moves one pawn. A pawn enters the ring for a 5, or for two dice that add up to \
         5, and needs the exact count to reach home. You must go on moving while you can.",
        "Landing on a lone opponent bops it back to start, and earns a move of 20. A pawn on a \
         safety can be bopped only by one that enters there. Reaching home earns a move of 10.",
        "Two pawns on one square are a blockade, which no pawn can pass. They may not move on \
         together and form it again in the same turn.",
        "A double earns another roll. Once all your pawns have entered, its undersides count too. \
         A third double in a row sends your furthest pawn back to start.",
    ];
    const LEGEND: &[(&str, &str)] = &[
        ("green-0", "A pawn, with its number"),
        ("safety", "A safety"),
        ("die-5", "A die that is still to be played"),
        ("die-20", "A bonus"),
    ];
    const SHAPE_SIZE: i32 = 44;

    fn backdrop() -> String {
        backdrop::draw()
    }

    fn spots() -> Vec<Spot> {
        layout::places().map(|(color, place)| layout::spot(color, place)).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Turn>) -> Option<Scene> {
        let Question::Choose(situation) = question else { return None };
        let played = chosen.and_then(|turn| situation.play(turn).ok());
        let board = played.map_or(situation.board, |played| played.board);
        Some(scene::with_trails(situation, &board))
    }

    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Turn>> {
        pointing::partial_turn(situation, picks)
    }

    fn notate(situation: &Situation, chosen: Option<&Turn>) -> Option<NotatedMove> {
        NotatedMove::of::<Self>(situation, chosen)
    }
}
