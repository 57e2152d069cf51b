use turnwire_core::{PartialMove, Picture, Point, Question, Scene, Spot};

use crate::bits::{CAMPS, EDGE, THRONE, squares};
use crate::{Board, Move, Side, Situation, Square, State, Tablut};

const CELL: i32 = 64;

fn point(square: Square) -> Point {
    [square.column(), square.row()].map(|line| CELL * i32::from(line))
}

fn scene(board: &Board, mover: Option<Side>) -> Scene {
    let soldiers = Side::ALL.into_iter().flat_map(|side| {
        squares(board.soldiers(side)).map(move |square| (side.to_string(), point(square)))
    });
    let pieces = soldiers.chain([("king".to_owned(), point(board.king()))]).collect();
    Scene { mover: mover.map(|side| side as usize), pieces, ..Scene::default() }
}

impl Picture for Tablut {
    fn backdrop() -> String {
        let tile = |square: Square| {
            let is = |kind: u128| kind & square.bit() != 0;
            let is_corner = square.row().is_multiple_of(8) && square.column().is_multiple_of(8);
            let kind = match () {
                () if is(THRONE) => "throne",
                () if is(CAMPS) => "camp",
                // The king could reach a corner only along the edge, where he has already won.
                () if is(EDGE) && !is_corner => "escape",
                () => "field",
            };
            let [x, y] = point(square);
            format!(r##"<use href="#{kind}" x="{x}" y="{y}"/>"##)
        };
        let labels = |(line, letter): (i32, char)| {
            let (along, number) = (CELL * line, line + 1);
            format!(
                r#"<text x="{along}" y="-42">{letter}</text><text x="-47" y="{along}" dy="6">{number}</text>"#
            )
        };
        include_str!("picture.svg")
            .replace("<!-- tiles -->", &squares(u128::MAX).map(tile).collect::<String>())
            .replace("<!-- labels -->", &(0..).zip('a'..='i').map(labels).collect::<String>())
    }

    fn spots() -> Vec<Spot> {
        let spot =
            |square: Square| Spot { name: square.to_string(), at: point(square), size: [CELL; 2] };
        squares(u128::MAX).map(spot).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Move>) -> Option<Scene> {
        let before = State::asking(question)?;
        let Some(position) = before.position().filter(|_| matches!(question, Question::Choose(_)))
        else {
            return Some(scene(&before.board, None));
        };
        let after = chosen.and_then(|&step| position.play(step).ok()).unwrap_or(before);
        let victim = position.side.opponent();
        let king = if after.turn == Side::Black.wins() { after.board.king().bit() } else { 0 };
        let taken = squares(before.board.soldiers(victim) & !after.board.soldiers(victim) | king);
        Some(Scene {
            props: taken.map(|square| ("taken".to_owned(), point(square))).collect(),
            trails: chosen.iter().map(|step| [step.from, step.to].map(point)).collect(),
            ..scene(&after.board, Some(position.side))
        })
    }

    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Move>> {
        let position = situation.position();
        let moves = position.moves().map(|step| (vec![step.from.index(), step.to.index()], step));
        let prompt = if picks.is_empty() { "Choose a piece" } else { "Choose where it goes" };
        PartialMove::among(moves, picks, || (scene(&position.board, Some(position.side)), prompt))
    }
}
