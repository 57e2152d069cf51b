use turnwire_core::{Answer, Exam, Question, Script, Wire};

use crate::{
    Board, Color, Dice, DoublesPenalty, IllegalTurn, Move, Parcheesi, Situation, Turn, audit,
};

/// A name, a board, the mover and its dice. Each leaves little choice, so that a player which
/// does not know the rule cannot pass by luck.
const POSITIONS: [(&str, &str, Color, &[u8]); 20] = [
    ("passing with no entering roll", "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[3, 4]),
    ("entering with a 5", "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[5, 3]),
    ("entering with 1 and 4", "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Red, &[1, 4]),
    ("entering with 2 and 3", "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Blue, &[3, 2]),
    ("a blockade stops entering", "56,56,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Yellow, &[5, 6]),
    ("entering bops, even on a safety", "22,S,S,S/S,H,H,H/S,S,S,S/S,S,S,S", Color::Red, &[1, 4]),
    ("both dice must be played", "10,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[3, 6]),
    ("the ring goes on from 67 to 0", "S,S,S,S/S,S,S,S/S,S,S,S/66,S,S,S", Color::Yellow, &[4, 6]),
    ("a bop earns 20", "23,S,S,S/26,27,S,S/S,S,S,S/S,S,S,S", Color::Green, &[3, 4]),
    ("a safety cannot be bopped", "9,S,S,S/S,S,S,S/S,S,S,S/12,15,15,S", Color::Green, &[3, 6]),
    (
        "an opponent's blockade cannot be passed",
        "30,S,S,S/32,32,S,S/S,S,S,S/S,S,S,S",
        Color::Green,
        &[3, 4],
    ),
    (
        "one's own blockade cannot be passed",
        "30,32,32,S/S,S,S,S/33,33,S,S/S,S,S,S",
        Color::Green,
        &[3, 4],
    ),
    (
        "a blockade cannot move together",
        "30,30,S,S/S,S,S,S/S,S,S,S/35,35,S,S",
        Color::Green,
        &[3, 3],
    ),
    ("turning into the home row", "S,S,S,S/15,S,S,S/S,S,S,S/S,S,S,S", Color::Red, &[4, 3]),
    ("moving inside the home row", "S,S,S,S/S,S,S,S/r0,S,S,S/S,S,S,S", Color::Blue, &[1, 2]),
    ("home takes the exact count", "r4,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[4, 6]),
    (
        "a blockade in the home row cannot be passed",
        "67,r0,r0,S/S,S,S,S/S,S,S,S/S,S,S,S",
        Color::Green,
        &[4, 6],
    ),
    ("going home earns 10", "r1,23,H,S/S,S,S,S/S,S,S,S/29,S,S,S", Color::Green, &[6, 4]),
    (
        "a double's undersides count",
        "10,40,H,H/S,S,S,S/S,S,S,S/S,S,S,S",
        Color::Green,
        &[2, 2, 5, 5],
    ),
    ("the last pawn goes home", "S,S,S,S/S,S,S,S/S,S,S,S/H,H,H,r4", Color::Yellow, &[3, 6]),
];

fn roll(board: &str, color: Color, faces: &[u8]) -> Question<Parcheesi> {
    let board = board.parse().expect("a possible board");
    let dice = Dice::new(faces).expect("real dice");
    Question::Choose(Situation::new(board, color, dice))
}

impl Exam for Parcheesi {
    const MISTAKES: &'static [&'static str] = &[
        "moving another colour's pawn",
        "moving a pawn from where it is not",
        "entering without a 5",
        "using a die that was not rolled",
        "overshooting home",
        "passing a blockade",
        "bopping on a safety",
        "moving a blockade together",
        "not entering when it must",
        "leaving a die unplayed",
    ];

    type Audit = audit::Audit;

    fn scripts() -> Vec<Script<Self>> {
        let script = |name, color: Color, rest: &[Question<Self>]| Script {
            name,
            seat: color as usize,
            questions: [&[Question::Greet(color)], rest].concat(),
        };
        let (green, opening) = (Color::Green, format!("{:?}", Board::OPENING));
        let doubles = [
            roll(&opening, green, &[1, 1]),
            roll(&opening, green, &[3, 3]),
            Question::Tell(DoublesPenalty(green)),
        ];
        let messages = [
            script("start-game is answered with name", green, &[]),
            script("doubles-penalty is answered with void", green, &doubles),
        ];
        let positions = POSITIONS
            .map(|(name, board, color, faces)| script(name, color, &[roll(board, color, faces)]));
        messages.into_iter().chain(positions).collect()
    }

    fn remark(question: &Question<Self>, reply: &[u8], after: &[u8]) -> Option<String> {
        let (answer, mut ours) = (Self::read_answer(question, reply).ok()?, Vec::new());
        Self::write_answer(question, &answer, &mut ours);
        let tokens = |text: &[u8]| {
            text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()
        };
        Some(match answer {
            _ if !after.contains(&b'\n') => "the reply does not end with a newline".to_owned(),
            Answer::Name(name) if name.is_empty() || reply.contains(&b'&') => {
                "the course's server wants a name that is not empty, and has no entity".to_owned()
            }
            _ if tokens(reply) == tokens(&ours) => return None,
            _ => format!("the spec's form is {}", String::from_utf8_lossy(&ours).trim_end()),
        })
    }

    fn mistakes(situation: &Situation) -> Vec<(&'static str, Turn)> {
        let (color, board) = (situation.color, &situation.board);
        let pawns = || color.pawns().into_iter().chain([color.opponents()[0].pawns()[0]]);
        let moves =
            |distance: u8| pawns().map(move |pawn| Move::from(pawn, board.place(pawn), distance));
        // Both dice are played, so that as far as can be only the rule on trial is broken.
        let mut candidates = vec![Vec::new()];
        if let [first, second] = *situation.dice.faces() {
            let misplaced =
                Move::Main { pawn: color.pawns()[0], start: color.entry(), distance: second };
            let ends = || moves(second).chain(moves(second % 6 + 1)).chain([misplaced]);
            candidates.extend(moves(first).flat_map(|step| ends().map(move |end| vec![step, end])));
        }
        let named = |turn: Vec<Move>| {
            let kind = match situation.play(&turn).err()? {
                IllegalTurn::WrongColor { .. } => 0,
                IllegalTurn::PawnNotThere { .. } => 1,
                IllegalTurn::NoEnteringRoll { .. } => 2,
                IllegalTurn::NoSuchDie { .. } | IllegalTurn::TooLong(_) => 3,
                IllegalTurn::Overshoot { .. } => 4,
                IllegalTurn::Blockade { .. } => 5,
                IllegalTurn::Safety { .. } => 6,
                IllegalTurn::BlockadeMoved(..) => 7,
                IllegalTurn::UnusedEntry(_) => 8,
                IllegalTurn::UnusedDie { .. } => 9,
            };
            Some((Self::MISTAKES[kind], Turn::try_from(turn.as_slice()).ok()?))
        };
        candidates.into_iter().filter_map(named).collect()
    }
}
