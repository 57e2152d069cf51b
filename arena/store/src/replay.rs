//! Prints stored games, as text for people and as JSON for programs.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use turnwire_core::{MessageDecoder, Question, Wire, printable};
use turnwire_referee::{Exchange, GameRecord, Machine, SeatRecord, columns, recorded_moves};

use crate::games::StoredGame;

/// The version of the JSON that [`export`] writes.
const EXPORT_FORMAT: u32 = 1;

/// A table with a line for each game: its number, its players and their results.
pub fn list(games: &[StoredGame]) -> String {
    columns(["number", "started", "game", "tournament", "players"], games.iter().map(list_row))
}

fn list_row(game: &StoredGame) -> [String; 5] {
    let players: Vec<String> = game.record.seats.iter().map(player_and_result).collect();
    [
        game.id.to_string(),
        start_time(&game.record),
        game.record.game.clone(),
        game.tournament.clone().unwrap_or_default(),
        players.join(", "),
    ]
}

fn player_and_result(seat: &SeatRecord) -> String {
    match &seat.forfeit {
        Some(forfeit) => format!("{} (forfeit: {})", seat.player, forfeit.kind),
        None => format!("{} ({})", seat.player, seat.score),
    }
}

fn start_time(record: &GameRecord) -> String {
    let started = SystemTime::UNIX_EPOCH + Duration::from_millis(record.started_ms);
    humantime::format_rfc3339_seconds(started).to_string()
}

/// Writes each board and the move that was made on it. With `raw`, it also writes every message
/// as it was on the wire.
pub fn show<G: Wire>(game: &StoredGame, raw: bool, out: &mut impl Write) -> io::Result<()> {
    let record = &game.record;
    let started = start_time(record);
    writeln!(out, "game {}: {}, seed {}, started {started}", game.id, G::NAME, record.seed)?;
    if let Some(Machine { name, nodes_per_second }) = &record.machine {
        writeln!(out, "played on {}, at {nodes_per_second} nodes a second", printable(name))?;
    }

    let mut decoder = MessageDecoder::<G>::new();
    let moves = recorded_moves::<G>(&record.exchanges);
    let mut moves = moves.iter().peekable();
    for (index, exchange) in record.exchanges.iter().enumerate() {
        let shows_messages = raw || exchange.fault.is_some();
        let recorded = moves.next_if(|recorded| recorded.exchange_index == index);
        let number = recorded.map(|recorded| recorded.number);
        match decoder.question(&exchange.seat, &exchange.sent) {
            // A notification that gets no reply has nothing to show but its message.
            Some(Question::Notify(_)) if !G::ACKNOWLEDGES_NOTIFICATIONS && !shows_messages => {
                continue;
            }
            Some(question @ (Question::Choose(_) | Question::Notify(_))) => {
                writeln!(out, "\n{question}")?;
            }
            _ => writeln!(out)?,
        }
        write_answer(number, exchange, shows_messages, out)?;
    }
    write_ending(record, out)
}

/// Writes a player's answer, and below it whatever else was recorded about the exchange.
fn write_answer(
    move_number: Option<usize>,
    exchange: &Exchange,
    shows_messages: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let seat = printable(&exchange.seat);
    let took = Duration::from_micros(exchange.micros);
    let answer = printable(exchange.answer.as_deref().unwrap_or("no answer"));
    if let Some(number) = move_number {
        write!(out, "{number}. ")?;
    }
    // A reply that was too quick to measure has no time to show.
    if took.is_zero() {
        writeln!(out, "{seat}: {answer}")?;
    } else {
        writeln!(out, "{seat}, after {took:.1?}: {answer}")?;
    }

    if shows_messages {
        writeln!(out, "   sent: {}", printable(&exchange.sent))?;
        writeln!(out, "   received: {}", printable(&exchange.received))?;
    }
    if let Some(score) = exchange.comment.score {
        writeln!(out, "   score: {score:?}")?;
    }
    if let Some(note) = &exchange.comment.note {
        writeln!(out, "   note: {}", printable(note))?;
    }
    if let Some(warning) = &exchange.warning {
        writeln!(out, "   warning: {}", printable(warning))?;
    }
    if let Some(fault) = &exchange.fault {
        writeln!(out, "   FAULT: {}", printable(fault))?;
    }
    if let Some(output) = &exchange.output {
        for line in output.lines() {
            writeln!(out, "   | {}", printable(line))?;
        }
    }
    Ok(())
}

/// Writes the final board and the table of results.
fn write_ending(record: &GameRecord, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out)?;
    for line in record.final_board.lines() {
        writeln!(out, "{}", printable(line))?;
    }

    if let Some(notice) = record.cap_notice() {
        writeln!(out, "{notice}")?;
    }

    let rows = record.seats.iter().map(result_row);
    writeln!(out, "\n{}", columns(["seat", "player", "result", "forfeit"], rows))
}

fn result_row(seat: &SeatRecord) -> [String; 4] {
    let reason = seat.forfeit.as_ref().map(|forfeit| forfeit.reason.clone());
    let player = match &seat.version {
        Some(version) => format!("{}, version {version}", seat.player),
        None => seat.player.clone(),
    };
    [seat.seat.clone(), player, seat.score.to_string(), reason.unwrap_or_default()]
}

/// The first line of an exported game.
#[derive(Serialize)]
struct ExportHeader<'a> {
    format: u32,
    id: i64,
    tournament: Option<&'a str>,
    #[serde(flatten)]
    record: &'a GameRecord,
}

/// Writes one JSON line for the game, and then one for each exchange.
pub fn export(game: &StoredGame, out: &mut impl Write) -> io::Result<()> {
    let header = ExportHeader {
        format: EXPORT_FORMAT,
        id: game.id,
        tournament: game.tournament.as_deref(),
        record: &game.record,
    };
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    for exchange in &game.record.exchanges {
        writeln!(out, "{}", serde_json::to_string(exchange)?)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::sample_record;

    fn first_line(micros: u64) -> String {
        let exchange = Exchange { micros, ..sample_record("blue").exchanges.remove(0) };
        let mut out = Vec::new();
        write_answer(None, &exchange, false, &mut out).unwrap();
        String::from_utf8(out).unwrap().lines().next().unwrap().to_owned()
    }

    #[test]
    fn a_time_is_shown_only_if_it_could_be_measured() {
        assert_eq!(first_line(1500), "blue, after 1.5ms: no answer");
        assert_eq!(first_line(0), "blue: no answer");
    }
}
