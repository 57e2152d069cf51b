//! How the web page draws Tablut, and how a person picks a move on it.

use turnwire_core::{NotatedMove, PartialMove, Picture, Point, Question, Scene, Spot};

use crate::bits::{CAMPS, EDGE, squares};
use crate::{Board, Move, Position, Side, Situation, Square, State, Tablut, Turn};

/// The side of a square, in the units of `picture.svg`.
const SQUARE_SIZE: i32 = 64;

impl Picture for Tablut {
    const RULES: &[&str] = &[
        "White moves first, and wins by bringing the king to the edge. Black wins by capturing \
         him. A side with no move loses, and a position that comes twice is a draw.",
        "Every piece moves like a rook. None may enter or cross the throne or a camp, though a \
         black soldier may move within its camp until it leaves.",
        "You capture a soldier by moving so that it stands between your piece and another of \
         yours, the throne or a camp. The middle of a camp does not count against black. It is \
         safe to move between two enemies.",
        "The king is captured in the same way, except that it takes four black soldiers on the \
         throne, and three next to it.",
    ];
    const LEGEND: &[(&str, &str)] = &[
        ("king", "The king"),
        ("white", "A white soldier"),
        ("black", "A black soldier"),
        ("throne", "The throne"),
        ("camp", "A camp"),
        ("escape", "Where the king escapes"),
        ("taken", "Just captured"),
    ];
    const SHAPE_SIZE: i32 = SQUARE_SIZE;

    fn backdrop() -> String {
        let tiles: String = Square::all().map(tile).collect();
        let labels: String = (0..9).map(column_and_row_labels).collect();
        include_str!("picture.svg")
            .replace("<!-- tiles -->", &tiles)
            .replace("<!-- labels -->", &labels)
    }

    fn spots() -> Vec<Spot> {
        let spot = |square: Square| Spot {
            name: square.to_string(),
            at: centre(square),
            size: [SQUARE_SIZE; 2],
        };
        Square::all().map(spot).collect()
    }

    fn scene(question: &Question<Self>, chosen: Option<&Move>) -> Option<Scene> {
        match (question, chosen) {
            (Question::Greet(_), _) => None,
            (Question::Notify(state), _) => Some(board_scene(&state.board, None)),
            (Question::Choose(situation), None) => Some(scene_before_move(situation.position())),
            (Question::Choose(situation), Some(&chosen)) => {
                Some(scene_after_move(situation.position(), chosen))
            }
        }
    }

    fn partial_move(situation: &Situation, picks: &[usize]) -> Option<PartialMove<Move>> {
        let position = situation.position();
        let moves = position.moves().map(|chosen| (picks_for(chosen), chosen));
        let prompt = if picks.is_empty() { "Choose a piece" } else { "Choose where it goes" };
        PartialMove::from_listed_moves(moves, picks, || (scene_before_move(position), prompt))
    }

    fn notate(situation: &Situation, chosen: Option<&Move>) -> Option<NotatedMove> {
        NotatedMove::of::<Self>(situation, chosen)
    }
}

/// The spots that a person points at to make `chosen`, in order.
fn picks_for(chosen: Move) -> Vec<usize> {
    vec![chosen.from.index(), chosen.to.index()]
}

/// The SVG element that draws `square` when it is empty.
fn tile(square: Square) -> String {
    // The king could reach a corner only along the edge, where he has already won.
    let is_corner = matches!(square.row(), 0 | 8) && matches!(square.column(), 0 | 8);
    let shape = if square == Square::THRONE {
        "throne"
    } else if square.is_in(CAMPS) {
        "camp"
    } else if square.is_in(EDGE) && !is_corner {
        "escape"
    } else {
        "field"
    };

    let [x, y] = centre(square);
    format!(r##"<use href="#{shape}" x="{x}" y="{y}"/>"##)
}

/// The labels of the column and of the row that have this index.
fn column_and_row_labels(index: u8) -> String {
    let offset = SQUARE_SIZE * i32::from(index);
    let letter = char::from(b'a' + index);
    let number = index + 1;
    let column_label = format!(r#"<text x="{offset}" y="-42">{letter}</text>"#);
    let row_label = format!(r#"<text x="-47" y="{offset}" dy="6">{number}</text>"#);
    column_label + &row_label
}

fn scene_before_move(position: &Position) -> Scene {
    board_scene(&position.board, Some(position.side))
}

/// An illegal move leaves the board as it was, but its arrow is still drawn.
fn scene_after_move(position: &Position, chosen: Move) -> Scene {
    let after = position.play(chosen).unwrap_or(State::from(*position));
    let mut scene = board_scene(&after.board, Some(position.side));
    scene.trails.push([centre(chosen.from), centre(chosen.to)]);
    for square in squares(captured_pieces(position, &after)) {
        scene.props.push(("taken".to_owned(), centre(square)));
    }
    scene
}

/// The bitboard of the pieces that were captured by the move from `before` to `after`.
fn captured_pieces(before: &Position, after: &State) -> u128 {
    let opponent = before.side.opponent();
    let mut captured = before.board.soldiers(opponent) & !after.board.soldiers(opponent);
    // A captured king stays on the board, so only the result shows his capture.
    if after.turn == Turn::BlackWin {
        captured |= after.board.king().bit();
    }
    captured
}

fn board_scene(board: &Board, mover: Option<Side>) -> Scene {
    let mut pieces = Vec::new();
    for side in Side::ALL {
        for square in squares(board.soldiers(side)) {
            pieces.push((side.to_string(), centre(square)));
        }
    }
    pieces.push(("king".to_owned(), centre(board.king())));
    Scene { mover: mover.map(Side::seat), pieces, ..Scene::default() }
}

fn centre(square: Square) -> Point {
    let x = SQUARE_SIZE * i32::from(square.column());
    let y = SQUARE_SIZE * i32::from(square.row());
    [x, y]
}
