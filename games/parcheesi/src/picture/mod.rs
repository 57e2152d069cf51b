//! How Parcheesi looks on the web page, and how a person plays it by pointing.

mod backdrop;
mod layout;
mod pointing;
mod scene;

use turnwire_core::{PartialMove, Picture, Question, Scene, Spot};

use crate::{Parcheesi, Situation, Turn};

impl Picture for Parcheesi {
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
}
