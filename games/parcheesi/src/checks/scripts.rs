//! The short conversations with which a player is tested.

use turnwire_core::{Question, Script};

use super::positions::{OPENING_ROLLS, SET_UP_POSITIONS};
use crate::{Board, Color, Dice, DoublesPenalty, Parcheesi, Situation};

const OPENING_BOARD: &str = "S,S,S,S/S,S,S,S/S,S,S,S/S,S,S,S";

/// A script for each message and each rule.
pub(super) fn all() -> Vec<Script<Parcheesi>> {
    let mut scripts = vec![
        script("start-game is answered with name", Color::Green, &[]),
        script("doubles-penalty is answered with void", Color::Green, &three_doubles()),
    ];
    for opening in OPENING_ROLLS {
        let question = do_move(OPENING_BOARD, opening.color, opening.dice);
        scripts.push(script(opening.name, opening.color, &[question]));
    }
    for position in SET_UP_POSITIONS {
        let question = do_move(position.board, position.color, position.dice);
        let script = script(position.name, position.color, &[question]);
        scripts.push(Script { shown_by: Some(position.shown_by), ..script });
    }
    scripts
}

/// Whether `script` is one of the opening rolls or the set-up positions.
pub(super) fn tests_a_rule(script: &Script<Parcheesi>) -> bool {
    script.shown_by.is_some() || OPENING_ROLLS.iter().any(|opening| opening.name == script.name)
}

/// An easy position that cannot come right after `start-game`.
pub(super) fn out_of_sequence(color: Color) -> Script<Parcheesi> {
    let question = do_move("8,S,S,S/25,S,S,S/42,S,S,S/59,S,S,S", color, &[1, 2]);
    script("a board out of sequence", color, &[question])
}

/// Questions that show whether a player can read a form of XML. They include each kind of message,
/// and a board with a pawn in each section. The player may not pass on the last two rolls.
pub(crate) fn form_trial() -> Vec<Question<Parcheesi>> {
    let mut questions = vec![Question::Greet(Color::Green)];
    questions.extend(three_doubles());
    questions.push(do_move(OPENING_BOARD, Color::Green, &[5, 3]));
    questions.push(do_move("8,r0,H,S/40,S,S,S/S,S,S,S/S,S,S,S", Color::Green, &[1, 2]));
    questions
}

/// Two doubles with which green cannot enter, and the penalty for a third.
fn three_doubles() -> [Question<Parcheesi>; 3] {
    [
        do_move(OPENING_BOARD, Color::Green, &[1, 1]),
        do_move(OPENING_BOARD, Color::Green, &[3, 3]),
        Question::Notify(DoublesPenalty(Color::Green)),
    ]
}

/// A script that greets `color`, and then asks it `questions`.
fn script(
    name: &'static str,
    color: Color,
    questions: &[Question<Parcheesi>],
) -> Script<Parcheesi> {
    let questions = [&[Question::Greet(color)], questions].concat();
    Script { name, seat: color as usize, questions, shown_by: None }
}

fn do_move(board: &str, color: Color, faces: &[u8]) -> Question<Parcheesi> {
    let board: Board = board.parse().expect("a script's board is possible");
    let dice = Dice::new(faces).expect("a script's dice are possible");
    Question::Choose(Situation::new(board, color, dice))
}
