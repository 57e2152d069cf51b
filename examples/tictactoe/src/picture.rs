//! The board on the web page.

use turnwire_core::{Game, PartialMove, Picture, Point, Position, Question, Scene, Spot};

use crate::{Board, TicTacToe};

fn point(square: u32) -> Point {
    [square % 3, square / 3].map(|line| 40 * line as i32)
}

fn scene(board: &Board, chosen: Option<&u32>) -> Scene {
    let shown = chosen.and_then(|square| board.after(square).ok()).unwrap_or(board.clone());
    let mark = |at| Some((format!("seat-{}", TicTacToe::SEATS[shown.owner(at)?]), point(at)));
    let pieces = (0..9).filter_map(mark).collect();
    Scene { mover: Some(board.mover()), pieces, ..Scene::default() }
}

impl Picture for TicTacToe {
    fn backdrop() -> String {
        include_str!("picture.svg").to_owned()
    }

    fn spots() -> Vec<Spot> {
        (0..9).map(|at| Spot { name: at.to_string(), at: point(at), size: [38; 2] }).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&u32>) -> Option<Scene> {
        if let Question::Choose(board) = question { Some(scene(board, chosen)) } else { None }
    }

    fn partial_move(board: &Board, picks: &[usize]) -> Option<PartialMove<u32>> {
        let moves = board.free().map(|square| (vec![square as usize], square));
        PartialMove::from_listed_moves(moves, picks, || (scene(board, None), "Choose a square"))
    }
}
