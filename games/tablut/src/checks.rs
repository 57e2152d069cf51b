//! What `turnwire check` needs to test someone's Tablut client or server.

use serde::Deserialize;
use serde_json::Value;
use turnwire_core::{Checkable, Question, Script};

use crate::audit::TablutAudit;
use crate::{Move, Side, Situation, Tablut, illegal_moves, lenient, scripts};

impl Checkable for Tablut {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = illegal_moves::KINDS;

    type Audit = TablutAudit;

    fn scripts() -> Vec<Script<Self>> {
        scripts::all()
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        Some(scripts::history_probe(Side::ALL[seat]))
    }

    fn course_server_error(question: &Question<Self>, reply: &[u8]) -> Option<String> {
        let problem = match question {
            Question::Greet(_) if lenient::read_name(reply).is_none() => {
                r#"name: it must be one JSON string, such as "Team Ada" with its quotes"#
            }
            Question::Choose(_) if lenient::read_move(reply).is_none() => {
                r#"move: it must be an object, such as {"from":"e3","to":"h3","turn":"WHITE"}"#
            }
            _ => return None,
        };
        Some(format!("the official server crashes on this {problem}"))
    }

    fn format_warning(question: &Question<Self>, reply: &[u8], _after: &[u8]) -> Option<String> {
        match question {
            Question::Greet(_) => name_format_warning(reply),
            Question::Choose(situation) => move_format_warning(reply, situation.position().side),
            Question::Notify(_) => None,
        }
    }

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Move)> {
        illegal_moves::with_kinds(situation.position())
    }
}

fn name_format_warning(reply: &[u8]) -> Option<String> {
    match serde_json::from_slice::<String>(reply) {
        Ok(_) => None,
        Err(_) => Some("the name is bare text, and should be a JSON string".to_owned()),
    }
}

/// The `turn` of a move's JSON object. A client may have sent any value.
#[derive(Deserialize)]
struct TurnField {
    turn: Value,
}

fn move_format_warning(reply: &[u8], mover: Side) -> Option<String> {
    let sent = match serde_json::from_slice(reply) {
        Ok(Value::Null) | Err(_) => {
            return Some("the move is not strict JSON, although the server reads it".to_owned());
        }
        Ok(value) => value,
    };

    let turn = serde_json::to_value(mover.to_move()).expect("a turn is always valid JSON");
    let has_right_turn =
        sent.is_object() && TurnField::deserialize(&sent).is_ok_and(|field| field.turn == turn);
    if has_right_turn {
        return None;
    }
    Some(format!("the move should have \"turn\":{turn}, although the server ignores it"))
}
