//! Makes the record of a game that another referee has run.

use turnwire_core::{
    Comment, Form, LoggedExchange, LoggedGame, Wire, answer_text, printable, question_text,
};

use crate::{Exchange, Forfeit, GameRecord, Score, SeatRecord, ThinkingTime};

impl GameRecord {
    /// The record of a `logged` game. It has no seed of ours, so `id` stands in that place.
    pub fn of_logged<G: Wire>(logged: &LoggedGame<G>, id: u64, started_ms: u64) -> Self {
        Self {
            game: G::NAME.to_owned(),
            seed: id,
            started_ms,
            seats: (0..G::SEATS.len()).map(|seat| seat_record(logged, seat)).collect(),
            final_board: logged.final_board.clone(),
            capped_at: None,
            machine: None,
            moves_hash: id,
            exchanges: logged.exchanges.iter().map(exchange).collect(),
        }
    }
}

fn seat_record<G: Wire>(logged: &LoggedGame<G>, seat: usize) -> SeatRecord {
    let own_exchanges = || logged.exchanges.iter().filter(move |exchange| exchange.seat == seat);
    let fault = own_exchanges().find_map(|exchange| exchange.reply.as_ref().err());
    SeatRecord {
        seat: G::SEATS[seat].to_owned(),
        player: printable(&logged.players[seat]),
        score: Score::of(seat, logged.outcome, fault.is_some()),
        forfeit: fault.map(Forfeit::from),
        warning: own_exchanges().find_map(|exchange| exchange.warning.clone()),
        version: None,
        thinking: ThinkingTime::default(),
        luck: 0.0,
    }
}

fn exchange<G: Wire>(logged: &LoggedExchange<G>) -> Exchange {
    let answer = logged.reply.as_ref().ok();
    let received = answer.map(|answer| answer_text(&logged.question, answer, Form::Spaced));
    Exchange {
        seat: G::SEATS[logged.seat].to_owned(),
        sent: question_text(&logged.question, Form::Spaced),
        received: received.unwrap_or_default(),
        micros: logged.took.as_micros() as u64,
        answer: answer.map(ToString::to_string),
        warning: logged.warning.clone(),
        fault: logged.reply.as_ref().err().map(ToString::to_string),
        output: None,
        move_as_read: None,
        comment: Comment::default(),
    }
}
