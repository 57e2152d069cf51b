use serde_json::{Value, json};
use turnwire_core::{Answer, Question};

use crate::{Move, Santorini, Situation, Square, Worker};

pub(crate) fn write_question(question: &Question<Santorini>, out: &mut Vec<u8>) {
    let message = match question {
        Question::Greet(()) => json!(["Register"]),
        Question::Choose(Situation::Place { color, taken }) => {
            let placed = || color.opponent().workers().into_iter().zip(taken.iter().flatten());
            let worker_on =
                |square| placed().find(|&(_, &taken)| taken == square).map(|(worker, _)| worker);
            json!(["Place", color.name(), grid(|square| (0, worker_on(square)))])
        }
        Question::Choose(Situation::Play { board, .. }) => {
            json!(["Play", grid(|square| (board.height(square), board.worker_on(square)))])
        }
        Question::Notify(over) => json!(["Game Over", over.winner]),
    };
    line(&message, out);
}

pub(crate) fn write_answer(answer: &Answer<Santorini>, out: &mut Vec<u8>) {
    let message = match answer {
        Answer::Name(name) => json!(name),
        Answer::Move(Move::Place(squares)) => {
            json!(squares.map(|square| [square.row(), square.column()]))
        }
        Answer::Move(Move::Play(play)) => match play.build {
            Some(build) => json!([play.worker.name(), [play.step.name(), build.name()]]),
            None => json!([play.worker.name(), [play.step.name()]]),
        },
        Answer::Move(Move::Stuck) => json!([]),
        Answer::Acknowledged => json!("OK"),
    };
    line(&message, out);
}

fn grid(content: impl Fn(Square) -> (u8, Option<Worker>)) -> Value {
    let cell = |square| match content(square) {
        (height, Some(worker)) => json!([height, worker.name()]),
        (height, None) => json!(height),
    };
    (0..5)
        .map(|row| (0..5).map(|column| cell(Square(5 * row + column))).collect::<Value>())
        .collect()
}

fn line(message: &Value, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, message).expect("a value can be written to memory");
    out.push(b'\n');
}
