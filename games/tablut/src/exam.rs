use serde_json::Value;
use turnwire_core::{Exam, Question, Script};

use crate::bits::{CAMPS, squares};
use crate::{
    Board, IllegalMove, Move, Pawn, Position, Side, Situation, Square, State, Tablut, Turn, audit,
};

/// A name, the mover, and the squares of white's king and soldiers and of black's soldiers. The
/// mover has few moves, and most of those that look natural break the rule. Black always has two
/// soldiers, since the official random client crashes with one.
const POSITIONS: [(&str, Side, &str, &str); 6] = [
    ("a piece cannot jump", Side::White, "c3", "c2 b3 d3 c5"),
    ("the king cannot return to the throne, or cross it", Side::White, "e3", "d3 f3 a1"),
    ("white cannot enter or cross a camp", Side::White, "c5", "c4 c6 i9"),
    ("black cannot cross the throne", Side::Black, "c7 d4 f4", "e4 i9"),
    ("black cannot return to a camp", Side::Black, "c7 b3 d3 a2 c1", "a1 a3"),
    ("black cannot enter the opposite camp", Side::Black, "c7 a3", "a4 a5"),
];

fn board(white: &str, black: &str) -> Board {
    let listed = |list: &'_ str| {
        list.split(' ').map(|square| square.parse().expect("a square")).collect::<Vec<Square>>()
    };
    let white = listed(white)
        .into_iter()
        .zip([Pawn::King].into_iter().chain(std::iter::repeat(Pawn::White)));
    Board::new(white.chain(listed(black).into_iter().map(|square| (square, Pawn::Black))))
        .expect("a possible board")
}

impl Exam for Tablut {
    const MISTAKES: &'static [&'static str] = &[
        "moving the opponent's piece",
        "standing still",
        "moving diagonally",
        "jumping a piece",
        "crossing the throne",
        "entering a camp",
    ];

    type Audit = audit::Audit;

    fn scripts() -> Vec<Script<Self>> {
        let script = |name, position: Position| {
            let (board, side) = (position.board, position.side);
            // Black first hears a state that is not its turn, as it does in a game.
            let waiting =
                (side == Side::Black).then_some(Question::Tell(State { board, turn: Turn::White }));
            let asked = [
                Question::Choose(Situation::new(position, &[]).expect("a move")),
                Question::Tell(State { board, turn: Turn::Draw }),
            ];
            Script {
                name,
                seat: side as usize,
                questions: [Question::Greet(side)]
                    .into_iter()
                    .chain(waiting)
                    .chain(asked)
                    .collect(),
            }
        };
        let openings = [
            script("white's name and first move", Position::OPENING),
            script("black waits for its turn", Position { side: Side::Black, ..Position::OPENING }),
        ];
        openings
            .into_iter()
            .chain(POSITIONS.map(|(name, side, white, black)| {
                script(name, Position { board: board(white, black), side })
            }))
            .collect()
    }

    fn remark(question: &Question<Self>, reply: &[u8], _: &[u8]) -> Option<String> {
        let value: Value = serde_json::from_slice(reply).unwrap_or_default();
        match question {
            Question::Greet(_) if !value.is_string() => {
                Some("the name is bare text, and should be a JSON string".to_owned())
            }
            Question::Choose(situation) => {
                let turn = serde_json::json!(situation.position().side.to_move());
                (value["turn"] != turn).then(|| {
                    format!("the move should have \"turn\":{turn}, although the server ignores it")
                })
            }
            _ => None,
        }
    }

    fn mistakes(situation: &Situation) -> Vec<(&'static str, Move)> {
        let position = situation.position();
        let free = !position.board.occupied() & !CAMPS & !Square::THRONE.bit();
        let named = |step: Move| {
            // The destination is fair where it can be, so that only the rule on trial is broken.
            let kind = match (position.play(step).err()?, free & step.to.bit() != 0) {
                (IllegalMove::NotOwn { .. }, _)
                    if Position { side: position.side.opponent(), ..*position }
                        .play(step)
                        .is_ok() =>
                {
                    0
                }
                (IllegalMove::Standstill(_), _) => 1,
                (IllegalMove::Diagonal(_), true) => 2,
                (IllegalMove::Blocked { .. }, true) => 3,
                (IllegalMove::Throne(_), _) => 4,
                (IllegalMove::Camp { square, .. }, _) if square == step.to => 5,
                _ => return None,
            };
            Some((Self::MISTAKES[kind], step))
        };
        squares(position.board.occupied())
            .flat_map(|from| squares(u128::MAX).map(move |to| Move { from, to }))
            .filter_map(named)
            .collect()
    }
}
