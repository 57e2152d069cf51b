mod positions;

use turnwire_core::{Answer, Checkable, Question, Script, Wire};

use self::positions::{OPENINGS, SET_UPS, SetUp};
use crate::{
    Board, Color, Dice, DoublesPenalty, IllegalTurn, Move, Parcheesi, Situation, Turn, audit,
};

const OPENING: &str = "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S";

fn roll(board: &str, color: Color, faces: &[u8]) -> Question<Parcheesi> {
    let board: Board = board.parse().expect("a possible board");
    let dice = Dice::new(faces).expect("real dice");
    Question::Choose(Situation::new(board, color, dice))
}

fn script(name: &'static str, color: Color, rest: &[Question<Parcheesi>]) -> Script<Parcheesi> {
    let questions = [&[Question::Greet(color)], rest].concat();
    Script { name, seat: color as usize, questions, shown_by: None }
}

/// Two doubles with which green cannot enter, and the penalty for a third.
fn three_doubles() -> [Question<Parcheesi>; 3] {
    [
        roll(OPENING, Color::Green, &[1, 1]),
        roll(OPENING, Color::Green, &[3, 3]),
        Question::Notify(DoublesPenalty(Color::Green)),
    ]
}

/// Each kind of message, and a board with a pawn in each section. The last two rolls leave no pass.
pub(crate) fn form_trial() -> Vec<Question<Parcheesi>> {
    let mut questions = vec![Question::Greet(Color::Green)];
    questions.extend(three_doubles());
    questions.push(roll(OPENING, Color::Green, &[5, 3]));
    questions.push(roll("8,r0,H,S/40,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[1, 2]));
    questions
}

impl Checkable for Parcheesi {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = &[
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
        let messages = [
            script("start-game is answered with name", Color::Green, &[]),
            script("doubles-penalty is answered with void", Color::Green, &three_doubles()),
        ];
        let openings = OPENINGS
            .map(|(name, color, faces)| script(name, color, &[roll(OPENING, color, faces)]));
        let set_ups = SET_UPS.map(|SetUp { name, board, roll: (color, faces), shown_by }| Script {
            shown_by: Some(shown_by),
            ..script(name, color, &[roll(board, color, faces)])
        });
        messages.into_iter().chain(openings).chain(set_ups).collect()
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        let color = Color::ALL[seat];
        let question = roll("8,S,S,S/25,S,S,S/42,S,S,S/59,S,S,S", color, &[1, 2]);
        Some(script("a board out of sequence", color, &[question]))
    }

    fn format_warning(question: &Question<Self>, reply: &[u8], after: &[u8]) -> Option<String> {
        let (answer, mut ours) = (Self::read_answer(question, reply).ok()?, Vec::new());
        Self::write_answer(question, &answer, &mut ours);
        let tokens = |text: &[u8]| {
            text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()
        };
        Some(match answer {
            _ if !after.contains(&b'\n') => "the reply does not end with a newline".to_owned(),
            Answer::Name(name) if name.is_empty() || reply.contains(&b'&') => {
                "the course's server wants a name that is not empty, and has no & or entity"
                    .to_owned()
            }
            _ if tokens(reply) == tokens(&ours) => return None,
            _ => format!("the spec's form is {}", String::from_utf8_lossy(&ours).trim_end()),
        })
    }

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Turn)> {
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
            Some((Self::ILLEGAL_MOVE_KINDS[kind], Turn::try_from(turn.as_slice()).ok()?))
        };
        candidates.into_iter().filter_map(named).collect()
    }
}
