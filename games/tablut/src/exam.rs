use serde_json::Value;
use turnwire_core::{Checkable, Question, Script, ShowsRule};

use crate::bits::{CAMPS, squares};
use crate::{
    Board, IllegalMove, Move, Pawn, Position, Side, Situation, Square, State, Tablut, Turn, audit,
    lenient,
};

/// A board that cannot follow the opening. The mover has few moves, and most of those that look
/// natural break the rule. Black always has two soldiers, since the official random client crashes
/// with one.
struct SetUp {
    name: &'static str,
    side: Side,
    /// The squares of the king, and then of white's soldiers.
    white: &'static str,
    black: &'static str,
    /// The turns of a real game in which the same rule could be broken.
    shown_by: ShowsRule<Tablut>,
}

const SET_UPS: [SetUp; 6] = [
    SetUp {
        name: "a piece cannot jump",
        side: Side::White,
        white: "c3",
        black: "c2 b3 d3 c5",
        shown_by: |situation, _| {
            broken_rules(situation).any(|(_, rule)| matches!(rule, IllegalMove::Blocked { .. }))
        },
    },
    SetUp {
        name: "the king cannot return to the throne, or cross it",
        side: Side::White,
        white: "e3",
        black: "d3 f3 a1",
        shown_by: |situation, _| {
            let king = situation.position().board.king();
            broken_rules(situation)
                .any(|(step, rule)| step.from == king && matches!(rule, IllegalMove::Throne(_)))
        },
    },
    SetUp {
        name: "white cannot enter or cross a camp",
        side: Side::White,
        white: "c5",
        black: "c4 c6 i9",
        shown_by: |situation, _| into_camps(situation, Side::White).next().is_some(),
    },
    SetUp {
        name: "black cannot cross the throne",
        side: Side::Black,
        white: "c7 d4 f4",
        black: "e4 i9",
        shown_by: |situation, _| {
            situation.position().side == Side::Black
                && broken_rules(situation).any(|(_, rule)| matches!(rule, IllegalMove::Throne(_)))
        },
    },
    SetUp {
        name: "black cannot return to a camp",
        side: Side::Black,
        white: "c7 b3 d3 a2 c1",
        black: "a1 a3",
        shown_by: |situation, _| {
            into_camps(situation, Side::Black).any(|step| step.from.bit() & CAMPS == 0)
        },
    },
    SetUp {
        name: "black cannot enter the opposite camp",
        side: Side::Black,
        white: "c7 a3",
        black: "a4 a5",
        shown_by: |situation, _| {
            into_camps(situation, Side::Black).any(|step| step.from.bit() & CAMPS != 0)
        },
    },
];

/// Every illegal move of a piece, with the rule that it breaks.
fn broken_rules(situation: &Situation) -> impl Iterator<Item = (Move, IllegalMove)> {
    let position = situation.position();
    squares(position.board.occupied())
        .flat_map(|from| squares(u128::MAX).map(move |to| Move { from, to }))
        .filter_map(|step| Some((step, position.play(step).err()?)))
}

/// The moves that a camp forbids, if it is `side`'s turn.
fn into_camps(situation: &Situation, side: Side) -> impl Iterator<Item = Move> {
    let is_its_turn = situation.position().side == side;
    broken_rules(situation)
        .filter(move |(_, rule)| is_its_turn && matches!(rule, IllegalMove::Camp { .. }))
        .map(|(step, _)| step)
}

/// The name, one move in `position`, and a draw. Black first hears that white is to move on
/// `before`, as it does in a game.
fn script(name: &'static str, before: Board, position: Position) -> Script<Tablut> {
    let mut questions = vec![Question::Greet(position.side)];
    if position.side == Side::Black {
        questions.push(Question::Notify(State { board: before, turn: Turn::White }));
    }
    questions.push(Question::Choose(Situation::new(position, &[]).expect("a move")));
    questions.push(Question::Notify(State { board: position.board, turn: Turn::Draw }));
    Script { name, seat: position.side as usize, questions, shown_by: None }
}

fn position_after(moves: &[&str]) -> Position {
    let play = |position: Position, step: &&str| position.after(step.parse().expect("a move")).0;
    moves.iter().fold(Position::OPENING, play)
}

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

impl Checkable for Tablut {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = &[
        "moving the opponent's piece",
        "standing still",
        "moving diagonally",
        "jumping a piece",
        "crossing the throne",
        "entering a camp",
    ];

    type Audit = audit::Audit;

    fn scripts() -> Vec<Script<Self>> {
        let openings = [
            script("white's name and first move", Board::OPENING, Position::OPENING),
            script("black waits for its turn", Board::OPENING, position_after(&["e3-h3"])),
        ];
        let set_ups = SET_UPS.map(|SetUp { name, side, white, black, shown_by }| {
            let board = board(white, black);
            Script { shown_by: Some(shown_by), ..script(name, board, Position { board, side }) }
        });
        openings.into_iter().chain(set_ups).collect()
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        let board = position_after(&["e3-h3", "d1-b1", "e7-b7", "f9-h9"]).board;
        Some(script("a board out of sequence", board, Position { board, side: Side::ALL[seat] }))
    }

    fn course_server_error(question: &Question<Self>, reply: &[u8]) -> Option<String> {
        let expected = match question {
            Question::Greet(_) if lenient::name(reply).is_none() => {
                r#"name: it must be one JSON string, such as "Team Ada" with its quotes"#
            }
            Question::Choose(_) if lenient::squares(reply).is_none() => {
                r#"move: it must be an object, such as {"from":"e3","to":"h3","turn":"WHITE"}"#
            }
            _ => return None,
        };
        Some(format!("the official server crashes on this {expected}"))
    }

    fn format_warning(question: &Question<Self>, reply: &[u8], _: &[u8]) -> Option<String> {
        let value: Value = serde_json::from_slice(reply).unwrap_or_default();
        match question {
            Question::Greet(_) if !value.is_string() => {
                Some("the name is bare text, and should be a JSON string".to_owned())
            }
            Question::Choose(_) if value.is_null() => {
                Some("the move is not strict JSON, although the server reads it".to_owned())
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

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Move)> {
        let position = situation.position();
        let free = !position.board.occupied() & !CAMPS & !Square::THRONE.bit();
        let named = |(step, rule): (Move, IllegalMove)| {
            // The destination is fair where it can be, so that only the rule on trial is broken.
            let kind = match (rule, free & step.to.bit() != 0) {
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
            Some((Self::ILLEGAL_MOVE_KINDS[kind], step))
        };
        broken_rules(situation).filter_map(named).collect()
    }
}
